"""ContainerLauncher: starts and stops containers on NodeManagers."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from actors.mapreduce.child.yarn_child import Assignment
from actors.mapreduce.master.attempt import Attempt
from actors.mapreduce.master.containers.threads import LauncherThreads
from actors.mapreduce.master.states import AttemptTrigger
from actors.mapreduce.shuffle.protocol import SERVICE
from actors.runtime.events.mapreduce import AttemptStopFailed
from actors.runtime.messages import RpcError, Unanswered
from actors.runtime.routines import Signal
from actors.runtime.units import SECOND
from actors.yarn.protocol import (
    COMMAND_TIMEOUT,
    LaunchContext,
    StartContainer,
    StopContainer,
    nm_proxy,
    node_manager,
)

if TYPE_CHECKING:
    from actors.mapreduce.master.app_master import MRAppMaster

PATIENCE = "yarn.client.nodemanager-connect.max-wait-ms"


class Launcher:
    def __init__(self, master: MRAppMaster) -> None:
        self._master = master
        self._retry = nm_proxy(master.conf)
        self._threads = LauncherThreads(master, master.conf)
        self._running: dict[Attempt, None] = {}
        """Those whose containers may still need stopping."""
        self._calls: dict[Attempt, Signal] = {}
        """Those with a call under way, of which a container has one at a time."""

    def launch(self, attempt: Attempt, assignment: Assignment) -> None:
        self._threads.submit(attempt.who.node, partial(self._launch, attempt, assignment))

    def clean_up(self, attempt: Attempt) -> None:
        async def clean_up() -> None:
            await self.stop(attempt)
            attempt.tell(AttemptTrigger.CONTAINER_CLEANED)

        self._threads.submit(attempt.who.node, clean_up)

    def note_exit(self, attempt: Attempt) -> None:
        if attempt not in self._calls:
            self._running.pop(attempt, None)

    def awaited_node(self) -> str | None:
        return next((attempt.who.node for attempt in self._calls), None)

    async def close(self) -> None:
        """Stops what is left, one by one, however long each node keeps it waiting."""
        for attempt in list(self._running):
            await self.stop(attempt)
        self._threads.drop_queued()

    async def stop(self, attempt: Attempt) -> None:
        """Goes on even if the node never answers, but only after it has tried in earnest."""
        assert attempt.container is not None
        master = self._master
        while attempt in self._calls:
            cause = master.cause
            await self._calls[attempt].wait()
            master.cause += cause
        if attempt not in self._running:
            return
        with self._calling(attempt):
            began, request = master.clock.now, StopContainer(attempt.container.id)
            try:
                await master.call(node_manager(attempt.who.node), request, self._retry)
            except RpcError as error:
                waited = (master.clock.now - began) / SECOND
                timeout = COMMAND_TIMEOUT if isinstance(error, Unanswered) else PATIENCE
                master.log(AttemptStopFailed(*attempt.who, waited, timeout))
            del self._running[attempt]

    async def _launch(self, attempt: Attempt, assignment: Assignment) -> None:
        assert attempt.container is not None
        master, submission = self._master, self._master.submission
        context = LaunchContext(
            master.job_name, assignment, submission.resources, ((SERVICE, submission.secret),)
        )
        self._running[attempt] = None
        with self._calling(attempt):
            try:
                request = StartContainer(attempt.container, context)
                await master.call(node_manager(attempt.who.node), request, self._retry)
            except RpcError as error:
                del self._running[attempt]
                reason = f"Container launch failed for {attempt.container.id} : {error}"
                attempt.tell(AttemptTrigger.CONTAINER_LAUNCH_FAILED, reason)
            else:
                attempt.tell(AttemptTrigger.CONTAINER_LAUNCHED)

    @contextmanager
    def _calling(self, attempt: Attempt) -> Iterator[None]:
        self._calls[attempt] = Signal(self._master)
        try:
            yield
        finally:
            self._calls.pop(attempt).notify()
