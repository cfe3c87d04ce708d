"""RMCommunicator: the AM's registration and heartbeats, and the commit window that they open."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from actors.mapreduce.master.containers.base import Wishes
from actors.mapreduce.master.states import JobTrigger
from actors.mapreduce.protocol import JobReport
from actors.runtime.events.mapreduce import AMRegistered, AMUnregistered
from actors.runtime.messages import RpcError
from actors.runtime.routines import Routine, Signal
from actors.yarn.protocol import (
    RM,
    Allocate,
    ApplicationAttemptNotFound,
    ApplicationMasterNotRegistered,
    FinishApplicationMaster,
    InvalidResourceRequest,
    RegisterApplicationMaster,
    rm_proxy,
)

if TYPE_CHECKING:
    from actors.mapreduce.master.app_master import MRAppMaster


class RMCommunicator:
    def __init__(self, master: MRAppMaster) -> None:
        self.heard = Signal(master)
        self._master = master
        self._conf = master.conf
        self._ids = (master.submission.app, master.number)
        self._retry = rm_proxy(master.conf)
        self._response_id = 0
        self._last_heard = 0
        self._beating: Routine | None = None

    @property
    def commit_window_is_open(self) -> bool:
        """An AM that has lost touch with the RM may have been replaced, so it must not commit."""
        window = self._conf.get_time("yarn.app.mapreduce.am.job.committer.commit-window")
        return self._master.clock.now - self._last_heard <= window

    async def register(self) -> None:
        master = self._master
        request = RegisterApplicationMaster(*self._ids, master.name)
        master.containers.note_registration(await master.call(RM, request, self._retry))
        self._response_id, self._last_heard = 0, master.clock.now
        master.log(AMRegistered(*master.who))

    def start(self) -> None:
        self._beating = self._master.spawn(self._beat(), background=True)

    def stop(self) -> None:
        if self._beating is not None:
            self._beating.cancel()

    async def _beat(self) -> None:
        master = self._master
        interval = self._conf.get_time("yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms")
        patience = self._conf.get_time(
            "yarn.app.mapreduce.am.scheduler.connection.wait.interval-ms"
        )
        unsent: Wishes | None = None
        while True:
            await master.sleep(interval)
            master.cause = ()
            unsent = unsent or master.containers.take_wishes()
            try:
                await self._heartbeat(unsent)
                unsent = None
            except InvalidResourceRequest as error:
                master.job.tell(JobTrigger.KILL, f"Requested job resources are invalid: {error}")
                unsent = None
            except ApplicationAttemptNotFound as error:
                return self._reboot(f"Resource Manager doesn't recognize AttemptId: {error}")
            except RpcError:
                if master.clock.now - self._last_heard >= patience:
                    return self._reboot("Could not contact RM.")

    async def unregister(self, report: JobReport) -> bool:
        """Returns whether the RM took it; if not, another AM may follow."""
        master = self._master
        request = FinishApplicationMaster(*self._ids, report.state, report.diagnostics)
        try:
            try:
                await master.call(RM, request, self._retry)
            except ApplicationMasterNotRegistered:
                await self.register()
                await master.call(RM, request, self._retry)
        except RpcError:
            return False
        master.log(AMUnregistered(*master.who, report.state))
        return True

    async def _heartbeat(self, wishes: Wishes) -> None:
        master = self._master
        request = Allocate(
            *self._ids, self._response_id, wishes.ask, wishes.release, wishes.blacklist
        )
        try:
            allocation = await master.call(RM, request, self._retry)
        except ApplicationMasterNotRegistered:
            await self.register()
            request = replace(request, response_id=0)
            allocation = await master.call(RM, request, self._retry)
        self._response_id, self._last_heard = self._response_id + 1, master.clock.now
        self.heard.notify()
        master.containers.note_allocation(allocation)

    def _reboot(self, reason: str) -> None:
        self._master.cause += self._master.process.faults_since(self._last_heard)
        self._master.job.tell(JobTrigger.AM_REBOOT, reason)
