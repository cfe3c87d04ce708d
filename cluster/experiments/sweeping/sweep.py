"""`cluster.sweep`."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Unpack

from cluster import api
from cluster.experiments import common
from cluster.experiments.executors import Executor
from cluster.experiments.sweeping import charts, grid
from cluster.experiments.sweeping.folder import claim, redraw
from cluster.experiments.sweeping.grid import Point, Vary
from cluster.experiments.sweeping.statistics import Cell
from cluster.experiments.sweeping.table import Row, Table
from cluster.history.header import Header
from cluster.scenario import to_yaml

RESULTS, PAGE, PICTURE = "results.csv", "charts.html", "duration.svg"


@dataclass(frozen=True)
class Sweep:
    folder: Path
    rows: tuple[Row, ...]
    cells: tuple[Cell, ...]
    """The rows again, by point of the grid, with their statistics."""
    resumed: int
    """How many of the rows were there already."""
    notes: tuple[str, ...]


def sweep(
    source: api.Source, vary: Vary = (), seeds: int = 10, **options: Unpack[common.Options]
) -> Sweep:
    """Run every combination of the values in `vary` with `seeds` seeds, from the scenario's own up.

    If `out` holds the beginning of the same sweep, only the missing runs are done.
    """
    scenario = common.load(source, options)
    axes = grid.read_axes(vary, seeds)
    data = common.portable(scenario)
    if grid.VARIANT in axes:
        data["variants"] = scenario.spec.data().get("variants", {})
    scenarios = list(grid.expand(data, axes))
    out = options.get("out")
    with ExitStack() as stack:
        executor = stack.enter_context(common.open_executor([s for _, s in scenarios], options))
        points = [Point(values, each, Header.of(each)) for values, each in scenarios]
        wanted = None if out is None else Path(out)
        folder = claim(scenario.name, wanted, to_yaml(data), axes, points)
        table = stack.enter_context(closing(Table(folder / RESULTS, list(axes))))
        rows = table.resume(point.values for point in cycle(points))
        resumed = len(rows)
        # Whole rounds of the grid, a seed each: a sweep that is cut short is even, and can grow.
        rounds = max(seeds, -(-resumed // len(points)))
        plan = [(point, scenario.seed + count) for count in range(rounds) for point in points]
        try:
            _fill(rows, plan, executor, table, common.progress_of(options))
        except BaseException as error:
            error.add_note(f"{len(rows):,} rows are kept. To resume, sweep again into {folder}")
            raise
        cells = [Cell(point.values, rows[n :: len(points)]) for n, point in enumerate(points)]
        redraw(folder / PAGE, charts.page(scenario, cells))
        redraw(folder / PICTURE, charts.chart(cells, "duration") + "\n")
    notes = dict.fromkeys(*point.scenario.notices for point in points)
    return Sweep(folder, tuple(rows), tuple(cells), resumed, tuple(notes))


def _fill(
    rows: list[Row],
    plan: Sequence[tuple[Point, int]],
    executor: Executor,
    table: Table,
    progress: common.Progress,
) -> None:
    missing = plan[len(rows) :]
    with closing(executor.map((point.trial(seed) for point, seed in missing), ahead=4)) as outcomes:
        for (point, seed), outcome in zip(missing, outcomes, strict=True):
            run, command = len(rows) + 1, point.command(seed)
            if outcome.bug:
                raise RuntimeError(
                    f"Run {run} crashed:\n{outcome.bug.traceback}\n"
                    f"To see it alone, in the sweep's folder: {command}"
                )
            rows.append(Row.of(run, point.values, outcome, command))
            table.add(rows[-1])
            progress("sweeping", run, len(plan))
