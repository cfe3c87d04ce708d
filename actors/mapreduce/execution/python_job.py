"""Runs a Python job's functions. They need import nothing from yarnlab."""

import functools
import inspect
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from actors.mapreduce.execution import emission
from actors.mapreduce.execution.context import Context
from actors.mapreduce.execution.contract import PythonProgram
from actors.mapreduce.execution.task import Stage, Task
from actors.mapreduce.execution.user_code import UserCode, shielded
from actors.mapreduce.records import groups
from actors.mapreduce.records.batch import Records
from actors.mapreduce.records.columns import Column, Numbers
from actors.mapreduce.records.errors import TaskFailure
from actors.mapreduce.records.lines import Lines
from actors.mapreduce.records.sorting import Partitioner
from actors.mapreduce.records.writables import BYTES, STR, Writable
from actors.runtime.workers import pulse

type Function = Callable[..., Any]


class PythonJob:
    new_api = True

    def __init__(self, program: PythonProgram, task: Task) -> None:
        self._task = task
        self._context = Context(task)
        self._code = UserCode(program, task)
        self._bytes_done = 0
        self._block_bytes = 0
        self._block_rows = 1
        self._unread: Iterator[Any] = iter(())
        if not (self._function("mapper") or self._function("map_batch")):
            raise TaskFailure(f"{program.name} defines no mapper(key, value) or map_batch.", 0)
        self.combine = self._grouping_stage("combiner", "combine_batch", final=False)
        self.partitioner: Partitioner | None = None
        if partitioner := self._function("partitioner"):
            self.partitioner = functools.partial(self._partition, partitioner)

    def map(self, blocks: Iterable[Lines]) -> Iterator[Records]:
        final = not self._task.reducers
        self._set_up()
        batches = shielded(self._inputs(blocks))
        with self._code.blamed("mapper", self._progress), pulse.watching(self._progress):
            if function := self._function("map_batch"):
                arrays = ((batch.key_type.to_arrow(batch.keys), batch.values) for batch in batches)
                yield from emission.from_arrays(_calls(function, arrays), final=final)
            else:
                pairs = _calls(self._function("mapper"), _flat(map(self._pairs, batches)))
                yield from emission.from_pairs(pairs, final=final)
        yield from self._clean_up(final=final)

    def reduce(self, batches: Iterable[Records]) -> Iterator[Records]:
        self._set_up()
        yield from (self._grouping_stage("reducer", "reduce_batch", final=True) or iter)(batches)
        yield from self._clean_up(final=True)

    def close(self) -> None:
        self._code.close()

    def _function(self, name: str) -> Any:
        """The job's function of this name, given the context if it has a parameter for it."""
        function = self._code.get(name)
        if not inspect.isfunction(function):
            return function
        code = function.__code__
        if "context" in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]:
            return functools.partial(function, context=self._context)
        if name in ("setup", "cleanup") and code.co_argcount == 1:
            return functools.partial(function, self._context)
        return function

    def _set_up(self) -> None:
        if setup := self._function("setup"):
            with self._code.blamed("setup", lambda: 0.0):
                setup()

    def _clean_up(self, *, final: bool) -> Iterator[Records]:
        if cleanup := self._function("cleanup"):
            with self._code.blamed("cleanup"):
                yield from emission.from_pairs(_calls(cleanup, [()]), final=final)

    def _inputs(self, blocks: Iterable[Lines]) -> Iterator[Records]:
        for lines in blocks:
            self._bytes_done += self._block_bytes
            self._block_bytes, self._block_rows = len(lines.data), lines.count
            yield self._task.input_records(lines)

    def _pairs(self, batch: Records) -> Iterator[tuple[Any, str]]:
        keys = (STR if batch.key_type is BYTES else batch.key_type).decode(batch.keys)
        self._unread = iter(STR.decode(batch.values))
        return zip(keys, self._unread, strict=True)

    def _progress(self) -> float:
        share = 1 - operator.length_hint(self._unread) / self._block_rows
        done = self._bytes_done + share * self._block_bytes
        return done / max(1, self._task.input_bytes)

    def _grouping_stage(self, name: str, batch_name: str, *, final: bool) -> Stage | None:
        single, batched = self._function(name), self._function(batch_name)
        ordering = self._task.ordering

        def stage(batches: Iterable[Records]) -> Iterator[Records]:
            with self._code.blamed(name):
                if batched:
                    arrays = groups.in_batches(shielded(batches), ordering)
                    yield from emission.from_arrays(_calls(batched, arrays), final=final)
                else:
                    calls = _calls(
                        single, pulse.beating(groups.one_by_one(shielded(batches), ordering))
                    )
                    yield from emission.from_pairs(calls, final=final)

        return stage if single or batched else None

    def _partition(self, function: Function, keys: Column, key_type: Writable) -> Numbers:
        reducers = self._task.reducers
        numbers = np.empty(len(keys), np.int64)
        with self._code.blamed("partitioner"):
            for row, key in enumerate(key_type.decode(keys)):
                number = function(key, reducers)
                if not (isinstance(number, int | np.integer) and 0 <= number < reducers):
                    raise TaskFailure(f"Illegal partition for {key!r:.80} ({number!r:.80})")
                numbers[row] = number
                pulse.beat()
        return numbers


_flat = itertools.chain.from_iterable


def _calls(function: Function, arguments: Iterable[tuple[Any, ...]]) -> Iterator[Any]:
    """All pairs from all calls. A plain function returns one pair, a list of them, or None."""
    results = itertools.starmap(function, arguments)
    if inspect.isgeneratorfunction(function):
        return _flat(results)
    return _flat(
        [each] if isinstance(each, tuple) else each for each in results if each is not None
    )
