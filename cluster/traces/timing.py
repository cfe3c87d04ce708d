"""How long each attempt works in the replay: its time in the trace, less what the model adds."""

from bisect import bisect_right
from itertools import accumulate, pairwise
from statistics import median_high, median_low
from typing import Any

from actors.mapreduce.ids import MAP, REDUCE, TaskType
from cluster.traces.costs import LAUNCH, POLL, STARTUP
from cluster.traces.masters import lost_attempts
from cluster.traces.trace import Attempt, Job, Task
from cluster.traces.writer import Noted, seconds

MARGIN = 10_000
"""Keeps an attempt at work until its fault comes."""
STRAGGLER = 1.5
"""An attempt that took this many times what its input explains is taken to have been unlucky."""


def had_backups(job: Job, kind: TaskType) -> bool:
    return any(
        later.start < earlier.end or earlier.fate == "outrun"
        for task in job.tasks[kind]
        for earlier, later in pairwise(task.attempts)
    )


class Timing:
    """The times of one type of a job's tasks."""

    def __init__(self, job: Job, kind: TaskType) -> None:
        self._job = job
        self._tasks = job.tasks[kind]
        self._startup = 0 if job.uber else STARTUP
        self._shuffle = _Shuffle(job) if kind == REDUCE else None
        self._speculates = had_backups(job, kind)
        won = [*task.successes for task in self._tasks]
        lives = [each.end - each.start for _, each in job.attempts(kind)]
        self.usual = median_low(map(self._work, won)) if won else max(lives, default=0) + MARGIN
        self._usual_records = median_low(each.records for each in won) if won else 0
        self._usual_life = median_high(lives) if lives else 0

    def exceptions(self) -> dict[str, Any]:
        """The `times` of the tasks and attempts that do not take the usual time."""
        times: dict[str, Any] = {}
        for task in self._tasks:
            fresh = self._fresh(task)
            if fresh != self.usual:
                times[task.id] = seconds(fresh)
            for attempt in task.attempts:
                time, note = self._time(attempt, fresh)
                if time != fresh:
                    times[task.id_of(attempt)] = Noted(seconds(time), note)
            for lost in lost_attempts(self._job, task):
                whole = self._job.ended - self._job.submitted
                times[lost] = Noted(seconds(2 * whole + MARGIN), "assumed: it never finished")
        return times

    def _fresh(self, task: Task) -> int:
        """What an attempt would take that the trace does not hold."""
        if not task.successes:
            return self.usual
        last = task.successes[-1]
        own = self._work(last)
        size = max(1, last.records / self._usual_records) if self._usual_records else 1
        fair = round(self.usual * size)
        # Where the speculator had its chance, a backup that it never made must not win now.
        may_straggle = self._job.masters and not self._speculates
        return fair if may_straggle and own > max(STRAGGLER * fair, fair + STARTUP) else own

    def _time(self, attempt: Attempt, fresh: int) -> tuple[int, str]:
        life = attempt.end - attempt.start
        if attempt.fate == "succeeded":
            rerun = attempt.revoked is not None
            return self._work(attempt), "its output was lost" if rerun else "slow for its input"
        if attempt.fate in ("outrun", "abandoned"):
            return max(fresh, 2 * life + self._usual_life + MARGIN), "assumed: it never finished"
        return max(fresh, time_to_fault(self._job, attempt) + MARGIN), "a fault ends it sooner"

    def _work(self, attempt: Attempt) -> int:
        begin = attempt.start + self._startup
        if self._shuffle:
            begin = max(begin, self._shuffle.end(attempt.start) + POLL * (not self._job.uber))
        return max(0, attempt.end - begin)


def time_to_fault(job: Job, attempt: Attempt) -> int:
    """From the start of its process. A hang comes one timeout before the end."""
    silence = (job.task_timeout or 0) if attempt.fate == "timed out" else 0
    # The last report follows the last progress by about one interval, a hundredth of the timeout.
    return max(0, attempt.end - attempt.start - LAUNCH - silence - silence // 100)


class _Shuffle:
    """When a reducer of the replay has every map's output, which takes it no time to copy."""

    def __init__(self, job: Job) -> None:
        wins = [task.successes for task in job.tasks[MAP]]
        reruns = sorted(
            (lost.revoked, rerun.end)
            for each in wins
            for lost, rerun in pairwise(each)
            if lost.revoked is not None
        )
        last = max((each[0].end for each in wins if each), default=job.submitted)
        self._losses = [lost for lost, _ in reruns]
        self._ends = list(accumulate((end for _, end in reruns), max, initial=last))

    def end(self, start: int) -> int:
        return self._ends[bisect_right(self._losses, start)]
