"""A task and its attempts: the actions of task_table.py."""

from collections import Counter
from typing import TYPE_CHECKING

from actors.mapreduce.definition import Split
from actors.mapreduce.ids import ATTEMPTS_PER_AM, MAP, TaskType, task_id
from actors.mapreduce.master.attempt import LOCALITY_COUNTERS, Attempt
from actors.mapreduce.master.history import TaskFinished, TaskUndone
from actors.mapreduce.master.states import (
    AttemptState,
    AttemptTrigger,
    JobTrigger,
    TaskState,
    TaskTrigger,
)
from actors.runtime.events import mapreduce as events

if TYPE_CHECKING:
    from actors.mapreduce.master.app_master import MRAppMaster
    from actors.mapreduce.speculation import TaskView

_UNDER_WAY = (AttemptState.RUNNING, AttemptState.COMMIT_PENDING)


class Task:
    __slots__ = (
        "attempts", "failed", "id", "live", "master", "slot_holder", "split", "state", "tally",
        "type", "view", "winner",
    )  # fmt: skip

    def __init__(self, master: MRAppMaster, kind: TaskType, number: int, split: Split) -> None:
        self.master = master
        self.type = kind
        self.id = task_id(kind, number)
        self.split = split
        self.state = TaskState.NEW
        self.attempts: list[Attempt] = []
        self.live: list[Attempt] = []
        """The attempts whose end the task has not yet heard of."""
        self.failed: set[str] = set()
        self.winner: Attempt | None = None
        self.slot_holder: Attempt | None = None
        """The one attempt that may commit."""
        self.tally: Counter[str] = Counter()
        """This task's share of the job's own counters."""
        self.view: TaskView | None = None
        """What the speculator was last shown, while that still holds."""

    def tell(self, trigger: TaskTrigger, *news: object) -> None:
        self.master.dispatch(self, trigger, *news)

    def log_transition(self, was: str, trigger: str) -> None:
        winner = self.winner.id if self.winner else ""
        job = self.master.job_name
        self.master.log(events.TaskState(job, self.id, self.type, was, self.state, trigger, winner))

    def note_change(self) -> None:
        """An attempt has reported, or changed state. View and progress are read far more often."""
        self.view = None
        if self in (running := self.master.job.running[self.type]):
            running[self] = self._progress()

    def _progress(self) -> float:
        best = 0.0
        for attempt in self.live:
            if attempt.progress > best and attempt.state in _UNDER_WAY:
                best = attempt.progress
        return best

    # Starting attempts

    def schedule(self) -> None:
        self._add_attempt("first")

    def speculate(self) -> None:
        self._add_attempt("backup")

    def recover(self, record: TaskFinished) -> None:
        attempt = Attempt(self, record.attempt)
        attempt.who = attempt.who._replace(node=record.node)
        attempt.counters = record.counters
        self.tally.update(record.tally)
        for name in LOCALITY_COUNTERS.values():  # The allocator's, which has no part in a recovery.
            del self.tally[name]
        self.failed.update(record.failed)
        self.master.job.attempts[attempt.id] = attempt
        self.master.log(events.AttemptRecovered(*attempt.who))
        attempt.tell(AttemptTrigger.RECOVER)
        self._win(attempt)

    def _add_attempt(self, why: str, *, rescheduled: bool = False) -> None:
        number = (self.master.number - 1) * ATTEMPTS_PER_AM + len(self.attempts)
        attempt = Attempt(self, f"{self.id}_{number}", rescheduled=rescheduled or bool(self.failed))
        self.attempts.append(attempt)
        self.live.append(attempt)
        self.master.job.attempts[attempt.id] = attempt
        self.master.log(events.AttemptScheduled(*attempt.who, why))
        attempt.tell(AttemptTrigger.SCHEDULE)

    # Hearing from them

    def note_running(self, _: Attempt) -> None:
        self.master.job.running[self.type][self] = self._progress()

    def give_slot(self, attempt: Attempt) -> None:
        if self.slot_holder is None:
            self.slot_holder = attempt
            self.master.log(events.CommitReserved(*attempt.who, self.master.number))
        else:
            reason = f"Speculation: {self.slot_holder.id} committed first!"
            self.master.log(events.CommitDenied(*attempt.who, self.master.number, reason))
            attempt.tell(AttemptTrigger.KILL, reason)

    def succeed(self, attempt: Attempt) -> None:
        self.note_end(attempt)
        self.master.speculation.note_success(attempt)
        self._win(attempt)
        self._kill_live(f"Speculation: {attempt.id} succeeded first!")

    def replace_killed(self, attempt: Attempt) -> None:
        self.note_end(attempt)
        self.master.job.publish(attempt, "KILLED")
        self._add_attempt("replacement", rescheduled=attempt.on_unusable_node)

    def retry(self, attempt: Attempt, why: str = "retry") -> TaskState:
        self.note_end(attempt)
        self.failed.add(attempt.id)
        self.master.containers.note_failure(attempt.who.node)
        if len(self.failed) >= self.master.max_attempts(self.type):
            self.master.job.publish(attempt, "TIPFAILED")
            self._kill_live("Task has failed. Killing attempt!")
            self._complete()
            return TaskState.FAILED
        self.master.job.publish(attempt, "FAILED")
        if not any(sibling.container for sibling in self.live):
            self._add_attempt(why)
        return TaskState.RUNNING if self.state is TaskState.RUNNING else TaskState.SCHEDULED

    def note_end(self, attempt: Attempt) -> None:
        if attempt in self.live:
            self.live.remove(attempt)
        if attempt is self.slot_holder and attempt.diagnostic:
            self.slot_holder = None
            self.master.log(events.CommitReleased(*attempt.who, self.master.number))

    # A finished map's output can still be lost

    def fail_after_success(self, attempt: Attempt) -> TaskState:
        return self.retry(attempt, "rerun") if self._undo(attempt) else TaskState.SUCCEEDED

    def kill_after_success(self, attempt: Attempt) -> TaskState:
        if not self._undo(attempt):
            return TaskState.SUCCEEDED
        self.master.job.publish(attempt, "KILLED")
        self._add_attempt("rerun", rescheduled=attempt.on_unusable_node)
        return TaskState.SCHEDULED

    def _undo(self, attempt: Attempt) -> bool:
        self.note_end(attempt)
        if attempt is not self.winner:
            assert self.winner is not None
            self._write_history(self.winner)  # A loser's end counts too.
            return False
        assert self.type == MAP
        self.winner = None
        self.master.history.write(TaskUndone(self.id))
        self.master.job.tell(JobTrigger.MAP_TASK_RESCHEDULED, self)
        return True

    # Being killed

    def kill(self) -> TaskState:
        self._kill_live("Task KILL is received. Killing attempt!")
        return self._end_if_idle()

    def count_down(self, attempt: Attempt) -> TaskState:
        self.note_end(attempt)
        return self._end_if_idle()

    def _end_if_idle(self) -> TaskState:
        if self.live:
            return TaskState.KILL_WAIT
        self._complete()
        return TaskState.KILLED

    def _kill_live(self, reason: str) -> None:
        for attempt in self.live:
            attempt.tell(AttemptTrigger.KILL, reason)

    def _win(self, attempt: Attempt) -> None:
        self.winner = attempt
        self._write_history(attempt)
        self.master.job.publish(attempt, "SUCCEEDED")
        self._complete()

    def _write_history(self, winner: Attempt) -> None:
        tally, failed = dict(self.tally), tuple(self.failed)
        self.master.history.write(
            TaskFinished(winner.id, winner.who.node, winner.counters, tally, failed)
        )

    def _complete(self) -> None:
        self.master.job.running[self.type].pop(self, None)
        self.master.job.tell(JobTrigger.TASK_COMPLETED, self)
