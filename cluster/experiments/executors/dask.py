"""The workers of a Dask cluster. They need yarnlab installed, but share no disk with us."""

import logging
import os
import threading
import warnings
import weakref
from collections.abc import Iterable
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from cluster.experiments.executors import luggage
from cluster.experiments.executors.base import Executor, Pending
from cluster.experiments.executors.local import LocalExecutor
from cluster.experiments.trial import Outcome, Trial
from cluster.scenario import Scenario, ScenarioError
from cluster.scenario.errors import Place

CONNECT_SECONDS = 10

_PLACE = Place("--dask")


class DaskExecutor(Executor):
    def __init__(self, address: str, scenarios: Iterable[Scenario], guard_seconds: float) -> None:
        items = luggage.pack(scenarios)
        self._client = _connect(address)
        # A task, where scattered data would be lost with its workers. Dask runs it again if need
        # be, copies its result to the workers that use it, and drops that when we go.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            self._camp = self._client.submit(_Camp(items, guard_seconds).itself, pure=False)

    @property
    def size(self) -> int:
        return max(1, int(sum(self._client.nthreads().values())))

    def submit(self, trial: Trial) -> Pending:
        future = self._client.submit(_Errand(trial).run, self._camp, pure=False)
        return Pending(lambda: _await(future), future.cancel)

    def close(self) -> None:
        # If the scheduler is gone, which is reported anyway, Dask logs a traceback on closing.
        logger = logging.getLogger("distributed.client")
        was, logger.disabled = logger.disabled, True
        try:
            self._client.close()
        finally:
            logger.disabled = was


class _Camp:
    """On each worker: the files, and a local executor, so that Dask's threads only wait."""

    def __init__(self, items: list[luggage.Item], guard_seconds: float) -> None:
        self._items = items
        self._guard_seconds = guard_seconds
        self._lock = threading.Lock()
        self._pitched: tuple[LocalExecutor, Path] | None = None

    def __reduce__(self) -> tuple[type[_Camp], tuple[list[luggage.Item], float]]:
        return _Camp, (self._items, self._guard_seconds)

    def itself(self) -> _Camp:
        return self

    def pitch(self) -> tuple[LocalExecutor, Path]:
        with self._lock:
            if self._pitched is None:
                # Processes are forked on demand, so there are never more than Dask has threads.
                executor = LocalExecutor(os.cpu_count(), self._guard_seconds)
                weakref.finalize(self, executor.close)
                root = executor.pool.scratch / "files"
                luggage.unpack(self._items, root)
                self._pitched = executor, root
            return self._pitched


class _Errand:
    """Wraps a trial, which Dask would otherwise take apart in search of futures."""

    def __init__(self, trial: Trial) -> None:
        self._trial = trial

    def run(self, camp: _Camp) -> Outcome | Exception:
        trial = self._trial
        if (ours := version("yarnlab")) != trial.header.version:
            return ScenarioError(_PLACE, f"a worker has yarnlab {ours}, not {trial.header.version}")
        executor, root = camp.pitch()
        try:
            moved = replace(trial, scenario=luggage.relocate(trial.scenario, root))
            return executor.submit(moved).result()
        except ScenarioError as error:
            return error


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ScenarioError(_PLACE, "needs Dask: pip install 'yarnlab[dask]'") from None
    connect: Any = Client
    try:
        client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ScenarioError(_PLACE, f"cannot reach a scheduler at {address}: {error}") from None
    return client


def _await(future: Any) -> Outcome:
    from concurrent.futures import CancelledError

    from distributed import KilledWorker

    try:
        answer: Outcome | Exception = future.result()
    except (KilledWorker, CancelledError, ImportError) as error:
        why = " ".join(str(error).split())
        raise ScenarioError(_PLACE, f"the cluster could not do a run: {why}") from None
    if isinstance(answer, Exception):
        raise answer
    return answer
