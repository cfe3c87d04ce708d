"""HDFS's tree, with the writer of each file."""

from collections.abc import Iterator

from msgspec import Struct

from actors.mapreduce.committer import PENDING
from actors.runtime.events import Record, hdfs
from cluster.history.fold import Fold, on
from cluster.history.state.model import Job


class File(Struct, frozen=True):
    writer: str
    """`<job>/<attempt>` or `<job>/am<N>`. It stays the same through renames."""
    size: int
    digest: str
    seq: int
    """Of its `hdfs.created`."""

    @property
    def attempt(self) -> str:
        """The attempt that wrote it; empty if none did."""
        name = self.writer.rpartition("/")[2]
        return name if name.startswith(("m_", "r_")) else ""


type Folder = dict[str, "Folder | File"]


class Files(Fold):
    def __init__(self) -> None:
        self._root: Folder = {}

    def folder(self, path: str) -> Folder | None:
        """The live tree below `path`, in no set order."""
        found: Folder | File | None = self._root
        for name in filter(None, path.split("/")):
            found = found.get(name) if isinstance(found, dict) else None
        return found if isinstance(found, dict) else None

    def listing(self, path: str) -> dict[str, File]:
        """Every file below `path`, by relative name and in name order."""
        return dict(_walk(self.folder(path) or {}, ""))

    def published(self, job: Job) -> dict[str, File]:
        """What a reader finds in the job's output folder: all but `_temporary`."""
        folder = self.folder(job.output) or {}
        return dict(_walk({name: each for name, each in folder.items() if name != PENDING}, ""))

    @on(hdfs.FolderCreated)
    def _mkdirs(self, record: Record) -> None:
        self._make(record["path"])

    @on(hdfs.FileCreated)
    def _create(self, record: Record) -> None:
        file = File(record["by"], record["size"], record["digest"], record["seq"])
        self._put(record["path"], file)

    @on(hdfs.Renamed)
    def _rename(self, record: Record) -> None:
        self._put(record["to"], self._take(record["path"]))

    @on(hdfs.Deleted)
    def _delete(self, record: Record) -> None:
        self._take(record["path"])

    def _put(self, path: str, entry: Folder | File) -> None:
        parent, _, name = path.rpartition("/")
        self._make(parent)[name] = entry

    def _take(self, path: str) -> Folder | File:
        parent, _, name = path.rpartition("/")
        return self._make(parent).pop(name)

    def _make(self, path: str) -> Folder:
        folder = self._root
        for name in filter(None, path.split("/")):
            inner = folder.get(name)
            if not isinstance(inner, dict):
                inner = folder[name] = {}
            folder = inner
        return folder


def _walk(folder: Folder, prefix: str) -> Iterator[tuple[str, File]]:
    for name in sorted(folder):
        if isinstance(entry := folder[name], File):
            yield prefix + name, entry
        else:
            yield from _walk(entry, f"{prefix}{name}/")
