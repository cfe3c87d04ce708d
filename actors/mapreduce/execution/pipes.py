"""A Streaming program's three pipes, served by one loop so that none can block another."""

import contextlib
import errno
import fcntl
import itertools
import mmap
import os
import select
import subprocess
import sys
import termios
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from actors.mapreduce.records.batch import BATCH_BYTES
from actors.mapreduce.records.columns import Bytes
from actors.runtime.workers import pulse, shell_exit_code
from actors.runtime.workers.pipes import DEFAULT_PIPE_BYTES, enlarge_pipe

_JAVA_BUFFER_BYTES = 128 << 10
_PATIENCE_MS = 50
_NAP_SECONDS = 0.002


class Child:
    """A program to feed `chunks` to. In a `with` block: `prime`, `start`, then `output`."""

    def __init__(self, chunks: Iterable[Bytes], on_stderr: Callable[[bytes], None]) -> None:
        self._chunks = iter(chunks)
        self._on_stderr = on_stderr
        self._unsent = memoryview(b"")
        self._sent = 0
        self._process: subprocess.Popen[bytes] | None = None
        # Their end of stdin stays open here too, so that what they left unread can be measured.
        self._their_stdin, self._stdin = os.pipe()
        self._stdout, self._their_stdout = os.pipe()
        self._stderr, self._their_stderr = os.pipe()
        self._open = {self._their_stdin, self._their_stdout, self._their_stderr}
        self._open |= {self._stdin, self._stdout, self._stderr}
        self._poller = select.poll()
        self._capacity = min(enlarge_pipe(end, BATCH_BYTES) for end in (self._stdin, self._stdout))
        self._head_start = 0
        self.exit_code = 0

    def __enter__(self) -> Child:
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
        for descriptor in self._open:
            os.close(descriptor)

    def prime(self) -> bool:
        """Fills the pipe ahead, so that the first reads repeat exactly. False if no input."""
        os.set_blocking(self._stdin, False)
        self._poller.register(self._stdin, select.POLLOUT)
        self._feed()
        self._head_start = self._sent
        return self._sent > 0

    def start(self, arguments: list[str], folder: Path, environment: dict[str, str]) -> None:
        def launch(*command: str) -> subprocess.Popen[bytes]:
            return subprocess.Popen(
                command,
                stdin=self._their_stdin,
                stdout=self._their_stdout,
                stderr=self._their_stderr,
                cwd=folder,
                env=environment,
            )

        try:
            self._process = launch(*arguments)
        except OSError as error:
            if error.errno != errno.ENOEXEC:
                raise
            self._process = launch("/bin/sh", *arguments)  # as Java does with no #! line
        for descriptor in (self._their_stdout, self._their_stderr):
            self._open.remove(descriptor)
            os.close(descriptor)
        self._poller.register(self._stdout, select.POLLIN)
        self._poller.register(self._stderr, select.POLLIN)

    def output(self) -> Iterator[Bytes]:
        """Its stdout, in pieces whose size owes nothing to timing. Each is valid until the next."""
        assert self._process
        buffer, filled, traffic = memoryview(mmap.mmap(-1, BATCH_BYTES)), 0, 0
        with pulse.watching(self._unread):
            while ready := self._wait(self._process):
                moved = self._feed() if self._stdin in ready else 0
                if self._stderr in ready:
                    moved += self._read_stderr()
                if self._stdout in ready:
                    size = self._read_stdout(buffer[filled:])
                    filled, moved = filled + size, moved + size
                if filled == len(buffer):
                    yield buffer
                    filled = 0
                # In a long run, let the pipes fill rather than wake for each small write.
                elif (traffic := traffic + moved) > self._capacity and 16 * moved < self._capacity:
                    time.sleep(_NAP_SECONDS)
            self.exit_code = shell_exit_code(self._process.wait())
        yield buffer[:filled]

    def consumed(self) -> int | None:
        """The bytes that it read, if timing cannot have changed the number."""
        consumed = self._sent - self._unread()
        return consumed if consumed < self._head_start else None

    def broke_pipe(self) -> bool:
        """Whether Hadoop would have been left with a full buffer to write, and no reader.

        Its last, partly filled buffer goes out in a closing flush, where errors are forgiven.
        """
        accepted = self._sent - self._unread() + DEFAULT_PIPE_BYTES
        sizes = itertools.chain([self._sent + len(self._unsent)], map(len, self._chunks))
        return any(
            (total - 1) // _JAVA_BUFFER_BYTES * _JAVA_BUFFER_BYTES > accepted
            for total in itertools.accumulate(sizes)
        )

    def _wait(self, process: subprocess.Popen[bytes]) -> set[int]:
        """The pipes that need serving; none once the program is done with all three."""
        while self._open != {self._their_stdin}:
            silent = not self._open & {self._stdout, self._stderr}
            exited = process.poll() is not None
            if exited and silent:
                break
            events = self._poller.poll(1 if silent else _PATIENCE_MS)
            if events or exited:  # then only a process left in the background holds them open
                return {descriptor for descriptor, _ in events}
        return set()

    def _feed(self) -> int:
        before = self._sent
        with contextlib.suppress(BlockingIOError):
            while self._sent - before <= self._capacity:
                while not self._unsent:
                    if (chunk := next(self._chunks, None)) is None:
                        self._close(self._stdin)
                        return self._sent - before
                    self._unsent = memoryview(chunk)
                size = os.write(self._stdin, self._unsent)
                self._unsent, self._sent = self._unsent[size:], self._sent + size
                if self._unsent:
                    break
        return self._sent - before

    def _read_stdout(self, room: memoryview) -> int:
        if not (size := os.readv(self._stdout, [room])):
            self._close(self._stdout)
        pulse.beat()
        return size

    def _read_stderr(self) -> int:
        data = os.read(self._stderr, DEFAULT_PIPE_BYTES)
        if data:
            self._on_stderr(data)
        else:
            self._close(self._stderr)
        return len(data)

    def _close(self, descriptor: int) -> None:
        self._poller.unregister(descriptor)
        self._open.remove(descriptor)
        os.close(descriptor)

    def _unread(self) -> int:
        with contextlib.suppress(OSError):  # the guard's thread may ask a moment too late
            answer = fcntl.ioctl(self._their_stdin, termios.FIONREAD, bytes(4))
            return int.from_bytes(answer, sys.byteorder)
        return 0
