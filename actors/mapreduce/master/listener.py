"""TaskAttemptListener: the AM's end of the umbilical, and the timers behind it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Literal

from actors.mapreduce.child.reporter import report_interval
from actors.mapreduce.master.attempt import Attempt
from actors.mapreduce.master.attempt_table import LIVE
from actors.mapreduce.master.states import AttemptState, AttemptTrigger, JobTrigger
from actors.mapreduce.protocol import (
    CanCommit,
    CommitPending,
    CompletionEvent,
    Done,
    FatalError,
    GetMapCompletionEvents,
    GetTask,
    Ping,
    StatusUpdate,
)
from actors.runtime.events import mapreduce as events
from actors.runtime.liveness import LivenessMonitor
from actors.runtime.units import FOREVER, SECOND

if TYPE_CHECKING:
    from actors.mapreduce.master.app_master import MRAppMaster

SILENT, STUCK = "mapreduce.task.timeout", "mapreduce.task.stuck.timeout-ms"


def _last_heard(attempt: Attempt) -> int:
    return attempt.heard or attempt.launched


class Listener:
    def __init__(self, master: MRAppMaster) -> None:
        self._master = master
        self._conf = conf = master.conf
        self._answers: dict[Attempt, str] = {}
        scan = conf.get_time("mapreduce.task.timeout.check-interval-ms")
        exit_timeout = conf.get_time("mapreduce.task.exit.timeout")
        self._silent = self._timer(SILENT, scan, 2 * report_interval(conf), _last_heard)
        self._stuck = self._timer(STUCK, scan)
        self._exiting = self._timer(
            "mapreduce.task.exit.timeout",
            conf.get_time("mapreduce.task.exit.timeout.check-interval-ms"),
        )
        self._recently_ended = LivenessMonitor[Attempt](master, exit_timeout, scan, lambda *_: None)

    # From the attempt's state machine

    def watch(self, attempt: Attempt) -> None:
        if self._master.mode != "local":  # LocalJobRunner times nothing out
            attempt.heard = None
            self._silent.register(attempt)
            self._stuck.register(attempt)

    def await_exit(self, attempt: Attempt) -> None:
        self.forget(attempt)
        self._exiting.register(attempt)

    def forget(self, attempt: Attempt) -> None:
        for monitor in (self._silent, self._stuck, self._exiting):
            monitor.unregister(attempt)
        self._recently_ended.register(attempt)

    # From the child

    def get_task(self, message: GetTask) -> Literal["run", "wait", "die"]:
        state = self._master.job.attempts[message.attempt].state
        return "wait" if state is AttemptState.ASSIGNED else "run" if state in LIVE else "die"

    def ping(self, message: Ping) -> bool:
        attempt = self._master.job.attempts[message.attempt]
        if self._conf.get_bool("mapreduce.task.ping-for-liveliness-check.enabled"):
            self._heard(message.attempt)
        return attempt.state in LIVE or attempt in self._recently_ended

    def status_update(self, status: StatusUpdate) -> bool:
        master, attempt = self._master, self._heard(status.attempt)
        if attempt.state not in LIVE:
            return attempt in self._recently_ended
        attempt.reported, attempt.phase = master.clock.now, status.phase
        was, attempt.progress = attempt.progress, status.progress
        attempt.task.note_change()
        if status.progress != was:
            progress = round(status.progress, 4)
            master.log(events.AttemptProgress(*attempt.who, progress, status.phase, status.status))
        for source, master.cause in status.fetch_failures:
            master.job.tell(JobTrigger.FETCH_FAILURE, attempt, master.job.attempts[source])
        return True

    def completion_events(self, message: GetMapCompletionEvents) -> tuple[CompletionEvent, ...]:
        self._heard(message.attempt)
        return tuple(self._master.job.completion_events[message.start :])

    def commit_pending(self, message: CommitPending) -> None:
        self._heard(message.attempt).tell(AttemptTrigger.COMMIT_PENDING)

    def can_commit(self, message: CanCommit) -> bool:
        master, attempt = self._master, self._heard(message.attempt)
        objection = self._objection_to_commit(attempt)
        if self._answers.get(attempt) != objection:
            self._answers[attempt] = objection
            if not objection:
                master.log(events.CommitGranted(*attempt.who, master.number))
            elif attempt.state in LIVE:
                denial = events.CommitDenied(*attempt.who, master.number, objection)
                master.log(denial, about=master.name)
        return not objection

    def done(self, message: Done) -> None:
        attempt = self._heard(message.attempt)
        attempt.counters = message.counters
        attempt.tell(AttemptTrigger.DONE)

    def fatal_error(self, message: FatalError) -> None:
        self._heard(message.attempt).tell(AttemptTrigger.FAILMSG, message.diagnostic)

    def _objection_to_commit(self, attempt: Attempt) -> str:
        if not self._master.commit_window_is_open:
            return "the AM has not heard from the RM within its commit window"
        return "" if attempt is attempt.task.slot_holder else "it does not hold the commit slot"

    def _heard(self, attempt_id: str) -> Attempt:
        attempt = self._master.job.attempts[attempt_id]
        if attempt.heard is None:
            self._stuck.unregister(attempt)
        attempt.heard = self._master.clock.now
        return attempt

    def _timer(
        self,
        name: str,
        scan: int,
        at_least: int = 0,
        last_heard: Callable[[Attempt], int] | None = None,
    ) -> LivenessMonitor[Attempt]:
        limit = self._conf.get_time(name)
        limit = max(limit, at_least) if limit > 0 else FOREVER
        return LivenessMonitor(self._master, limit, scan, partial(self._time_out, name), last_heard)

    def _time_out(self, name: str, attempt: Attempt, heard: int) -> None:
        master = self._master
        event = events.AttemptTimedOut(*attempt.who, (master.clock.now - heard) / SECOND, name)
        master.log(event, *master.process.faults_since(heard), about=attempt.who.address)
        attempt.tell(AttemptTrigger.TIMED_OUT, f"AttemptID:{attempt.id} {self._verdict(name)}")

    def _verdict(self, expired: str) -> str:
        silent, stuck = (self._conf.get_time(name) // SECOND for name in (SILENT, STUCK))
        if expired not in (SILENT, STUCK):
            return f"did not exit within {expired}"
        return (
            f"task timeout set: {silent}s, taskTimedOut: {str(expired == SILENT).lower()}; "
            f"task stuck timeout set: {stuck}s, taskStuck: {str(expired == STUCK).lower()}"
        )
