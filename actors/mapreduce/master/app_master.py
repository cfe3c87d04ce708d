"""The MRAppMaster daemon: its life from launch to exit, and its mailbox."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from actors.hdfs.client import DFSClient
from actors.hdfs.protocol import HdfsError
from actors.hdfs.records import Content
from actors.mapreduce import protocol
from actors.mapreduce.definition import Split, Submission
from actors.mapreduce.ids import MAP, REDUCE, TaskType, master_address
from actors.mapreduce.master.commit_handler import CommitHandler
from actors.mapreduce.master.communicator import RMCommunicator
from actors.mapreduce.master.containers.allocator import RMContainerAllocator
from actors.mapreduce.master.containers.base import Containers
from actors.mapreduce.master.containers.local import LocalContainers
from actors.mapreduce.master.dispatcher import Dispatcher
from actors.mapreduce.master.history import History, TaskFinished
from actors.mapreduce.master.job import Job
from actors.mapreduce.master.job_table import ENDED
from actors.mapreduce.master.listener import Listener
from actors.mapreduce.master.recovery import recover
from actors.mapreduce.master.speculation import Speculation
from actors.mapreduce.master.states import AttemptTrigger, JobState, JobTrigger
from actors.mapreduce.master.uber import is_uber
from actors.mapreduce.protocol import JobReport
from actors.runtime.daemon import Daemon, handles
from actors.runtime.events import Causes
from actors.runtime.events.mapreduce import AMStarted, AMStopped
from actors.runtime.events.run import JOB_END, NOTABLE_WAIT
from actors.runtime.machines import SIGTERM_EXIT, Process
from actors.runtime.messages import RpcError
from actors.runtime.routines import Signal
from actors.runtime.units import MILLISECOND, SECOND
from actors.yarn.protocol import node_manager
from actors.yarn.records import Container

LINGER = 5 * SECOND
"""How long a finished AM stays up for its clients."""
TIME_TO_STOP = 500 * MILLISECOND

_UMBILICAL: dict[type, Callable[[Listener, Any], Any]] = {
    protocol.GetTask: Listener.get_task,
    protocol.Ping: Listener.ping,
    protocol.StatusUpdate: Listener.status_update,
    protocol.GetMapCompletionEvents: Listener.completion_events,
    protocol.CommitPending: Listener.commit_pending,
    protocol.CanCommit: Listener.can_commit,
    protocol.Done: Listener.done,
    protocol.FatalError: Listener.fatal_error,
}


class MasterProgram(Struct, frozen=True):
    """The AM, as a program that a NodeManager, or in local mode the client, can launch."""

    submission: Submission

    def name(self, container: Container) -> str:
        return master_address(self.submission.job.name, container.id.attempt)

    def launch(self, process: Process, container: Container) -> None:
        process.start(MRAppMaster(process, self.submission, container))


class MRAppMaster(Daemon):
    def __init__(self, process: Process, submission: Submission, container: Container) -> None:
        super().__init__(process, process.name)
        self.submission = submission
        self.container = container
        self.conf = submission.job.conf
        self.job_name = submission.job.name
        self.number = container.id.attempt
        self.who = (self.job_name, self.number, container.node)
        self.mode: Literal["yarn", "uber", "local"] = "local" if submission.job.is_local else "yarn"
        self.dfs = DFSClient(self, self.conf)
        self.dispatch = Dispatcher(self)
        self.job = Job(self)
        self.job_ended = Signal(self)
        self.history = History(self, self.dfs, submission.staging, self.number)
        self.committer = CommitHandler(self)
        self.listener = Listener(self)
        self.speculation = Speculation(self)
        self.containers: Containers = LocalContainers(self)
        self._rm = None if self.mode == "local" else RMCommunicator(self)
        self._final: JobReport | None = None

    async def main(self) -> None:
        try:
            report = await self._run_job()
        except (HdfsError, RpcError) as error:
            self.log(AMStopped(*self.who, f"Error starting MRAppMaster: {error}"))
            self.exit(1)
        await self._finish(report)
        await self.sleep(LINGER)
        await self._shut_down(report.diagnostics or "the job is over", 0)

    def on_terminate(self) -> None:
        for routine in list(self.routines):
            routine.cancel()
        self.spawn(self._shut_down("it received SIGTERM", SIGTERM_EXIT))

    def on_stop(self) -> None:
        self.containers.stop_all()

    async def _run_job(self) -> JobReport:
        if self._rm is not None:
            await self.work(self.world.costs.am_start)
        entries = (await self.dfs.read(self.submission.splits_file)).entries
        splits = [entry for entry in entries if isinstance(entry, Split)]
        if self.mode == "yarn" and is_uber(self.conf, splits):
            self.mode = "uber"
        elif self.mode == "yarn":
            self.containers = RMContainerAllocator(self)
        self.log(AMStarted(*self.who, self.mode))
        past = await recover(self) if self.number > 1 else {}
        if self._rm is not None:
            await self._rm.register()
        if isinstance(past, JobReport):
            return replace(past, cause=self.cause)
        await self._run_tasks(splits, past)
        counters = self.job.counters()
        state, diagnostics = self.job.state, self.job.diagnostics
        return JobReport(state, *self._progress(), diagnostics, counters, self.cause)

    async def _run_tasks(self, splits: Sequence[Split], past: dict[str, TaskFinished]) -> None:
        self.history.open()
        self.job.tell(JobTrigger.INIT, splits, past)
        self.job.tell(JobTrigger.START)
        if self._rm is not None:
            self._rm.start()
        speculation = self.spawn(self.speculation.run()) if self.mode == "yarn" else None
        await self.job_ended.until(lambda: self.job.state in ENDED)
        if speculation is not None:
            speculation.cancel()

    async def _finish(self, report: JobReport) -> None:
        """Clients learn the outcome only once the RM has it, and will start no other AM."""
        is_last = self.job.state is not JobState.REBOOT
        if is_last:
            with suppress(HdfsError):
                summary = Content(0, entries=(report,))
                # An earlier AM may have left its own, and then died before it told the RM.
                ran = self.job.state is not JobState.NEW
                await self.dfs.create(self.submission.summary_file, summary, overwrite=ran)
        report = replace(report, cause=report.cause + await self._stop_containers())
        if self._rm is not None:
            self._rm.stop()
        if is_last and (self._rm is None or await self._rm.unregister(report)):
            self._final = report
            with suppress(HdfsError):
                await self.dfs.delete(self.submission.staging)

    async def _stop_containers(self) -> Causes:
        """Returns what held it up, if anything did for long."""
        began, notice = self.clock.now, self.soon(self._note_silent_node, NOTABLE_WAIT)
        await self.containers.close()
        notice.cancel()
        self.waits(self.job_name, JOB_END)
        return self.cause if self.clock.now - began > NOTABLE_WAIT else ()

    def _note_silent_node(self) -> None:
        if node := self.containers.awaited_node():
            why = "the AM stops every container before it says that the job has ended"
            self.waits(self.job_name, JOB_END, node, why, about=node_manager(node))

    async def _shut_down(self, reason: str, code: int) -> None:
        """Hadoop's exit hook aborts the job, even if another AM will follow."""
        self.committer.cancel()
        self.containers.stop_all()
        await self.work(TIME_TO_STOP)
        await self.committer.remove_pending_output(f"the AM is stopping: {reason}")
        self.log(AMStopped(*self.who, reason))
        self.exit(code)

    # For its parts

    def max_attempts(self, kind: TaskType) -> int:
        return self.conf.get_int(f"mapreduce.{kind}.maxattempts") if self.mode == "yarn" else 1

    @property
    def commit_window_is_open(self) -> bool:
        return self._rm is None or self._rm.commit_window_is_open

    async def await_commit_window(self) -> None:
        await self.sleep(0)  # a step of its own, so that an AM paused just before it looks afresh
        if self._rm is not None and not self.commit_window_is_open:
            self.waits(self.job_name, "job commit", "the RM", "the commit window has closed")
            await self._rm.heard.wait()
            self.waits(self.job_name, "job commit")

    # Messages

    @handles(*_UMBILICAL)
    def umbilical(self, message: object) -> object:
        return _UMBILICAL[type(message)](self.listener, message)

    @handles(protocol.GetJobReport)
    def report(self, _: protocol.GetJobReport) -> JobReport:
        return self._final or JobReport("RUNNING", *self._progress())

    @handles(protocol.Kill)
    def kill(self, message: protocol.Kill) -> None:
        if message.attempt is None:
            if self.job.state is not JobState.NEW:
                self.job.tell(JobTrigger.KILL, "Kill job received from an operator")
        elif attempt := self.job.attempts.get(message.attempt):
            attempt.tell(AttemptTrigger.KILL, "Kill task attempt received from an operator")

    def _progress(self) -> tuple[float, float]:
        return self.job.progress(MAP), self.job.progress(REDUCE)
