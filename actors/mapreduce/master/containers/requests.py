"""RMContainerRequestor: the attempts that await containers, and the asks that say so."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from actors.mapreduce.ids import MAP, REDUCE, TaskType
from actors.mapreduce.master.attempt import Attempt
from actors.yarn.records import ANY, Container, Resource, ResourceRequest

RESCHEDULED_MAP_PRIORITY, REDUCE_PRIORITY, MAP_PRIORITY = 5, 10, 20


class Lane(NamedTuple):
    """Requests that the same container could answer."""

    priority: int
    only: tuple[str, ...]

    @property
    def type(self) -> TaskType:
        return REDUCE if self.priority == REDUCE_PRIORITY else MAP


class Request(NamedTuple):
    lane: Lane
    locations: tuple[str, ...]
    made: int


class Requests:
    def __init__(self, resources: dict[TaskType, Resource], rack_of: Callable[[str], str]) -> None:
        # A plain dict would find its oldest key by stepping over all that were removed.
        self.by_type: dict[TaskType, dict[Attempt, Request]] = {
            MAP: OrderedDict(),
            REDUCE: OrderedDict(),
        }
        self._resources = resources
        self._rack_of = rack_of
        self._queues: dict[tuple[Lane, str], dict[Attempt, None]] = defaultdict(OrderedDict)
        self._changed: dict[tuple[Lane, str], None] = {}
        self._capped: dict[tuple[Lane, str], int] = {}

    def add(self, attempt: Attempt, only: tuple[str, ...], now: int) -> None:
        priority, nodes = MAP_PRIORITY, () if only else attempt.task.split.nodes
        if attempt.who.type == REDUCE:
            priority = REDUCE_PRIORITY
        elif attempt.rescheduled:
            priority, nodes = RESCHEDULED_MAP_PRIORITY, ()
        locations = (*nodes, *dict.fromkeys(map(self._rack_of, nodes)), ANY)
        request = Request(Lane(priority, only), locations, now)
        self.by_type[attempt.who.type][attempt] = request
        for key in _keys(request):
            self._queues[key][attempt] = None
            self._changed[key] = None

    def remove(self, attempt: Attempt) -> bool:
        request = self.by_type[attempt.who.type].pop(attempt, None)
        for key in _keys(request) if request else ():
            del self._queues[key][attempt]
            self._changed[key] = None
        return request is not None

    def match(
        self, containers: Sequence[Container], allowed: dict[TaskType, int]
    ) -> dict[Container, Attempt]:
        """Give each container the oldest request for its node, else its rack, else any."""
        taken = dict.fromkeys(self.by_type, 0)
        matches: dict[Container, Attempt] = {}
        places: tuple[Callable[[Container], str], ...] = (
            lambda container: container.node,
            lambda container: container.rack,
            lambda _: ANY,
        )
        for place in places:
            for container in containers:
                lane = Lane(container.priority, container.only)
                queue = self._queues.get((lane, place(container)))
                if (
                    queue
                    and container not in matches
                    and taken[lane.type] < allowed.get(lane.type, inf)
                ):
                    taken[lane.type] += 1
                    matches[container] = attempt = next(iter(queue))
                    self.remove(attempt)
        return matches

    def restate(self, lane: Lane | None = None) -> None:
        """Send the counts again: the RM has lost them, or spent some on a useless container."""
        self._changed |= {key: None for key in self._queues if lane in (None, key[0])}

    def take_asks(self, allowed: dict[TaskType, int]) -> tuple[ResourceRequest, ...]:
        """The counts that changed. `allowed` caps a type whose running tasks the job limits."""
        counts = {key: len(self._queues[key]) for key in self._changed}
        self._changed = {}
        limited = (key for key in self._queues if key[1] == ANY and key[0].type in allowed)
        for key in sorted(limited) if allowed else ():
            count = min(len(self._queues[key]), allowed[key[0].type])
            allowed[key[0].type] -= count
            # Saying the same again would renew asks that the RM has just met.
            if key in counts or count != self._capped.get(key):
                counts[key] = self._capped[key] = count
        return tuple(
            ResourceRequest(lane.priority, location, self._resources[lane.type], count, lane.only)
            for (lane, location), count in counts.items()
        )


def _keys(request: Request) -> Iterator[tuple[Lane, str]]:
    return ((request.lane, location) for location in request.locations)
