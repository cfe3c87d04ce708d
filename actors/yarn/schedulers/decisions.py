"""What a scheduler answers: its decisions and its refusals."""

from typing import Literal

from msgspec import Struct

from actors.yarn.records import Container, Resource

type Locality = Literal["NODE_LOCAL", "RACK_LOCAL", "OFF_SWITCH"]


class Allocated(Struct, frozen=True):
    container: Container
    queue: str
    locality: Locality


class Reserved(Struct, frozen=True):
    """The node is kept for this application until the container fits."""

    app: int
    node: str
    resource: Resource
    priority: int


class Unreserved(Struct, frozen=True):
    """A reservation has ended. If it was fulfilled, `Allocated` follows."""

    app: int
    node: str


class PreemptionWarned(Struct, frozen=True):
    container: Container
    queue: str


class Preempted(Struct, frozen=True):
    """The scheduler has already taken the container back; its process is still to be killed."""

    container: Container
    queue: str


type Decision = Allocated | Reserved | Unreserved | PreemptionWarned | Preempted


class ApplicationRejected(Exception):
    """The application cannot enter its queue. The message is its diagnostics."""


class InvalidResourceRequestException(Exception):
    """A request is negative or above the maximum allocation."""
