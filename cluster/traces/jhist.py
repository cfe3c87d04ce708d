"""A job history's events, folded into the job that they tell of."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from actors.mapreduce.ids import ATTEMPTS_PER_AM, MAP, REDUCE, TaskType, task_id
from cluster.scenario import ScenarioError
from cluster.scenario.errors import Place
from cluster.traces import limits
from cluster.traces.costs import RELAUNCH
from cluster.traces.jhist_records import Event, Record
from cluster.traces.masters import masters_before
from cluster.traces.trace import Attempt, Fate, Job, Master, Task, Trace

_ID = re.compile(r"(?:task|attempt)_.+_([mr])_([0-9]{1,9})(?:_([0-9]{1,6}))?")
_TIMED_OUT = re.compile(
    r"Timed out after ([0-9]{1,9}) secs|task timeout set: ([0-9]{1,9})s, taskTimedOut: true"
)
_KILLS: dict[str, Fate] = {
    "Speculation: ": "outrun",
    "Task KILL is received": "abandoned",
    "Task has failed. Killing attempt": "abandoned",
}
_ENDINGS = {
    "JOB_FINISHED": "SUCCEEDED",
    "JOB_FAILED": "FAILED",
    "JOB_ERROR": "FAILED",
    "JOB_KILLED": "KILLED",
}
_INPUT_COUNTERS = ("MAP_INPUT_RECORDS", "REDUCE_INPUT_RECORDS")


def read_history(records: Iterable[Record], file: str) -> Trace:
    history, where = _History(), Place(file, 2)
    for record in records:
        where = record.where
        try:
            history.take(record)
        except ValueError as error:
            raise ScenarioError(where, f"{record.type[:40]} {error}") from None
    if not (history.id and history.job.masters):
        raise ScenarioError(where, "the history ends here, but needs AM_STARTED and JOB_SUBMITTED")
    if not history.job.state:
        cause = "the history ends here, before its job does: it is truncated, or its AM never ended"
        raise ScenarioError(where, cause)
    trace, job = history.finish(), history.job
    lost = sum(masters_before(job, task) for tasks in job.tasks.values() for task in tasks)
    if lost > limits.TASKS:  # a few records could otherwise fill the memory
        cause = f"does not fit in a scenario: {lost:,} attempts would die with their AMs"
        raise ScenarioError(Place(file), cause)
    return trace


class _History:
    def __init__(self) -> None:
        self.id = ""
        self.job = Job("", "", "", 0, {MAP: [], REDUCE: []}, state="")
        self._racks: dict[str, str | None] = {}
        self._attempts: dict[str, Attempt] = {}
        self._running: set[str] = set()

    def take(self, record: Record) -> None:
        job, event = self.job, record.event
        match record.type.split("_"):
            case ["AM", "STARTED"]:
                self._add_master(event)
            case ["JOB", "SUBMITTED"]:
                if self.id not in ("", event.jobid):
                    raise ValueError("starts a second job; a history holds one")
                self.id, job.name, job.user = event.jobid, event.job_name, event.user_name
                job.queue, job.submitted = event.job_queue_name, _time(event.submit_time)
            case ["JOB", "QUEUE", "CHANGED"]:
                job.queue = event.job_queue_name
            case ["JOB", "INITED"] if not any(job.tasks.values()):
                job.uber = event.uberized
                job.tasks[MAP] = _new_tasks(MAP, event.total_maps)
                job.tasks[REDUCE] = _new_tasks(REDUCE, event.total_reduces)
            case _ if record.type in _ENDINGS:
                job.state, job.ended = _ENDINGS[record.type], _time(event.finish_time)
            case ["TASK", "FAILED"]:
                self._find(event.taskid)[0].failed = event.status == "FAILED"
            case ["MAP" | "REDUCE", "ATTEMPT", "STARTED"]:
                self._start(event.attempt_id, event.tracker_name, _time(event.start_time))
            case ["MAP" | "REDUCE", "ATTEMPT", "FINISHED"]:
                self._succeed(record)
            case ["MAP" | "REDUCE", "ATTEMPT", "FAILED" | "KILLED" as outcome]:
                self._lose(event, outcome)

    def finish(self) -> Trace:
        job = self.job
        for attempt in map(self._attempts.__getitem__, self._running):
            attempt.end = max(attempt.start, job.ended)
        for tasks in job.tasks.values():
            for task in tasks:
                _put_in_order(task)
        took = (job.ended - job.submitted) / 1000
        description = f"{self.id[:60]} ({job.name[:200]}): {job.state} after {took:.1f}s."
        return Trace(description, [job], self._racks)

    def _add_master(self, event: Event) -> None:
        if len(self.job.masters) == limits.MASTERS:
            raise ValueError(f"is one too many; a job has at most {limits.MASTERS} AMs")
        host = self._host(event.node_manager_host)
        self.job.masters.append(Master(host, _time(event.start_time)))

    def _start(self, name: str, host: str, start: int) -> None:
        task, number = self._find(name)
        if name not in self._attempts:
            attempt = Attempt(number, self._host(host), start, start, "abandoned")
            self._attempts[name] = attempt
            self._running.add(name)
            task.attempts.append(attempt)

    def _end(self, event: Event) -> Attempt:
        attempt = self._attempts[event.attempt_id]
        if event.attempt_id in self._running:
            self._running.remove(event.attempt_id)
            attempt.end = max(attempt.start, _time(event.finish_time))
        if attempt.host and event.rackname not in ("", "UNKNOWN"):
            self._racks[attempt.host] = event.rackname
        return attempt

    def _succeed(self, record: Record) -> None:
        if record.event.attempt_id not in self._attempts:
            raise ValueError(f"names {record.event.attempt_id[:80]!r}, which never started")
        attempt = self._end(record.event)
        attempt.fate = "succeeded"
        attempt.records = sum(
            max(0, counter.value)
            for group in (record.counters.groups if record.counters else ())
            for counter in group.counts
            if counter.name in _INPUT_COUNTERS
        )

    def _lose(self, event: Event, outcome: str) -> None:
        if event.attempt_id not in self._attempts:
            if outcome == "KILLED":
                return  # while it still waited for a container
            self._start(event.attempt_id, event.hostname, _time(event.finish_time))
        attempt = self._end(event)
        attempt.reason = event.error.strip().partition("\n")[0]
        if attempt.fate == "succeeded":
            attempt.revoked = attempt.end
        if outcome == "FAILED":
            attempt.fate = "failed"
            if timeout := _TIMED_OUT.search(event.error):
                attempt.fate = "timed out"
                self.job.task_timeout = int(timeout[1] or timeout[2]) * 1000
        elif attempt.fate != "succeeded":
            attempt.fate = next((_KILLS[sign] for sign in _KILLS if sign in event.error), "killed")

    def _find(self, name: str) -> tuple[Task, int]:
        if parts := _ID.fullmatch(name):
            kind: TaskType = MAP if parts[1] == "m" else REDUCE
            if int(parts[2]) < len(self.job.tasks[kind]):
                return self.job.tasks[kind][int(parts[2])], int(parts[3] or 0)
        raise ValueError(f"names {name[:80]!r}, which is of no task that JOB_INITED counted")

    def _host(self, name: str) -> str | None:
        if name in ("", "UNKNOWN"):
            return None
        self._racks.setdefault(name, None)
        return name


def _new_tasks(kind: TaskType, total: int) -> list[Task]:
    return [Task(task_id(kind, number)) for number in range(total)]


def _time(value: int | None) -> int:
    if value is None:
        raise ValueError("has no time")
    return value


def _put_in_order(task: Task) -> None:
    """Numbers the attempts as the replay will, and dates the loss of each finished map."""
    task.attempts.sort(key=lambda attempt: attempt.number)
    taken: Counter[int] = Counter()
    for attempt in task.attempts:
        attempt.number = (attempt.am - 1) * ATTEMPTS_PER_AM + taken[attempt.am]
        taken[attempt.am] += 1
    # Hadoop dates such a loss with the map's success. Only the rerun shows when it came.
    for attempt, rerun in pairwise(task.attempts):
        if attempt.revoked is not None:
            attempt.revoked = max(attempt.end, rerun.start - RELAUNCH)
    # No fault can fail a finished map that has no bytes, so it fails late instead.
    for attempt in task.attempts:
        if attempt.failed and attempt.revoked is not None:
            attempt.end, attempt.revoked = attempt.revoked, None
