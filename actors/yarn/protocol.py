"""What clients, ApplicationMasters and auxiliary services say to YARN, and hear back."""

from collections.abc import Callable
from enum import IntEnum
from typing import Protocol

from msgspec import Struct

from actors.runtime.configuration import Configuration
from actors.runtime.daemon import Daemon
from actors.runtime.events import Causes
from actors.runtime.machines import Process
from actors.runtime.messages import Message, RemoteError
from actors.runtime.rpc import Retry
from actors.runtime.units import FOREVER
from actors.yarn.records import Container, ContainerId, Resource, ResourceRequest

RM = "rm"
"""The address of the ResourceManager, and the name of its process and machine."""
COMMAND_TIMEOUT = "yarn.rpc.nm-command-timeout"


def node_manager(node: str) -> str:
    """The address of a NodeManager, and the name of its process."""
    return f"{node}/nm"


def rm_proxy(conf: Configuration) -> Retry:
    """How every client of the RM persists."""
    interval = conf.get_time("yarn.resourcemanager.connect.retry-interval.ms")
    wait = conf.get_time("yarn.resourcemanager.connect.max-wait.ms")
    return Retry.ipc(conf, _attempts(wait, interval), interval)


def nm_proxy(conf: Configuration) -> Retry:
    """How every client of a NodeManager persists."""
    interval = conf.get_time("yarn.client.nodemanager-connect.retry-interval-ms")
    wait = conf.get_time("yarn.client.nodemanager-connect.max-wait-ms")
    timeout = conf.get_time("ipc.client.connect.timeout")
    attempts, connected = _attempts(wait, interval), conf.get_time(COMMAND_TIMEOUT)
    return Retry(timeout, attempts=attempts, interval=interval, once_connected=connected)


def _attempts(max_wait: int, interval: int) -> int:
    return FOREVER if max_wait < 0 else max_wait // interval + 1


class ExitStatus(IntEnum):
    SUCCESS = 0
    ABORTED = -100
    DISKS_FAILED = -101
    PREEMPTED = -102
    KILLED_EXCEEDED_PMEM = -104
    KILLED_BY_APPMASTER = -105
    KILLED_BY_RESOURCEMANAGER = -106
    KILLED_AFTER_APP_COMPLETION = -107
    INVALID = -1000


class ContainerStatus(Struct, frozen=True):
    """A finished container. `cause` crosses the heartbeats that carry the news."""

    id: ContainerId
    exit_status: int
    diagnostics: str
    cause: Causes


class NodeReport(Struct, frozen=True):
    node: str
    usable: bool
    cause: Causes


# Launching


class LocalResource(Struct, frozen=True):
    """A file in HDFS that a container needs. A node downloads it once for each application."""

    path: str
    size: int


class Program(Protocol):
    """What runs in a container."""

    def name(self, container: Container) -> str:
        """The name of its process."""

    def launch(self, process: Process, container: Container) -> None:
        """Start its daemons."""


class LaunchContext(Struct, frozen=True):
    job: str
    """The application's name."""
    program: Program
    resources: tuple[LocalResource, ...] = ()
    service_data: tuple[tuple[str, bytes], ...] = ()
    """By the name of an auxiliary service, what it needs to serve this application."""


class InvalidContainer(RemoteError):
    """The NodeManager will not start it: it is stopping, or an earlier RM made the grant."""


class StartContainer(Message[None], frozen=True):
    """Answered once accepted, before localisation. A repeat is harmless."""

    kind = "container.start"
    container: Container
    context: LaunchContext


class StopContainer(Message[None], frozen=True):
    """Answered at once; the NodeManager then sends SIGTERM, and SIGKILL a little later."""

    kind = "container.stop"
    container: ContainerId


# Auxiliary services

type AuxiliaryService = Callable[[Process], Daemon]
"""Makes a daemon that lives in the NodeManager's process."""


class InitializeApplication(Message[None], frozen=True):
    job: str
    data: bytes


class StopApplication(Message[None], frozen=True):
    job: str


# The client's protocol


class ApplicationNotFound(RemoteError):
    """The RM has never heard of the application, or has forgotten it."""


class InvalidResourceRequest(RemoteError):
    """A request is above the maximum allocation."""


class GetNewApplication(Message[int], frozen=True):
    """Numbers start at 1, and never repeat in a run."""

    kind = "client"


class SubmitApplication(Message[None], frozen=True):
    """A repeat is harmless. An application that its queue rejects ends as FAILED."""

    kind = "client"
    app: int
    user: str
    queue: str
    master: LaunchContext
    resource: Resource
    max_attempts: int
    priority: int = 0
    only: Callable[[int], tuple[str, ...]] = lambda _: ()
    """By its attempt's number, the nodes that the AM must run on, if any."""


class ApplicationReport(Struct, frozen=True):
    state: str
    """As clients see it: NEW, SUBMITTED, ACCEPTED, RUNNING, FINISHED, FAILED or KILLED."""
    final_status: str
    """UNDEFINED, SUCCEEDED, FAILED or KILLED."""
    diagnostics: str
    master: str | None
    """The address that the current AM registered, while the application is RUNNING."""
    cause: Causes


class GetApplicationReport(Message[ApplicationReport], frozen=True):
    kind = "client"
    app: int


class KillApplication(Message[None], frozen=True):
    kind = "client"
    app: int


# The ApplicationMaster's protocol


class ApplicationAttemptNotFound(RemoteError):
    """This AM is no longer the application's, or the RM has forgotten it."""


class ApplicationMasterNotRegistered(RemoteError):
    """The RM restarted and kept the attempt: register again, and ask again."""


class InvalidApplicationMasterRequest(RemoteError):
    """A heartbeat is neither the next one nor a repeat of the last."""


class Registration(Struct, frozen=True):
    maximum: Resource
    counts_vcores: bool


class RegisterApplicationMaster(Message[Registration], frozen=True):
    kind = "am.register"
    app: int
    attempt: int
    address: str


class Allocation(Struct, frozen=True):
    allocated: tuple[tuple[Container, Causes], ...]
    completed: tuple[ContainerStatus, ...]
    updated_nodes: tuple[NodeReport, ...]
    headroom: Resource
    cluster_nodes: int


class Allocate(Message[Allocation], frozen=True):
    """The AM's heartbeat. `response_id` counts from 0 at registration; a repeat is replayed."""

    kind = "am.heartbeat"
    app: int
    attempt: int
    response_id: int
    ask: tuple[ResourceRequest, ...] = ()
    release: tuple[ContainerId, ...] = ()
    blacklist: tuple[str, ...] = ()
    """The whole list as it now stands."""


class FinishApplicationMaster(Message[None], frozen=True):
    kind = "am.unregister"
    app: int
    attempt: int
    final_status: str
    diagnostics: str


# The operator's protocol


class Decommission(Message[None], frozen=True):
    """Exclude a node. It takes no new container, and stops once its applications have ended."""

    node: str


class Recommission(Message[None], frozen=True):
    """Admit a node again. If its NodeManager has already stopped, that must be started anew."""

    node: str
