"""The RM's books: nodes, queues, and the containers that it has given out."""

from actors.runtime.events import Record, yarn
from cluster.history.fold import Fold, on
from cluster.history.header import Header
from cluster.history.state.model import Container, Job, Node, Queue


class Yarn(Fold):
    def __init__(self, header: Header, jobs: dict[str, Job]) -> None:
        self.nodes = {
            node.name: Node(node.name, node.rack, node.group, node.memory_mb, node.vcores)
            for node in header.nodes
        }
        self.queues: dict[str, Queue] = {}
        self.containers: dict[str, Container] = {}
        self.counts_vcores = False
        self.running: dict[str, Record] = {}
        """The NodeManagers' side: each `container.started` that has no `container.exited`."""
        self._jobs = jobs

    @on(yarn.RMStarted)
    def _start_afresh(self, record: Record) -> None:
        for container in list(self.containers.values()):
            self._remove(container)
        for node in self.nodes.values():
            node.state = "NEW"
        self.counts_vcores = record["counts_vcores"]
        for name, guarantee in record["queues"].items():
            self.queues[name] = Queue(name, guarantee)

    @on(yarn.NodeRegistered)
    def _register(self, record: Record) -> None:
        node = self.nodes[record["node"]]
        node.memory_mb, node.vcores = record["memory_mb"], record["vcores"]

    @on(yarn.NodeState)
    def _node_state(self, record: Record) -> None:
        self.nodes[record["node"]].state = record["state"]

    @on(yarn.AppState)
    def _app_state(self, record: Record) -> None:
        self._jobs[record["job"]].app_state = record["state"]

    @on(yarn.ContainerAllocated)
    def _allocate(self, record: Record) -> None:
        name, queue = record["container"], record["queue"]
        container = self.containers[name] = Container(
            name,
            record["job"],
            record["node"],
            queue,
            record["memory_mb"],
            record["vcores"],
            record["t"],
            record["seq"],
            self.running[name]["process"] if name in self.running else "",
        )
        if queue not in self.queues:
            self.queues[queue] = Queue(queue)
        self.nodes[container.node].containers[name] = container
        self._charge(container, +1)

    @on(yarn.ContainerCompleted)
    def _complete(self, record: Record) -> None:
        self._remove(self.containers[record["container"]])

    @on(yarn.ContainerStarted)
    def _start(self, record: Record) -> None:
        self.running[record["container"]] = record
        if container := self.containers.get(record["container"]):
            container.process = record["process"]

    @on(yarn.ContainerExited)
    def _exit(self, record: Record) -> None:
        self.running.pop(record["container"], None)

    def _remove(self, container: Container) -> None:
        del self.containers[container.id], self.nodes[container.node].containers[container.id]
        self._charge(container, -1)

    def _charge(self, container: Container, sign: int) -> None:
        for account in (self.nodes[container.node], self.queues[container.queue]):
            account.used_mb += sign * container.memory_mb
            account.used_vcores += sign * container.vcores
