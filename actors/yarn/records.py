"""YARN's vocabulary: resources, requests and containers."""

from typing import NamedTuple

from msgspec import Struct

ANY = "*"
CLUSTER_TIMESTAMP = 1_700_000_000_000


class Resource(NamedTuple):
    memory_mb: int
    vcores: int


class ResourceRequest(Struct, frozen=True):
    """Sets how many containers are wanted at one location: a node, a rack or `ANY`."""

    priority: int
    location: str
    capability: Resource
    count: int
    only: tuple[str, ...] = ()
    """If given, no other node will do. Requests that differ in it are counted apart."""


class ContainerId(NamedTuple):
    app: int
    attempt: int
    number: int
    epoch: int = 0

    def __str__(self) -> str:
        """The short form that the log uses."""
        short = "%04d_%02d_%06d" % self[:3]  # noqa: UP031 (faster than an f-string)
        return f"e{self.epoch:02}_{short}" if self.epoch else short


class Container(Struct, frozen=True):
    id: ContainerId
    node: str
    rack: str
    resource: Resource
    priority: int
    only: tuple[str, ...] = ()
    """As in the request that it answers."""


def application_name(app: int) -> str:
    return f"application_{CLUSTER_TIMESTAMP}_{app:04}"


def attempt_name(app: int, attempt: int) -> str:
    return f"appattempt_{CLUSTER_TIMESTAMP}_{app:04}_{attempt:06}"


def container_name(container: ContainerId) -> str:
    app, attempt, number, epoch = container
    prefix = f"container_e{epoch:02}" if epoch else "container"
    return f"{prefix}_{CLUSTER_TIMESTAMP}_{app:04}_{attempt:02}_{number:06}"
