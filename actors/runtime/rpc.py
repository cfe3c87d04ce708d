"""Calls between daemons: requests, replies, refusals, timeouts and retries."""

from typing import TYPE_CHECKING, Any

from msgspec import Struct

from actors.runtime.configuration import Configuration
from actors.runtime.events import Causes
from actors.runtime.machines import Process
from actors.runtime.messages import Message, Refused, RpcError, TimedOut
from actors.runtime.routines import Wait
from actors.runtime.units import FOREVER

if TYPE_CHECKING:
    from actors.runtime.daemon import Daemon


class Retry(Struct, frozen=True):
    """How long a caller persists. Times are in microseconds."""

    timeout: int
    """Silence for this long fails one attempt."""
    reconnects: int = 0
    """Within an attempt, how often a refused connection is tried again, and how far apart."""
    reconnect_interval: int = 0
    attempts: int = 1
    interval: int = 0
    once_connected: int = 0
    """If set, a paused process gets this long to answer, and no further attempt."""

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


class Call[T](Wait[T]):
    """One attempt at a call."""

    __slots__ = ("_to", "message", "timeout")

    def __init__(self, to: str, message: Message[T] | None, timeout: int) -> None:
        self.routine = None
        self.message: Message[T] | None = message
        """What it awaits the answer to. Letters about any other are stale."""
        self._to = to
        self.timeout = timeout

    def begin(self, daemon: Daemon) -> None:
        assert self.message is not None
        daemon.send(self._to, self.message, self)


def _joined(causes: Causes, more: Causes) -> Causes:
    return (*causes, *(each for each in more if each not in causes)) if more else causes


class Letter(Struct, eq=False):
    """Something on its way from one process to another."""

    source: Process
    destination: Process
    message: Message[Any]
    cause: Causes
    call: Call[Any] | None
    copied: bool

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
        if self.awaited:
            self.watch(faults)

    def watch(self, faults: Causes) -> None:
        raise NotImplementedError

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
    sent: int
    faults: Causes | None = None
    """What has delayed it or its answer, once anything has."""

    def arrive(self) -> None:
        daemon = self.destination.machine.world.network.daemons.get(self.to)
        if daemon is None:
            self.refuse()
            return
        process = daemon.process
        if process is not self.destination:
            if self.source is self.destination:
                return  # What a process said to itself dies with it.
            self.destination = process
        if process.frozen and (process.pauses or process.backlog):
            daemon.owe(self)
        daemon.ref.tell(self)

    def open(self, daemon: Daemon) -> None:
        daemon.on_receive(self)

    def watch(self, faults: Causes) -> None:
        """Nearly every call is answered at once, so its timeout is set only at its first delay."""
        assert self.call is not None
        if self.faults is None and self.call.timeout < FOREVER:
            clock = self.source.machine.world.clock
            clock.after(max(0, self.sent + self.call.timeout - clock.now), self._expire)
        self.faults = _joined(self.faults or (), faults)

    def _expire(self) -> None:
        if self.awaited and (call := self.call) and call.routine:
            host = self.source.machine.world.network.hosts[self.to]
            faults = _joined(self.faults or (), host.faults_since(self.sent))
            error = TimedOut(f"Call to {self.to} timed out")
            call.end(error=error, cause=call.routine.cause + faults)

    def response(self, value: Any, error: RpcError | None, cause: Causes) -> Response:
        return Response(
            self.destination, self.source, self.message, cause, self.call, False, self, value, error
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

    def watch(self, faults: Causes) -> None:
        self.request.watch(faults)
