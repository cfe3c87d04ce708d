"""What the AM's state machines need from whatever runs their attempts."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from msgspec import Struct

from actors.mapreduce.child.yarn_child import Assignment
from actors.mapreduce.ids import MAP, TaskType
from actors.runtime.configuration import Configuration
from actors.yarn.protocol import Allocation, Registration
from actors.yarn.records import ContainerId, Resource, ResourceRequest

if TYPE_CHECKING:
    from actors.mapreduce.master.app_master import MRAppMaster
    from actors.mapreduce.master.attempt import Attempt


class Wishes(Struct, frozen=True):
    """What the next heartbeat tells the RM."""

    ask: tuple[ResourceRequest, ...] = ()
    release: tuple[ContainerId, ...] = ()
    blacklist: tuple[str, ...] = ()


def task_resource(conf: Configuration, kind: TaskType) -> Resource:
    return Resource(
        conf.get_int(f"mapreduce.{kind}.memory.mb"), conf.get_int(f"mapreduce.{kind}.cpu.vcores")
    )


class Containers(ABC):
    def __init__(self, master: MRAppMaster) -> None:
        self.master = master

    @abstractmethod
    def request(self, attempt: Attempt) -> None:
        """Leads to `attempt.assign`."""

    @abstractmethod
    def withdraw(self, attempt: Attempt) -> None:
        """Take back a request, or give back a container that was never started."""

    @abstractmethod
    def launch(self, attempt: Attempt) -> None:
        """Leads to CONTAINER_LAUNCHED or CONTAINER_LAUNCH_FAILED."""

    @abstractmethod
    def stop(self, attempt: Attempt) -> None:
        """Leads to CONTAINER_CLEANED."""

    @abstractmethod
    def stop_all(self) -> None: ...

    @abstractmethod
    def waiting(self, kind: TaskType) -> int:
        """How many attempts of this type have no container yet."""

    async def close(self) -> None:
        """What a finished job waits for, before the AM says that it has finished."""
        return

    def awaited_node(self) -> str | None:
        """The node that has kept a call waiting longest."""
        return None

    def slots(self, kind: TaskType) -> int:
        """How many attempts of this type could run at once."""
        return 1

    def assignment(self, attempt: Attempt, *, own_jvm: bool) -> Assignment:
        master = self.master
        maps, split = len(master.job.tasks[MAP]), attempt.task.split
        return Assignment(master.submission, attempt.who, master.number, maps, split, own_jvm)

    # Dealings with the RM, of which an uber AM has next to none

    def note_failure(self, node: str) -> None:
        return

    def note_registration(self, registration: Registration) -> None:
        return

    def take_wishes(self) -> Wishes:
        return Wishes()

    def note_allocation(self, allocation: Allocation) -> None:
        return
