"""One run of an experiment: what a worker is given, and the little that comes back."""

import asyncio
import errno
import shutil
import traceback
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from actors.runtime.events import Record
from actors.runtime.workers import Workers
from cluster.experiments.steps import Trail
from cluster.history.header import Header
from cluster.history.state import ClusterState
from cluster.history.summary import Summarizer, Summary
from cluster.runner.runner import execute
from cluster.scenario import Scenario, ScenarioError


class Horizon(NamedTuple):
    """A run that passes either is cut off."""

    events: float
    seconds: float

    def check(self, record: Record) -> None:
        if record["seq"] > self.events or record["t"] > self.seconds:
            raise _PastHorizon


class _PastHorizon(Exception):
    pass


@dataclass(frozen=True)
class Trial:
    """It comes ready-made, so that a worker parses nothing and digests no file."""

    scenario: Scenario
    header: Header
    horizon: Horizon | None = None


@dataclass(frozen=True)
class Bug:
    """yarnlab itself crashed in a run."""

    where: str
    """The kind of exception and the function that raised it, which tell one bug from another."""
    traceback: str


@dataclass(frozen=True)
class Outcome:
    summary: Summary
    span: float
    """Seconds from the first job's submission to the last job's end, or to the run's."""
    trail: Trail
    bug: Bug | None = None


def perform(trial: Trial, workers: Workers) -> Outcome:
    """Raises only for bad input, or for trouble with this computer, such as a full disk."""
    summarizer, trail = Summarizer(trial.header), Trail(len(trial.scenario.spec.faults))
    listeners = [summarizer.feed, trail.feed]
    if trial.horizon:
        listeners.append(trial.horizon.check)
    bug = None
    try:
        with suppress(_PastHorizon):
            asyncio.run(execute(trial.scenario, trial.header, workers, listeners))
    except Exception as error:
        if not _is_bug(error, workers.scratch):
            raise
        frame = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{type(error).__name__} in {frame.name} ({Path(frame.filename).name})"
        bug = Bug(where, "".join(traceback.format_exception(error)))
    return Outcome(summarizer.summary(), _span(summarizer.state), trail, bug)


def _span(state: ClusterState) -> float:
    jobs = state.jobs.values()
    start = min((job.submitted for job in jobs if job.submitted is not None), default=0.0)
    return round(max(state.t if job.ended is None else job.ended for job in jobs) - start, 6)


def _is_bug(error: Exception, scratch: Path) -> bool:
    if isinstance(error, OSError) and error.errno:
        is_ours = Path(str(error.filename)).is_relative_to(scratch)
        return is_ours and error.errno in (errno.ENOENT, errno.EEXIST)
    # Copying a folder gathers its failures into a shutil.Error, which has no errno.
    return not isinstance(error, ScenarioError | shutil.Error)
