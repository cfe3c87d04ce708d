"""Where a submitted job runs: on YARN, or in local mode beside the client."""

from abc import ABC, abstractmethod
from functools import cached_property

from actors.mapreduce.definition import Submission
from actors.mapreduce.master.app_master import MasterProgram
from actors.mapreduce.shuffle.protocol import SERVICE, handler_address
from actors.runtime.configuration import Configuration
from actors.runtime.daemon import Daemon
from actors.runtime.events import Causes
from actors.runtime.machines import Process
from actors.runtime.rpc import Retry
from actors.yarn import protocol as yarn
from actors.yarn.records import Container, ContainerId, Resource

LOCAL_APPS_START = 9000
"""Keeps local jobs' numbers apart from those that the RM gives out."""


class Runner(ABC):
    def __init__(self, client: Daemon, conf: Configuration, place: int) -> None:
        self._client = client
        self._conf = conf
        self._place = place

    @abstractmethod
    async def new_application(self) -> int: ...

    @abstractmethod
    async def submit(self, submission: Submission) -> None: ...

    @abstractmethod
    async def report(self, app: int) -> yarn.ApplicationReport: ...

    @abstractmethod
    async def kill(self, app: int) -> None: ...


class YarnRunner(Runner):
    @cached_property
    def _retry(self) -> Retry:
        return yarn.rm_proxy(self._conf)

    async def new_application(self) -> int:
        return await self._client.call(yarn.RM, yarn.GetNewApplication(), self._retry)

    async def submit(self, submission: Submission) -> None:
        job, conf = submission.job, self._conf
        context = yarn.LaunchContext(
            job.name,
            MasterProgram(submission),
            submission.resources,
            ((SERVICE, submission.secret),),
        )
        request = yarn.SubmitApplication(
            submission.app,
            job.user,
            conf.get_str("mapreduce.job.queuename"),
            context,
            Resource(
                conf.get_int("yarn.app.mapreduce.am.resource.mb"),
                conf.get_int("yarn.app.mapreduce.am.resource.cpu-vcores"),
            ),
            conf.get_int("mapreduce.am.max-attempts"),
            only=lambda number: job.workload.place(f"am{number}") or (),
        )
        await self._client.call(yarn.RM, request, self._retry)

    async def report(self, app: int) -> yarn.ApplicationReport:
        return await self._client.call(yarn.RM, yarn.GetApplicationReport(app), self._retry)

    async def kill(self, app: int) -> None:
        await self._client.call(yarn.RM, yarn.KillApplication(app), self._retry)


class LocalJobRunner(Runner):
    _master: Process
    _cause: Causes = ()

    async def new_application(self) -> int:
        return LOCAL_APPS_START + self._place

    async def submit(self, submission: Submission) -> None:
        machine = self._client.process.machine
        secret = yarn.InitializeApplication(submission.job.name, submission.secret)
        self._client.send(handler_address(machine.name), secret)
        program = MasterProgram(submission)
        identity = ContainerId(submission.app, 1, 1)
        container = Container(identity, machine.name, machine.rack.name, Resource(0, 0), 0)
        self._master = Process(machine, program.name(container), self._note_exit)
        program.launch(self._master, container)

    async def report(self, app: int) -> yarn.ApplicationReport:
        if self._master.alive:
            return yarn.ApplicationReport("RUNNING", "UNDEFINED", "", self._master.name, ())
        # The client prefers the job's own summary, which it left if it ended in good order.
        return yarn.ApplicationReport("FINISHED", "FAILED", "The job's JVM died", None, self._cause)

    async def kill(self, app: int) -> None:
        self._master.terminate()

    def _note_exit(self, _code: int) -> None:
        self._cause = self._client.cause
