"""What the actors in the ResourceManager's process say to each other."""

from actors.runtime.messages import Message
from actors.yarn.protocol import ContainerStatus
from actors.yarn.records import Container, ContainerId, Resource

APPLICATIONS_MANAGER = "applications-manager"
SCHEDULER = "scheduler"


# To the scheduler


class AddNode(Message[None], frozen=True):
    node: str
    capacity: Resource
    survivors: tuple[Container, ...]
    """What an earlier RM left running there."""


class RemoveNode(Message[None], frozen=True):
    node: str
    unusable: bool
    """Whether applications are told so."""
    gone: bool = False
    """Whether it can return only by registering again."""


class DrainNode(Message[None], frozen=True):
    node: str
    draining: bool


class NodeUpdate(Message[None], frozen=True):
    node: str
    launched: tuple[ContainerId, ...]
    finished: tuple[ContainerStatus, ...]


class NodesHeard(Message[None], frozen=True):
    """The time of the latest beat of each node that has called since the last such message."""

    beats: dict[str, int]


class AddApplication(Message[None], frozen=True):
    app: int
    queue: str
    user: str
    priority: int


class RemoveApplication(Message[None], frozen=True):
    app: int


class AddAttempt(Message[None], frozen=True):
    app: int
    attempt: int
    job: str
    queue: str
    master: ContainerId | None
    """Known already for an attempt that was recovered."""


class RemoveAttempt(Message[None], frozen=True):
    app: int


class AskForMaster(Message[None], frozen=True):
    """Like every ask it goes by way of `rm`, which first sends the beats that it has kept."""

    app: int
    attempt: int
    resource: Resource
    only: tuple[str, ...]
    blacklist: tuple[str, ...]


# To the ApplicationsManager


class AppAccepted(Message[None], frozen=True):
    app: int
    queue: str


class AppRejected(Message[None], frozen=True):
    app: int
    diagnostics: str


class AppRunningOnNode(Message[None], frozen=True):
    app: int
    node: str


class MasterAllocated(Message[None], frozen=True):
    container: Container


class MasterFinished(Message[None], frozen=True):
    status: ContainerStatus


class MasterHeard(Message[None], frozen=True):
    """Raises unless this is the application's current, registered AM."""

    app: int
    attempt: int


# To the node tracker


class WatchBeats(Message[None], frozen=True):
    """The scheduler needs beats as they come only while it has something to place."""

    wanted: bool


class CleanUpContainer(Message[None], frozen=True):
    node: str
    container: ContainerId


class CleanUpApp(Message[None], frozen=True):
    app: int
    nodes: tuple[str, ...]
