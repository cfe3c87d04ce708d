"""The NameNode: serves the namespace, and logs every change to it."""

from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from itertools import count
from typing import Any, NamedTuple, cast
from weakref import WeakKeyDictionary

from actors.hdfs import protocol
from actors.hdfs.blocks import BlockManager
from actors.hdfs.namespace import File, Folder, Namespace, join, split
from actors.hdfs.protocol import NAME_NODE, CallId, Change, Create, FileNotFound, HdfsError
from actors.hdfs.records import BlockLocation, Content, FileStatus
from actors.runtime.configuration import Configuration
from actors.runtime.daemon import Daemon, handles
from actors.runtime.events.hdfs import Deleted, FileCreated, FolderCreated, Renamed
from actors.runtime.machines import Process


def at_most_once[C: Change[Any], T](
    apply: Callable[[NameNode, C], T],
) -> Callable[[NameNode, C], T]:
    """Hadoop's retry cache: a request seen before gets its old answer."""

    @wraps(apply)
    def cached(self: NameNode, change: C) -> T:
        if change.call_id not in self.retry_cache:
            self.retry_cache[change.call_id] = apply(self, change)
        return cast(T, self.retry_cache[change.call_id])

    return cached


class Lease(NamedTuple):
    """A file being written. It follows its folder through a rename, and dies with it."""

    request: Create
    folder: Folder
    name: str


