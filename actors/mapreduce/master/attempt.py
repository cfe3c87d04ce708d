"""A task attempt as the AM sees it: the actions of attempt_table.py.

Every action takes the diagnostic that came with its trigger, which may be empty.
"""

from functools import cache
from typing import TYPE_CHECKING

from actors.mapreduce.execution.contract import Counters
from actors.mapreduce.ids import MAP, REDUCE, TaskType, Who
from actors.mapreduce.master.states import AttemptState, AttemptTrigger, TaskTrigger
from actors.runtime.events import Causes
from actors.runtime.events import mapreduce as events
from actors.runtime.units import MILLISECOND
from actors.yarn.records import Container

if TYPE_CHECKING:
    from actors.mapreduce.master.task import Task

LOCALITY_COUNTERS = {
    "node": "DATA_LOCAL_MAPS",
    "rack": "RACK_LOCAL_MAPS",
    "any": "OTHER_LOCAL_MAPS",
}


class Attempt:
    __slots__ = (
        "_outcome", "cause", "container", "counters", "diagnostic", "ended", "heard", "id",
        "launched", "master", "on_unusable_node", "phase", "progress", "reported", "rescheduled",
        "state", "task", "who",
    )  # fmt: skip

    def __init__(self, task: Task, attempt: str, *, rescheduled: bool = False) -> None:
        self.task = task
        self.master = task.master
        self.id = attempt
        self.who = Who(self.master.job_name, task.id, attempt, task.type, "")
        self.state = AttemptState.NEW
        self.rescheduled = rescheduled
        """Whether it asks for a container ahead of the others, and anywhere."""
        self.on_unusable_node = False
        self.cause: Causes = ()
        """What led to its request for a container, kept across the heartbeats between."""
        self.container: Container | None = None
        self.launched = self.ended = 0
        self.heard: int | None = None
        """When it last called, once it has."""
        self.reported: int | None = None
        self.progress = 0.0
        self.phase = ""
        self.counters: Counters = {}
        self.diagnostic = ""
        self._outcome: TaskTrigger | None = None

    def tell(self, trigger: AttemptTrigger, diagnostic: str = "") -> None:
        self.master.dispatch(self, trigger, diagnostic)

    def log_transition(self, was: str, trigger: str) -> None:
        self.task.note_change()
        self.master.log(events.AttemptState(*self.who, was, self.state, trigger))

    def assign(self, container: Container) -> None:
        self.container = container
        self.who = self.who._replace(node=container.node)
        self.tell(AttemptTrigger.ASSIGNED)

    def kill_for_unusable_node(self) -> None:
        self.on_unusable_node = self.who.type == MAP
        reason = f"TaskAttempt killed because it ran on unusable node {self.who.node}"
        self.tell(AttemptTrigger.KILL, reason)

    # Getting going

    def request_container(self, _: str) -> None:
        self.cause = self.master.cause
        self.master.containers.request(self)

    def launch_container(self, _: str) -> None:
        assert self.container is not None
        locality = self._locality(self.container)
        self.master.log(events.AttemptAssigned(*self.who, str(self.container.id), locality))
        if self.who.type == MAP:
            self.task.tally[LOCALITY_COUNTERS[locality]] += 1
        self.master.containers.launch(self)

    def note_launch(self, _: str) -> None:
        self.launched = self.master.clock.now
        self._count("TOTAL_LAUNCHED")
        self.master.log(events.AttemptLaunched(*self.who))
        self.master.listener.watch(self)
        self.task.tell(TaskTrigger.ATTEMPT_LAUNCHED, self)

    def ask_to_commit(self, _: str) -> None:
        self.task.tell(TaskTrigger.ATTEMPT_COMMIT_PENDING, self)

    # Ending

    def succeed(self, _: str) -> None:
        self.progress = 1.0
        self.master.listener.await_exit(self)
        self._end(TaskTrigger.ATTEMPT_SUCCEEDED)
        self.master.log(events.AttemptSucceeded(*self.who, self.counters))
        self.task.tell(TaskTrigger.ATTEMPT_SUCCEEDED, self)

    def fail_and_await_exit(self, diagnostic: str) -> None:
        self.master.listener.await_exit(self)
        self.fail(diagnostic)

    def fail_and_forget(self, diagnostic: str) -> None:
        self.forget("")
        self.fail(diagnostic)

    def fail_and_stop(self, diagnostic: str) -> None:
        self.stop_container("")
        self.fail(diagnostic)

    def fail_and_withdraw(self, diagnostic: str) -> None:
        self.master.containers.withdraw(self)
        self.fail(diagnostic)

    def fail(self, diagnostic: str) -> None:
        """An attempt that reports an error and then lingers comes here twice, as in Hadoop."""
        self.diagnostic = diagnostic or self.diagnostic
        if self._end(TaskTrigger.ATTEMPT_FAILED):
            self._count("NUM_FAILED")
            if self.master.mode == "uber":
                self.task.tally["NUM_FAILED_UBERTASKS"] += 1
            self.master.log(events.AttemptFailed(*self.who, self.diagnostic))
        self.task.tell(TaskTrigger.ATTEMPT_FAILED, self)

    def kill_and_withdraw(self, diagnostic: str) -> None:
        self.master.containers.withdraw(self)
        self.kill(diagnostic)

    def kill(self, diagnostic: str) -> None:
        self.diagnostic = diagnostic or self.diagnostic
        self._end(TaskTrigger.ATTEMPT_KILLED)
        self._count("NUM_KILLED")
        self.master.log(events.AttemptKilled(*self.who, self.diagnostic))
        self.task.tell(TaskTrigger.ATTEMPT_KILLED, self)

    def kill_while_finishing(self, diagnostic: str) -> AttemptState:
        self.stop_container(diagnostic)
        if self._output_is_in_hdfs:
            return AttemptState.SUCCESS_CONTAINER_CLEANUP
        return AttemptState.KILL_CONTAINER_CLEANUP

    def kill_after_success(self, diagnostic: str) -> AttemptState:
        if self._output_is_in_hdfs:
            return AttemptState.SUCCEEDED
        self.kill(diagnostic)
        return AttemptState.KILLED

    # Cleaning up

    def forget(self, _: str) -> None:
        self.master.listener.forget(self)

    def stop_container(self, diagnostic: str) -> None:
        self.diagnostic = self.diagnostic or diagnostic
        self.forget("")
        self.master.containers.stop(self)

    def abort_output(self, _: str) -> None:
        self.master.committer.abort_task(self)

    @property
    def _output_is_in_hdfs(self) -> bool:
        return self.who.type == REDUCE or not self.master.job.tasks[REDUCE]

    def _locality(self, container: Container) -> str:
        asked_for_nodes = self.master.mode == "yarn" and not self.rescheduled
        nodes = self.task.split.nodes if asked_for_nodes else ()
        if container.node in nodes:
            return "node"
        return "rack" if container.rack in map(self.master.world.rack_of, nodes) else "any"

    def _end(self, outcome: TaskTrigger) -> bool:
        """Returns whether the outcome is news."""
        if self._outcome is None and self.launched and self.container:
            self.ended = self.master.clock.now
            millis = (self.ended - self.launched) // MILLISECOND
            self._count("MILLIS", millis)
            if self.master.mode == "yarn":  # An uber task has no container of its own.
                self._count("MB_MILLIS", millis * self.container.resource.memory_mb)
                self._count("VCORES_MILLIS", millis * self.container.resource.vcores)
        previous, self._outcome = self._outcome, outcome
        return previous is not outcome

    def _count(self, counter: str, amount: int = 1) -> None:
        name, tally = _counter_name(counter, self.task.type), self.task.tally
        tally[name] = tally.get(name, 0) + amount


@cache  # Or every task would keep its own copy of each name.
def _counter_name(stem: str, kind: TaskType) -> str:
    return f"{stem}_{kind.upper()}S"
