"""The process that queues calls, forks workers for them, and kills those that hang.

It holds the queue so that workers stay busy while the caller is, and it has one thread so that
it can fork. When the caller goes, however it goes, the socket closes and every worker is killed.
"""

import contextlib
import functools
import gc
import importlib
import itertools
import os
import pkgutil
import resource
import selectors
import shutil
import signal
import socket
import time
from collections import OrderedDict
from multiprocessing.connection import Connection, Pipe

from actors.runtime.workers import worker
from actors.runtime.workers.capture import Capture
from actors.runtime.workers.protocol import Cancel, Hurry, Outcome, Request, shell_exit_code

_PIPE_BYTES = 1 << 20


class _Worker:
    """The supervisor's end of one worker process."""

    def __init__(self, tick_seconds: float) -> None:
        self.channel, channel = Pipe()
        self.lifeline, lifeline = (end.detach() for end in socket.socketpair())
        self.output, output = os.pipe()
        self.pid = os.fork()
        if self.pid == 0:
            try:
                os.setpgid(0, 0)
                _close_all_but(channel.fileno(), lifeline, output)
                worker.serve(channel, lifeline, output, tick_seconds)
            finally:
                os._exit(0)
        with contextlib.suppress(OSError):
            os.setpgid(self.pid, self.pid)  # here too, in case it is killed before it gets there
        channel.close()
        os.close(lifeline)
        os.close(output)
        os.set_blocking(self.output, False)
        self.request: Request | None = None
        self.capture = Capture()
        self.heard_at = 0.0

    def start(self, request: Request) -> None:
        self.request = request
        self.capture = Capture()
        self.heard_at = time.monotonic()
        with contextlib.suppress(ConnectionError):  # a death is noticed on reading
            self.channel.send(request)

    def read_output(self) -> None:
        with contextlib.suppress(BlockingIOError):
            self.capture.add(os.read(self.output, _PIPE_BYTES))

    def read_pulse(self) -> None:
        with contextlib.suppress(ConnectionError):
            if os.read(self.lifeline, 4096):
                self.heard_at = time.monotonic()

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)

    def close(self) -> None:
        self.channel.close()
        os.close(self.lifeline)
        os.close(self.output)


class _Supervisor:
    def __init__(self, caller: Connection, size: int, guard_seconds: float) -> None:
        self._caller = caller
        self._size = size
        self._guard_seconds = guard_seconds
        self._tick_seconds = min(1.0, guard_seconds / 4)
        self._queue: OrderedDict[int, Request] = OrderedDict()
        self._workers: list[_Worker] = []
        self._unreaped: list[int] = []
        self._selector = selectors.PollSelector()
        self._selector.register(caller, selectors.EVENT_READ, self._hear_caller)

    def run(self) -> None:
        try:
            while True:
                for key, _ in self._selector.select(self._tick_seconds):
                    if key.fd in self._selector.get_map():  # its worker may just have been retired
                        key.data()
                self._guard()
                self._dispatch()
                self._unreaped = [p for p in self._unreaped if not os.waitpid(p, os.WNOHANG)[0]]
        finally:
            for process in list(self._workers):
                self._retire(process)
            for pid in self._unreaped:
                os.waitpid(pid, 0)

    def _hear_caller(self) -> None:
        match self._caller.recv():
            case Request() as request:
                self._queue[request.number] = request
            case Hurry(number) if number in self._queue:
                self._queue.move_to_end(number, last=False)
            case Cancel(number) if not self._queue.pop(number, None):
                for process in list(self._workers):
                    if process.request and process.request.number == number:
                        self._retire(process)

    def _hear_worker(self, process: _Worker) -> None:
        try:
            outcome = Outcome(*process.channel.recv())
        except EOFError, OSError:
            process.kill()
            status = os.waitstatus_to_exitcode(os.waitpid(process.pid, 0)[1])
            self._forget(process)
            self._answer(process, Outcome(exit_code=shell_exit_code(status)))
            process.close()
        else:
            last = process.request and process.request.last
            self._answer(process, outcome)
            if last or outcome.error:
                self._retire(process)

    def _guard(self) -> None:
        deadline = time.monotonic() - self._guard_seconds
        for process in list(self._workers):
            if process.request and process.heard_at < deadline:
                self._answer(process, Outcome(guard=True))
                self._retire(process)

    def _dispatch(self) -> None:
        while self._queue:
            idle = next((process for process in self._workers if not process.request), None)
            if not idle and len(self._workers) == self._size:
                return
            _, request = self._queue.popitem(last=False)
            _preload(request.function)
            try:
                (idle or self._fork()).start(request)
            except OSError as error:
                self._caller.send((request.number, Outcome(error=error)))

    def _fork(self) -> _Worker:
        process = _Worker(self._tick_seconds)
        self._workers.append(process)
        hear = functools.partial(self._hear_worker, process)
        self._selector.register(process.channel, selectors.EVENT_READ, hear)
        self._selector.register(process.lifeline, selectors.EVENT_READ, process.read_pulse)
        self._selector.register(process.output, selectors.EVENT_READ, process.read_output)
        return process

    def _answer(self, process: _Worker, outcome: Outcome) -> None:
        request, process.request = process.request, None
        if request:
            process.read_output()
            self._caller.send((request.number, outcome._replace(output=process.capture.value())))

    def _retire(self, process: _Worker) -> None:
        process.kill()
        self._unreaped.append(process.pid)
        self._forget(process)
        process.close()

    def _forget(self, process: _Worker) -> None:
        self._workers.remove(process)
        for end in (process.channel, process.lifeline, process.output):
            self._selector.unregister(end)


@functools.cache
def _preload(function: str) -> None:
    """Import a call's module once, for all workers to come."""
    with contextlib.suppress(Exception):  # the worker meets the same error, and reports it
        pkgutil.resolve_name(function)
    gc.freeze()  # so that a worker's collector leaves the shared pages alone


def _close_all_but(*kept: int) -> None:
    edges = [2, *sorted(kept), max(kept) + 1024]
    for low, high in itertools.pairwise(edges):
        os.closerange(low + 1, high)


def main(descriptor: str, size: str, guard_seconds: str, scratch: str, *libraries: str) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    gc.disable()
    for module in libraries:
        importlib.import_module(module)
    gc.freeze()
    gc.enable()
    with contextlib.suppress(EOFError, OSError):
        _Supervisor(Connection(int(descriptor)), int(size), float(guard_seconds)).run()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)  # the caller is waiting, and there is nothing else to tidy
