"""The verdict on a run. The same fold serves a live run and a log on disk."""

from collections import Counter

from msgspec import Struct

from cluster.history.expectations import Expectations
from cluster.history.header import Header
from cluster.history.invariants import INVARIANTS, Violation
from cluster.history.reader import Log
from cluster.history.state import ClusterState, Job

CUT_OFF = "cut_off"


class OutputFile(Struct, frozen=True):
    name: str
    size: int
    digest: str
    writer: str


class JobSummary(Struct, frozen=True):
    name: str
    state: str
    """SUCCEEDED, FAILED, KILLED or UNFINISHED."""
    reason: str
    duration: float
    counters: dict[str, int]
    attempts_launched: int
    attempts_failed: int
    attempts_killed: int
    backups_launched: int
    backups_won: int
    wasted_container_seconds: float
    """The time of attempts that ended, and are not their task's winner."""
    files: tuple[OutputFile, ...]


class Summary(Struct, frozen=True):
    ok: bool
    name: str
    seed: int
    variant: str | None
    virtual_seconds: float
    events: int
    ended: str
    """The `reason` of `run.ended`, or `cut_off` if the log ends before the run did."""
    jobs: tuple[JobSummary, ...]
    violations: tuple[Violation, ...]
    unmet: tuple[str, ...]


class Summarizer:
    """`feed` it every record in order. Its memory follows attempts and files, not events."""

    def __init__(self, header: Header) -> None:
        self.state = ClusterState(header)
        self._header = header
        self._invariants = [invariant(self.state) for invariant in INVARIANTS]
        self._expectations = Expectations(self.state, header.expected_outputs)
        self.feed = self.state.feeder(*self._invariants, self._expectations)

    def summary(self) -> Summary:
        state, header = self.state, self._header
        violations = [*check.violations.values() for check in self._invariants]
        unmet = self._unmet(violations)
        return Summary(
            ok=not unmet and all(each.expected for each in violations),
            name=header.name,
            seed=header.seed,
            variant=header.variant,
            virtual_seconds=state.t,
            events=state.seq,
            ended=state.ended["reason"] if state.ended else CUT_OFF,
            jobs=tuple(map(self._summarize, state.jobs.values())),
            violations=tuple(violations),
            unmet=tuple(unmet),
        )

    def _unmet(self, violations: list[Violation]) -> list[str]:
        if self.state.ended is None:
            return ["The log ends before the run did, so its expectations cannot be judged."]
        broken = {each.invariant for each in violations}
        held = (name for name in self.state.spec.expect.violations if name not in broken)
        return [
            *self._expectations.unmet(),
            *(f"The invariant {name} held; expected a violation." for name in held),
        ]

    def _summarize(self, job: Job) -> JobSummary:
        now, attempts = self.state.t, job.attempts.values()
        winners = job.winners()
        launched = [each for each in attempts if each.launched is not None]
        backups = [each for each in launched if each.why == "backup"]
        outcomes = Counter(each.outcome for each in attempts)
        wasted = (each.runtime(now) for each in job.wasted())
        return JobSummary(
            name=job.name,
            state=job.state,
            reason=job.end["reason"] if job.end else "",
            duration=job.duration(now),
            counters=job.end["counters"] if job.end else {},
            attempts_launched=len(launched),
            attempts_failed=outcomes["FAILED"],
            attempts_killed=outcomes["KILLED"],
            backups_launched=len(backups),
            backups_won=sum(each.id in winners for each in backups),
            wasted_container_seconds=round(sum(wasted, 0.0), 6),
            files=tuple(
                OutputFile(name, file.size, file.digest, file.writer)
                for name, file in self.state.files.published(job).items()
            ),
        )


def summarize(log: Log) -> Summary:
    summarizer = Summarizer(log.header)
    log.play(summarizer.feed)
    return summarizer.summary()
