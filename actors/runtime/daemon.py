"""The base of every daemon: a Pykka actor whose mailbox the virtual clock drains."""

import threading
from collections.abc import Awaitable, Callable, Coroutine, Generator, Sequence
from types import CoroutineType, coroutine
from typing import Any, ClassVar, NoReturn

import pykka

from actors.runtime.errors import ProgramError, Stopped
from actors.runtime.events import Causes, Event
from actors.runtime.events.run import Waiting
from actors.runtime.flows import Flow
from actors.runtime.machines import SIGTERM_EXIT, Process
from actors.runtime.mailbox import Mailbox, handlers_of, handles
from actors.runtime.messages import Kind, Message, Refused, RemoteError, Unanswered, Unreachable
from actors.runtime.routines import Real, Routine, Sleep
from actors.runtime.rpc import Call, Letter, Request, Response, Retry, Unsent
from actors.runtime.transfers import Transfer

__all__ = ["Daemon", "handles"]


# No thread waits on a daemon's flag, so all share these two.
_RUNNING, _STOPPED = threading.Event(), threading.Event()
_STOPPED.set()


class Daemon(pykka.Actor):
    """An actor in a process, with an address. Start one with `process.start(daemon)`.

    Daemons stay out of Pykka's global registry, and an exception in one stops the whole run.
    """

    # Every message reads these, and past 30 attributes an instance's own dictionary is slow.
    __slots__ = (
        "_owed", "alive", "clock", "name", "process", "ref", "routines", "running", "world",
    )  # fmt: skip

    _handlers: ClassVar[dict[type, Callable[[Any, Any], Any]]] = {}

    def __init_subclass__(cls) -> None:
        cls._handlers = handlers_of(cls)

    def __init__(self, process: Process, name: str) -> None:
        # Pykka's own constructor would draw a random name and make a lock for each.
        self.actor_urn = name
        self.actor_inbox = self._mailbox = self._create_actor_inbox()
        self.actor_stopped = _RUNNING
        self.ref = self._actor_ref = pykka.ActorRef(self)
        """Read for every message, which Pykka's property would slow."""
        self.process = process
        self.name = name
        self.world = process.machine.world
        self.clock = self.world.clock
        self.alive = True
        self.routines: dict[Routine, None] = {}
        self.running: Routine | None = None
        self._main: Routine | None = None
        self._owed: dict[Request, None] = {}
        self._waits_for: dict[str, tuple[str, str]] = {}

    # Pykka's hooks

    @staticmethod
    def _create_actor_inbox() -> Mailbox:
        return Mailbox()

    @staticmethod
    def _create_future() -> NoReturn:
        raise RuntimeError("a blocking ask would stop the clock; await Daemon.call instead")

    def _start_actor_loop(self) -> None:
        self._mailbox.daemon = self
        self.world.network.daemons[self.name] = self
        self.world.network.hosts[self.name] = self.process
        if type(self).main is not Daemon.main:
            self._main = self.spawn(self.main())

    def stop(self) -> None:
        """Stop now. Callers that await an answer find their connection reset."""
        if not self.alive:
            return
        self.alive = False
        self.actor_stopped = self.ref.actor_stopped = _STOPPED
        self.process.daemons.remove(self)
        if self.world.network.daemons.get(self.name) is self:
            del self.world.network.daemons[self.name]
        for routine in list(self.routines):
            routine.cancel()
        for request in self._owed:
            request.refuse()
        self._owed.clear()
        # With no cycle left it is freed at once, which costs far less than a collection.
        del self._mailbox.daemon
        self._main = None
        self.on_stop()

    # What a subclass may override. `on_stop`, Pykka's own, frees real things only.

    async def main(self) -> None:
        """The daemon's own thread of work."""

    def on_terminate(self) -> None:
        """SIGTERM, when this is its process's main daemon."""
        self.exit(SIGTERM_EXIT)

    # Time and work

    def spawn(self, steps: Coroutine[Any, Any, None], *, background: bool = False) -> Routine:
        """Run a coroutine beside the others. A `background` one survives a hang."""
        return Routine(self, steps, background).start()

    def soon(self, action: Callable[[], object], delay: int = 0) -> Routine:
        async def later() -> None:
            if delay:
                await Sleep(delay)
            action()

        return self.spawn(later(), background=True)

    def every(self, interval: int, action: Callable[[], object]) -> Routine:
        async def repeat() -> None:
            while True:
                await Sleep(interval)
                self.cause = ()
                action()

        return self.spawn(repeat(), background=True)

    def sleep(self, duration: int) -> Sleep:
        return Sleep(duration)

    def work(self, duration: float) -> Flow:
        """Compute for `duration` on a healthy machine."""
        return Flow(self, duration, (), self.process.machine.cpu, self.process.pace)

    def use_disk(self, size: float) -> Flow:
        return Flow(self, size, (self.process.machine.disk,), self.process.pace)

    def transfer(self, size: float, path: Sequence[str], kind: Kind, timeout: int) -> Transfer:
        """Stream `size` bytes along a path of addresses."""
        hosts = self.world.network.hosts
        return Transfer(self, size, [hosts[address] for address in path], kind, timeout)

    def real[T](self, work: Callable[[], Awaitable[T]]) -> Real[T]:
        return Real(work)

    def exit(self, code: int) -> NoReturn:
        self.process.exit(code)
        raise Stopped

    def interrupt(self, error: ProgramError) -> None:
        """Throw `error` in the main routine, or end the process if there is none to catch it."""
        if self._main in self.routines:
            assert self._main is not None
            self._main.interrupt(error)
        else:
            self.process.exit(1)

    # Messages

    def send(self, to: str, message: Message[Any], call: Call[Any] | None = None) -> None:
        """Without a `call` to take the answer, this is for daemons on one machine."""
        process, world = self.process, self.world
        if process.alive:
            host = world.network.hosts[to]
            request = Request(
                process, host, message, world.log.cause, call, False, to, world.clock.now
            )
            if process.pauses:
                self.post(request)
            else:  # As `post` would, but a call sooner: this is the hottest path of all.
                world.network.send(request)

    @coroutine
    def call[T](self, to: str, message: Message[T], retry: Retry) -> Generator[Any, T, T]:
        """Ask and wait. Raises the handler's RemoteError, or Unreachable."""
        attempts, reconnects = retry.attempts, retry.reconnects
        while True:
            stuck = retry.once_connected and self.world.network.only_connects(self, to, message)
            try:
                return (yield Call(to, message, retry.once_connected if stuck else retry.timeout))
            except Unreachable as error:
                if stuck and not isinstance(error, Refused):
                    raise Unanswered(*error.args) from None
                if reconnects and isinstance(error, Refused):
                    reconnects -= 1
                    pause = retry.reconnect_interval
                elif attempts > 1:
                    attempts, reconnects = attempts - 1, retry.reconnects
                    pause = retry.interval
                else:
                    raise
            yield Sleep(pause)

    def post(self, letter: Letter) -> None:
        """Send a letter now, or when its process is no longer paused."""
        if not self.process.pauses:
            if self._owed and isinstance(letter, Response):
                self._owed.pop(letter.request, None)
            self.world.network.send(letter)
            return
        if isinstance(letter, Response):
            self.owe(letter.request)
            letter.delay(self.process.faults_since(self.clock.now))
        self.process.backlog.append((self, Unsent(letter)))

    def on_receive(self, request: Request) -> None:
        self.world.log.cause = request.cause
        try:
            reply = type(self)._handlers[type(request.message)](self, request.message)
        except RemoteError as error:
            self._answer(request, None, error)
        except Stopped:
            request.refuse()
        except ProgramError:
            request.refuse()
            self.process.exit(1)
        else:
            if type(reply) is CoroutineType:
                self.owe(request)
                answering = Routine(self, self._answer_later(request, reply), background=True)
                answering.resume(None, None, None)
            else:
                self._answer(request, reply, None)

    def owe(self, request: Request) -> None:
        """Note a request that will not be answered at once."""
        if request.call is not None:
            self._owed[request] = None
            request.delay(())

    async def _answer_later(self, request: Request, reply: Awaitable[Any]) -> None:
        try:
            self._answer(request, await reply, None)
        except RemoteError as error:
            self._answer(request, None, error)

    def _answer(self, request: Request, value: Any, error: RemoteError | None) -> None:
        process, world, call = self.process, self.world, request.call
        if not process.alive:
            request.refuse()
        elif call is not None:
            message, cause = request.message, world.log.cause
            response = Response(
                process, request.source, message, cause, call, False, request, value, error
            )
            if process.pauses or self._owed:
                self.post(response)
            else:
                world.network.send(response)

    # The log

    @property
    def cause(self) -> Causes:
        """The events that led to what is running now. Keep it to explain a later step."""
        return self.world.log.cause

    @cause.setter
    def cause(self, cause: Causes) -> None:
        self.world.log.cause = cause

    def log(self, event: Event, *also: int, about: str | None = None, since: int = 0) -> int:
        """Log an event, which becomes the cause of whatever follows it.

        For a timeout or a backup, `about` is the address of the silent or slow party: the
        runtime adds the faults that have touched it `since` then, unseen by the daemon.
        """
        if not self.alive:
            raise Stopped
        log = self.world.log
        causes = log.cause + also
        if about is not None and (host := self.world.network.hosts.get(about)):
            for flow in host.pace.flows:
                flow.blame()
            causes += host.faults_since(since)
        seq = log.emit(self.name, event, causes)
        log.cause = (seq,)
        if not self.alive:
            raise Stopped
        if self.running is not None:
            self.running.raise_if_interrupted()
        return seq

    def waits(
        self, job: str, who: str, on: str = "", why: str = "", about: str | None = None
    ) -> None:
        """Log what `who` is waiting for, if that has changed; with no `on`, it waits no more."""
        key = f"{job}/{who}"
        if self._waits_for.get(key, ("", "")) != (on, why):
            self._waits_for[key] = (on, why)
            cause = self.cause
            self.log(Waiting(job, who, on, why), about=about, since=self.clock.now)
            self.cause = cause
