"""Work and transfers that take time, at rates that can change while they are under way."""

from collections.abc import Iterable
from itertools import count
from math import ceil, inf
from operator import attrgetter
from typing import TYPE_CHECKING

from actors.runtime.routines import Wait
from actors.runtime.units import SECOND

if TYPE_CHECKING:
    from actors.runtime.daemon import Daemon

_CAPACITY, _JOINED = attrgetter("capacity"), attrgetter("_joined")
_JOININGS = count()


class Resource:
    """A CPU, a disk, a link or a process's pace: a capacity that faults can cut."""

    __slots__ = ("_nominal", "capacity", "flows", "fresh", "slowdowns")

    def __init__(self, capacity: float) -> None:
        self.capacity = self._nominal = capacity
        self.flows: dict[Flow, None] = {}
        self.fresh: dict[Flow, None] = {}
        """Those that share it, less the stale: all that a change of shares need look at."""
        self.slowdowns: dict[int, float] = {}

    def slow(self, fault: int, factor: float) -> None:
        self.slowdowns[fault] = factor
        self._update()

    def restore(self, fault: int) -> None:
        for flow in self.flows:
            flow.blame()
        self.slowdowns.pop(fault, None)
        self._update()

    def _update(self) -> None:
        self.capacity = self._nominal
        for factor in self.slowdowns.values():
            self.capacity /= factor
        adjust(self.flows)


class Flow(Wait[None]):
    """`amount` of something, done at an equal share of the scarcest `shared` resource.

    Each of `scaled` multiplies that rate. With nothing shared, the amount is CPU time.
    """

    __slots__ = (
        "_alarm", "_amount", "_clock", "_daemon", "_due", "_joined", "_left", "_moving", "_scaled",
        "_share", "_shared", "_since", "_stale", "rate",
    )  # fmt: skip

    def __init__(
        self, daemon: Daemon, amount: float, shared: tuple[Resource, ...], *scaled: Resource
    ) -> None:
        self.routine = None
        self._daemon = daemon
        self._clock = daemon.clock
        self._amount = self._left = amount
        self._shared = shared
        self._scaled = scaled
        self._moving = False
        self._joined = 0
        self._share = 0.0
        self.rate = 0.0
        self._since = 0
        self._due: int | None = None
        self._alarm: int | None = None
        self._stale = False

    @property
    def fraction(self) -> float:
        """How much is done, from 0 to 1."""
        left = self._left - self.rate * (self._clock.now - self._since)
        return 1 - left / self._amount if self._amount and left > 0 else 1.0

    def begin(self, daemon: Daemon) -> None:
        for resource in self._scaled:
            resource.flows[self] = None
        self.adjust()

    def cancel(self) -> None:
        super().cancel()
        self._leave()

    def adjust(self) -> None:
        """Take account of a change in speeds, or in what stands in the way."""
        self._move(self._can_move())
        self._retime()

    def blame(self) -> None:
        """Have its process remember the faults that are slowing it now."""
        for resource in self._shared + self._scaled:
            if resource.slowdowns:
                self._daemon.process.blame(resource.slowdowns)

    def _can_move(self) -> bool:
        return all(map(_CAPACITY, self._scaled))

    def _move(self, moving: bool) -> None:
        """Take or give up a share: a flow that stands still leaves its share to the others."""
        if moving == self._moving:
            return
        if not self._shared:
            self._moving = moving
            return
        if moving:
            self._joined = next(_JOININGS)
        self._moving, now = moving, self._clock.now
        for flow in self._reshare():
            # Thousands may come or go in one instant. After the first, only the last one counts.
            if flow._since != now:
                flow._retime()
            elif not flow._stale:
                flow._go_stale()

    def _reshare(self) -> list[Flow]:
        """Returns the flows that feel it, which are those that nothing scarcer holds back."""
        affected: list[Flow] = []
        for resource in self._shared:
            flows, fresh = resource.flows, resource.fresh
            flows[self] = fresh[self] = None
            share = resource.capacity / len(flows)
            if not self._moving:
                del flows[self], fresh[self]
            if fresh:
                affected += sorted([flow for flow in fresh if flow._share >= share], key=_JOINED)
        return affected

    def _go_stale(self) -> None:
        self._stale = True
        self._clock.after(0, self._retime)
        for resource in self._shared:
            del resource.fresh[self]

    def _retime(self) -> None:
        if self._stale:
            self._stale = False
            for resource in self._shared if self._moving else ():
                resource.fresh[self] = None
        rate = self._current_rate() if self._moving else 0.0
        if rate != self.rate:
            now = self._clock.now
            left = self._left - self.rate * (now - self._since)
            self._left, self.rate, self._since = left if left > 0 else 0.0, rate, now
            self._due = now + ceil(self._left / rate) if rate else None
            self._set_alarm()

    def _current_rate(self) -> float:
        rate = 1.0
        if self._shared:
            least = inf
            for resource in self._shared:
                if (share := resource.capacity / len(resource.flows)) < least:
                    least = share
            self._share, rate = least, least / SECOND
        for resource in self._scaled:
            rate *= resource.capacity
        return rate

    def _set_alarm(self) -> None:
        # An alarm that rings too early just sets another, so few timers are pending.
        if self._due is not None and (self._alarm is None or self._due < self._alarm):
            self._alarm = self._due
            self._clock.after(self._due - self._clock.now, self._ring)

    def _ring(self) -> None:
        now = self._clock.now
        if self._alarm != now:
            return
        if self._stale:
            self._retime()
        self._alarm = None
        if self._due == now:
            self._leave()
            self._left = 0.0
            self.end()
        else:
            self._set_alarm()

    def _leave(self) -> None:
        if self._moving:
            self.blame()
        self._move(False)
        self._retime()
        for resource in self._scaled:
            resource.flows.pop(self, None)


def adjust(flows: Iterable[Flow]) -> None:
    for flow in list(flows):
        flow.adjust()
