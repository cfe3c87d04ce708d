"""The NodeManager's life with the RM: register, beat, obey, stop."""

from contextlib import suppress

from actors.runtime.configuration import Configuration
from actors.runtime.events import yarn as events
from actors.runtime.machines import SIGTERM_EXIT, Process
from actors.runtime.messages import TimedOut, Unreachable
from actors.runtime.routines import Routine, Signal
from actors.runtime.rpc import Retry
from actors.yarn.nodemanager.container_manager import ContainerManager
from actors.yarn.nodemanager.heartbeats import Heartbeats
from actors.yarn.protocol import RM, ExitStatus, rm_proxy
from actors.yarn.records import Resource
from actors.yarn.tracking import NodeHeartbeat, Orders, RegisterNodeManager, UnregisterNodeManager

_KILLED_BY_RM = (ExitStatus.KILLED_BY_RESOURCEMANAGER, "Container Killed by ResourceManager")


class NodeManager(ContainerManager):
    def __init__(self, process: Process, conf: Configuration, capacity: Resource) -> None:
        super().__init__(process, conf)
        self._node = process.machine.name
        self._capacity = capacity
        self._registered = 0
        self._container_ended = Signal(self)
        self._retry = rm_proxy(conf)
        self._heartbeats: Heartbeats | None = None
        self._updater: Routine | None = self.spawn(self._update_status())

    def on_container_ended(self) -> None:
        self._container_ended.notify()
        if self._heartbeats is not None:
            self._heartbeats.hurry()

    def on_terminate(self) -> None:
        if self._updater is not None:
            self._updater.cancel()
            self.spawn(self._shut_down("SIGTERM", SIGTERM_EXIT, unregister=True))
            self._updater = None

    async def _update_status(self) -> None:
        try:
            while await self._register() and await self._beat() == "RESYNC":
                await self._resync()
            why = "the RM ordered a shutdown"
        except Unreachable as error:
            why = f"gave up on the RM: {error}"
        self._updater = None
        await self._shut_down(why, 1, unregister=False)

    async def _register(self) -> bool:
        """Returns whether the RM admits this node."""
        self.launched = self.finished = ()
        self._registered = self.clock.now
        request = RegisterNodeManager(
            self._node,
            self._capacity,
            self._registered,
            tuple(self.apps),
            tuple(entry.container for entry in self.containers.values()),
            tuple(*app.finished for app in self.apps.values()),
        )
        epoch = await self.call(RM, request, self._retry)
        if epoch is None:
            return False
        self.rm_epoch, self.accepting = epoch, True
        return True

    async def _beat(self) -> str:
        """Beat until the RM says RESYNC or SHUTDOWN."""
        interval = self.conf.get_time("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms")
        pause = self.world.random("heartbeat", self._node).randrange(interval)
        response_id = self._registered
        orders: Orders | None
        while True:
            self.cause = ()
            beats = Heartbeats(self, response_id, pause, interval, self._retry.timeout)
            self._heartbeats = beats
            try:
                orders = await beats
            except Unreachable:
                orders = await self._persist(beats.last)
            response_id, pause = beats.last.response_id + 1, interval
            if orders is not None:
                if orders.action != "NORMAL":
                    self.cause += orders.cause
                    return orders.action
                self._obey(orders)

    async def _persist(self, beat: NodeHeartbeat) -> Orders | None:
        """Send the same beat again, as the RM may have taken it. Only refusal ends the tries."""
        while True:
            with suppress(TimedOut):
                return await self.call(RM, beat, self._retry)

    def _obey(self, orders: Orders) -> None:
        for container, cause in orders.containers_to_kill:
            self.cause = cause
            self.kill(container, *_KILLED_BY_RM)
        for app, cause in orders.finished_apps:
            self.cause = cause
            self.finish_app(app)

    async def _resync(self) -> None:
        self.log(events.NMResynced(self._node))
        if not self.conf.get_bool("yarn.resourcemanager.work-preserving-recovery.enabled"):
            self.accepting = False
            for container in list(self.containers):
                self.kill(container, *_KILLED_BY_RM)
            await self._container_ended.until(lambda: not self.containers)

    async def _shut_down(self, why: str, code: int, *, unregister: bool) -> None:
        self.accepting = False
        self.log(events.NMStopping(self._node, why))
        for app in list(self.apps):
            self.finish_app(app)
        if unregister:
            with suppress(Unreachable):
                request = UnregisterNodeManager(self._node, self.clock.now)
                await self.call(RM, request, Retry.ipc(self.conf))
        await self._container_ended.until(lambda: not self.containers)
        self.exit(code)
