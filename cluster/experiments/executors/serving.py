"""The worker's side of the local executor."""

import pickle
import tempfile
from functools import cache

from actors.mapreduce.execution.submit import ATTEMPT
from actors.runtime.workers import TakingTurns, Workers
from cluster.experiments.trial import perform
from cluster.scenario import ScenarioError


class _Programs(TakingTurns):
    libraries = (ATTEMPT,)


def prepare(request: bytes) -> bytes:
    _programs(*pickle.loads(request)).warm()
    return b""


def serve(request: bytes) -> bytes:
    trial, *settings = pickle.loads(request)
    try:
        return pickle.dumps(perform(trial, _programs(*settings)))
    except ScenarioError as error:
        return pickle.dumps(error)


@cache
def _programs(temporary_folder: str, guard_seconds: float) -> Workers:
    tempfile.tempdir = temporary_folder
    return _Programs(guard_seconds)
