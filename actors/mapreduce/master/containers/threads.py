"""ContainerLauncher's thread pool. Calls to silent nodes can fill it, and hold up the others."""

from collections import deque
from collections.abc import Awaitable, Callable

from actors.runtime.configuration import Configuration
from actors.runtime.daemon import Daemon
from actors.runtime.events import Causes
from actors.runtime.events.run import NOTABLE_WAIT

type Errand = Callable[[], Awaitable[None]]

_PREFIX = "yarn.app.mapreduce.am.containerlauncher."


class LauncherThreads:
    def __init__(self, daemon: Daemon, conf: Configuration) -> None:
        self._daemon = daemon
        self._size = self._initial_size = conf.get_int(_PREFIX + "threadpool-initial-size")
        self._limit = conf.get_int(_PREFIX + "thread-count-limit")
        self._nodes: set[str] = set()
        self._queue: deque[tuple[Errand, Causes]] = deque()
        self._busy = 0

    def submit(self, node: str, errand: Errand) -> None:
        """It grows only when the job has used more nodes than it has threads."""
        self._nodes.add(node)
        if self._size < min(self._limit, len(self._nodes)):
            self._size = min(self._limit, len(self._nodes) + self._initial_size)
        self._queue.append((errand, self._daemon.cause))
        self._dispatch(())

    def drop_queued(self) -> None:
        self._queue.clear()

    def _dispatch(self, held_up_by: Causes) -> None:
        while self._queue and self._busy < self._size:
            errand, cause = self._queue.popleft()
            self._busy += 1
            self._daemon.spawn(self._run(errand, cause + held_up_by))

    async def _run(self, errand: Errand, cause: Causes) -> None:
        daemon = self._daemon
        daemon.cause, began = cause, daemon.clock.now
        await errand()
        self._busy -= 1
        self._dispatch(daemon.cause if daemon.clock.now - began > NOTABLE_WAIT else ())
