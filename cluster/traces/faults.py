"""What went wrong in a job, as faults. All are optional, since a what-if may never meet them."""

from collections.abc import Iterator

from cluster.traces.costs import RELAUNCH
from cluster.traces.masters import LONGEST_SILENCE, MasterStart, first_starts
from cluster.traces.timing import time_to_fault
from cluster.traces.trace import Fate, Job
from cluster.traces.writer import Inline, Noted, seconds

_KINDS: dict[Fate, str] = {"failed": "fail", "timed out": "hang", "killed": "kill"}
_SETTLE = 1000
"""Lets an AM write a success to its history before it dies."""
_NOTABLE_COMMIT = 2000


def job_faults(job: Job, start: MasterStart) -> Iterator[Noted]:
    yield from _on_attempts(job)
    starts, last = first_starts(job), len(job.masters)
    for am in range(2, last + 1):
        death = starts[am] - start.lead if am in starts else job.masters[am - 1].start - RELAUNCH
        yield _fault(_trigger(job, start, am - 1, death), "crash", "am", f"AM {am} took over")
    if job.state == "KILLED":
        yield _fault(_trigger(job, start, last, job.ended), "kill", "$job", "the job was killed")
    elif failed_by_master(job):
        yield _fault(_trigger(job, start, last, job.ended), "crash", "am", "no task failed the job")
    elif job.state == "SUCCEEDED":
        commit = job.ended - max((each.end for _, each in job.attempts()), default=job.ended)
        if commit > _NOTABLE_COMMIT and last in starts:
            trigger = Inline({"when": "job_commit.started"})
            trigger["for"] = seconds(min(commit, LONGEST_SILENCE))
            yield _fault(trigger, "pause", "am", "the job's commit was slow")


def failed_by_master(job: Job) -> bool:
    tasks = (*each for each in job.tasks.values())
    return job.state == "FAILED" and not any(task.failed for task in tasks)


def _on_attempts(job: Job) -> Iterator[Noted]:
    for task, attempt in job.attempts():
        name = task.id_of(attempt)
        if attempt.revoked is not None:
            trigger = _after(attempt.revoked - attempt.end, "attempt.succeeded", attempt=name)
            yield _fault(trigger, "kill", "$attempt", attempt.reason)
        elif kind := _KINDS.get(attempt.fate):
            trigger = _after(time_to_fault(job, attempt), "attempt.started", attempt=name)
            yield _fault(trigger, kind, "$attempt", attempt.reason)


def _trigger(job: Job, start: MasterStart, am: int, time: int) -> Inline:
    """Counts from the last thing that an AM did, so that the replay cannot get there too soon."""
    own = [(task.id_of(each), each) for task, each in job.attempts() if each.am == am]
    if not own:
        needed = job.submitted if am == 1 else job.masters[am - 1].start
        return _after(time - needed - start.cost, "am.started", am=am)
    is_done = all(task.successes for tasks in job.tasks.values() for task in tasks)
    if is_done and am == max(first_starts(job)):
        return Inline(when="job_commit.started")
    steps = [(each.start, "attempt.started", name) for name, each in own]
    steps += [
        (each.end, "attempt.succeeded", name) for name, each in own if each.fate == "succeeded"
    ]
    then, event, attempt = max(steps)
    return _after(max(_SETTLE, time - then), event, attempt=attempt)


def _after(delay: int, event: str, **fields: object) -> Inline:
    return Inline(when=Inline(event=event, **fields), delay=seconds(delay))


def _fault(trigger: Inline, kind: str, target: str, note: str) -> Noted:
    return Noted(Inline(trigger | {kind: target, "optional": True}), note or "no reason is given")
