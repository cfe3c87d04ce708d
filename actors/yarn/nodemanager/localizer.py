"""Brings an application's files to a node, once."""

from actors.hdfs.client import DFSClient
from actors.hdfs.protocol import HdfsError
from actors.runtime.daemon import Daemon
from actors.runtime.routines import Signal
from actors.yarn.protocol import LocalResource


class Localizer:
    """One application's cache on one node."""

    __slots__ = ("_download_ended", "_hdfs", "_is_whole")

    def __init__(self, daemon: Daemon, hdfs: DFSClient) -> None:
        self._hdfs = hdfs
        self._is_whole: dict[str, bool] = {}
        self._download_ended = Signal(daemon)

    async def localize(self, resource: LocalResource) -> bool:
        """Returns whether it took a download. Raises `HdfsError`."""
        path = resource.path
        while path in self._is_whole:
            if self._is_whole[path]:
                return False
            await self._download_ended.wait()
            if path not in self._is_whole:
                raise HdfsError(f"Failed to download resource {path}")
        self._is_whole[path] = False
        try:
            await self._hdfs.read(path)
            self._is_whole[path] = True
        finally:
            if not self._is_whole[path]:
                del self._is_whole[path]
            self._download_ended.notify()
        return True
