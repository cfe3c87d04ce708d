"""A reduce attempt: copy every map's partition, merge them, and reduce."""

from typing import TYPE_CHECKING

from actors.mapreduce.child.playback import Playback
from actors.mapreduce.child.task import Task
from actors.mapreduce.execution.contract import Counters, ReduceWork
from actors.mapreduce.shuffle.copier import Copier

if TYPE_CHECKING:
    from actors.mapreduce.child.yarn_child import YarnChild


class ReduceTask(Task):
    def __init__(self, child: YarnChild) -> None:
        super().__init__(child)
        self._file = self.host.job_dir(self.who.job) / f"{self.who.attempt}.shuffle"

    async def run(self) -> Counters:
        child, reporter = self.child, self.reporter
        copier = Copier(child, reporter, self._file)
        reporter.enter("shuffle", 1 / 3, copier.fraction)
        await copier.run()

        if self.job.program is not None:
            inputs = tuple((number, str(self._file), each) for number, each in copier.copied)
            self.start_program(ReduceWork(self.setting(), inputs))
        size = sum(segment.raw_length for _, segment in copier.copied)
        reporter.enter("sort", 2 / 3, lambda: 0.0)
        await reporter.report_now()
        await self.sort_to_disk(size)

        playback = Playback(child, self.duration(size, child.world.costs.reduce_rate))
        reporter.enter("reduce", 1.0, playback.fraction)
        await reporter.report_now()
        await self.open_output()
        await playback.play_blind()
        transcript = await self.await_transcript()
        self._file.unlink(missing_ok=True)
        for merge in transcript.merges:
            if merge.source == "disk":  # the sort phase has paid for every byte's first write
                await self.sort_to_disk(merge.length)
            self.log_merge(merge)
        await self.play_to_end(playback, transcript)
        await self.write_output(transcript)
        return transcript.counters | {
            "SHUFFLED_MAPS": len(copier.copied),
            "FAILED_SHUFFLE": copier.scheduler.failed_fetches,
        }
