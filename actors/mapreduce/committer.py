"""FileOutputCommitter, versions 1 and 2. Each HDFS call is a step at which its caller can die."""

from collections.abc import Callable
from contextlib import suppress

from actors.hdfs.client import DFSClient
from actors.hdfs.protocol import HdfsError
from actors.hdfs.records import Content, FileStatus
from actors.mapreduce.definition import Submission
from actors.mapreduce.ids import hadoop_id, task_of

PENDING = "_temporary"
SUCCESS_MARKER = "_SUCCESS"
VERSION = "mapreduce.fileoutputcommitter.algorithm.version"

type OnRename = Callable[[str], object]
type OnStep = Callable[[str, str], object]


class FileOutputCommitter:
    def __init__(self, dfs: DFSClient, submission: Submission, am: int) -> None:
        self._dfs = dfs
        self._app = submission.app
        self._conf = submission.job.conf
        self._output = submission.job.output
        self._am = am
        self._version = self._conf.get_int(VERSION)

    @property
    def job_commit_is_repeatable(self) -> bool:
        return self._version == 2

    def attempt_path(self, attempt: str) -> str:
        return f"{self._job_path(self._am)}/{PENDING}/{hadoop_id('attempt', self._app, attempt)}"

    async def setup_job(self) -> None:
        await self._dfs.mkdirs(self._job_path(self._am))

    async def needs_task_commit(self, attempt: str) -> bool:
        return await self._dfs.exists(self.attempt_path(attempt))

    async def commit_task(self, attempt: str, on_rename: OnRename) -> None:
        folder = await self._dfs.status(self.attempt_path(attempt))
        if folder is None:
            return  # Hadoop only warns that it found no output
        if self._version == 1:
            await self._replace(folder.path, self._task_path(self._am, task_of(attempt)), on_rename)
        else:
            await self._merge(folder, self._output, on_rename)

    async def abort_task(self, attempt: str) -> bool:
        return await self._dfs.delete(self.attempt_path(attempt))

    async def recover_task(self, task: str) -> None:
        """Under version 1, carry a committed task over from the previous AM, if it is there."""
        previous = self._task_path(self._am - 1, task)
        if self._version == 1 and await self._dfs.exists(previous):
            await self._dfs.mkdirs(self._job_path(self._am))
            await self._replace(previous, self._task_path(self._am, task), lambda _: None)

    async def commit_job(self, on_step: OnStep) -> None:
        tries = self._conf.get_int("mapreduce.fileoutputcommitter.failures.attempts")
        for _ in range(tries - 1 if self.job_commit_is_repeatable else 0):
            with suppress(HdfsError):
                return await self._commit_job_once(on_step)
        return await self._commit_job_once(on_step)

    async def _commit_job_once(self, on_step: OnStep) -> None:
        if self._version == 1:
            for folder in await self._dfs.list(self._job_path(self._am)):
                if folder.name != PENDING:
                    await self._merge(folder, self._output, lambda path: on_step("rename", path))
        await self.abort_job()
        on_step("cleanup", f"{self._output}/{PENDING}")
        if self._conf.get_bool("mapreduce.fileoutputcommitter.marksuccessfuljobs"):
            marker = f"{self._output}/{SUCCESS_MARKER}"
            await self._dfs.create(marker, Content(0), overwrite=True)
            on_step("success", marker)

    async def abort_job(self) -> bool:
        return await self._dfs.delete(f"{self._output}/{PENDING}")

    def _job_path(self, am: int) -> str:
        return f"{self._output}/{PENDING}/{am}"

    def _task_path(self, am: int, task: str) -> str:
        return f"{self._job_path(am)}/{hadoop_id('task', self._app, task)}"

    async def _merge(self, source: FileStatus, path: str, on_rename: OnRename) -> None:
        if source.content is not None:
            await self._replace(source.path, path, on_rename)
            return
        existing = await self._dfs.status(path)
        if existing is None or existing.content is not None:
            if self._version == 1:
                await self._replace(source.path, path, on_rename)
                return
            if existing is not None:
                await self._dfs.delete(path)
            await self._dfs.mkdirs(path)
        for child in await self._dfs.list(source.path):
            await self._merge(child, f"{path}/{child.name}", on_rename)

    async def _replace(self, source: str, path: str, on_rename: OnRename) -> None:
        if await self._dfs.exists(path):
            await self._dfs.delete(path)
        if not await self._dfs.rename(source, path):
            raise HdfsError(f"java.io.IOException: Failed to rename {source} to {path}")
        on_rename(path)
