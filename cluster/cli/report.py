"""`yarnlab report`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cluster.cli import options
lazy from cluster.cli.logs import reading
lazy from cluster.report.writing import write_report


class Format(StrEnum):
    HTML = "html"
    PERFETTO = "perfetto"


def report(
    run: options.RunPath,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A new file; by default, one beside the log."),
    ] = None,
    kind: Annotated[
        Format, typer.Option("--format", help="A page, or a trace for Perfetto.")
    ] = Format.HTML,
) -> None:
    """Write a run as one HTML file that works offline. It reads the log alone."""
    with reading(run) as log:
        print(write_report(log, out, kind))
