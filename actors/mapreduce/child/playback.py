"""Plays a stretch of an attempt's work in virtual time, up to any point of it."""

from collections.abc import Awaitable, Callable

from actors.runtime.daemon import Daemon
from actors.runtime.flows import Flow
from actors.runtime.units import SECOND

LOOKAHEAD = 3 * SECOND
"""No program shows its fate sooner, unless it ends sooner. Meanwhile, others start theirs."""


class Playback:
    """`duration` of computing, in equal slices, each of which first reads its input."""

    __slots__ = (
        "_daemon", "_duration", "_flow", "_played", "_read", "_slices", "_slices_read", "_target",
    )  # fmt: skip

    def __init__(
        self,
        daemon: Daemon,
        duration: float,
        slices: int = 1,
        read: Callable[[float, float], Awaitable[object]] | None = None,
    ) -> None:
        self._daemon = daemon
        self._duration = duration
        self._slices = slices
        self._read = read
        self._slices_read = 0
        self._played = self._target = 0.0
        self._flow: Flow | None = None

    def fraction(self) -> float:
        if self._flow is None:
            return self._played
        return self._played + (self._target - self._played) * self._flow.fraction

    async def play_blind(self) -> None:
        """Play as far as is safe without the transcript."""
        await self.play(LOOKAHEAD / self._duration if self._duration else 1.0)

    async def play(self, until: float = 1.0) -> None:
        while self._played < min(until, 1.0):
            if self._played >= self._slices_read / self._slices:
                self._slices_read += 1
                if self._read is not None:
                    await self._read(self._played, self._slices_read / self._slices)
            if self._slices_read == self._slices:
                self._read = None  # It leads back here, so it would keep the attempt in memory.
            self._target = min(until, self._slices_read / self._slices)
            self._flow = self._daemon.work((self._target - self._played) * self._duration)
            await self._flow
            self._played, self._flow = self._target, None
