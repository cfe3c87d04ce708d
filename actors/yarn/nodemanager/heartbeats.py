"""A NodeManager's routine beats, which are nearly all the messages of a large run."""

from actors.runtime.daemon import Daemon
from actors.runtime.events import Causes
from actors.runtime.rpc import Call
from actors.yarn.nodemanager.container_manager import ContainerManager
from actors.yarn.protocol import RM
from actors.yarn.tracking import NodeHeartbeat, Orders

_NOT_DUE = -1


class Heartbeats(Call[Orders | None]):
    """Beats until the RM has orders, or until a call fails with `Unreachable`.

    Each beat is a real call, but an empty answer does not wake the routine that waits here.
    While the process is paused, its backlog keeps the beat.
    """

    __slots__ = (
        "_clock", "_due", "_interval", "_machine", "_manager", "_node", "_pause", "_process",
        "_response_id", "last",
    )  # fmt: skip

    last: NodeHeartbeat
    """The beat that ended the wait."""

    def __init__(
        self, manager: ContainerManager, response_id: int, pause: int, interval: int, timeout: int
    ) -> None:
        super().__init__(RM, None, timeout)
        self._manager = manager
        self._process = manager.process
        self._machine = manager.process.machine
        self._node = self._machine.name
        self._clock = manager.clock
        self._response_id = response_id - 1
        self._pause = pause
        self._interval = interval
        self._due = _NOT_DUE

    def begin(self, daemon: Daemon) -> None:
        self._rest(self._pause)

    def end(
        self,
        value: Orders | None = None,
        error: BaseException | None = None,
        cause: Causes | None = None,
    ) -> None:
        beat, self.message = self.message, None
        if value is None and error is None:
            self._rest(self._interval)
        else:
            assert isinstance(beat, NodeHeartbeat)
            self.last = beat
            super().end(value, error, cause)

    def cancel(self) -> None:
        super().cancel()
        self._due, self.message = _NOT_DUE, None

    def hurry(self) -> None:
        """Bring the next beat forward to now, unless one is under way."""
        if self._due > self._clock.now:
            self._rest(0)

    def _rest(self, pause: int) -> None:
        self._due = self._clock.after(0 if self._manager.finished else pause, self)

    def __call__(self) -> None:
        """Beat."""
        # None of these is in the CPU's cache. Asked for together, they come in the time of one.
        manager, machine, _, node = self._manager, self._machine, self._process, self._node
        response_id, due = self._response_id, self._due
        if due != self._clock.now:
            return
        self._due, self._response_id = _NOT_DUE, response_id + 1
        self.message = NodeHeartbeat(
            node, self._response_id, machine.health_report, manager.launched, manager.finished
        )
        manager.launched = manager.finished = manager.world.log.cause = ()
        manager.send(RM, self.message, self)
