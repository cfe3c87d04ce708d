"""What a NodeManager and the ResourceManager say to each other."""

from typing import Literal

from msgspec import Struct

from actors.runtime.events import Causes
from actors.runtime.messages import Message
from actors.yarn.protocol import ContainerStatus
from actors.yarn.records import Container, ContainerId, Resource


class RegisterNodeManager(Message[int | None], frozen=True):
    """Answered with the RM's epoch, or with None if the node is excluded."""

    kind = "node.register"
    node: str
    capacity: Resource
    written: int
    """When it was written, which tells a repeat from a restarted NodeManager."""
    apps: tuple[int, ...]
    running: tuple[Container, ...]
    finished: tuple[ContainerStatus, ...]


class Orders(Struct, frozen=True):
    action: Literal["NORMAL", "RESYNC", "SHUTDOWN"] = "NORMAL"
    containers_to_kill: tuple[tuple[ContainerId, Causes], ...] = ()
    finished_apps: tuple[tuple[int, Causes], ...] = ()
    cause: Causes = ()


class NodeHeartbeat(Message[Orders | None], frozen=True, gc=False):
    """Holds what has changed since the last one. A repeat gets the same answer again.

    `response_id` counts up from the registration's `written`, so that a beat that was held up
    can never pass for one of a later registration.
    """

    kind = "node.heartbeat"
    node: str
    response_id: int
    health_report: str
    launched: tuple[ContainerId, ...] = ()
    finished: tuple[ContainerStatus, ...] = ()


class UnregisterNodeManager(Message[None], frozen=True):
    kind = "node.register"
    node: str
    written: int
