"""The RM's side of the NodeManagers' protocol: who is alive, healthy or draining."""

from dataclasses import dataclass, field

from actors.runtime.configuration import Configuration
from actors.runtime.daemon import Daemon, handles
from actors.runtime.events import Causes
from actors.runtime.events import yarn as events
from actors.runtime.liveness import LivenessMonitor
from actors.runtime.machines import Process
from actors.runtime.units import FOREVER, SECOND
from actors.yarn.protocol import RM, Decommission, Recommission, node_manager
from actors.yarn.records import Container, ContainerId, Resource
from actors.yarn.resourcemanager import messages
from actors.yarn.resourcemanager.messages import APPLICATIONS_MANAGER, SCHEDULER
from actors.yarn.resourcemanager.states import NODE, NODE_ACTIVE
from actors.yarn.resourcemanager.store import StateStore
from actors.yarn.tracking import NodeHeartbeat, Orders, RegisterNodeManager, UnregisterNodeManager

EXPIRY = "yarn.nm.liveness-monitor.expiry-interval-ms"
DRAIN_TIMEOUT = "yarn.resourcemanager.nodemanager-graceful-decommission-timeout-secs"

# The scheduler hears of beats in batches of this share of the nodes: some 5 ms of them.
_BATCH_SHARE = 1 / 200
_DRAIN_POLL = 20 * SECOND


@dataclass(slots=True, eq=False)
class RMNode:
    name: str
    capacity: Resource
    registered: int = -1
    state: str = "NEW"
    cause: Causes = ()
    scheduled: bool = False
    """Whether the scheduler has it."""
    heard: int = 0
    last_id: int | None = None
    """The response id of its latest beat; None unless it is active."""
    last_orders: Orders | None = None
    drain_until: int = 0
    apps: set[int] = field(default_factory=set)
    containers_to_kill: dict[ContainerId, Causes] = field(default_factory=dict)
    finished_apps: dict[int, Causes] = field(default_factory=dict)
    has_orders: bool = False
    """Whether either of those two holds anything."""

    def take_orders(self) -> Orders:
        kills, apps = self.containers_to_kill.items(), self.finished_apps.items()
        self.containers_to_kill, self.finished_apps, self.has_orders = {}, {}, False
        return Orders("NORMAL", tuple(kills), tuple(apps))


