"""What clients and DataNodes say to the NameNode, and how HDFS fails."""

from typing import ClassVar

from msgspec import field

from actors.hdfs.records import BlockLocation, Content, FileStatus
from actors.runtime.configuration import Configuration
from actors.runtime.messages import Kind, Message, RemoteError

NAME_NODE = "namenode"
"""The address of the NameNode, and the name of its process."""


def data_node(node: str) -> str:
    """The address of a DataNode, and the name of its process."""
    return f"{node}/dn"


def beat_interval(conf: Configuration) -> int:
    """One message stands for ten of Hadoop's heartbeats, which is plenty to judge death by."""
    return 10 * conf.get_time("dfs.heartbeat.interval")


class HdfsError(RemoteError):
    """Any failure of a file operation. It reads as the Java exception would."""

    java_class = "java.io.IOException"

    def __str__(self) -> str:
        return f"{self.java_class}: {self.args[0]}"


class FileNotFound(HdfsError):
    java_class = "java.io.FileNotFoundException"


class FileAlreadyExists(HdfsError):
    java_class = "org.apache.hadoop.fs.FileAlreadyExistsException"


class ParentNotDirectory(HdfsError):
    java_class = "org.apache.hadoop.fs.ParentNotDirectoryException"


class BlockMissing(HdfsError):
    java_class = "org.apache.hadoop.hdfs.BlockMissingException"


class HdfsMessage[T](Message[T], frozen=True):
    kind: ClassVar[Kind | None] = "hdfs"


# Questions


class GetFileInfo(HdfsMessage[FileStatus | None], frozen=True):
    path: str


class GetListing(HdfsMessage[tuple[FileStatus, ...]], frozen=True):
    path: str


class GetBlockLocations(HdfsMessage[tuple[Content, tuple[BlockLocation, ...]]], frozen=True):
    """A file's content, and where the blocks of a range of it are."""

    path: str
    offset: int
    length: int | None


# Changes


class CallId:
    """Shared by all copies of one request, and by nothing else."""


class Change[T](HdfsMessage[T], frozen=True, kw_only=True):
    """A request that takes effect at most once, however often it arrives."""

    by: str
    call_id: CallId = field(default_factory=CallId)


class Mkdirs(Change[None], frozen=True):
    path: str


class Delete(Change[bool], frozen=True):
    path: str


class Rename(Change[bool], frozen=True):
    path: str
    to: str


class Append(Change[None], frozen=True):
    path: str
    entries: tuple[object, ...]


class Create(Change[int], frozen=True):
    """Open a file and return its lease. An empty file is complete at once."""

    path: str
    content: Content
    block_size: int
    replication: int
    overwrite: bool
    scale: float


class AddBlock(HdfsMessage[tuple[str, ...]], frozen=True):
    """Ask for the pipeline of a file's block number `index`."""

    lease: int
    index: int
    writer: str
    excluded: tuple[str, ...]


class Complete(Change[None], frozen=True):
    lease: int
    pipelines: tuple[tuple[str, ...], ...]


# DataNodes


class Heartbeat(HdfsMessage[None], frozen=True):
    node: str


class TransferBlock(HdfsMessage[bool], frozen=True):
    """Copy a block to other DataNodes. The reply says whether it got there."""

    size: float
    targets: tuple[str, ...]
