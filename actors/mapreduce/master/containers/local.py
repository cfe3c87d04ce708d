"""Uber and local mode: attempts take turns on the AM's own machine, maps first."""

from collections import deque
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from actors.mapreduce.ids import MAP, TaskType
from actors.mapreduce.master.attempt import Attempt
from actors.mapreduce.master.containers.base import Containers
from actors.mapreduce.master.states import AttemptState, AttemptTrigger
from actors.runtime.machines import SIGTERM_EXIT, Process

if TYPE_CHECKING:
    from actors.mapreduce.master.app_master import MRAppMaster


class LocalContainers(Containers):
    def __init__(self, master: MRAppMaster) -> None:
        super().__init__(master)
        self._turns: deque[Attempt] = deque()
        self._current: tuple[Attempt, Process] | None = None
        self._maps_run = 0
        self._stopped = False

    def request(self, attempt: Attempt) -> None:
        replaces_a_map = attempt.who.type == MAP and len(attempt.task.attempts) > 1
        (self._turns.appendleft if replaces_a_map else self._turns.append)(attempt)
        self.master.soon(self._next)

    def withdraw(self, attempt: Attempt) -> None:
        self._turns.remove(attempt)

    def launch(self, attempt: Attempt) -> None:
        master = self.master
        if master.mode == "uber":
            attempt.task.tally["TOTAL_LAUNCHED_UBERTASKS"] += 1
            attempt.task.tally[f"NUM_UBER_SUB{attempt.who.type.upper()}S"] += 1
        # A process of its own lets a fault single it out; it still lives and dies with the AM.
        process = Process(master.process.machine, attempt.who.address, self._exited)
        self._current, master.process.thread = (attempt, process), process
        process.on_memory = lambda: master.process.use_memory(
            max(master.process.memory, process.memory)
        )
        assignment = self.assignment(attempt, own_jvm=False)
        replace(assignment, objection=self._objection(attempt)).launch(process, master.container)
        attempt.tell(AttemptTrigger.CONTAINER_LAUNCHED)

    def stop(self, attempt: Attempt) -> None:
        if self._current and self._current[0] is attempt:
            self._end_current()
        attempt.tell(AttemptTrigger.CONTAINER_CLEANED)

    def stop_all(self) -> None:
        self._stopped = True
        self._end_current()

    def _end_current(self) -> None:
        if self._current:
            (_, process), self._current = self._current, None
            process.exit(SIGTERM_EXIT)

    def waiting(self, kind: TaskType) -> int:
        return sum(attempt.who.type == kind for attempt in self._turns)

    def _objection(self, attempt: Attempt) -> str:
        """An uber AM goes by a count of the maps that it ran itself, so recovery misleads it."""
        if self.master.mode != "uber":
            return ""
        done_with_maps = self._maps_run >= len(self.master.job.tasks[MAP])
        is_map = attempt.who.type == MAP
        if is_map and done_with_maps:
            return "this uber AM has finished with maps"
        if not is_map and not done_with_maps:
            return "this uber AM has not run every map itself, so it cannot run a reducer"
        return ""

    def _next(self) -> None:
        if self._turns and self._current is None and not (self._stopped or self._awaits_a_map()):
            self._turns.popleft().assign(self.master.container)

    def _awaits_a_map(self) -> bool:
        """In local mode no reducer starts early, though a killed map is not replaced at once."""
        job = self.master.job
        unfinished = len(job.completed[MAP]) < len(job.tasks[MAP])
        return self.master.mode == "local" and unfinished and self._turns[0].who.type != MAP

    def _exited(self, code: int) -> None:
        if self.master.alive:
            current, self._current = self._current, None
            self.master.soon(partial(self._note_exit, current[0] if current else None, code))

    def _note_exit(self, attempt: Attempt | None, code: int) -> None:
        if attempt is not None:
            succeeded = attempt.state is AttemptState.SUCCESS_FINISHING_CONTAINER
            if code and not succeeded:
                self.master.exit(code)  # it was the AM's own JVM that died
            self._maps_run += succeeded and attempt.who.type == MAP
            attempt.tell(AttemptTrigger.CONTAINER_COMPLETED)
        self._next()
