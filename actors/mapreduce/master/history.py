"""The job history file, from which a later AM learns what this one finished."""

from contextlib import suppress

from msgspec import Struct

from actors.hdfs.client import DFSClient
from actors.hdfs.protocol import HdfsError
from actors.hdfs.records import Content
from actors.mapreduce.execution.contract import Counters
from actors.mapreduce.ids import task_of
from actors.runtime.daemon import Daemon
from actors.runtime.routines import Signal


class TaskFinished(Struct, frozen=True):
    attempt: str
    node: str
    counters: Counters
    tally: Counters
    failed: tuple[str, ...]


class TaskUndone(Struct, frozen=True):
    task: str


class History:
    """Flushes each completion at once, as a lightly loaded AM does. A crash loses the rest."""

    def __init__(self, daemon: Daemon, dfs: DFSClient, staging: str, am: int) -> None:
        self._daemon = daemon
        self._dfs = dfs
        self._path = f"{staging}/job_{am}.jhist"
        self._previous = f"{staging}/job_{am - 1}.jhist"
        self._unflushed: list[TaskFinished | TaskUndone] = []
        self._written = Signal(daemon)

    def open(self) -> None:
        self._daemon.spawn(self._flush(), background=True)

    def write(self, entry: TaskFinished | TaskUndone) -> None:
        self._unflushed.append(entry)
        self._written.notify()

    async def read_previous(self) -> dict[str, TaskFinished] | None:
        """The previous AM's finished tasks, or `None` if its history cannot be read."""
        try:
            content = await self._dfs.read(self._previous)
        except HdfsError:
            return None
        finished: dict[str, TaskFinished] = {}
        for entry in content.entries:
            if isinstance(entry, TaskFinished):
                finished[task_of(entry.attempt)] = entry
            elif isinstance(entry, TaskUndone):
                del finished[entry.task]
        return finished

    async def _flush(self) -> None:
        # Once a write fails, the file stays as it was: a history with a gap would mislead.
        with suppress(HdfsError):
            await self._dfs.create(self._path, Content(0), overwrite=True)
            while True:
                await self._written.until(lambda: self._unflushed)
                entries, self._unflushed = tuple(self._unflushed), []
                await self._dfs.append(self._path, entries)
