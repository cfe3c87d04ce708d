"""Run a scenario or replay a log, and get the same kind of result from either."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypedDict, Unpack

import msgspec
lazy import pyarrow

from actors.runtime.eventlog import Listener
from actors.runtime.events import Record
from actors.runtime.workers import Workers
from cluster.history.explain import Explainer, Explanation
from cluster.history.fold import Fold
from cluster.history.header import Header
from cluster.history.reader import LOG_FILE, Log
from cluster.history.summary import Summary, summarize
from cluster.runner import verification
from cluster.runner.folder import claim_folder
from cluster.runner.runner import check_scratch, execute
from cluster.runner.scribes import scribe_for
from cluster.scenario import Scenario, from_data, load, matches, parse_pattern
from cluster.scenario.loader import StrPath
from cluster.scenario.overrides import Overrides
lazy from cluster.report.html import notebook_frame
lazy from cluster.report.tables import attempts_table, events_table
lazy from cluster.report.writing import write_report

type Source = StrPath | Mapping[str, Any] | Scenario
"""A scenario's file, folder or bundled name; its data; or one that is already loaded."""


@dataclass(frozen=True)
class Result:
    """What a run came to."""

    folder: Path
    log: Log
    summary: Summary

    @property
    def ok(self) -> bool:
        """Whether every expectation and invariant held."""
        return self.summary.ok

    def output(self, job: str | None = None) -> Path:
        """The folder that holds a job's output; by default, the last job's."""
        return self.folder / "output" / (job or self.summary.jobs[-1].name)

    def find(self, pattern: str) -> list[Record]:
        """The events that match a name, a glob, or a pattern in braces."""
        return matches(parse_pattern(pattern), self.log)

    def explain(self, id: str | None = None) -> Explanation:  # noqa: A002
        """Why a job, task, attempt, AM or node fared as it did; by default, the run."""
        return self._explainer.explain(id)

    @cached_property
    def _explainer(self) -> Explainer:
        return Explainer(self.log)

    @cached_property
    def events(self) -> pyarrow.Table:
        return events_table(self.log)

    @cached_property
    def attempts(self) -> pyarrow.Table:
        return attempts_table(self.log)

    def report(self, out: StrPath | None = None, format: str = "html") -> Path:  # noqa: A002
        """Writes a page, or a `perfetto` trace, to a new file; by default, one beside the log."""
        return write_report(self.log, None if out is None else Path(out), format)

    def _repr_html_(self) -> str:
        return notebook_frame(self.log)

    def __iter__(self) -> Iterator[Record]:
        return iter(self.log)


class Options(TypedDict, total=False):
    seed: int | None
    variant: str | None
    overrides: Overrides
    """As `--set` takes them."""
    out: StrPath | None
    """A new or empty folder; by default, a new one under logs/."""
    trace: bool
    workers: Workers | None
    """A pool to share between runs, or to set the size and the wall-clock guard of."""
    listeners: Sequence[Listener | Fold]
    """A function is called with every event as it happens; a fold, with those that it names."""


def run(source: Source, **options: Unpack[Options]) -> Result:
    """Run a scenario. Raises ScenarioError for bad input, but not for a job that fails."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        raise RuntimeError("An event loop is running, as in a notebook: await cluster.run_async()")
    return asyncio.run(run_async(source, **options))


async def run_async(source: Source, **options: Unpack[Options]) -> Result:
    """`run`, for where an event loop is already running."""
    with ExitStack() as stack:
        workers = options.get("workers") or stack.enter_context(Workers())
        scenario = resolve(source, options)
        check_scratch(scenario, workers)
        header = Header.of(scenario, trace=options.get("trace", False))
        out = options.get("out")
        folder = claim_folder(scenario.name, None if out is None else Path(out))
        verification.note_origin(scenario, header, folder)
        listeners = [
            each if isinstance(each, Fold) else _given_copies(each)
            for each in options.get("listeners", ())
        ]
        with closing(scribe_for(scenario, folder / LOG_FILE, header)) as scribe:
            await execute(scenario, header, workers, listeners, folder, scribe.write)
    summary = scribe.summary()
    return Result(folder, Log.open(folder), summary)


def _given_copies(listener: Listener) -> Listener:
    """So that nothing a user's listener does to an event can reach the run."""
    return lambda record: listener(msgspec.to_builtins(record))


def replay(path: StrPath) -> Result:
    """Rebuild a run from its folder or its log. Nothing is run."""
    log = Log.open(Path(path))
    return Result(Path(path) if Path(path).is_dir() else Path(path).parent, log, summarize(log))


def verify(
    path: StrPath, files: StrPath | None = None, workers: Workers | None = None
) -> verification.Verification:
    """Run a log's scenario again, with the programs and inputs in `files`, and compare."""
    log = Log.open(Path(path))
    with ExitStack() as stack:
        pool = workers or stack.enter_context(Workers())
        return asyncio.run(verification.verify(log, pool, None if files is None else Path(files)))


def resolve(source: Source, options: Options) -> Scenario:
    seed, variant = options.get("seed"), options.get("variant")
    overrides = options.get("overrides", ())
    if isinstance(source, Scenario):
        if seed is None and variant is None and not overrides:
            return source
        data = source.spec.data()
        return from_data(data, source.folder, seed=seed, variant=variant, overrides=overrides)
    if isinstance(source, Mapping):
        return from_data(source, seed=seed, variant=variant, overrides=overrides)
    return load(source, seed=seed, variant=variant, overrides=overrides)
