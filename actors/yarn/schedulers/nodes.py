"""What a scheduler knows of the nodes."""

from collections import Counter
from functools import reduce

from actors.yarn.records import Container, ContainerId, Resource
from actors.yarn.schedulers.application import Ask
from actors.yarn.schedulers.resources import NONE, minus, most, plus

type Kind = tuple[int, int, int]
"""Free memory, free vcores and family. Nodes of one kind are alike to every ask, locality aside,
so when all asks refuse one of them, the rest need not be offered."""

READY: Kind = (-1, -1, -1)
"""The kind of a reserved node whose reservation needs a look."""


class SchedulerNode:
    __slots__ = (
        "capacity", "containers", "draining", "family", "free", "index", "kind", "name", "rack",
        "reservation", "silent",
    )  # fmt: skip

    def __init__(self, name: str, rack: str, capacity: Resource, index: int) -> None:
        self.name = name
        self.rack = rack
        self.capacity = capacity
        self.index = index
        self.free = capacity
        self.containers: dict[ContainerId, Container] = {}
        self.reservation: tuple[int, Ask] | None = None
        self.family = 0
        self.kind: Kind | None = None
        """None while an offer of this node would be pointless."""
        self.draining = False
        self.silent = False

    @property
    def offered(self) -> Resource:
        """What it adds to the cluster's total."""
        return minus(self.capacity, self.free) if self.draining else self.capacity


class ClusterNodeTracker:
    def __init__(self) -> None:
        self.by_name: dict[str, SchedulerNode] = {}
        self.rack_sizes: Counter[str] = Counter()
        self.total = NONE
        self.largest = NONE
        self.added = 0
        self._capacities: Counter[Resource] = Counter()
        self._lists: dict[tuple[str, ...], int] = {}
        self._lists_of: dict[str, tuple[int, ...]] = {}
        self._families: dict[tuple[Resource, tuple[int, ...]], int] = {}

    def add(self, name: str, rack: str, capacity: Resource) -> SchedulerNode:
        assert name not in self.by_name, f"{name} was added twice"
        node = self.by_name[name] = SchedulerNode(name, rack, capacity, self.added)
        self.added += 1
        self._count(node, 1)
        self._classify(node)
        return node

    def remove(self, node: SchedulerNode) -> None:
        del self.by_name[node.name]
        self._count(node, -1)

    def set_draining(self, node: SchedulerNode, draining: bool) -> None:
        before = node.offered
        node.draining = draining
        self.total = plus(self.total, minus(node.offered, before))

    def occupy(self, node: SchedulerNode, resource: Resource, sign: int) -> None:
        node.free = plus(node.free, resource, -sign)
        if node.draining:
            self.total = plus(self.total, resource, sign)

    def set_apart(self, names: tuple[str, ...]) -> list[SchedulerNode]:
        """Parts the families of nodes that an ask or a blacklist names from all others.

        Returns the nodes whose family changed.
        """
        if names in self._lists:
            return []
        number = self._lists[names] = len(self._lists)
        for name in names:
            self._lists_of[name] = (*self._lists_of.get(name, ()), number)
        nodes = [self.by_name[name] for name in names if name in self.by_name]
        for node in nodes:
            self._classify(node)
        return nodes

    def _classify(self, node: SchedulerNode) -> None:
        traits = node.capacity, self._lists_of.get(node.name, ())
        node.family = self._families.setdefault(traits, len(self._families))

    def _count(self, node: SchedulerNode, sign: int) -> None:
        self.total = plus(self.total, node.offered, sign)
        self.rack_sizes[node.rack] += sign
        self._capacities[node.capacity] += sign
        self.largest = reduce(most, (size for size, n in self._capacities.items() if n), NONE)
