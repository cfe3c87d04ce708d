"""DefaultSpeculator with LegacyTaskRuntimeEstimator: back up whatever a new attempt would beat."""

from dataclasses import dataclass

from actors.mapreduce.speculation.base import AttemptView, Backup, Speculator, Stage, TaskView
from actors.runtime.configuration import Configuration
from actors.runtime.units import SECOND

MINIMUM_COMPLETED_SHARE = 0.05
MINIMUM_PROGRESS = 0.0001
SILENCE_BEFORE_INVENTED_STATUS = 9.0


@dataclass(slots=True)
class _Reading:
    runtime: float
    progress: float
    since: float
    invented: float = 0.0


def too_early(total: int, completed: int) -> str | None:
    if completed < max(1, MINIMUM_COMPLETED_SHARE * total):
        return "ON_SCHEDULE: too few tasks of this type have finished to compare with"
    return None


class HadoopSpeculator(Speculator):
    def __init__(self, conf: Configuration) -> None:
        super().__init__(conf)
        self._readings: dict[str, _Reading] = {}
        self._speculating = 0

    def survey(self, stage: Stage) -> str | None:
        self._speculating = 0
        return too_early(stage.total, stage.completed)

    def judge(self, task: TaskView, stage: Stage) -> Backup | str:
        oldest = task.attempts[0]
        end = oldest.started + self._estimate(oldest, stage.now)
        replacement_end = stage.now + stage.mean_duration
        if end < stage.now:
            return "PROGRESS_IS_GOOD: it has no estimate yet, or is due to end now"
        if replacement_end >= end:
            return "TOO_LATE_TO_SPECULATE: a new attempt would end no sooner"
        if len(task.attempts) > 1:
            self._speculating += 1
            return "ALREADY_SPECULATING: it has a backup"
        return Backup(
            end - replacement_end,
            f"at {oldest.progress:.0%} it should end at {end:.0f}s, "
            f"and a new attempt at {replacement_end:.0f}s",
        )

    def pause_after_backup(self) -> float:
        return self.conf.get_time("mapreduce.job.speculative.retry-after-speculate") / SECOND

    def has_room(self, stage: Stage) -> bool:
        conf = self.conf
        cap = max(
            conf.get_int("mapreduce.job.speculative.minimum-allowed-tasks"),
            conf.get_float("mapreduce.job.speculative.speculative-cap-total-tasks") * stage.total,
            conf.get_float("mapreduce.job.speculative.speculative-cap-running-tasks")
            * len(stage.running),
        )
        return int(cap) > self._speculating

    def _estimate(self, attempt: AttemptView, now: float) -> float:
        """The attempt's whole runtime, or -1 before any status.

        When nothing has changed for a while, Hadoop invents a status with the same progress,
        which the next scan sees. That is how a silent attempt comes to look slow.
        """
        reading = self._readings.get(attempt.id)
        reported = max(attempt.reported or 0.0, reading.invented if reading else 0.0)
        runtime = -1.0
        if reported:
            runtime = (reported - attempt.started) / max(MINIMUM_PROGRESS, attempt.progress)
        if reading is None:
            self._readings[attempt.id] = _Reading(runtime, attempt.progress, now)
        elif reading.runtime != runtime or reading.progress != attempt.progress:
            reading.runtime, reading.progress, reading.since = runtime, attempt.progress, now
        elif now - reading.since > SILENCE_BEFORE_INVENTED_STATUS:
            reading.since = reading.invented = now
        return runtime
