"""YarnChild: the process that runs one attempt."""

from collections.abc import Awaitable
from contextlib import suppress
from typing import NoReturn

from msgspec import Struct
from msgspec.structs import replace

from actors.hdfs.protocol import HdfsError
from actors.mapreduce.child.map_task import MapTask
from actors.mapreduce.child.reduce_task import ReduceTask
from actors.mapreduce.child.task import Task
from actors.mapreduce.definition import Split, Submission
from actors.mapreduce.ids import MAP, Who, master_address
from actors.mapreduce.protocol import Done, FatalError, GetTask
from actors.runtime.daemon import Daemon
from actors.runtime.errors import ProgramError
from actors.runtime.events.mapreduce import AttemptExited, AttemptStarted
from actors.runtime.machines import Process
from actors.runtime.messages import Message, Unreachable
from actors.runtime.units import MILLISECOND
from actors.yarn.records import Container

GET_TASK_INTERVAL = 500 * MILLISECOND


class Assignment(Struct, frozen=True):
    """An attempt, as a program that a NodeManager can launch."""

    submission: Submission
    who: Who
    am: int
    maps: int
    split: Split
    own_jvm: bool
    objection: str = ""
    """Why its launcher fails it instead of running it."""

    def name(self, _container: Container) -> str:
        return self.who.address

    def launch(self, process: Process, _container: Container) -> None:
        process.start(YarnChild(process, self))


class YarnChild(Daemon):
    __slots__ = ("_master", "_retry", "assignment", "conf", "submission", "who")

    UMBILICAL_ATTEMPTS = 10
    """How often a task tries a call that it cannot do without."""

    def __init__(self, process: Process, assignment: Assignment) -> None:
        super().__init__(process, process.name)
        self.assignment = assignment
        self.submission = assignment.submission
        self.who = assignment.who
        self.conf = assignment.submission.job.conf
        self._master = master_address(self.who.job, assignment.am)
        self._retry = assignment.submission.job.umbilical

    async def main(self) -> None:
        # Made first, so that a map's real work overlaps the JVM's modelled start.
        task = MapTask(self) if self.who.type == MAP else ReduceTask(self)
        try:
            self.log(AttemptStarted(*self.who))
            await self._get_task()
            await self._run(task)
        except (ProgramError, HdfsError, Unreachable) as error:
            with suppress(HdfsError, Unreachable):
                await task.reporter.report_cleanup()
                await task.abort()
            try:
                await self.ask(FatalError(self.who.attempt, f"Error: {error}"))
            except Unreachable:
                self.give_up(1, f"it could not tell the AM of its error: {error}")
        self.exit(0)

    def ask[T](self, message: Message[T], attempts: int = 1) -> Awaitable[T]:
        """Call the AM over the umbilical."""
        retry = self._retry if attempts == 1 else replace(self._retry, attempts=attempts)
        return self.call(self._master, message, retry)

    def give_up(self, code: int, reason: str) -> NoReturn:
        self.log(AttemptExited(*self.who, code, reason))
        self.exit(code)

    async def _get_task(self) -> None:
        if self.assignment.own_jvm:
            await self.work(self.world.costs.task_start)
        while (answer := await self.ask(GetTask(self.who.attempt))) == "wait":
            await self.sleep(GET_TASK_INTERVAL)
        if answer == "die":
            self.give_up(0, "the AM has no task for it")
        if self.assignment.objection:
            raise ProgramError(f"java.lang.RuntimeException: {self.assignment.objection}")

    async def _run(self, task: Task) -> None:
        usual = self.submission.job.workload.memory.get(self.who.type, 0)
        self.process.use_memory(max(self.process.memory, usual))
        reporting = self.spawn(task.reporter.run(), background=True)
        counters = await task.run()
        await task.commit()
        reporting.cancel()
        await task.reporter.report_last()
        self.cause += self.process.faults_since(0)
        await self.ask(Done(self.who.attempt, counters), self.UMBILICAL_ATTEMPTS)
