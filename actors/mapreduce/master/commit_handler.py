"""CommitterEventHandler: runs the committer for the AM, and leaves markers for the next one."""

from collections.abc import Coroutine
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from actors.hdfs.protocol import HdfsError
from actors.hdfs.records import Content
from actors.mapreduce.committer import FileOutputCommitter
from actors.mapreduce.master.states import AttemptTrigger, JobTrigger
from actors.runtime.events import mapreduce as events
from actors.runtime.routines import Routine

if TYPE_CHECKING:
    from actors.mapreduce.master.app_master import MRAppMaster
    from actors.mapreduce.master.attempt import Attempt

COMMIT_STARTED, COMMIT_SUCCESS, COMMIT_FAIL = "COMMIT_STARTED", "COMMIT_SUCCESS", "COMMIT_FAIL"
MARKERS = (COMMIT_STARTED, COMMIT_SUCCESS, COMMIT_FAIL)


class CommitHandler:
    def __init__(self, master: MRAppMaster) -> None:
        self.output = FileOutputCommitter(master.dfs, master.submission, master.number)
        self._master = master
        self._current: Routine | None = None

    def marker(self, name: str) -> str:
        return f"{self._master.submission.staging}/{name}"

    def setup_job(self) -> None:
        self._begin(self._setup_job())

    def commit_job(self) -> None:
        self._begin(self._commit_job())

    def abort_job(self, reason: str) -> None:
        self._begin(self._abort_job(reason))

    def abort_task(self, attempt: Attempt) -> None:
        self._master.spawn(self._abort_task(attempt))

    def cancel(self) -> None:
        if self._current is not None:
            self._current.cancel()

    async def remove_pending_output(self, reason: str) -> None:
        with suppress(HdfsError):
            if await self.output.abort_job():
                self._master.log(events.JobAborted(*self._master.who, reason))

    def _begin(self, step: Coroutine[Any, Any, None]) -> None:
        self.cancel()
        self._current = self._master.spawn(step)

    async def _setup_job(self) -> None:
        try:
            await self.output.setup_job()
        except HdfsError as error:
            self._master.job.tell(JobTrigger.SETUP_FAILED, f"Job setup failed : {error}")
        else:
            self._master.job.tell(JobTrigger.SETUP_COMPLETED)

    async def _commit_job(self) -> None:
        master = self._master
        try:
            await self._touch(COMMIT_STARTED)
            master.log(events.JobCommitStarted(*master.who))
            await master.await_commit_window()
            await self.output.commit_job(
                lambda step, path: master.log(events.JobCommitStep(*master.who, step, path))
            )
            await self._touch(COMMIT_SUCCESS)
        except HdfsError as error:
            master.log(events.JobCommitFailed(*master.who, str(error)))
            with suppress(HdfsError):
                await self._touch(COMMIT_FAIL)
            master.job.tell(JobTrigger.COMMIT_FAILED, f"Job commit failed: {error}")
        else:
            master.log(events.JobCommitDone(*master.who))
            master.job.tell(JobTrigger.COMMIT_COMPLETED)

    async def _abort_job(self, reason: str) -> None:
        await self.remove_pending_output(reason)
        self._master.job.tell(JobTrigger.ABORT_COMPLETED)

    async def _abort_task(self, attempt: Attempt) -> None:
        with suppress(HdfsError):
            if await self.output.abort_task(attempt.id):
                self._master.log(events.CommitAborted(*attempt.who))
        attempt.tell(AttemptTrigger.CLEANUP_DONE)

    async def _touch(self, name: str) -> None:
        overwrite = self.output.job_commit_is_repeatable
        await self._master.dfs.create(self.marker(name), Content(0), overwrite=overwrite)
