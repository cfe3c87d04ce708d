"""MergeManagerImpl: where a reducer keeps what it fetched, and what it merges on the way.

The merges are accounted for from lengths. Data is really merged early only where that can
change it, which is when a combiner runs.
"""

import bisect
import math
import re
from typing import NamedTuple

import numpy as np

from actors.mapreduce.execution.contract import Merge
from actors.mapreduce.execution.task import Stage, Task
from actors.mapreduce.records.errors import TaskFailure
from actors.mapreduce.records.merging import merge
from actors.mapreduce.records.passes import Extent, Pass, plan
from actors.mapreduce.records.segments import Run, SegmentWriter
from actors.runtime.configuration import Configuration

_PREFIX = "mapreduce.reduce."


class _Output(NamedTuple):
    map_number: int
    run: Run

    def extent(self, *, on_disk: bool) -> Extent:
        return Extent(self.run.segment.part_length, self.run.segment.records, on_disk)


class MergeManager:
    def __init__(self, task: Task, combine: Stage | None) -> None:
        conf = task.conf
        self._task = task
        self._combine = combine
        self._factor = conf.get_int("mapreduce.task.io.sort.factor")
        self._budget = _share(conf, _heap_bytes(conf), "shuffle.input.buffer.percent")
        self._single_limit = _share(conf, self._budget, "shuffle.memory.limit.percent")
        self._threshold = _share(conf, self._budget, "shuffle.merge.percent")
        name = _PREFIX + "merge.inmem.threshold"
        self._most_outputs = conf.get_int(name) if conf.is_set(name) else 0
        if self._single_limit >= self._threshold:
            raise TaskFailure(
                "Invalid configuration: maxSingleShuffleLimit should be less than mergeThreshold "
                f"maxSingleShuffleLimit: {self._single_limit} mergeThreshold: {self._threshold}",
                0,
            )
        self._memory: list[_Output] = []
        self._memory_bytes = 0
        self._disk: list[Extent] = []
        self._settled: list[_Output] = []
        self.merges: list[Merge] = []

    def add(self, map_number: int, run: Run) -> None:
        output = _Output(map_number, run)
        if run.segment.raw_length > self._single_limit:
            self._settled.append(output)
            self._store(output.extent(on_disk=True))
            return
        self._memory.append(output)
        self._memory_bytes += run.segment.raw_length
        if self._memory_bytes >= self._threshold or len(self._memory) == self._most_outputs:
            self._merge_memory()

    def finish(self) -> list[Run]:
        """The runs that feed the reducer, in the order of their maps."""
        keep_bytes = _share(self._task.conf, self._budget, "input.buffer.percent")
        evicted = []
        for output in sorted(self._memory, key=lambda output: output.run.segment.raw_length):
            if self._memory_bytes > keep_bytes:
                self._memory_bytes -= output.run.segment.raw_length
                evicted.append(output.extent(on_disk=False))
        if evicted and len(self._disk) < self._factor:
            self._disk.append(self._account("memory", Pass(tuple(evicted))))
            evicted = []
        *steps, last = plan(self._disk + evicted, self._factor)
        for step in steps:
            self._account("disk", step)
        self._task.counters["SPILLED_RECORDS"] += last.records_from_disk
        return _by_map(self._settled + self._memory)

    def _merge_memory(self) -> None:
        outputs, self._memory, self._memory_bytes = self._memory, [], 0
        written = Pass(tuple(output.extent(on_disk=False) for output in outputs)).output
        if self._combine:
            task = self._task
            writer = SegmentWriter(task.scratch(f"merged{len(self.merges)}"), task.twins.map_codec)
            merged = merge(_by_map(outputs), task.ordering, task.folder.parent)
            writer.write_segment(task.combined(self._combine, merged), task.ordering)
            self._settled.append(
                _Output(min(output.map_number for output in outputs), *writer.close())
            )
            written = self._settled[-1].extent(on_disk=True)
        else:
            self._settled += outputs
        self.merges.append(Merge("memory", len(outputs), written.length))
        self._store(written)

    def _store(self, extent: Extent) -> None:
        bisect.insort(self._disk, extent)
        if len(self._disk) >= 2 * self._factor - 1:
            smallest, self._disk = self._disk[: self._factor], self._disk[self._factor :]
            self._store(self._account("disk", Pass(tuple(smallest))))

    def _account(self, source: str, step: Pass) -> Extent:
        self._task.counters["SPILLED_RECORDS"] += step.records_from_disk
        self.merges.append(Merge(source, len(step.inputs), step.output.length))
        return step.output


def _by_map(outputs: list[_Output]) -> list[Run]:
    return [output.run for output in sorted(outputs, key=lambda output: output.map_number)]


def _share(conf: Configuration, total: int, name: str) -> int:
    """In single precision, as Java multiplies a long by a float."""
    return int(np.float32(total) * np.float32(conf.get_float(_PREFIX + name)))


def _heap_bytes(conf: Configuration) -> int:
    if conf.is_set(_PREFIX + "memory.totalbytes"):
        return conf.get_bytes(_PREFIX + "memory.totalbytes")
    if found := re.findall(r"-xmx(\d+)([kmg]?)\b", conf.get_str(_PREFIX + "java.opts").lower()):
        number, unit = found[-1]
        return int(number) << 10 * ("", "k", "m", "g").index(unit)
    ratio = conf.get_float("mapreduce.job.heap.memory-mb.ratio")
    return math.ceil(conf.get_int(_PREFIX + "memory.mb") * ratio) << 20
