"""Coroutines that a daemon owns, and the things that they can wait for."""

from collections.abc import Awaitable, Callable, Coroutine, Generator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from actors.runtime.errors import ProgramError, Stopped
from actors.runtime.events import Causes

if TYPE_CHECKING:
    from actors.runtime.daemon import Daemon


class Wait[T]:
    """Something that a routine awaits."""

    __slots__ = ("routine",)

    breaks_hang = False

    def __init__(self) -> None:
        self.routine: Routine | None = None
        """Who waits, until it has ended."""

    def __await__(self) -> Generator[Any, T, T]:
        return (yield self)

    def begin(self, daemon: Daemon) -> None:
        """Set off whatever will call `end`."""

    def cancel(self) -> None:
        self.routine = None

    def end(
        self, value: Any = None, error: BaseException | None = None, cause: Causes | None = None
    ) -> None:
        """Only the first ending counts. Without a `cause`, the routine keeps its own."""
        routine = self.routine
        if routine is not None:
            self.routine = None
            if routine.process.frozen:
                routine.ending = value, error, cause
                routine.process.deliver(routine.daemon, _Turn(routine, self))
            else:
                routine.resume(value, error, cause)


class _Turn(Struct):
    """Mail by which a routine in a frozen process begins its wait, or goes on after it."""

    routine: Routine
    wait: Wait[Any]

    def open(self, daemon: Daemon) -> None:
        routine, wait, process = self.routine, self.wait, daemon.process
        if routine.wait is not wait:
            return
        if process.pauses or (process.hangs and not (routine.background or wait.breaks_hang)):
            process.backlog.append((daemon, self))
        elif routine.ending is not None:
            ending, routine.ending = routine.ending, None
            routine.resume(*ending)
        else:
            daemon.world.log.cause = routine.cause
            wait.begin(daemon)


class Routine:
    """Drives one coroutine, a step each time that its wait ends."""

    __slots__ = (
        "_cancelled", "_coroutine", "_interrupt", "_log", "background", "cause", "daemon",
        "ending", "process", "wait",
    )  # fmt: skip

    def __init__(
        self, daemon: Daemon, coroutine: Coroutine[Any, Any, None], background: bool
    ) -> None:
        self.daemon = daemon
        self.process = daemon.process
        self.background = background
        self.wait: Wait[Any] | None = None
        self.ending: tuple[Any, BaseException | None, Causes | None] | None = None
        """How its wait has ended, while it cannot go on."""
        self._log = daemon.world.log
        self.cause = self._log.cause
        self._coroutine = coroutine
        self._cancelled = False
        self._interrupt: BaseException | None = None
        daemon.routines[self] = None

    def start(self) -> Routine:
        """Take the first step once the current one is over. A dead daemon starts nothing."""
        self._await(Sleep(0))
        if not self.daemon.alive:
            self.cancel()
        return self

    def resume(self, value: Any, error: BaseException | None, cause: Causes | None) -> None:
        coroutine, daemon, log = self._coroutine, self.daemon, self._log
        log.cause = self.cause if cause is None else cause
        self.wait = None
        daemon.running = self
        try:
            wait = coroutine.send(value) if error is None else coroutine.throw(error)
        except StopIteration, Stopped:
            daemon.routines.pop(self, None)
            return
        except ProgramError:
            self.process.exit(1)
            return
        finally:
            daemon.running = None
        self.cause = log.cause
        if self._cancelled:
            self._unwind()
        elif self._interrupt is None:
            self._await(wait)
        else:
            self._await(_Raise(self._interrupt))
            self._interrupt = None

    def cancel(self) -> None:
        self._cancelled = True
        self.daemon.routines.pop(self, None)
        if self.wait is not None:
            self.wait.cancel()
            self.wait = None
            self._unwind()

    def interrupt(self, error: BaseException) -> None:
        """Raise `error` in the routine before it does anything else."""
        if self.wait is None:
            self._interrupt = error
            return
        self.wait.cancel()
        self.cause, self.ending = self._log.cause, None
        self._await(_Raise(error))

    def raise_if_interrupted(self) -> None:
        error = self._interrupt
        if error is not None:
            self._interrupt = None
            raise error

    def _unwind(self) -> None:
        """Like `close`, but a `finally` that awaits or logs is cut short too."""
        with suppress(Stopped, StopIteration):
            while True:
                self._coroutine.throw(Stopped())

    def _await(self, wait: Wait[Any]) -> None:
        self.wait, wait.routine = wait, self
        if self.process.frozen:
            _Turn(self, wait).open(self.daemon)
        else:
            wait.begin(self.daemon)


class Sleep(Wait[None]):
    __slots__ = ("_duration",)

    def __init__(self, duration: int) -> None:
        self.routine = None
        self._duration = duration

    def begin(self, daemon: Daemon) -> None:
        daemon.clock.after(self._duration, self)

    __call__ = Wait.end  # A bound method would be one more object to fetch from memory.


class _Raise(Wait[None]):
    breaks_hang = True

    def __init__(self, error: BaseException) -> None:
        super().__init__()
        self._exception = error

    def begin(self, daemon: Daemon) -> None:
        daemon.clock.after(0, lambda: self.end(error=self._exception))


class Real[T](Wait[T]):
    """Real work, during which the clock stands still. If it raises, the run stops."""

    def __init__(self, work: Callable[[], Awaitable[T]]) -> None:
        super().__init__()
        self._work = work

    def begin(self, daemon: Daemon) -> None:
        daemon.clock.hold(self._run)

    async def _run(self) -> None:
        self.end(await self._work())


class Signal:
    """Lets one routine of a daemon wait until another part of it has news."""

    __slots__ = ("_daemon", "_waits")

    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon
        self._waits: list[Wait[None]] = []

    def wait(self, timeout: int | None = None) -> Wait[None]:
        """Ends at the next `notify`, or after `timeout`."""
        wait: Wait[None] = Wait() if timeout is None else Sleep(timeout)
        waits = self._waits
        if waits and waits[-1].routine is None:
            waits.pop()
        waits.append(wait)
        return wait

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self.wait()

    def notify(self) -> None:
        if self._waits:
            waits, self._waits = self._waits, []
            cause = self._daemon.cause

            def wake() -> None:
                for wait in waits:
                    wait.end(cause=cause)

            self._daemon.clock.after(0, wake)
