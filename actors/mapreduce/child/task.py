"""What maps and reduces share: running the program, writing output and committing it."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from actors.hdfs.client import DFSClient
from actors.hdfs.protocol import FileNotFound
from actors.hdfs.records import Content
from actors.mapreduce.child.bridge import AwaitTranscript, StreamingBridge
from actors.mapreduce.child.playback import Playback
from actors.mapreduce.child.reporter import Reporter
from actors.mapreduce.committer import FileOutputCommitter
from actors.mapreduce.execution.contract import (
    Counters,
    MapWork,
    Merge,
    ReduceWork,
    Setting,
    Transcript,
)
from actors.mapreduce.ids import MAP, hadoop_id, task_number
from actors.mapreduce.protocol import CanCommit, CommitPending
from actors.runtime.errors import ProgramError
from actors.runtime.events import mapreduce as events
from actors.runtime.messages import Unreachable
from actors.runtime.rpc import IN_PROCESS
from actors.runtime.units import SECOND

if TYPE_CHECKING:
    from actors.mapreduce.child.yarn_child import YarnChild

CAN_COMMIT_INTERVAL = SECOND
EXIT_COMMIT_PENDING, EXIT_CAN_COMMIT = 67, 68


class Task(ABC):
    """One attempt's work, the same in a container of its own, an uber AM or local mode."""

    def __init__(self, child: YarnChild) -> None:
        self.child = child
        self.who = child.who
        self.job = child.submission.job
        self.host = child.submission.host
        self.reporter = Reporter(child)
        self.scale = self.job.workload.data_scale
        self.dfs = DFSClient(child, child.conf, self.scale)
        self.committer = FileOutputCommitter(self.dfs, child.submission, child.assignment.am)
        self._folder = self.committer.attempt_path(self.who.attempt)
        self._bridge: StreamingBridge | None = None
        self._has_output = False

    @abstractmethod
    async def run(self) -> Counters: ...

    def duration(self, size: float, rate: float) -> float:
        stated = self.job.workload.draw_time(self.child.world, self.who)
        return size * self.scale / rate * SECOND if stated is None else stated

    # The program

    def setting(self, properties: dict[str, str] | None = None) -> Setting:
        assert self.job.program is not None
        who, app = self.who, self.child.submission.app
        own = {
            "mapreduce.job.id": hadoop_id("job", app),
            "mapreduce.job.maps": str(self.child.assignment.maps),
            "mapreduce.task.id": hadoop_id("task", app, who.task),
            "mapreduce.task.attempt.id": hadoop_id("attempt", app, who.attempt),
            "mapreduce.task.partition": str(task_number(who.task)),
            "mapreduce.task.ismap": str(who.type == MAP).lower(),
        }
        return Setting(
            self.job.program,
            self.job.conf.explicit | own | (properties or {}),
            self.job.cache,
            str(self.host.job_dir(who.job)),
            str(self.host.attempt_dir(who)),
            self.child.world.seed,
        )

    def start_program(self, work: MapWork | ReduceWork) -> None:
        process = self.child.process
        self._bridge = process.start(StreamingBridge(process, self.host.workers, work))

    async def await_transcript(self) -> Transcript:
        if self._bridge is None:
            return Transcript({})
        transcript = await self.child.call(self._bridge.name, AwaitTranscript(), IN_PROCESS)
        self.reporter.status = transcript.status
        return transcript

    async def play_to_end(self, playback: Playback, transcript: Transcript) -> None:
        """Play the rest of the program, which may be to fail."""
        failure = transcript.failure
        await playback.play(failure.progress if failure else 1.0)
        if self._bridge is None:
            return
        stderr = self.host.keep_stderr(self.who, transcript.stderr) if transcript.stderr else ""
        files = [file.name for file in transcript.files]
        guard = failure is not None and failure.guard
        self.child.log(events.AttemptRan(*self.who, files, stderr if failure else "", guard))
        if failure is not None and failure.exit_code is not None:
            self.child.give_up(failure.exit_code, failure.diagnostic)
        if failure is not None:
            raise ProgramError(failure.diagnostic)

    async def sort_to_disk(self, length: int) -> None:
        size = length * self.scale
        await self.child.work(size / self.child.world.costs.sort_rate * SECOND)
        await self.child.use_disk(size)
        self.reporter.touch()

    def log_merge(self, merge: Merge) -> None:
        self.child.log(events.Merged(*self.who, merge.source, merge.segments, merge.length))

    # Output

    async def open_output(self) -> None:
        if self._bridge is not None and not self._has_output:
            self._has_output = True
            await self.dfs.mkdirs(self._folder)

    async def write_output(self, transcript: Transcript) -> None:
        if transcript.files:
            await self.open_output()
        for file in transcript.files:
            # Hadoop holds the file open from the start, so an abort takes its lease away.
            if not await self.dfs.exists(self._folder):
                raise FileNotFound(f"File does not exist: {self._folder}/{file.name}")
            content = Content(file.size, file.path, file.digest)
            await self.dfs.create(f"{self._folder}/{file.name}", content)
            self.reporter.touch()

    async def commit(self) -> None:
        child, who = self.child, self.who
        if not (self._has_output and await self.committer.needs_task_commit(who.attempt)):
            return
        self.reporter.enter("commit", 1.0, lambda: 1.0)
        child.log(events.CommitRequested(*who))
        try:
            await child.ask(CommitPending(who.attempt), child.UMBILICAL_ATTEMPTS)
        except Unreachable:
            child.give_up(EXIT_COMMIT_PENDING, "commitPending did not reach the AM")
        await self._await_permission()
        child.log(events.CommitStarted(*who))
        await self.committer.commit_task(who.attempt, self._renamed)
        child.log(events.CommitDone(*who))

    async def abort(self) -> None:
        if self._has_output and await self.committer.abort_task(self.who.attempt):
            self.child.log(events.CommitAborted(*self.who))

    async def _await_permission(self) -> None:
        child = self.child
        try:
            while not await child.ask(CanCommit(self.who.attempt), child.UMBILICAL_ATTEMPTS):
                self.reporter.touch()
                await child.sleep(CAN_COMMIT_INTERVAL)
        except Unreachable:
            await self.abort()
            child.give_up(EXIT_CAN_COMMIT, "canCommit did not reach the AM")

    def _renamed(self, path: str) -> None:
        self.reporter.touch()
        self.child.log(events.CommitRenamed(*self.who, path))
