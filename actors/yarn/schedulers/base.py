"""The part of the interface that is the same for every scheduler."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence

from actors.runtime.configuration import Configuration
from actors.yarn.records import ANY, Container, Resource, ResourceRequest
from actors.yarn.schedulers.application import Application
from actors.yarn.schedulers.decisions import Decision, Locality
from actors.yarn.schedulers.interface import Scheduler
from actors.yarn.schedulers.ledger import Ledger
from actors.yarn.schedulers.nodes import SchedulerNode
from actors.yarn.schedulers.queues import Queue
from actors.yarn.schedulers.resources import NONE, ResourceCalculator, least
from actors.yarn.schedulers.scan import NEVER, Scan
from actors.yarn.schedulers.sizing import Sizing


class AbstractYarnScheduler[Q: Queue](Ledger[Q], Scheduler):
    """A subclass says which queue takes an application, and who gets an offered node."""

    def __init__(
        self,
        conf: Configuration,
        now: int,
        epoch: int,
        root: Q,
        calculator: ResourceCalculator,
        step: Resource | None = None,
    ) -> None:
        super().__init__(root, calculator, epoch)
        self.sizing = Sizing(conf, calculator.counts_vcores, step)
        self._now = now
        self._scans: list[Scan] = []
        self._next_scan: int | None = None
        self._resize_is_due = True
        # After a restart the largest node may be the last to return. A first boot stands for a
        # cluster that has long been up.
        wait = conf.get_time("yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms")
        self._nodes_known_at = now + wait if now else 0

    @abstractmethod
    def _queue_for(self, app: int, queue: str, user: str) -> Q:
        """The leaf that takes a new application. Raises `ApplicationRejected`."""

    @abstractmethod
    def _assign(self, node: SchedulerNode) -> Locality | None:
        """Grants or reserves at most one container on a node that is not reserved."""

    @abstractmethod
    def _fill(self, node: SchedulerNode) -> None:
        """Offers the node as often as one heartbeat allows."""

    def _limit_reached(self, app: Application[Q]) -> str | None:
        """The limit that holds back the application's most urgent ask, in words."""
        return None

    def _resize(self) -> None:
        """Works out again whatever follows from the cluster's total."""

    @property
    def counts_vcores(self) -> bool:
        return self.calculator.counts_vcores

    @property
    def maximum_allocation(self) -> Resource:
        if self._now < self._nodes_known_at or not self.nodes.by_name:
            return self.sizing.maximum
        return least(self.sizing.maximum, self.nodes.largest)

    def normalize(self, capability: Resource) -> Resource:
        return self.sizing.normalize(capability, self.maximum_allocation)

    def add_node(self, node: str, rack: str, capacity: Resource, now: int) -> None:
        self._node_changed(self.nodes.add(node, rack, capacity))
        self._cluster_changed()

    def remove_node(self, node: str) -> list[Container]:
        known = self.nodes.by_name.get(node)
        if known is None:
            return []
        containers = self._release_all(known.containers.values())
        self.drain_node(node)
        self.nodes.remove(known)
        self._cluster_changed()
        return containers

    def drain_node(self, node: str, draining: bool = True) -> None:
        if known := self.nodes.by_name.get(node):
            self.nodes.set_draining(known, draining)
            self.unreserve(known)
            self._node_changed(known)
            self._cluster_changed()

    def add_application(self, app: int, queue: str, user: str, priority: int = 0) -> str:
        leaf = self._queue_for(app, queue, user)
        if self._resize_is_due:
            self._resize_is_due = False
            self._resize()
        self.apps[app] = leaf.apps[app] = Application(app, leaf, user, priority)
        return leaf.name

    def remove_application(self, app: int) -> list[Container]:
        containers = self.remove_attempt(app)
        if known := self.apps.pop(app, None):
            del known.queue.apps[app]
        return containers

    def add_attempt(self, app: int, attempt: int) -> None:
        assert self.apps[app].attempt is None, "the attempt before was not removed"
        self.apps[app].reset(attempt)

    def remove_attempt(self, app: int) -> list[Container]:
        known = self.apps.get(app)
        if known is None or known.attempt is None:
            return []
        containers = self._release_all(known.containers.values())
        for ask in known.asks.values():
            self._cancel_reservations(ask)
        self._charge_am(known, NONE)
        self._attempt_ended(known)
        return containers

    def ask_for_am(self, app: int, capability: Resource, only: tuple[str, ...] = ()) -> None:
        known = self.apps[app]
        ask = known.add_ask(0, only, for_am=True)
        ask.capability, ask.count = self.normalize(capability), 1
        self._set_apart(only)
        known.sort_asks()
        self._app_changed(known)

    def ask(self, app: int, requests: Iterable[ResourceRequest]) -> None:
        known = self.apps[app]
        requests = list(requests)
        if not requests:
            return
        asked = dict.fromkeys(request.capability for request in requests)
        sizes = {capability: self.normalize(capability) for capability in asked}
        for request in requests:
            key = request.priority, request.only
            if key not in known.asks:
                known.add_ask(*key)
                self._set_apart(request.only)
            ask = known.asks[key]
            count, size = max(request.count, 0), sizes[request.capability]
            if request.location != ANY:
                ask.locations[request.location] = count
                continue
            if size != ask.capability:
                self._cancel_reservations(ask)
            ask.count, ask.capability = count, size
            self._review_reservations(ask)
        for request in requests:
            if request.location == ANY and request.count <= 0:
                known.asks[request.priority, request.only].locations.clear()
        known.sort_asks()
        self._app_changed(known)

    def update_blacklist(
        self, app: int, additions: Iterable[str] = (), removals: Iterable[str] = ()
    ) -> None:
        known = self.apps[app]
        for name in additions:
            known.blacklist.add(name)
            self._stir()
            self._set_apart((name,))
            if any(name in ask.reserved_nodes for ask in known.asks.values()):
                self.unreserve(self.nodes.by_name[name])
        for name in removals:
            known.blacklist.discard(name)
            self._stir()

    def recover(self, container: Container) -> bool:
        app = self.apps.get(container.id.app)
        node = self.nodes.by_name.get(container.node)
        if app is None or node is None or app.attempt != container.id.attempt:
            return False
        if container.id not in app.containers:
            app.last_container = max(app.last_container, container.id.number)
            self._hold(app, node, container)
        return True

    def heartbeats(self, beats: dict[str, int]) -> Iterable[Sequence[Decision]]:
        for name, self._now in beats.items():
            node = self.nodes.by_name.get(name) if self._has_work else None
            if node and node.kind and self._refused.get(node.kind, 0) <= self._now:
                self._fill(node)
            if self._decisions:
                yield self._take_decisions()

    def tick(self, now: int) -> Sequence[Decision]:
        self._now = now
        for scan in self._scans:
            self._wake_scans(now)
            scan.run_if_due(now)
        self._wake_scans(now)
        return self._take_decisions()

    def next_tick(self, now: int) -> int | None:
        if self._stirred:
            self._wake_scans(now)
        if self._decisions:
            return now
        due = self._next_scan
        return due if due is None or due > now else now

    def why_waiting(self, app: int) -> str | None:
        known = self.apps.get(app)
        if known is None or not known.wanted:
            return None
        return self._limit_reached(known) or self._lack_of_room(known)

    def _offer(self, node: SchedulerNode) -> Locality | None:
        """Gives an unreserved node one chance to be used. Returns the locality of a grant."""
        if node.kind is None or not self._has_work:
            return None
        # Any decision clears this again, and `_retry` shortens it.
        self._refused[node.kind] = NEVER
        return self._assign(node)

    def _retry(self, node: SchedulerNode, time: int) -> None:
        """The refusal of this node holds only until `time`, even if nothing changes."""
        if node.kind in self._refused:
            self._refused[node.kind] = min(self._refused[node.kind], time)

    def _lack_of_room(self, app: Application[Q]) -> str:
        ask = app.wanted[0]
        if ask.reserved_nodes:
            return "waiting for room on a reserved node"
        need = ask.capability, ask.only, frozenset(app.blacklist)
        if need not in self._shortages:
            self._shortages[need] = self._shortage(*need)
        turn = "waiting for its turn" + (" or for locality" if ask.locations else "")
        return self._shortages[need] or turn

    def _shortage(self, size: Resource, only: tuple[str, ...], banned: frozenset[str]) -> str:
        """Why no node could take such a container now; empty if one could."""
        fits, nodes = self.calculator.fits, self.nodes.by_name
        answer = "no usable node is large enough"
        for node in map(nodes.get, only or nodes):
            if node and not (node.name in banned or node.draining or node.silent):
                if not node.reservation and fits(size, node.free):
                    return ""
                if fits(size, node.capacity):
                    answer = "no usable node has room"
        return answer

    def _attempt_ended(self, app: Application[Q]) -> None:
        app.reset(None)
        self._app_changed(app)

    def _cluster_changed(self) -> None:
        if self.apps:
            self._resize()
        else:  # The first application does it, so that booting costs nothing.
            self._resize_is_due = True
        self._stir()

    def _release_all(self, held: Iterable[Container]) -> list[Container]:
        containers = list(held)
        for container in containers:
            self.release(container.id)
        return containers

    def _set_apart(self, names: tuple[str, ...]) -> None:
        for node in self.nodes.set_apart(names):
            self._node_changed(node)

    def _wake_scans(self, now: int) -> None:
        if self._stirred:
            self._stirred = False
            for scan in self._scans:
                if scan.wanted():
                    scan.wake(now)
        due = min([scan.due for scan in self._scans], default=NEVER)
        self._next_scan = due if due < NEVER else None

    def _take_decisions(self) -> Sequence[Decision]:
        decisions, self._decisions = self._decisions, []
        return decisions
