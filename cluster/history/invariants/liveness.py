"""Every job ends."""

from collections.abc import Iterator

from actors.runtime.events import Record, run
from cluster.history.fold import on
from cluster.history.invariants.base import Invariant
from cluster.history.state import Job
from cluster.wording import some


class Liveness(Invariant):
    """A job that `stop_at` cuts short might yet have ended, so only a stalled run counts."""

    name = "liveness"

    @on(run.RunEnded)
    def _check(self, record: Record) -> None:
        if record["reason"] != "stalled":
            return
        for job, spec in zip(self.state.jobs.values(), self.state.spec.jobs, strict=True):
            if job.end is None:
                waits = self.state.waits.of(job.name)
                reasons = [*_sentences(waits)] or [self._last_seen(job, spec.after)]
                message = f"{job.name} never ends: {'; '.join(reasons)}."
                self.report(job.name, message, *(wait["seq"] for wait in waits), record["seq"])

    def _last_seen(self, job: Job, after: tuple[str, ...]) -> str:
        """For a job in which nobody knows that they are waiting."""
        if earlier := [name for name in after if self.state.jobs[name].end is None]:
            return f"it waits for {some(earlier)}"
        if job.submitted is None:
            return "its client waits to submit it"
        live = [each for each in job.attempts.values() if not each.outcome]
        if live:
            return f"its AM waits for {some(f'{each.id} ({each.state})' for each in live)}"
        if job.masters:
            master = job.masters[max(job.masters)]
            return f"its client waits for AM {master.number}, which has it as {master.state}"
        return "its client waits for an AM to start"


def _sentences(waits: list[Record]) -> Iterator[str]:
    alike: dict[tuple[str, str], list[str]] = {}
    for wait in waits:
        alike.setdefault((wait["on"], wait["why"]), []).append(wait["who"])
    for (what, why), waiters in alike.items():
        verb = "wait" if len(waiters) > 1 or waiters[0].endswith("s") else "waits"
        yield f"{some(sorted(waiters))} {verb} for {what}" + (f" ({why})" if why else "")
