"""The library through which a daemon uses HDFS."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from actors.hdfs import protocol
from actors.hdfs.protocol import NAME_NODE, BlockMissing, HdfsError, data_node
from actors.hdfs.records import BlockLocation, Content, FileStatus
from actors.runtime.configuration import Configuration
from actors.runtime.daemon import Daemon
from actors.runtime.events.hdfs import ReplicaFailed
from actors.runtime.messages import Message, Unreachable
from actors.runtime.rpc import Retry
from actors.runtime.units import SECOND

# A writer waits this much longer for each DataNode in its pipeline.
_TIMEOUT_EXTENSION = 5 * SECOND


@dataclass
class InputStream:
    """What an open file remembers from one read to the next."""

    dead: list[str] = field(default_factory=list)
    connected: tuple[int, str] | None = None
    """The block and the DataNode that it has last had bytes from."""


class DFSClient:
    """Every failure is an HdfsError. In transfers, each real byte weighs `scale` bytes."""

    def __init__(self, daemon: Daemon, conf: Configuration, scale: float = 1) -> None:
        self._daemon = daemon
        self._conf = conf
        self._scale = scale
        self._name = daemon.name
        self._node = daemon.process.machine.name

    async def status(self, path: str) -> FileStatus | None:
        return await self._call(protocol.GetFileInfo(path))

    async def exists(self, path: str) -> bool:
        return await self.status(path) is not None

    async def mkdirs(self, path: str) -> None:
        await self._call(protocol.Mkdirs(path, by=self._name))

    async def delete(self, path: str) -> bool:
        """Remove a file or a whole folder. False if there is none."""
        return await self._call(protocol.Delete(path, by=self._name))

    async def rename(self, src: str, dst: str) -> bool:
        """Move to `dst`, or into it if it is a folder. Nothing is ever replaced."""
        return await self._call(protocol.Rename(src, dst, by=self._name))

    async def append(self, path: str, entries: Iterable[object]) -> None:
        await self._call(protocol.Append(path, tuple(entries), by=self._name))

    async def create(
        self,
        path: str,
        content: Content,
        *,
        replication: int | None = None,
        overwrite: bool = False,
    ) -> None:
        """Write a file. Its folders are made first; it appears when it is whole."""
        block_size = self._conf.get_bytes("dfs.blocksize")
        replication = replication or self._conf.get_int("dfs.replication")
        lease = await self._call(
            protocol.Create(
                path, content, block_size, replication, overwrite, self._scale, by=self._name
            )
        )
        excluded: list[str] = []
        pipelines = [
            await self._write(path, lease, index, min(block_size, content.size - offset), excluded)
            for index, offset in enumerate(range(0, content.size, block_size))
        ]
        if pipelines:
            await self._call(protocol.Complete(lease, tuple(pipelines), by=self._name))

    async def read(
        self,
        path: str,
        offset: int = 0,
        length: int | None = None,
        stream: InputStream | None = None,
    ) -> Content:
        """Take the time to read a range, and return the whole file's content."""
        content, blocks = await self._call(protocol.GetBlockLocations(path, offset, length))
        end = content.size if length is None else offset + length
        stream = stream or InputStream()
        for block in blocks:
            size = min(end, block.offset + block.length) - max(offset, block.offset)
            await self._read(path, block, size, stream)
        return content

    async def _write(
        self, path: str, lease: int, index: int, size: int, excluded: list[str]
    ) -> tuple[str, ...]:
        """Write one block, and add the DataNodes that fail to `excluded`."""
        daemon, conf = self._daemon, self._conf
        for _ in range(1 + conf.get_int("dfs.client.block.write.retries")):
            nodes = await self._call(protocol.AddBlock(lease, index, self._node, tuple(excluded)))
            timeout = conf.get_time("dfs.client.socket-timeout") + _TIMEOUT_EXTENSION * len(nodes)
            pipeline = [self._name, *map(data_node, nodes)]
            transfer = daemon.transfer(size * self._scale, pipeline, "hdfs", timeout)
            try:
                await transfer
            except Unreachable as error:
                assert transfer.culprit is not None
                excluded.append(transfer.culprit.machine.name)
                daemon.log(ReplicaFailed(path, excluded[-1], str(error)))
            else:
                return nodes
        raise HdfsError("Unable to create new block.")

    async def _read(
        self, path: str, block: BlockLocation, size: float, stream: InputStream
    ) -> None:
        """Read `size` bytes of one block. A DataNode that breaks off gets one more try."""
        daemon, conf, dead = self._daemon, self._conf, stream.dead
        timeout = conf.get_time("dfs.client.socket-timeout")
        failures = 0
        while True:
            for node in self._nearest_first(path, block):
                while node not in dead:
                    ends = [data_node(node), self._name]
                    transfer = daemon.transfer(size * self._scale, ends, "hdfs", timeout)
                    try:
                        await transfer
                    except Unreachable as error:
                        size *= 1 - transfer.fraction
                        if not transfer.fraction and stream.connected != (block.id, node):
                            dead.append(node)
                        stream.connected = None
                        daemon.log(ReplicaFailed(path, node, str(error)))
                    else:
                        stream.connected = block.id, node
                        return
            if failures == conf.get_int("dfs.client.max.block.acquire.failures"):
                raise BlockMissing(
                    f"Could not obtain block: blk_{block.id} file={path} "
                    f"No live nodes contain current block Block locations: {' '.join(block.nodes)}"
                    f" Dead nodes: {' '.join(dead)}"
                )
            await daemon.sleep(self._backoff(path, failures))
            failures += 1
            dead.clear()
            _, blocks = await self._call(protocol.GetBlockLocations(path, block.offset, 1))
            if not blocks or blocks[0].id != block.id:
                raise HdfsError(f"Blocklist for {path} has changed!")
            block = blocks[0]

    def _nearest_first(self, path: str, block: BlockLocation) -> Iterable[str]:
        if self._node in block.nodes:
            yield self._node
        world = self._daemon.world
        rack = world.rack_of(self._node)
        others = [node for node in block.nodes if node != self._node]
        world.random("hdfs.read", path, block.offset, self._name).shuffle(others)
        yield from sorted(others, key=lambda node: world.rack_of(node) != rack)

    def _backoff(self, path: str, failures: int) -> int:
        window = self._conf.get_time("dfs.client.retry.window.base")
        random = self._daemon.world.random("hdfs.backoff", path, self._name, failures)
        return int(window * (failures + (failures + 1) * random.random()))

    async def _call[T](self, message: Message[T]) -> T:
        try:
            return await self._daemon.call(NAME_NODE, message, Retry.ipc(self._conf))
        except Unreachable as error:
            raise HdfsError(
                f"Call From {self._node} to {NAME_NODE}:8020 failed: {error}"
            ) from error

    # Last, because the name hides the builtin from the annotations that follow it.
    async def list(self, path: str) -> tuple[FileStatus, ...]:
        """A folder's children in name order, or a file by itself."""
        return await self._call(protocol.GetListing(path))
