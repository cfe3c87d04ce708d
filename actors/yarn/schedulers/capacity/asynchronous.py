"""The Capacity scheduler, allocating in sweeps over all nodes."""

from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from random import Random

from actors.runtime.configuration import Configuration
from actors.runtime.configuration.properties.schedulers import CAPACITY
from actors.yarn.records import Container, Resource
from actors.yarn.schedulers.application import Ask
from actors.yarn.schedulers.capacity.scheduler import CapacityScheduler
from actors.yarn.schedulers.decisions import Decision
from actors.yarn.schedulers.nodes import Kind, SchedulerNode
from actors.yarn.schedulers.scan import NEVER, Scan


class AsyncCapacityScheduler(CapacityScheduler):
    """A sweep starts at a random node and offers each node once.

    Nodes are filed by kind, so it steps over full nodes and refused kinds without a look.
    """

    def __init__(self, conf: Configuration, rng: Random, now: int, epoch: int) -> None:
        super().__init__(conf, now, epoch)
        self._rng = rng
        beat = conf.get_time("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms")
        self._longest_silence = beat * conf.get_int("yarn.scheduler.skip.node.multiplier")
        self._interval = conf.get_time(CAPACITY + "schedule-asynchronously.scheduling-interval-ms")
        self._by_kind: dict[Kind, list[int]] = {}
        self._by_index: dict[int, SchedulerNode] = {}
        self._last_beat: dict[str, int] = {}
        self._silent: set[str] = set()
        self._scans.insert(0, Scan(now, self._interval, self._sweep, self._may_place))

    def add_node(self, node: str, rack: str, capacity: Resource, now: int) -> None:
        self._last_beat[node] = now
        super().add_node(node, rack, capacity, now)

    def remove_node(self, node: str) -> list[Container]:
        self._silent.discard(node)
        return super().remove_node(node)

    def heartbeats(self, beats: dict[str, int]) -> Iterable[Sequence[Decision]]:
        self._last_beat.update(beats)
        self._now = next(reversed(beats.values()))
        for name in sorted(beats.keys() & self._silent):
            self._silent.remove(name)
            node = self.nodes.by_name[name]
            node.silent = False
            self._node_changed(node)
        return ()

    def _reservation_needs_a_look(self, ask: Ask, node: SchedulerNode) -> bool:
        return not ask.count or self.calculator.fits(ask.capability, node.free)

    def _has_starved(self, ask: Ask, node: SchedulerNode, rounds: float) -> bool:
        """Counts the time that those sweeps take, so that it can sleep through them."""
        due = ask.reserved_at + ceil(rounds - 1e-6) * self._interval
        if due > self._now:
            self._retry(node, due)
        return due <= self._now

    def _may_place(self) -> bool:
        return self._has_work and bool(self._by_kind)

    def _sweep(self, now: int) -> int:
        if not self._may_place():
            return NEVER
        start = self._rng.randrange(self.nodes.added)
        for first, end in (start, self.nodes.added), (0, start):
            for node in self._worth_offering(first, end, now):
                if now - self._last_beat[node.name] > self._longest_silence:
                    self._silent.add(node.name)
                    node.silent = True
                    self._node_changed(node)
                elif node.reservation:
                    self._serve_reservation(node)
                else:
                    self._offer(node)
        if not self._may_place():
            return NEVER
        return min(self._refused.get(kind, 0) for kind in self._by_kind)

    def _worth_offering(self, first: int, end: int, now: int) -> Iterator[SchedulerNode]:
        """Looks afresh for each node, because every grant changes which are worth it."""
        while self._has_work and (index := self._next_worth_offering(first, end, now)) < end:
            yield self._by_index[index]
            first = index + 1

    def _next_worth_offering(self, first: int, end: int, now: int) -> int:
        # Where asks name many nodes, each is a kind of its own, and a walk is the shorter way.
        for index in range(first, min(end, first + len(self._by_kind))):
            node = self._by_index.get(index)
            if node and node.kind and self._refused.get(node.kind, 0) <= now:
                return index
        for kind, indexes in self._by_kind.items():
            if indexes[-1] >= first and self._refused.get(kind, 0) <= now:
                end = min(end, indexes[bisect_left(indexes, first)])
        return end

    def _node_changed(self, node: SchedulerNode) -> None:
        before = node.kind
        super()._node_changed(node)
        if before:
            indexes = self._by_kind[before]
            del indexes[bisect_left(indexes, node.index)], self._by_index[node.index]
            if not indexes:
                del self._by_kind[before]
        if node.kind:
            insort(self._by_kind.setdefault(node.kind, []), node.index)
            self._by_index[node.index] = node
