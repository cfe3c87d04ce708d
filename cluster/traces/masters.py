"""What a history shows of its AMs: how long they took to start, and what died with them."""

from typing import NamedTuple, Self

from actors.mapreduce.ids import ATTEMPTS_PER_AM
from cluster.traces.costs import LAUNCH, RELAUNCH
from cluster.traces.trace import Job, Task

LONGEST_SILENCE = 300_000
"""Well short of the time after which the RM gives an AM up."""


class MasterStart(NamedTuple):
    cost: int
    """The scenario's `am_start`, which all AMs share."""
    lead: int
    """From the need for an AM to its first attempt, in the replay."""
    wait: int
    """The part of the job's first wait that is left for `submit_at`."""

    @classmethod
    def of(cls, job: Job) -> Self:
        needed = [job.submitted, *(master.start for master in job.masters[1:])]
        leads = {
            am: start - needed[am - 1]
            for am, start in first_starts(job).items()
            if am <= len(needed)
        }
        overhead = LAUNCH + RELAUNCH * (not job.uber)
        cost = min(max(0, min(leads.values(), default=0) - overhead), LONGEST_SILENCE)
        return cls(cost, cost + overhead, max(0, leads.get(1, 0) - cost - overhead))


def first_starts(job: Job) -> dict[int, int]:
    """When each AM that left attempts in the history launched its first."""
    starts: dict[int, int] = {}
    for _, attempt in job.attempts():
        starts[attempt.am] = min(attempt.start, starts.get(attempt.am, attempt.start))
    return starts


def lost_attempts(job: Job, task: Task) -> list[str]:
    """A history forgets what was under way when an AM died. The replay starts it, in vain."""
    return [f"{task.id}_{am * ATTEMPTS_PER_AM}" for am in range(masters_before(job, task))]


def masters_before(job: Job, task: Task) -> int:
    """How many AMs died before the task's first attempt in the history."""
    first = task.attempts[0].am if task.attempts else len(job.masters)
    return max(0, min(first, len(job.masters)) - 1)