class NameNode(Daemon):
    def __init__(self, process: Process, conf: Configuration, nodes: Sequence[str]) -> None:
        super().__init__(process, NAME_NODE)
        self.retry_cache: WeakKeyDictionary[CallId, object] = WeakKeyDictionary()
        """An answer is kept for as long as a copy of its request could still arrive."""
        self._namespace = Namespace()
        self._blocks = BlockManager(self, conf, self._namespace, nodes)
        self._leases: dict[int, Lease] = {}
        self._lease_ids = count(1)

    async def main(self) -> None:
        await self._blocks.monitor_redundancy()

    # Before and after a run

    def load(self, path: str, content: Content, block_size: int, replication: int) -> None:
        """Put input in place, in no time, as if written from outside the cluster."""
        self.cause = ()
        lease = self._open(Create(path, content, block_size, replication, False, 1, by="input"))
        blocks = len(range(0, content.size, block_size))
        self._close(lease, [self._place(lease.request, index) for index in range(blocks)])
        self.cause = ()

    def files(self, folder: str) -> Iterator[tuple[str, Content]]:
        """Every file below `folder`, by its relative name, in name order."""
        inode = self._namespace.find(folder)
        if isinstance(inode, Folder):
            yield from ((name, file.content) for name, file in inode.files())

    # Questions

    @handles(protocol.GetFileInfo)
    def get_file_info(self, request: protocol.GetFileInfo) -> FileStatus | None:
        inode = self._namespace.find(request.path)
        return None if inode is None else self._status(split(request.path), inode)

    @handles(protocol.GetListing)
    def get_listing(self, request: protocol.GetListing) -> tuple[FileStatus, ...]:
        inode, names = self._namespace.find(request.path), split(request.path)
        if inode is None:
            raise FileNotFound(f"File {request.path} does not exist.")
        if isinstance(inode, File):
            return (self._status(names, inode),)
        return tuple(self._status([*names, child.name], child) for child in inode.listing())

    @handles(protocol.GetBlockLocations)
    def get_block_locations(
        self, request: protocol.GetBlockLocations
    ) -> tuple[Content, tuple[BlockLocation, ...]]:
        file = self._namespace.file(request.path)
        size = file.written.size
        end = size if request.length is None else min(size, request.offset + request.length)
        if end <= request.offset:
            return file.content, ()
        blocks = file.blocks[request.offset // file.block_size : (end - 1) // file.block_size + 1]
        return file.content, tuple(map(self._blocks.locate, blocks))

    def _status(self, names: list[str], inode: Folder | File) -> FileStatus:
        if isinstance(inode, Folder):
            return FileStatus(join(names), None)
        blocks = tuple(map(self._blocks.locate, inode.blocks))
        return FileStatus(join(names), inode.content, inode.block_size, blocks)

    # Changes

    @handles(protocol.Mkdirs)
    @at_most_once
    def mkdirs(self, request: protocol.Mkdirs) -> None:
        self._make_folder(join(split(request.path)), request.by)

    @handles(protocol.Delete)
    @at_most_once
    def delete(self, request: protocol.Delete) -> bool:
        deleted = self._namespace.delete(request.path)
        if deleted:
            self.log(Deleted(join(split(request.path)), request.by))
        return deleted

    @handles(protocol.Rename)
    async def rename(self, request: protocol.Rename) -> bool:
        await self.sleep(self.world.costs.rename_time)
        return self._rename(request)

    @at_most_once
    def _rename(self, request: protocol.Rename) -> bool:
        path, to = join(split(request.path)), self._namespace.rename(request.path, request.to)
        if to is not None and to != path:
            self.log(Renamed(path, to, request.by))
        return to is not None

    def _make_folder(self, path: str, by: str) -> Folder:
        folder = self._namespace.find(path)
        if not isinstance(folder, Folder):
            folder = self._namespace.mkdirs(path)
            self.log(FolderCreated(path, by))
        return folder

    # Writing

    @handles(protocol.Append)
    @at_most_once
    def append(self, request: protocol.Append) -> None:
        self._namespace.file(request.path).appended += request.entries

    @handles(Create)
    @at_most_once
    def create(self, request: Create) -> int:
        lease, number = self._open(request), next(self._lease_ids)
        if request.content.size:
            self._leases[number] = lease
        else:
            self._close(lease, ())
        return number

    @handles(protocol.AddBlock)
    def add_block(self, request: protocol.AddBlock) -> tuple[str, ...]:
        lease = self._lease(request.lease)
        self._path_of(lease)
        return self._place(lease.request, request.index, request.writer, request.excluded)

    @handles(protocol.Complete)
    @at_most_once
    def complete(self, request: protocol.Complete) -> None:
        lease = self._lease(request.lease)
        del self._leases[request.lease]
        self._close(lease, request.pipelines)

    @handles(protocol.Heartbeat)
    def heartbeat(self, request: protocol.Heartbeat) -> None:
        self._blocks.heartbeat(request.node)

    def _open(self, request: Create) -> Lease:
        self._namespace.check_free(request.path, request.by, overwrite=request.overwrite)
        *parents, name = split(request.path)
        return Lease(request, self._make_folder(join(parents), request.by), name)

    def _lease(self, number: int) -> Lease:
        if number not in self._leases:
            raise FileNotFound(f"File is not open for writing (inode {number})")
        return self._leases[number]

    def _path_of(self, lease: Lease) -> str:
        folder = self._namespace.path_of(lease.folder)
        if folder is None:
            raise FileNotFound(
                f"File does not exist: {lease.request.path} "
                f"Holder {lease.request.by} does not have any open files."
            )
        return join([*split(folder), lease.name])

    def _place(
        self, file: Create, index: int, writer: str | None = None, excluded: Sequence[str] = ()
    ) -> tuple[str, ...]:
        topology = self._blocks.topology
        random = self.world.random("hdfs.place", file.path, index)
        nodes = topology.choose(file.replication, random, writer=writer, excluded=excluded)
        if not nodes:
            raise HdfsError(
                f"File {file.path} could only be written to 0 of the 1 minReplication nodes. "
                f"There are {len(topology.live)} datanode(s) running and "
                f"{len(excluded)} node(s) are excluded in this operation."
            )
        return nodes

    def _close(self, lease: Lease, pipelines: Sequence[tuple[str, ...]]) -> None:
        request, path = lease.request, self._path_of(lease)
        self._namespace.check_free(path, request.by, overwrite=request.overwrite)
        content = request.content
        file = File(content, request.by, request.block_size, request.replication, request.scale)
        lease.folder.add(lease.name, file)
        replicas = list(dict.fromkeys(*pipeline for pipeline in pipelines))
        self.log(FileCreated(path, file.writer, content.size, content.digest, replicas))
        for pipeline in pipelines:
            self._blocks.add(file, pipeline)
