"""Writes a find as an ordinary scenario, runs that, and explains the run."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Any

from actors.runtime.workers import Workers
from cluster import api
from cluster.experiments.exploring.bench import Bench
from cluster.experiments.exploring.faults import Schedule
from cluster.experiments.exploring.judge import (
    BUG,
    CHANGED_OUTPUT,
    ENDLESS,
    JOB_FAILS,
    SLOWER,
    Flaw,
    Judge,
)
from cluster.experiments.trial import Outcome
from cluster.history.explain import Explainer
from cluster.history.summary import CUT_OFF
from cluster.runner.saving import save
from cluster.scenario import from_data, to_yaml

FOUND, EXPLANATION = "found.yaml", "explanation.txt"
_UNREPEATABLE = "The scenario passed when it was run again. Do the job's programs repeat?"


@dataclass(frozen=True)
class Find:
    run: int
    """The number of the schedule that led to it; 0 is the scenario as it was written."""
    flaw: Flaw
    faults: Schedule
    """After shrinking."""
    path: Path
    """Its `found.yaml`."""
    explanation: str
    """For a bug in yarnlab, the traceback."""

    @property
    def is_bug(self) -> bool:
        return self.flaw.name == BUG


@dataclass(frozen=True)
class Lead:
    """A find that is not yet written."""

    run: int
    flaw: Flaw
    schedule: Schedule
    outcome: Outcome


def write_find(lead: Lead, bench: Bench, judge: Judge, workers: Workers, folder: Path) -> Find:
    flaw, struck = lead.flaw, lead.outcome.trail.struck
    # Once the flaw is mended, a later fault may never come to its step.
    faults = tuple(
        fault if number == 1 and number in struck else fault | {"optional": True}
        for number, fault in enumerate(lead.schedule, 1)
    )
    what = f"A bug in yarnlab: {flaw.subject}." if flaw.name == BUG else flaw.message
    data = {"name": bench.scenario.name, "description": ""} | bench.data
    data |= {"description": f"Found by yarnlab explore. {what}", "faults": list(faults)}
    data.pop("explore", None)
    if (summary := lead.outcome.summary).ended == CUT_OFF and flaw.name != BUG:
        data["stop_at"] = f"{ceil(summary.virtual_seconds)}s"
    folder.mkdir(parents=True, exist_ok=True)
    if flaw.name == CHANGED_OUTPUT:
        _run(from_data(bench.data), workers, folder / "fault-free")
    data["expect"] = {"jobs": _expectations(lead, judge, folder)}
    path = folder / FOUND
    save(path, to_yaml(data))
    explanation = flaw.message.rstrip()
    if flaw.name != BUG:
        result = _run(path, workers, folder / "run")
        explanation = _UNREPEATABLE if result.ok else str(Explainer(result.log).explain())
    save(folder / EXPLANATION, explanation + "\n")
    return Find(lead.run, flaw, faults, path, explanation)


def _expectations(lead: Lead, judge: Judge, folder: Path) -> dict[str, dict[str, Any]]:
    """Such that only the flaw fails the scenario: under faults, a job has every right to fail."""
    flaw = lead.flaw
    jobs: dict[str, dict[str, Any]] = {}
    for job in lead.outcome.summary.jobs:
        states = ["SUCCEEDED"]
        if flaw != Flaw(JOB_FAILS, job.name):
            states += ["FAILED", "KILLED"]
        if job.state == "UNFINISHED" and flaw != Flaw(ENDLESS, job.name):
            states += ["RUNNING"]
        jobs[job.name] = {"state": states}
    if flaw.name == SLOWER:
        longest = judge.longest_allowed(flaw.subject)
        jobs[flaw.subject]["duration"] = {"max": f"{longest:f}s"}
    if flaw.name == CHANGED_OUTPUT:
        jobs[flaw.subject] = {"output": str(folder.resolve() / "fault-free/output" / flaw.subject)}
    return jobs


def _run(source: api.Source, workers: Workers, out: Path) -> api.Result:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # as in a notebook
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(api.run, source, workers=workers, out=out).result()
    return api.run(source, workers=workers, out=out)
