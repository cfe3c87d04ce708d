"""What `explore` and `sweep` take alike."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypedDict

from actors.runtime.guard import GUARD_SECONDS
from cluster import api
from cluster.experiments.executors import Executor, LocalExecutor
from cluster.scenario import Scenario
from cluster.scenario.loader import StrPath
from cluster.scenario.overrides import Overrides
lazy from cluster.experiments.executors.dask import DaskExecutor

type Progress = Callable[[str, int, int | None], object]
"""Is told the stage, how many of its runs are done, and of how many, if that is known."""


class Options(TypedDict, total=False):
    seed: int | None
    variant: str | None
    overrides: Overrides
    """As `--set` takes them."""
    out: StrPath | None
    """A new or empty folder; by default, a new one under logs/."""
    workers: int | None
    """How many runs go on at once on this computer; by default, one for each core."""
    task_timeout: float
    dask: str | None
    """The address of a Dask scheduler, whose workers then do the runs."""
    executor: Executor
    """One of your own, or one to share between experiments. It is left open."""
    progress: Progress


def load(source: api.Source, options: Options) -> Scenario:
    changes = api.Options(
        seed=options.get("seed"),
        variant=options.get("variant"),
        overrides=options.get("overrides", ()),
    )
    return api.resolve(source, changes)


def open_executor(
    scenarios: Iterable[Scenario], options: Options
) -> AbstractContextManager[Executor]:
    if "executor" in options:
        return nullcontext(options["executor"])
    guard = options.get("task_timeout", GUARD_SECONDS)
    if address := options.get("dask"):
        return DaskExecutor(address, scenarios, guard)
    return LocalExecutor(options.get("workers"), guard)


def progress_of(options: Options) -> Progress:
    return options.get("progress", lambda *_: None)


def portable(scenario: Scenario) -> dict[str, Any]:
    """The scenario's data, in a form that loads from any folder."""
    data = scenario.resolved()
    data.pop("base", None)
    return {"name": scenario.name, "seed": scenario.seed, "base": str(scenario.base)} | data
