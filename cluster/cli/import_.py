"""`yarnlab import`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

lazy from cluster.traces import import_trace


def import_(
    file: Annotated[Path, typer.Argument(help="A .jhist or an SLS JSON trace; gzip is fine.")],
) -> None:
    """Turn a real job's history, or an SLS trace, into a scenario on standard output."""
    # A scenario is UTF-8, whatever the terminal's encoding.
    sys.stdout.buffer.write(import_trace(file).encode())
