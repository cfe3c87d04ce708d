"""`yarnlab sweep`."""

import sys
import textwrap
from pathlib import Path
from typing import Annotated

from typer import Option

from actors.runtime.guard import GUARD_SECONDS
from cluster.cli import options
from cluster.cli.experiments import Dask, columns, parting_words, showing_progress, starting_workers
lazy from cluster.cli.console import Terminal
lazy from cluster.experiments import sweeping
lazy from cluster.experiments.sweeping.statistics import LEGEND
lazy from cluster.experiments.sweeping.sweep import PAGE, RESULTS
lazy from cluster.wording import counted


def sweep(
    scenario: options.ScenarioName,
    vary: Annotated[
        list[str] | None,
        Option(
            metavar="KEY=A,B", help="Values of a key that --set takes, or of `variant`. Repeatable."
        ),
    ] = None,
    seeds: Annotated[int, Option(min=1, metavar="N", help="Runs of each combination.")] = 10,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="A new or empty folder, or a sweep's to resume.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="The first seed.")] = None,
    variant: options.Variant = None,
    settings: options.Settings = None,
    workers: options.WorkerCount = None,
    dask: Dask = None,
    task_timeout: options.TaskTimeout = GUARD_SECONDS,
) -> None:
    """Run a grid of what-ifs with many seeds, to results.csv and charts."""
    with (
        parting_words(),
        starting_workers(workers, dask, task_timeout) as given,
        showing_progress(quiet=False) as progress,
    ):
        given |= {"out": out, "seed": seed, "variant": variant, "overrides": settings or ()}
        given["progress"] = progress
        done = sweeping.sweep(scenario, vary or (), seeds, **given)
    for note in done.notes:
        print(f"yarnlab: {note}", file=sys.stderr)
    say, first = Terminal().say, done.cells[0]
    kept = f", of which {done.resumed:,} were there already" if done.resumed else ""
    say(f"{counted(len(done.rows), 'run')}{kept}\n", "bold")
    lines = [[*cell.values.values(), *cell.describe().values()] for cell in done.cells]
    say(columns([[*first.values, *first.describe()], *lines], left=len(first.values)))
    say(f"\n{textwrap.fill(LEGEND, 96)}\n", "dim")
    say(f"Rows:   {done.folder / RESULTS}\nCharts: {done.folder / PAGE}")
