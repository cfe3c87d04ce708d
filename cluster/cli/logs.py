"""How a command opens a log."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cluster.history.reader import Log
from cluster.scenario.errors import printable


@contextmanager
def reading(run: Path) -> Iterator[Log]:
    """The notice that it is cut off comes last, where a long answer does not scroll it away."""
    log = Log.open(run)
    yield log
    if log.cut_off:
        notice = f"{log.path} is cut off; it is read up to its last whole event"
        print(f"yarnlab: {printable(notice)}", file=sys.stderr)
