"""The RM's containers, from grant to completion."""

from collections.abc import Callable

from actors.runtime.configuration import Configuration
from actors.runtime.daemon import Daemon
from actors.runtime.events import Causes
from actors.runtime.events import yarn as events
from actors.runtime.liveness import LivenessMonitor
from actors.runtime.units import SECOND
from actors.yarn.protocol import RM, ContainerStatus, ExitStatus, node_manager
from actors.yarn.records import Container, ContainerId
from actors.yarn.resourcemanager.attempts import SchedulerAttempt
from actors.yarn.resourcemanager.messages import (
    APPLICATIONS_MANAGER,
    CleanUpContainer,
    MasterAllocated,
    MasterFinished,
)
from actors.yarn.schedulers import Scheduler

EXPIRY = "yarn.resourcemanager.rm.container-allocation.expiry-interval-ms"

type Ending = tuple[str, int, str]
"""A container's last state, its exit status and its diagnostics."""

RELEASED = ("RELEASED", ExitStatus.ABORTED, "Container released by application")
EXPIRED = ("EXPIRED", ExitStatus.ABORTED, "Container expired since it was unused")
NODE_LOST = ("KILLED", ExitStatus.ABORTED, "Container released on a *lost* node")
ATTEMPT_OVER = ("KILLED", ExitStatus.ABORTED, "Container of a completed application")
PREEMPTED = ("KILLED", ExitStatus.PREEMPTED, "Container preempted by scheduler")


class Containers:
    """Part of the scheduler's actor. Each container that it logs as allocated ends in `end`."""

    def __init__(
        self, daemon: Daemon, conf: Configuration, policy: Scheduler, on_expiry: Callable[[], None]
    ) -> None:
        self._on_expiry = on_expiry
        self._daemon = daemon
        self._policy = policy
        self._live: dict[ContainerId, tuple[Container, SchedulerAttempt]] = {}
        expiry = conf.get_time(EXPIRY)
        self._unlaunched = LivenessMonitor[ContainerId](daemon, expiry, expiry // 3, self._expire)

    def __contains__(self, container: ContainerId) -> bool:
        return container in self._live

    def add(self, container: Container, attempt: SchedulerAttempt, locality: str) -> None:
        self._live[container.id] = (container, attempt)
        where = (attempt.job, str(container.id), container.node)
        what = (*container.resource, container.priority)
        self._daemon.log(events.ContainerAllocated(*where, *what, attempt.queue, locality))

    def grant(self, container: Container, attempt: SchedulerAttempt, locality: str) -> None:
        """An attempt's first container goes to the ApplicationsManager, the rest to its AM."""
        self.add(container, attempt, locality)
        if attempt.master:
            attempt.allocated[container.id] = (container, self._daemon.cause)
        else:
            attempt.master = container.id
            self._acquire(container, attempt)
            self._daemon.send(APPLICATIONS_MANAGER, MasterAllocated(container))

    def hand_over(self, attempt: SchedulerAttempt) -> tuple[tuple[Container, Causes], ...]:
        """The containers granted since its AM last called."""
        daemon, acquired = self._daemon, []
        cause = daemon.cause
        for container, granted in attempt.allocated.values():
            daemon.cause = granted
            self._acquire(container, attempt)
            acquired.append((container, daemon.cause))
        attempt.allocated.clear()
        daemon.cause = cause
        return tuple(acquired)

    def _acquire(self, container: Container, attempt: SchedulerAttempt) -> None:
        self._unlaunched.register(container.id)
        self._daemon.log(events.ContainerAcquired(attempt.job, str(container.id), container.node))

    def launched(self, container: ContainerId, node: str) -> None:
        if container in self._live:
            self._unlaunched.unregister(container)
        else:
            self._daemon.send(RM, CleanUpContainer(node, container))

    def end(self, container_id: ContainerId, ending: Ending) -> None:
        daemon = self._daemon
        container, attempt = self._live.pop(container_id)
        self._policy.release(container_id)
        self._unlaunched.unregister(container_id)
        state, status, why = ending
        cause = daemon.cause
        where = (attempt.job, str(container_id), container.node)
        daemon.log(events.ContainerCompleted(*where, state, int(status), why))
        if attempt.allocated.pop(container_id, None):
            # The AM never saw it, so it would never ask again.
            if ending is not ATTEMPT_OVER:
                self._policy.ask(attempt.app, [attempt.adjust(container, +1)])
        else:
            if state != "COMPLETED":
                daemon.send(RM, CleanUpContainer(container.node, container_id))
            self.announce(ContainerStatus(container_id, int(status), why, daemon.cause), attempt)
        daemon.cause = cause

    def announce(self, status: ContainerStatus, attempt: SchedulerAttempt) -> None:
        if status.id == attempt.master:
            self._daemon.send(APPLICATIONS_MANAGER, MasterFinished(status))
        else:
            attempt.completed.append(status)

    def _expire(self, container_id: ContainerId, acquired: int) -> None:
        daemon = self._daemon
        container, attempt = self._live[container_id]
        unused_for = (daemon.clock.now - acquired) / SECOND
        where = (attempt.job, str(container_id), container.node)
        event = events.ContainerExpired(*where, unused_for, EXPIRY)
        daemon.log(event, about=node_manager(container.node), since=acquired)
        self.end(container_id, EXPIRED)
        self._on_expiry()
