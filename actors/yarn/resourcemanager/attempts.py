"""What the scheduler's actor remembers of an attempt from one AM heartbeat to the next."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from actors.runtime.events import Causes
from actors.yarn.protocol import Allocation, ContainerStatus, NodeReport
from actors.yarn.records import ANY, Container, ContainerId, Resource, ResourceRequest

type NodeNews = dict[tuple[str, bool], NodeReport]
"""By name, and by whether the node is gone: one that then returns is another node to the RM."""


@dataclass(slots=True)
class SchedulerAttempt:
    app: int
    number: int
    job: str
    queue: str
    master: ContainerId | None
    updated_nodes: NodeNews
    """Its application's: what one AM has not read is left for the next."""
    asked_by: Causes = ()
    unserved_since: int = 0
    wanted: dict[tuple[int, tuple[str, ...]], int] = field(default_factory=dict)
    """How many containers are still to come, by priority and `only`. No count is zero."""
    blacklist: tuple[str, ...] = ()
    # News for the AM
    allocated: dict[ContainerId, tuple[Container, Causes]] = field(default_factory=dict)
    completed: list[ContainerStatus] = field(default_factory=list)
    # For a heartbeat that comes twice
    next_id: int = 0
    last_answer: Allocation | None = None

    @property
    def waiter(self) -> str:
        """Who, in the log, is waiting while its asks are unmet."""
        return "requests" if self.master else "am"

    def inherited(self, container: ContainerId, epoch: int) -> bool:
        """Whether an RM before this one may have granted it to this attempt."""
        earlier = container.attempt == self.number and container.epoch < epoch
        return earlier or container == self.master

    def note(self, requests: Iterable[ResourceRequest], cause: Causes) -> None:
        self.asked_by = cause or self.asked_by
        for request in requests:
            if request.location == ANY:
                self._want((request.priority, request.only), request.count)

    def adjust(self, container: Container, change: int) -> ResourceRequest:
        """Want `change` more containers like this one. Returns the ask as it then stands."""
        key = (container.priority, container.only)
        count = self.wanted.get(key, 0) + change
        self._want(key, count)
        return ResourceRequest(container.priority, ANY, container.resource, count, container.only)

    def answer(
        self, allocated: tuple[tuple[Container, Causes], ...], headroom: Resource, nodes: int
    ) -> Allocation:
        """The reply to the AM's next heartbeat, which takes all the news with it."""
        completed, updated = tuple(self.completed), tuple(self.updated_nodes.values())
        self.completed = []
        self.updated_nodes.clear()
        self.next_id += 1
        self.last_answer = Allocation(allocated, completed, updated, headroom, nodes)
        return self.last_answer

    def _want(self, key: tuple[int, tuple[str, ...]], count: int) -> None:
        if count > 0:
            self.wanted[key] = count
        else:
            self.wanted.pop(key, None)
