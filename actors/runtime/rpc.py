"""Calls between daemons: requests, replies, refusals, timeouts and retries."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Struct

from actors.runtime.configuration import Configuration
from actors.runtime.events import Causes
from actors.runtime.machines import Process
from actors.runtime.messages import Message, Refused, RpcError, TimedOut
from actors.runtime.routines import Wait
from actors.runtime.units import FOREVER

if TYPE_CHECKING:
    from actors.runtime.daemon import Daemon

T = TypeVar("T")


class Retry(Struct, frozen=True):
    """How long a caller persists. Times are in microseconds."""

    timeout: int
    """Silence for this long fails one attempt."""
    reconnects: int = 0
    """Within an attempt, how often a refused connection is tried again, and how far apart."""
    reconnect_interval: int = 0
    attempts: int = 1
    interval: int = 0

    @classmethod
    def ipc(cls, conf: Configuration, attempts: int = 1, interval: int = 0) -> Retry:
        """Hadoop's IPC client, under a proxy that makes `attempts`."""
        return cls(
            conf.get_time("ipc.client.rpc-timeout.ms") or FOREVER,
            conf.get_int("ipc.client.connect.max.retries"),
            conf.get_time("ipc.client.connect.retry.interval"),
            attempts,
            interval,
        )


IN_PROCESS = Retry(FOREVER)
"""For daemons of one process, which pause and die together."""


class Call(Wait[T]):
    """One attempt at a call.

    Nearly every call is answered at once, so its timeout is set only when it meets a delay.
    """

    __slots__ = ("_began", "_timeout", "_to", "_watched", "faults", "message")

    def __init__(self, to: str, message: Message[T] | None, timeout: int) -> None:
        self.routine = None
        self.message: Message[T] | None = message
        """What it awaits the answer to. Letters about any other are stale."""
        self._to = to
        self._timeout = timeout

    def begin(self, daemon: Daemon) -> None:
        assert self.message is not None
        world, to = daemon.world, self._to
        self._began, self._watched = world.clock.now, False
        self.faults: Causes = ()
        host = world.network.hosts[to]
        daemon.post(Request(daemon.process, host, self.message, world.log.cause, self, to))

    def watch(self, faults: Causes) -> None:
        self.faults = _joined(self.faults, faults)
        if self.routine is not None and not self._watched and self._timeout < FOREVER:
            self._watched = True
            clock = self.routine.daemon.clock
            left = max(0, self._began + self._timeout - clock.now)
            clock.after(left, partial(self._expire, self.message))

    def _expire(self, message: object) -> None:
        if self.routine is not None and self.message is message:
            host = self.routine.daemon.world.network.hosts[self._to]
            self.watch(host.faults_since(self._began))
            cause = self.routine.cause + self.faults
            self.end(error=TimedOut(f"Call to {self._to} timed out"), cause=cause)


def _joined(causes: Causes, more: Causes) -> Causes:
    return (*causes, *(each for each in more if each not in causes)) if more else causes


class Letter(Struct, eq=False, weakref=True):
    """Something on its way from one process to another."""

    source: Process
    destination: Process
    message: Message[Any]
    cause: Causes
    call: Call[Any] | None

    @property
    def kind(self) -> str | None:
        return self.message.kind

    @property
    def subject(self) -> str:
        return type(self.message).__name__

    @property
    def awaited(self) -> bool:
        call = self.call
        return call is not None and call.routine is not None and call.message is self.message

    def arrive(self) -> None:
        raise NotImplementedError

    def delay(self, faults: Causes) -> None:
        self.cause = _joined(self.cause, faults)
        if self.call is not None and self.awaited:
            self.call.watch(faults)

    def retransmit(self) -> None:
        if self.awaited and self.source.machine.up:
            self.source.machine.world.network.send(self)


class Unsent(Struct):
    """A letter in its sender's own backlog, written as the process was paused."""

    letter: Letter

    def open(self, daemon: Daemon) -> None:
        daemon.post(self.letter)


class Request(Letter, eq=False):
    to: str

    def arrive(self) -> None:
        daemon = self.source.machine.world.network.daemons.get(self.to)
        if daemon is None:
            self.refuse()
            return
        process = daemon.process
        if process is not self.destination:
            if self.source is self.destination:
                return  # What a process said to itself dies with it.
            self.destination = process
        if process.pauses or process.backlog:
            daemon.owe(self)
        daemon.ref.tell(self)

    def open(self, daemon: Daemon) -> None:
        daemon.on_receive(self)

    def response(self, value: Any, error: RpcError | None, cause: Causes) -> Response:
        return Response(
            self.destination, self.source, self.message, cause, self.call, self, value, error
        )

    def refuse(self) -> None:
        """Nobody is listening. A live machine says so; a dead one says nothing."""
        host = self.destination
        network = host.machine.world.network
        faults = host.faults_since(host.machine.world.clock.now)
        if not host.machine.up:
            network.lose(self, faults)
        elif self.call is not None:
            error = Refused(f"Connection to {self.to} refused")
            network.send(self.response(None, error, self.cause + faults))


class Response(Letter, eq=False):
    request: Request
    value: Any
    error: RpcError | None

    @property
    def subject(self) -> str:
        return f"{super().subject} reply"

    def arrive(self) -> None:
        call = self.call
        if call is not None and call.message is self.message:
            call.end(self.value, self.error, self.cause)
