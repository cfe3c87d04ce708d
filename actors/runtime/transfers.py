"""Bytes moving between processes, over the disks and links that they share with others."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from actors.runtime.events import Causes
from actors.runtime.flows import Flow, Resource
from actors.runtime.machines import Machine, Process
from actors.runtime.messages import Kind, Refused, TimedOut, Unreachable

if TYPE_CHECKING:
    from actors.runtime.daemon import Daemon


def route(source: Machine, destination: Machine) -> tuple[Resource, ...]:
    if source is destination:
        return ()
    if source.rack is destination.rack:
        return (source.outbound, destination.inbound)
    return (source.outbound, source.rack.outbound, destination.rack.inbound, destination.inbound)


class Obstacle(NamedTuple):
    peer: Process
    faults: Causes
    resets: bool = False
    """Whether the peer's machine says that it is gone, where otherwise there is silence."""


class Transfer(Flow):
    """A stream along `path`, which starts or ends with the daemon's own process.

    Every other process on the path reads or writes its disk. The stream breaks at once if one
    of them dies on a live machine, and otherwise after `timeout` without a byte.
    """

    __slots__ = ("_hops", "_kind", "_peers", "_stalled_since", "_timeout", "culprit")

    def __init__(
        self, daemon: Daemon, size: float, path: Sequence[Process], kind: Kind, timeout: int
    ) -> None:
        self._hops = list(pairwise(path))
        self._peers = [process for process in path if process is not daemon.process]
        links = (*route(one.machine, other.machine) for one, other in self._hops)
        disks = (peer.machine.disk for peer in self._peers)
        shared = tuple(dict.fromkeys((*links, *disks)))
        super().__init__(daemon, size, shared, *(process.pace for process in path))
        self._kind = kind
        self._timeout = timeout
        self._stalled_since: int | None = None
        self.culprit: Process | None = None
        """The peer that the stream broke at."""

    def begin(self, daemon: Daemon) -> None:
        daemon.world.network.transfers[self] = None
        super().begin(daemon)

    def _leave(self) -> None:
        self._daemon.world.network.transfers.pop(self, None)
        super()._leave()

    def _can_move(self) -> bool:
        obstacle = self._obstacle()
        if obstacle is None:
            self._stalled_since = None
            return super()._can_move()
        self._daemon.process.blame(obstacle.faults)
        clock = self._clock
        if obstacle.resets:
            reset = Refused(f"Connection to {obstacle.peer.name} reset")
            clock.after(0, lambda: self._break(reset))
        elif self._stalled_since is None:
            self._stalled_since = clock.now
            clock.after(self._timeout, self._time_out)
        return False

    def _obstacle(self) -> Obstacle | None:
        """The first peer that is cut off, dead or paused."""
        world = self._daemon.world
        for one, other in self._hops:
            if faults := world.network.faults_between(one, other, self._kind):
                return Obstacle(one if other is self._daemon.process else other, faults)
        for peer in self._peers:
            if not (peer.alive and peer.pace.capacity):
                resets = peer.machine.up and not peer.alive
                return Obstacle(peer, peer.faults_since(world.clock.now), resets)
        return None

    def _time_out(self) -> None:
        if self._stalled_since == self._clock.now - self._timeout:
            self._break(TimedOut("Read timed out"))

    def _break(self, error: Unreachable) -> None:
        obstacle = self._obstacle()
        if self.routine is not None and obstacle is not None:
            self.culprit = obstacle.peer
            self._leave()
            self.end(error=error, cause=self.routine.cause + obstacle.faults)
