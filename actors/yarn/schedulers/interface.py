"""The one interface behind which the FIFO, Capacity and Fair schedulers stand."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from actors.yarn.records import Container, ContainerId, Resource, ResourceRequest
from actors.yarn.schedulers.decisions import Decision


class Scheduler(ABC):
    """Decides who gets the next container. It has no clock: `now` is in microseconds.

    Only `heartbeat` and `tick` hand out decisions. Any call may change `next_tick`.
    An application is known by its number and has one attempt at a time.
    """

    @property
    @abstractmethod
    def counts_vcores(self) -> bool:
        """Whether vcores limit what fits on a node. If not, every container has one."""

    @property
    @abstractmethod
    def maximum_allocation(self) -> Resource:
        """The configured maximum, cut down to the largest node."""

    @abstractmethod
    def normalize(self, capability: Resource) -> Resource:
        """The size that would be granted. Raises `InvalidResourceRequestException`."""

    @abstractmethod
    def add_node(self, node: str, rack: str, capacity: Resource, now: int) -> None:
        """Adds a node that the scheduler does not have."""

    @abstractmethod
    def remove_node(self, node: str) -> list[Container]:
        """Forgets the node, if known, and returns the containers that were on it."""

    @abstractmethod
    def drain_node(self, node: str, draining: bool = True) -> None:
        """Starts or calls off a graceful decommission: the node offers only what is in use."""

    @abstractmethod
    def add_application(self, app: int, queue: str, user: str, priority: int = 0) -> str:
        """Returns the full name of the queue that took it. Raises `ApplicationRejected`."""

    @abstractmethod
    def remove_application(self, app: int) -> list[Container]:
        """Forgets the application, if known, and returns the containers that it still had."""

    @abstractmethod
    def add_attempt(self, app: int, attempt: int) -> None:
        """Starts an attempt, with no asks and no blacklist. The one before must be removed."""

    @abstractmethod
    def remove_attempt(self, app: int) -> list[Container]:
        """Ends the current attempt, if any, and returns the containers that it had."""

    @abstractmethod
    def ask_for_am(self, app: int, capability: Resource, only: tuple[str, ...] = ()) -> None:
        """Asks for the attempt's container number 1, at priority 0, subject to the AM limit."""

    @abstractmethod
    def ask(self, app: int, requests: Iterable[ResourceRequest]) -> None:
        """Sets absolute counts; `ANY` holds the total wanted at each (priority, only).

        Raises `InvalidResourceRequestException`, and then none of the requests is taken.
        """

    @abstractmethod
    def update_blacklist(
        self, app: int, additions: Iterable[str] = (), removals: Iterable[str] = ()
    ) -> None:
        """Changes the nodes on which the current attempt takes no container."""

    @abstractmethod
    def release(self, container: ContainerId) -> Container | None:
        """Frees a container, however it ended. Returns None if it was not held."""

    @abstractmethod
    def recover(self, container: Container) -> bool:
        """Takes over a running container after a restart; False if its attempt is unknown."""

    @abstractmethod
    def headroom(self, app: int) -> Resource:
        """How much more the application is told that it could have."""

    @abstractmethod
    def heartbeats(self, beats: dict[str, int]) -> Iterable[Sequence[Decision]]:
        """Takes the time of each node's beat, and yields the decisions beat by beat.

        Pass on every node's: asynchronous allocation passes over those that fall silent.
        """

    @abstractmethod
    def tick(self, now: int) -> Sequence[Decision]:
        """Runs the periodic scans that are due. A tick that comes early does no harm."""

    @abstractmethod
    def next_tick(self, now: int) -> int | None:
        """When `tick` is next needed, no earlier than `now`; None while every scan sleeps."""

    @abstractmethod
    def why_waiting(self, app: int) -> str | None:
        """A short phrase for what keeps the application's asks unmet; None if it has none."""

    @abstractmethod
    def guarantees(self) -> dict[str, float]:
        """Each leaf queue's guaranteed fraction of the cluster, by full name."""
