"""What `yarnlab explore` and `yarnlab sweep` share: options, progress and tables."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

from typer import Option
lazy from rich.console import Console
lazy from rich.progress import MofNCompleteColumn, Progress

lazy from cluster.experiments.common import Options
lazy from cluster.experiments.executors import LocalExecutor

Dask = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
]

SECONDS_BETWEEN_LINES = 10


@contextmanager
def starting_workers(size: int | None, dask: str | None, timeout: float) -> Iterator[Options]:
    """Says where the runs go. Entered first, it lets the workers' imports overlap ours."""
    if dask:
        yield {"dask": dask, "task_timeout": timeout}
    else:
        with LocalExecutor(size, timeout) as executor:
            yield {"executor": executor, "task_timeout": timeout}


@contextmanager
def parting_words() -> Iterator[None]:
    """Shows the notes on a Ctrl-C, which has no traceback to carry them."""
    try:
        yield
    except KeyboardInterrupt as interrupt:
        for note in getattr(interrupt, "__notes__", ()):
            print(f"yarnlab: {note}", file=sys.stderr)
        raise


@contextmanager
def showing_progress(*, quiet: bool) -> Iterator[Callable[[str, int, int | None], object]]:
    """On standard error: a bar on a terminal, or else a line now and then."""
    if quiet or not sys.stderr.isatty():
        due = time.monotonic() + SECONDS_BETWEEN_LINES

        def tell(stage: str, done: int, total: int | None) -> None:
            nonlocal due
            if not quiet and time.monotonic() > due:
                due = time.monotonic() + SECONDS_BETWEEN_LINES
                print(f"{stage}: {done}{f' of {total}' if total else ''} runs", file=sys.stderr)

        yield tell
        return
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        tasks = {"starting": bar.add_task("starting", total=None)}

        def move(stage: str, done: int, total: int | None) -> None:
            if stage not in tasks:
                bar.remove_task(tasks.popitem()[1])
                tasks[stage] = bar.add_task(stage, total=total)
            bar.update(tasks[stage], completed=done)

        yield move


def columns(lines: Iterable[Sequence[str]], left: int = 1) -> str:
    """A table that is never cut to fit. The first `left` columns hold text, the rest numbers."""
    rows = list(lines)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if place < left else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )
