"""Decides what is wrong with a run, by the invariants and by the fault-free run."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from cluster.experiments.exploring.bench import Bench
from cluster.experiments.exploring.faults import Schedule
from cluster.experiments.trial import Outcome
from cluster.history.summary import CUT_OFF, JobSummary, Summary
from cluster.wording import headline

BUG, CHANGED_OUTPUT, JOB_FAILS, SLOWER = "bug", "changed-output", "job-fails", "slower"
LIVENESS, ENDLESS = "liveness", "endless"
HANGS = (LIVENESS, ENDLESS)

# Two ways to have every task done by other attempts, neither of which comes near a commit.
_RENUMBERINGS: tuple[Schedule, ...] = (
    ({"when": {"event": "am.started", "am": 1}, "times": "always", "crash": "am"},),
    (
        {
            "when": {"event": "attempt.started", "attempt": "*_0"},
            "times": "always",
            "kill": "$attempt",
        },
    ),
)
_SECOND_CHANCE = {"mapreduce.am.max-attempts": 2, "yarn.resourcemanager.am.max-attempts": 2}


@dataclass(frozen=True)
class Flaw:
    """Two are equal if they are the same way to fail."""

    name: str
    """An invariant's, or `changed-output`, `job-fails`, `slower`, `endless` or `bug`."""
    subject: str = ""
    """The job, or where the bug is; empty for an invariant."""
    message: str = field(default="", compare=False)


class Judge:
    def __init__(self, bench: Bench) -> None:
        spec = bench.scenario.spec
        self._goal, self._ignored = spec.explore.goal, spec.explore.ignore
        [self.fault_free] = bench.run([()])
        bench.calibrate(self.fault_free.summary)
        changes: dict[str, object] = {**_SECOND_CHANCE, "seed": spec.seed ^ 1}
        probes = [bench.altered(schedule, changes) for schedule in ((), *_RENUMBERINGS)]
        others = list(bench.executor.map(probes))
        self.usual = {job.name: job for job in self.fault_free.summary.jobs}
        self.notes: list[str] = []
        """What cannot be judged, and why."""
        self._outputs: dict[str, dict[str, str]] = {}
        tolerant = any(
            job.configuration.get_int(f"mapreduce.{kind}.failures.maxpercent")
            for job in bench.scenario.jobs
            for kind in ("map", "reduce")
        )
        for name, job in self.usual.items():
            if job.state != "SUCCEEDED":
                reason = headline(job.reason)
                self.notes.append(f"With no faults, {name} is {job.state}. {reason}".strip())
            elif tolerant:
                self.notes.append(f"Failed tasks are tolerated, so {name}'s output may change.")
            elif all(_agrees(job, other.summary) for other in others):
                self._outputs[name] = _output(job)
            else:
                self.notes.append(f"The output of {name} differs by attempt, so it may change.")

    def flaws(self, schedule: Schedule, outcome: Outcome) -> list[Flaw]:
        """The gravest first."""
        if outcome.bug:
            return [Flaw(BUG, outcome.bug.where, outcome.bug.traceback)]
        flaws = [Flaw(each.invariant, "", each.message) for each in outcome.summary.violations]
        flaws += (*self._compare(job) for job in outcome.summary.jobs)
        if (summary := outcome.summary).ended == CUT_OFF:
            flaws += (
                Flaw(ENDLESS, job.name, _still_going(job, summary))
                for job in summary.jobs
                if job.state == "UNFINISHED"
            )
        # A node that is gone for good may be one that the job cannot do without.
        excused = HANGS if any("decommission" in fault for fault in schedule) else ()
        return [flaw for flaw in flaws if flaw.name not in (*self._ignored, *excused)]

    def longest_allowed(self, job: str) -> float | None:
        factor = self._goal.slower_than
        return None if factor is None else round(factor * self.usual[job].duration, 6)

    def _compare(self, job: JobSummary) -> Iterator[Flaw]:
        name, usual = job.name, self.usual[job.name]
        if usual.state != "SUCCEEDED":
            return
        if job.state == "SUCCEEDED" and name in self._outputs:
            now, before = _output(job), self._outputs[name]
            if files := [file for file in before | now if before.get(file) != now.get(file)]:
                message = f"{name} succeeded, but {files[0]} is not as in the fault-free run."
                yield Flaw(CHANGED_OUTPUT, name, message)
        if self._goal.job_fails and job.state in ("FAILED", "KILLED"):
            reason = headline(job.reason)
            yield Flaw(JOB_FAILS, name, f"{name} {job.state}. {reason}".strip())
        if (longest := self.longest_allowed(name)) is not None and job.duration > longest:
            message = (
                f"{name} took {job.duration:.1f}s, against {usual.duration:.1f}s with no faults."
            )
            yield Flaw(SLOWER, name, message)


def _still_going(job: JobSummary, summary: Summary) -> str:
    attempts = f"{job.attempts_launched:,} attempts"
    return f"{job.name} is still going after {summary.virtual_seconds:,.0f}s and {attempts}."


def _output(job: JobSummary) -> dict[str, str]:
    """As `expect` compares it: without the marker and hidden files."""
    return {
        file.name: file.digest
        for file in job.files
        if file.name != "_SUCCESS" and not file.name.rpartition("/")[2].startswith(".")
    }


def _agrees(job: JobSummary, other: Summary) -> bool:
    twin = next(each for each in other.jobs if each.name == job.name)
    return twin.state != "SUCCEEDED" or _output(twin) == _output(job)