class ResourceTracker(Daemon):
    def __init__(
        self, process: Process, conf: Configuration, store: StateStore, epoch: int
    ) -> None:
        super().__init__(process, RM)
        self._conf = conf
        self._epoch = epoch
        self._excluded = store.excluded
        self._nodes: dict[str, RMNode] = {}
        self._kept_beats: dict[str, int] = {}
        self._batch: float = FOREVER
        expiry = conf.get_time(EXPIRY)
        self._liveness = LivenessMonitor[RMNode](
            self, expiry, expiry // 3, self._expire, lambda node: node.heard
        )

    @handles(RegisterNodeManager)
    def register_node(self, request: RegisterNodeManager) -> int | None:
        name, capacity = request.node, request.capacity
        node = self._nodes.setdefault(name, RMNode(name, capacity))
        active = node.state in NODE_ACTIVE
        if name in self._excluded and not active:
            return None
        if active and request.written <= node.registered:
            return self._epoch
        self.log(events.NodeRegistered(name, self.world.rack_of(name), *capacity))
        node.capacity, node.registered = capacity, request.written
        node.last_id, node.last_orders, node.heard = request.written - 1, None, self.clock.now
        self._liveness.register(node)
        if not active:
            self._step(node, "STARTED", request.running if node.state == "NEW" else ())
        elif node.scheduled:
            # A restarted NodeManager knows nothing of the containers that it had.
            self.send(SCHEDULER, messages.RemoveNode(name, unusable=False))
            self.send(SCHEDULER, messages.AddNode(name, capacity, ()))
            self.send(SCHEDULER, messages.DrainNode(name, node.state == "DECOMMISSIONING"))
        if request.running or request.finished:
            running = tuple(container.id for container in request.running)
            self.send(SCHEDULER, messages.NodeUpdate(name, running, request.finished))
        if not active or node.state == "DECOMMISSIONING":
            node.apps.clear()
        for app in request.apps:
            self._note_app(node, app)
        return self._epoch

    @handles(UnregisterNodeManager)
    def unregister_node(self, request: UnregisterNodeManager) -> None:
        node = self._nodes.get(request.node)
        if node is not None and request.written > node.registered:
            self._step(node, "SHUTDOWN")

    @handles(NodeHeartbeat)
    def node_heartbeat(self, beat: NodeHeartbeat) -> Orders | None:
        name = beat.node
        node = self._nodes.get(name)
        if node is None or node.last_id is None:
            return self._turn_away(node, name)
        node.heard = self.clock.now
        if beat.response_id != node.last_id + 1:
            if beat.response_id == node.last_id:
                return node.last_orders
            self._step(node, "REBOOTING")
            return self._turn_away(node, name)
        node.last_id = beat.response_id
        if beat.launched or beat.finished:
            self.send(SCHEDULER, messages.NodeUpdate(name, beat.launched, beat.finished))
            for container in beat.launched:
                self._note_app(node, container.app)
        if beat.health_report or node.state != "RUNNING":
            self._review(node, beat.health_report)
            if node.state == "DECOMMISSIONED":
                return Orders("SHUTDOWN", cause=node.cause)
        self._kept_beats[name] = node.heard
        if len(self._kept_beats) >= self._batch:
            self.pass_on_beats()
        node.last_orders = node.take_orders() if node.has_orders else None
        return node.last_orders

    @handles(Decommission)
    def decommission(self, request: Decommission) -> None:
        self._excluded.add(request.node)
        node = self._nodes.get(request.node)
        if node is not None and self._step(node, "GRACEFUL_DECOMMISSION"):
            timeout = self._conf.get_time(DRAIN_TIMEOUT)
            now = self.clock.now
            node.drain_until = FOREVER if timeout < 0 else now + timeout
            if timeout >= 0:
                next_poll = timeout + _DRAIN_POLL - node.drain_until % _DRAIN_POLL
                self.soon(lambda: self._poll_drain(node, now), next_poll)

    @handles(Recommission)
    def recommission(self, request: Recommission) -> None:
        self._excluded.discard(request.node)
        if node := self._nodes.get(request.node):
            self._step(node, "RECOMMISSION")

    @handles(messages.CleanUpContainer)
    def clean_up_container(self, request: messages.CleanUpContainer) -> None:
        node = self._nodes[request.node]
        node.containers_to_kill.setdefault(request.container, self.cause)
        node.has_orders = True

    @handles(messages.CleanUpApp)
    def clean_up_app(self, request: messages.CleanUpApp) -> None:
        for name in request.nodes:
            node = self._nodes[name]
            node.apps.discard(request.app)
            node.finished_apps[request.app] = self.cause
            node.has_orders = True

    @handles(messages.WatchBeats)
    def watch_beats(self, request: messages.WatchBeats) -> None:
        self._batch = len(self._nodes) * _BATCH_SHARE if request.wanted else FOREVER

    def pass_on_beats(self) -> None:
        if self._kept_beats:
            self.send(SCHEDULER, messages.NodesHeard(self._kept_beats))
            self._kept_beats = {}

    def _turn_away(self, node: RMNode | None, name: str) -> Orders:
        cause = node.cause if node else ()
        return Orders("SHUTDOWN" if name in self._excluded else "RESYNC", cause=cause)

    def _note_app(self, node: RMNode, app: int) -> None:
        if app not in node.apps:
            node.apps.add(app)
            self.send(APPLICATIONS_MANAGER, messages.AppRunningOnNode(app, node.name))

    def _review(self, node: RMNode, health_report: str) -> None:
        self._step(node, "UNHEALTHY" if health_report else "HEALTHY")
        # Whole applications are waited for, as their map output may still be needed.
        drained = not node.apps or self.clock.now >= node.drain_until
        if node.state == "DECOMMISSIONING" and drained:
            self.cause = node.cause
            self._step(node, "DECOMMISSION")

    def _poll_drain(self, node: RMNode, began: int) -> None:
        """For a node that has fallen silent. Hadoop watches only those that beat while draining."""
        overdue = self.clock.now >= node.drain_until
        if node.state == "DECOMMISSIONING" and overdue and node.heard > began:
            self.cause = node.cause
            self._step(node, "DECOMMISSION")

    def _expire(self, node: RMNode, heard: int) -> None:
        name = node.name
        silent_for = (self.clock.now - heard) / SECOND
        self.log(events.NodeLost(name, silent_for, EXPIRY), about=node_manager(name), since=heard)
        self._step(node, "EXPIRE")

    def _step(self, node: RMNode, trigger: str, survivors: tuple[Container, ...] = ()) -> bool:
        """Returns whether the state changed, and if so tells the scheduler."""
        was, node.state = node.state, NODE.step(node.state, trigger)
        if node.state == was:
            return False
        name = node.name
        interval = self._conf.get_time("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms")
        event = events.NodeState(name, was, node.state, trigger)
        self.log(event, about=node_manager(name), since=self.clock.now - 2 * interval)
        node.cause = self.cause
        if node.state not in NODE_ACTIVE:
            node.last_id = None
            self._liveness.unregister(node)
        if node.state not in ("RUNNING", "DECOMMISSIONING"):
            if node.scheduled:
                gone = node.state not in NODE_ACTIVE
                self.send(SCHEDULER, messages.RemoveNode(name, unusable=True, gone=gone))
            node.scheduled = False
        elif node.scheduled:
            self.send(SCHEDULER, messages.DrainNode(name, node.state == "DECOMMISSIONING"))
        elif node.state == "RUNNING":
            node.scheduled = True
            self.send(SCHEDULER, messages.AddNode(name, node.capacity, survivors))
        return True
