"""Faults of what runs in a container, and of the output that a map leaves."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from actors.mapreduce.execution.contract import Segment
from actors.mapreduce.shuffle.mapper import FinishedMapper
from actors.runtime.errors import ProgramError
from actors.runtime.machines import Process
from actors.runtime.units import MB
from cluster.runner.faults.blow import Blow, Hit


def fail(blow: Blow) -> Iterator[Hit]:
    def throw(process: Process, fault: int) -> None:
        process.blame((fault,))
        process.throw(ProgramError("java.lang.RuntimeException: injected failure"))

    return (Hit(each.name, partial(throw, each)) for each in blow.processes())


def hang(blow: Blow) -> Iterator[Hit]:
    return (Hit(each.name, each.hang, each.resume) for each in blow.processes())


def bloat(blow: Blow) -> Iterator[Hit]:
    def use(process: Process, memory: int, fault: int) -> None:
        process.use_memory(memory)
        process.blame((fault,))

    memory = blow.fault.memory or 0
    blow.detail = f"to {memory // MB} MB"
    for each in blow.processes():
        yield Hit(each.name, partial(use, each, memory), partial(use, each, each.memory))


def lose_output(blow: Blow) -> Iterator[Hit]:
    return _damage(blow, lambda file, _: file.unlink())


def corrupt_output(blow: Blow) -> Iterator[Hit]:
    return _damage(blow, _scribble)


def _damage(blow: Blow, harm: Callable[[Path, Sequence[Segment]], None]) -> Iterator[Hit]:
    def strike(file: Path, mapper: FinishedMapper, fault: int) -> None:
        harm(file, mapper.output.segments)
        mapper.process.blame((fault,))

    for target in blow.targets():
        for mapper in blow.victims.mappers(target):
            output = mapper.output
            if output.path and (file := Path(output.path)).exists():
                yield Hit(f"{output.job}/{output.attempt}", partial(strike, file, mapper))


def _scribble(file: Path, segments: Sequence[Segment]) -> None:
    """Change one byte of every partition. Adding, unlike flipping, is not undone by a repeat."""
    with file.open("r+b") as output:
        for segment in segments:
            if segment.size:
                output.seek(segment.offset + segment.size // 2)
                byte = output.read(1)[0]
                output.seek(-1, os.SEEK_CUR)
                output.write(bytes([(byte + 1) % 256]))
