"""The tree of folders and files. An operation costs its path's depth, whatever the tree's size."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from actors.hdfs.protocol import FileAlreadyExists, FileNotFound, ParentNotDirectory
from actors.hdfs.records import Content


@dataclass(eq=False, slots=True, kw_only=True)
class INode:
    name: str = ""
    parent: Folder | None = None


@dataclass(eq=False, slots=True)
class Folder(INode):
    children: dict[str, Folder | File] = field(default_factory=dict)

    def listing(self) -> list[Folder | File]:
        return [self.children[name] for name in sorted(self.children)]

    def files(self, prefix: str = "") -> Iterator[tuple[str, File]]:
        """Every file below, by its relative name."""
        for child in self.listing():
            if isinstance(child, File):
                yield prefix + child.name, child
            else:
                yield from child.files(f"{prefix}{child.name}/")

    def add(self, name: str, child: Folder | File) -> None:
        if name in self.children:
            self.children[name].parent = None
        self.children[name] = child
        child.name, child.parent = name, self


@dataclass(eq=False, slots=True)
class File(INode):
    written: Content
    writer: str
    block_size: int
    replication: int
    scale: float = 1
    """What each byte weighs when a block is copied."""
    blocks: list[Block] = field(default_factory=list)
    appended: list[object] = field(default_factory=list)

    @property
    def content(self) -> Content:
        written = self.written
        if not self.appended:
            return written
        entries = (*written.entries, *self.appended)
        return Content(written.size, written.path, written.digest, entries)


@dataclass(eq=False, slots=True)
class Block:
    id: int
    file: File
    index: int
    nodes: tuple[str, ...]
    """Every DataNode that stores it, dead ones too: they may come back."""

    @property
    def offset(self) -> int:
        return self.index * self.file.block_size

    @property
    def length(self) -> int:
        return min(self.file.block_size, self.file.written.size - self.offset)


def split(path: str) -> list[str]:
    return [name for name in path.split("/") if name]


def join(names: list[str]) -> str:
    return "/" + "/".join(names)


class Namespace:
    def __init__(self) -> None:
        self._root = Folder()

    def find(self, path: str) -> Folder | File | None:
        return self._find(split(path))

    def file(self, path: str) -> File:
        inode = self.find(path)
        if inode is None:
            raise FileNotFound(f"File does not exist: {path}")
        if isinstance(inode, Folder):
            raise FileNotFound(f"Path is not a file: {path}")
        return inode

    def path_of(self, inode: INode) -> str | None:
        """Where it is now, or None if it has been deleted."""
        names = []
        while inode.parent is not None:
            names.append(inode.name)
            inode = inode.parent
        return join(names[::-1]) if inode is self._root else None

    def mkdirs(self, path: str) -> Folder:
        names = split(path)
        folder = self._root
        for depth, name in enumerate(names, 1):
            child = folder.children.get(name)
            if child is None:
                folder.add(name, child := Folder())
            elif isinstance(child, File):
                if depth == len(names):
                    raise FileAlreadyExists(f"Path is not a directory: {join(names)}")
                raise ParentNotDirectory(f"{join(names[:depth])} (is not a directory)")
            folder = child
        return folder

    def check_free(self, path: str, writer: str, *, overwrite: bool) -> None:
        """Raise unless a file may be written at `path`."""
        inode = self.find(path)
        if isinstance(inode, Folder):
            raise FileAlreadyExists(f"{path} already exists as a directory")
        if inode is not None and not overwrite:
            raise FileAlreadyExists(f"{path} for client {writer} already exists")

    def delete(self, path: str) -> bool:
        inode = self.find(path)
        if inode is None or inode.parent is None:
            return False
        del inode.parent.children[inode.name]
        inode.parent = None
        return True

    def rename(self, path: str, to: str) -> str | None:
        """The classic rename, which moves *into* a folder. Returns the new path, if it worked."""
        source, target = split(path), split(to)
        inode = self._find(source)
        if inode is None or inode.parent is None:
            return None
        if isinstance(self._find(target), Folder):
            target.append(inode.name)
        if target == source:
            return join(target)
        parent = self._find(target[:-1])
        into_itself = target[: len(source)] == source
        if into_itself or not isinstance(parent, Folder) or target[-1] in parent.children:
            return None
        del inode.parent.children[inode.name]
        parent.add(target[-1], inode)
        return join(target)

    def _find(self, names: list[str]) -> Folder | File | None:
        inode: Folder | File | None = self._root
        for name in names:
            if not isinstance(inode, Folder):
                return None
            inode = inode.children.get(name)
        return inode
