"""Hands an attempt's real work to the workers. Imports neither Arrow nor NumPy."""

import asyncio
import signal
from pathlib import Path

import msgspec

from actors.mapreduce.execution.contract import (
    Failure,
    MapWork,
    PythonProgram,
    ReduceWork,
    Transcript,
)
from actors.runtime.workers import Outcome, Workers

ATTEMPT = "actors.mapreduce.execution.attempt"
"""The module that a worker needs."""

_EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
_DECODER = msgspec.msgpack.Decoder(Transcript)


class Handle:
    """Work that is queued, running or done."""

    def __init__(self, workers: Workers, work: MapWork | ReduceWork) -> None:
        self._guard_seconds = workers.guard_seconds
        self._stderr = Path(work.setting.attempt_dir, "stderr")
        program = work.setting.program
        self._call = workers.submit(
            f"{ATTEMPT}:run",
            msgspec.msgpack.encode(work),
            last=isinstance(program, PythonProgram) and not program.bundled,
        )

    async def transcript(self) -> Transcript:
        """What the work did. Raises only for a fault of the host (`OSError`) or of yarnlab."""
        future = self._call.future
        if not future.done():
            self._call.hurry()
            await asyncio.shield(asyncio.wrap_future(future))
        outcome = future.result()
        transcript = self._read(outcome)
        if not outcome.output:
            return transcript
        self._stderr.parent.mkdir(parents=True, exist_ok=True)
        self._stderr.write_bytes(outcome.output)
        return msgspec.structs.replace(transcript, stderr=str(self._stderr))

    def cancel(self) -> None:
        """Drop the work if it is queued; kill it and its children if it is running."""
        self._call.cancel()

    def _read(self, outcome: Outcome) -> Transcript:
        if outcome.error:
            raise outcome.error
        if outcome.result is not None:
            return _DECODER.decode(outcome.result)
        if outcome.exit_code is not None:
            return Transcript({}, _death(outcome.exit_code))
        diagnostic = (
            f"The task read no input and wrote no output for {self._guard_seconds:g} s of real "
            "time, so yarnlab stopped it. If it only needs longer, raise --task-timeout."
        )
        return Transcript({}, Failure(0.0, diagnostic, guard=True))


def submit(workers: Workers, work: MapWork | ReduceWork) -> Handle:
    """Start the work as soon as a worker is free."""
    return Handle(workers, work)


def example(name: str) -> PythonProgram:
    """The bundled job `wordcount`, `sort` or `grep`."""
    path = _EXAMPLES / f"{name}.py"
    if not path.is_file():
        raise ValueError(f"There is no example job named {name!r}")
    return PythonProgram(str(path), path.name, bundled=True)


def _death(exit_code: int) -> Failure:
    signals = {128 + number: number.name for number in signal.Signals}
    cause = f" ({signals[exit_code]})" if exit_code in signals else ""
    diagnostic = f"The task's process ended with exit code {exit_code}{cause} before it was done."
    return Failure(0.0, diagnostic, exit_code=exit_code)
