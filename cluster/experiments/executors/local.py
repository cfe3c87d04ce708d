"""Warm processes on this computer.

Each is a process of a `Workers` pool, which never imports the caller's script and dies with the
caller. Each has a pool of its own for the jobs' programs, which dies with it in turn.
"""

import errno
import pickle
import tempfile
from functools import partial
from math import inf

from actors.runtime.guard import GUARD_SECONDS
from actors.runtime.workers import Call, Workers
from cluster.experiments.executors.base import Executor, Pending
lazy from cluster.experiments.trial import Outcome, Trial

_SERVING = "cluster.experiments.executors.serving"


class _TrialWorkers(Workers):
    libraries = (_SERVING, "aiohttp.web")


class LocalExecutor(Executor):
    def __init__(self, size: int | None = None, guard_seconds: float = GUARD_SECONDS) -> None:
        self._settings = tempfile.gettempdir(), guard_seconds
        self.pool = _TrialWorkers(size, inf)  # the guard is for programs, not whole runs
        for _ in range(self.size):  # The first trial runs alone, and the others need not wait.
            self.pool.submit(f"{_SERVING}:prepare", pickle.dumps(self._settings))

    @property
    def size(self) -> int:
        return self.pool.size

    def submit(self, trial: Trial) -> Pending:
        request = pickle.dumps((trial, *self._settings))
        call = self.pool.submit(f"{_SERVING}:serve", request)
        return Pending(partial(_await, call), call.cancel)

    def close(self) -> None:
        self.pool.close()


def _await(call: Call) -> Outcome:
    ended = call.future.result()
    if ended.error:
        raise ended.error
    if ended.result is None:
        raise OSError(errno.ECHILD, f"A worker process died, with exit code {ended.exit_code}")
    answer: Outcome | Exception = pickle.loads(ended.result)
    if isinstance(answer, Exception):
        raise answer
    return answer
