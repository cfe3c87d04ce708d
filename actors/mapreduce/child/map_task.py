"""A map attempt: read a split, map it, spill, merge, and leave the output on the node."""

from math import ceil
from typing import TYPE_CHECKING

from actors.hdfs.client import InputStream
from actors.mapreduce.child.playback import Playback
from actors.mapreduce.child.task import Task
from actors.mapreduce.execution.contract import Counters, MapWork, Spill, Transcript
from actors.mapreduce.shuffle.protocol import KeepOutput, handler_address
from actors.runtime.events.mapreduce import MapSpilled
from actors.runtime.units import MB

if TYPE_CHECKING:
    from actors.mapreduce.child.yarn_child import YarnChild

MAP_SHARE = 0.667
READ_SIZE, MAX_READS = 8 * MB, 32


class MapTask(Task):
    def __init__(self, child: YarnChild) -> None:
        super().__init__(child)
        self._split = split = child.assignment.split
        self._spills = 0
        self._input = InputStream()
        if self.job.program is not None:
            setting = self.setting(
                {
                    "mapreduce.map.input.file": f"hdfs://namenode{split.path}",
                    "mapreduce.map.input.start": str(split.start),
                    "mapreduce.map.input.length": str(split.length),
                }
            )
            self.start_program(MapWork(setting, split.source, split.start, split.length))

    async def run(self) -> Counters:
        child, length = self.child, self._split.length
        has_reducers = child.conf.get_int("mapreduce.job.reduces") > 0
        reads = min(MAX_READS, ceil(length * self.scale / READ_SIZE)) or 1
        duration = self.duration(length, child.world.costs.map_rate)
        playback = Playback(child, duration, reads, self._read)
        self.reporter.enter("map", MAP_SHARE if has_reducers else 1.0, playback.fraction)
        if not has_reducers:
            await self.open_output()
        await playback.play_blind()
        transcript = await self.await_transcript()
        for spill in transcript.spills:
            if spill.progress < 1:
                await playback.play(spill.progress)
                await self._spill(spill)
        await self.play_to_end(playback, transcript)
        if has_reducers:
            await self._sort(transcript)
        await self.write_output(transcript)
        return transcript.counters

    async def _read(self, start: float, end: float) -> None:
        split = self._split
        first, last = int(split.length * start), int(split.length * end)
        if last > first:
            last += last == split.length  # Its last line ends beyond it, perhaps in another block.
            await self.dfs.read(split.path, split.start + first, last - first, self._input)

    async def _spill(self, spill: Spill) -> None:
        await self.sort_to_disk(spill.length)
        self.child.log(MapSpilled(*self.who, self._spills, spill.records, spill.length))
        self._spills += 1

    async def _sort(self, transcript: Transcript) -> None:
        finished = False
        self.reporter.enter("sort", 1.0, lambda: float(finished))
        await self.reporter.report_now()
        for spill in transcript.spills[self._spills :]:
            await self._spill(spill)
        for merge in transcript.merges:
            await self.sort_to_disk(merge.length)
            self.log_merge(merge)
        finished = True
        who = self.who
        output = KeepOutput(who.job, who.attempt, transcript.map_output, transcript.segments)
        self.child.send(handler_address(who.node), output)
