"""The caller's side of the pool: a socket to the supervisor and a future for each call."""

import contextlib
import errno
import itertools
import os
import shutil
import socket
import subprocess
import tempfile
import threading
from concurrent.futures import Future, InvalidStateError
from multiprocessing.connection import Connection
from pathlib import Path
from typing import ClassVar, Self

from actors.runtime.guard import GUARD_SECONDS
from actors.runtime.workers.interpreter import python_command
from actors.runtime.workers.protocol import Cancel, Hurry, Outcome, Request

INHERITED = ("PATH", "LANG", "TZ", "HOME", "USER", "LOGNAME", "JAVA_HOME")
"""All that real work sees of the user's environment."""

_SUPERVISOR = "actors.runtime.workers.supervisor"
_INTERPRETER_NEEDS = (
    "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH",
    "PYTHONHOME",
    "PYTHONPYCACHEPREFIX",
    "PYTHONDONTWRITEBYTECODE",
)
_TUNING = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    # The supervisor forks, so its libraries may start no threads.
    "OPENBLAS_NUM_THREADS": "1",
    "JE_ARROW_MALLOC_CONF": "background_thread:false",
    # One allocator that keeps freed batches, so that the next ones cost no page faults.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}


class Call:
    """One submitted call. Its future is resolved on another thread."""

    def __init__(self, workers: Workers, number: int) -> None:
        self.future: Future[Outcome] = Future()
        self._workers = workers
        self._number = number

    def hurry(self) -> None:
        """Move to the front of the queue."""
        if not self.future.done():
            self._workers._hurry(self._number)

    def cancel(self) -> None:
        """Leave the queue, or kill the process that runs the call, and its children."""
        self.future.cancel()
        if self._workers._pending.pop(self._number, None):
            self._workers._cancel(self._number)


class Workers:
    """Runs calls in at most `size` processes; by default, one for each core.

    A call that shows no progress (see `pulse`) for `guard_seconds` of real time is killed.
    """

    libraries: ClassVar[tuple[str, ...]] = ("numpy", "pyarrow.compute", "msgspec")
    """Imported at the start, once for all its processes."""

    def __init__(self, size: int | None = None, guard_seconds: float = GUARD_SECONDS) -> None:
        self.size = size or cores()
        self.guard_seconds = guard_seconds
        self._numbers = itertools.count()
        self._pending: dict[int, Future[Outcome]] = {}
        self._lock = threading.Lock()
        self._link: _Link | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def warm(self) -> None:
        """Start the supervisor, without waiting for its imports."""
        self._linked()

    @property
    def scratch(self) -> Path:
        """A private folder that goes with the pool, even if this process is killed."""
        return self._linked().scratch

    def submit(self, function: str, argument: bytes, *, last: bool = False) -> Call:
        """Queue `module:name(argument)`. With `last`, its process runs nothing afterwards."""
        self.warm()
        number = next(self._numbers)
        call = Call(self, number)
        self._pending[number] = call.future
        self._request(Request(number, function, argument, last))
        return call

    def close(self) -> None:
        """Cancel every call, and wait until the processes are gone."""
        with self._lock:
            link, self._link = self._link, None
        for future in _take_all(self._pending):
            future.cancel()
        if link:
            link.close()

    def _request(self, request: Request) -> None:
        self._send(request)

    def _hurry(self, number: int) -> None:
        self._send(Hurry(number))

    def _cancel(self, number: int) -> None:
        self._send(Cancel(number))

    def _linked(self) -> _Link:
        with self._lock:
            if self._link is None:
                self._link = _Link(self, self._pending)
            return self._link

    def _send(self, message: Request | Hurry | Cancel) -> None:
        with self._lock:
            if self._link:
                self._link.send(message)


class _Link:
    """The supervisor process, and the thread that hears from it."""

    def __init__(self, pool: Workers, pending: dict[int, Future[Outcome]]) -> None:
        self._pending = pending
        self._used = False
        self.scratch = Path(tempfile.mkdtemp(prefix="yarnlab-")).resolve()
        self._socket, theirs = socket.socketpair()
        self._socket.setblocking(True)  # whatever `socket.setdefaulttimeout` says
        theirs.setblocking(True)
        settings = (pool.size, pool.guard_seconds, self.scratch, *pool.libraries)
        names = (*INHERITED, *_INTERPRETER_NEEDS)
        with theirs:
            self._process = subprocess.Popen(
                python_command(_SUPERVISOR, theirs.fileno(), *settings),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env={name: os.environ[name] for name in names if name in os.environ} | _TUNING,
                start_new_session=True,  # Ctrl-C reaches the caller alone, which then closes
            )
        self._connection = Connection(os.dup(self._socket.fileno()))
        self._listener = threading.Thread(target=self._listen, name="workers", daemon=True)
        self._listener.start()

    def send(self, message: Request | Hurry | Cancel) -> None:
        self._used = True
        try:
            self._connection.send(message)
        except ConnectionError:
            self._fail_pending()

    def close(self) -> None:
        if not self._used:
            self._process.kill()  # it has no children, and may still be importing
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._process.wait()
        self._listener.join()
        self._connection.close()
        self._socket.close()
        shutil.rmtree(self.scratch, ignore_errors=True)

    def _listen(self) -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                number, outcome = self._connection.recv()
                if future := self._pending.pop(number, None):
                    with contextlib.suppress(InvalidStateError):  # cancelled meanwhile
                        future.set_result(outcome)
        self._fail_pending()

    def _fail_pending(self) -> None:
        error = OSError(errno.ECHILD, "The process that supervises the workers has died")
        for future in _take_all(self._pending):
            with contextlib.suppress(InvalidStateError):
                future.set_result(Outcome(error=error))


def _take_all(pending: dict[int, Future[Outcome]]) -> list[Future[Outcome]]:
    return [future for number in list(pending) if (future := pending.pop(number, None))]


def cores() -> int:
    return os.process_cpu_count() or 1
