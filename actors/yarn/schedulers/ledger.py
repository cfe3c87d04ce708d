"""The books that every scheduler keeps: who holds what, on which node, and who still waits."""

from abc import abstractmethod
from collections.abc import Hashable

from actors.yarn.records import Container, ContainerId, Resource
from actors.yarn.schedulers.application import AM_CONTAINER, Application, Ask
from actors.yarn.schedulers.decisions import (
    Allocated,
    Decision,
    Locality,
    Preempted,
    PreemptionWarned,
    Reserved,
    Unreserved,
)
from actors.yarn.schedulers.line import Rank
from actors.yarn.schedulers.nodes import READY, ClusterNodeTracker, Kind, SchedulerNode
from actors.yarn.schedulers.queues import Queue
from actors.yarn.schedulers.resources import NONE, ResourceCalculator, plus


class Ledger[Q: Queue]:
    """Carries out decisions and keeps the waiting lines in order. Subclasses set that order."""

    def __init__(self, root: Q, calculator: ResourceCalculator, epoch: int) -> None:
        self.root = root
        self.calculator = calculator
        self.nodes = ClusterNodeTracker()
        self.apps: dict[int, Application[Q]] = {}
        self._epoch = epoch
        self._decisions: list[Decision] = []
        self._reservations = 0
        self._has_work = False
        """Whether there is any ask or reservation. If not, a heartbeat costs one test."""
        self._stirred = False
        """Whether anything has changed since the sleeping scans were last considered."""
        self._refused: dict[Kind, int] = {}
        """Kinds of node that no ask will take, until the time given or the next change."""
        self._shortages: dict[tuple[Resource, tuple[str, ...], frozenset[str]], str] = {}
        """Why there is no room for each need that was asked about, until a node changes."""
        self._least_room = NONE
        """A node with less than this free is not offered."""

    def release(self, container: ContainerId) -> Container | None:
        app = self.apps.get(container.app)
        if app is None or container not in app.containers:
            return None
        held = app.containers.pop(container)
        node = self.nodes.by_name[held.node]
        del node.containers[container]
        self._occupy(app, node, held.resource, -1)
        if node.draining:
            self._cluster_changed()
        return held

    def warn(self, container: Container) -> None:
        self._decisions.append(PreemptionWarned(container, self.apps[container.id.app].queue.name))

    def preempt(self, container: Container) -> None:
        """Takes the container back, unless it has ended already."""
        if self.release(container.id):
            self._decisions.append(Preempted(container, self.apps[container.id.app].queue.name))

    def unreserve(self, node: SchedulerNode) -> None:
        if node.reservation is None:
            return
        number, ask = node.reservation
        node.reservation = None
        del ask.reserved_nodes[node.name]
        self._decisions.append(Unreserved(number, node.name))
        self._book_reservation(self.apps[number], ask, node, -1)

    @abstractmethod
    def _place_in_line(self, app: Application[Q]) -> tuple[Rank, Hashable]:
        """The application's rank and group among those that wait in its queue."""

    def _place_among_queues(self, queue: Q) -> tuple[Rank, Hashable]:
        """The same for a queue among its siblings."""
        return (queue.name,), None

    @abstractmethod
    def _cluster_changed(self) -> None:
        """Called when the cluster's total has changed."""

    def _grant(
        self, app: Application[Q], ask: Ask, node: SchedulerNode, locality: Locality
    ) -> Locality:
        assert app.attempt is not None
        if not ask.for_am:
            app.last_container += 1
        number = AM_CONTAINER if ask.for_am else app.last_container
        container_id = ContainerId(app.number, app.attempt, number, self._epoch)
        container = Container(
            container_id, node.name, node.rack, ask.capability, ask.priority, ask.only
        )
        ask.count_grant(node.name, node.rack, locality)
        if not ask.count:
            app.wanted.remove(ask)
            self._review_reservations(ask)
        self._hold(app, node, container)
        self._decisions.append(Allocated(container, app.queue.name, locality))
        return locality

    def _hold(self, app: Application[Q], node: SchedulerNode, container: Container) -> None:
        app.containers[container.id] = node.containers[container.id] = container
        if container.id.number == AM_CONTAINER:
            self._charge_am(app, container.resource)
        self._occupy(app, node, container.resource, 1)

    def _occupy(self, app: Application[Q], node: SchedulerNode, size: Resource, sign: int) -> None:
        self.nodes.occupy(node, size, sign)
        self._charge(app, size, sign)
        self._node_changed(node)
        self._app_changed(app)

    def _reserve(self, app: Application[Q], ask: Ask, node: SchedulerNode) -> None:
        node.reservation = app.number, ask
        ask.reserved_nodes[node.name] = None
        self._decisions.append(Reserved(app.number, node.name, ask.capability, ask.priority))
        self._book_reservation(app, ask, node, 1)

    def _book_reservation(
        self, app: Application[Q], ask: Ask, node: SchedulerNode, sign: int
    ) -> None:
        self._reservations += sign
        self._node_changed(node)
        self._app_changed(app)

    def _review_reservations(self, ask: Ask) -> None:
        for name in ask.reserved_nodes:
            self._node_changed(self.nodes.by_name[name])

    def _reservation_needs_a_look(self, ask: Ask, node: SchedulerNode) -> bool:
        """Whether an offer of the reserved node could change anything."""
        return True

    def _cancel_reservations(self, ask: Ask) -> None:
        for name in list(ask.reserved_nodes):
            self.unreserve(self.nodes.by_name[name])

    def _charge(self, app: Application[Q], size: Resource, sign: int) -> None:
        app.used = plus(app.used, size, sign)
        for queue in app.queue.lineage:
            queue.used = plus(queue.used, size, sign)

    def _charge_am(self, app: Application[Q], size: Resource) -> None:
        """Sets what the application counts toward the AM limit."""
        app.queue.am_used = plus(plus(app.queue.am_used, app.am, -1), size)
        app.am = size

    def _node_changed(self, node: SchedulerNode) -> None:
        self._shortages.clear()
        free = node.free
        if node.draining or node.silent:
            node.kind = None
        elif node.reservation:
            node.kind = READY if self._reservation_needs_a_look(node.reservation[1], node) else None
        elif self.calculator.fits(self._least_room, free):
            node.kind = free[0], free[1] if self.calculator.counts_vcores else 0, node.family
        else:
            node.kind = None
        self._stirred = True

    def _app_changed(self, app: Application[Q]) -> None:
        leaf = app.queue
        if app.wanted and app.runnable:
            leaf.waiting_apps.place(app, *self._place_in_line(app))
        else:
            leaf.waiting_apps.discard(app)
        for queue in leaf.lineage:
            self._queue_changed(queue)
        self._has_work = self.root.has_asks or self._reservations > 0
        self._stir()

    def _queue_changed(self, queue: Q) -> None:
        parent = queue.parent
        if parent is None:
            return
        if not queue.has_asks:
            parent.waiting_queues.discard(queue)
        elif len(parent.children) > 1:
            parent.waiting_queues.place(queue, *self._place_among_queues(queue))
        elif not parent.waiting_queues.members:
            parent.waiting_queues.place(queue, ())  # An only child needs no rank.

    def _stir(self) -> None:
        """After a change, any earlier refusal may no longer hold."""
        self._refused.clear()
        self._stirred = True
