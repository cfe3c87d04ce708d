"""When reducers are asked for, and when they must make way for maps."""

from collections import deque
from math import ceil
from typing import TYPE_CHECKING

from actors.mapreduce.ids import MAP, REDUCE
from actors.mapreduce.master.attempt import Attempt
from actors.mapreduce.master.containers.ramp import Room
from actors.mapreduce.master.states import AttemptTrigger
from actors.runtime.events.mapreduce import ReducesRamped
from actors.yarn.schedulers.resources import java_float

if TYPE_CHECKING:
    from actors.mapreduce.master.containers.allocator import RMContainerAllocator

UNCONDITIONAL_DELAY = "mapreduce.job.reducer.unconditional-preempt.delay.sec"
NO_ROOM_DELAY = "mapreduce.job.reducer.preempt.delay.sec"


class Reduces:
    def __init__(self, allocator: RMContainerAllocator) -> None:
        self.pending: deque[Attempt] = deque()
        """Scheduled, but not yet asked for."""
        self._allocator = allocator
        self._master = allocator.master
        self._conf = allocator.master.conf
        self._started = False

    def add(self, attempt: Attempt) -> None:
        (self.pending.appendleft if attempt.rescheduled else self.pending.append)(attempt)

    def review(self, room: Room) -> None:
        if not self._preempt(room) and self.pending:
            self._ramp(room)

    def _ramp(self, room: Room) -> None:
        job = self._master.job
        done, total = len(job.completed[MAP]), len(job.tasks[MAP])
        slow_start = self._conf.get_float("mapreduce.job.reduce.slowstart.completedmaps")
        self._started = self._started or done >= ceil(java_float(java_float(slow_start) * total))
        if not self._started:
            return
        if room.requested_maps:
            change = room.reduces_to_request(self._conf, done / total)
            self._change(change, f"{done} of {total} maps are done, and others still wait")
        else:
            self._change(len(self.pending), "no map awaits a container")

    def _change(self, change: int, reason: str) -> None:
        allocator = self._allocator
        requested = allocator.requests.by_type[REDUCE]
        change = max(-len(requested), min(change, len(self.pending)))
        if change:
            self._master.log(ReducesRamped(self._master.job_name, change, reason))
        for _ in range(change):
            allocator.ask_for(self.pending.popleft())
        for attempt in list(requested)[: max(0, -change)]:
            allocator.requests.remove(attempt)
            self.pending.append(attempt)

    def _preempt(self, room: Room) -> bool:
        if room.assigned_maps or not room.requested_maps:
            return False
        starved = self._starved(UNCONDITIONAL_DELAY)
        if not starved and not room.has_room_for_a_map():
            starved = self._starved(NO_ROOM_DELAY)
        if not starved:
            return False
        self._master.cause = starved[0].cause
        self._change(-room.requested_reduces, "maps are starved of containers")
        running = sorted(self._allocator.assigned[REDUCE].values(), key=lambda each: each.progress)
        for attempt in running[: room.reduces_to_preempt(self._conf, len(starved))]:
            reason = "Reducer preempted to make room for pending map attempts"
            attempt.tell(AttemptTrigger.KILL, reason)
        return True

    def _starved(self, delay_name: str) -> list[Attempt]:
        delay, now = self._conf.get_time(delay_name), self._master.clock.now
        maps = self._allocator.requests.by_type[MAP]
        return [each for each, request in maps.items() if 0 <= delay < now - request.made]
