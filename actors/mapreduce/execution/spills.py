"""A map's spill files, and their merge into the one file that reducers fetch from."""

import itertools
from collections.abc import Callable
from pathlib import Path

from actors.mapreduce.execution.contract import Merge, Spill, Transcript
from actors.mapreduce.execution.task import Job, Stage, Task
from actors.mapreduce.records.batch import Records
from actors.mapreduce.records.merging import merge
from actors.mapreduce.records.passes import CHECKSUM_BYTES, Extent, Pass, plan
from actors.mapreduce.records.segments import Run, SegmentWriter
from actors.mapreduce.records.sorting import Partitioned
from actors.runtime.workers import pulse


class Spills:
    def __init__(self, task: Task, job: Job, sort: Callable[[list[Records]], Partitioned]) -> None:
        self._task = task
        self._job = job
        self._sort = sort
        self._factor = task.conf.get_int("mapreduce.task.io.sort.factor")
        self._files: list[list[Run]] = []
        self._collected: list[int] = []

    def write(self, partitioned: Partitioned, *, combine: bool, last: bool) -> None:
        writer = self._writer(final=last and not self._files)
        if not (combine and self._job.combine):
            writer.write_partitions(partitioned)
        elif self._job.new_api:
            self._combine_at_once(self._job.combine, partitioned, writer)
        else:
            self._combine_each(self._job.combine, partitioned, writer)
        self._files.append(self._close(writer))
        self._collected.append(partitioned.records.count)

    def finish(self) -> Transcript:
        final = self._files[0] if len(self._files) == 1 else self._merge()
        stored = sum(run.segment.part_length for run in final)
        self._task.counters["MAP_OUTPUT_MATERIALIZED_BYTES"] = stored
        # Only the final file is really compressed. The others would shrink about as much.
        ratio = stored / _plain_length(final)
        done, total = itertools.accumulate(self._collected), sum(self._collected)
        spills = [
            Spill(next(done) / total, records, round(ratio * _plain_length(runs)))
            for records, runs in zip(self._collected, self._files, strict=True)
        ]
        merges = [self._account(steps, ratio) for steps in self._early_passes()]
        if len(self._files) > 1:
            merges.append(Merge("spills", min(len(self._files), self._factor), stored))
        return Transcript(
            {},
            spills=tuple(spills),
            merges=tuple(merges),
            map_output=final[0].path,
            segments=tuple(run.segment for run in final),
        )

    def _combine_each(self, combine: Stage, spill: Partitioned, writer: SegmentWriter) -> None:
        """As in Hadoop: a new run of the combiner for each partition, whose order is trusted."""
        for start, stop in itertools.pairwise(spill.bounds):
            part = spill.records.slice(start, stop)
            combined = self._task.combined(combine, [part]) if part.rows else ()
            writer.write_segment(combined, self._task.ordering)

    def _combine_at_once(self, combine: Stage, spill: Partitioned, writer: SegmentWriter) -> None:
        """A function cannot tell, and with hundreds of reducers this is far quicker."""
        combined = list(self._task.combined(combine, [spill.records]))
        nothing = spill._replace(bounds=[0] * len(spill.bounds))
        writer.write_partitions(self._sort(combined) if combined else nothing)

    def _merge(self) -> list[Run]:
        task, combine = self._task, self._job.combine
        enough = len(self._files) >= task.conf.get_int("mapreduce.map.combine.minspills")
        writer = self._writer(final=True)
        for partition in range(task.reducers):
            runs = [file[partition] for file in self._files]
            merged = pulse.beating(merge(runs, task.ordering, task.folder.parent))
            if combine and enough and any(run.segment.records for run in runs):
                merged = task.combined(combine, merged)
            writer.write_segment(merged, task.ordering if combine else None)
        for file in self._files:
            Path(file[0].path).unlink()
        return self._close(writer)

    def _early_passes(self) -> list[list[Pass]]:
        """Hadoop's passes before the final one. Each list has the Nth of every partition."""
        if len(self._files) <= self._factor:
            return []
        plans = [
            plan(
                [Extent(run.segment.part_length, run.segment.records) for run in runs], self._factor
            )
            for runs in zip(*self._files, strict=True)
        ]
        side_by_side = itertools.zip_longest(*(steps[:-1] for steps in plans))
        return [[step for step in steps if step] for steps in side_by_side]

    def _account(self, steps: list[Pass], ratio: float) -> Merge:
        self._task.counters["SPILLED_RECORDS"] += sum(step.output.records for step in steps)
        length = round(ratio * sum(step.output.length for step in steps))
        return Merge("spills", max(len(step.inputs) for step in steps), length)

    def _writer(self, *, final: bool) -> SegmentWriter:
        if final:
            return SegmentWriter(self._task.scratch("file.out"), self._task.twins.map_codec)
        return SegmentWriter(self._task.scratch(f"spill{len(self._files)}"))

    def _close(self, writer: SegmentWriter) -> list[Run]:
        runs = writer.close()
        self._task.counters["SPILLED_RECORDS"] += sum(run.segment.records for run in runs)
        return runs


def _plain_length(runs: list[Run]) -> int:
    return sum(run.segment.raw_length + CHECKSUM_BYTES for run in runs)
