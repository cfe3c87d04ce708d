"""Shows the job to its speculator on a beat, and launches the backups that it asks for."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from actors.mapreduce.ids import TASK_TYPES, TaskType
from actors.mapreduce.master.attempt import Attempt
from actors.mapreduce.master.states import AttemptState, JobState, TaskTrigger
from actors.mapreduce.master.task import Task
from actors.mapreduce.speculation import AttemptView, Backup, Stage, TaskView
from actors.mapreduce.speculation.hadoop import HadoopSpeculator, too_early
from actors.runtime.events.mapreduce import SpeculationDeclined, TaskSpeculated
from actors.runtime.units import SECOND

if TYPE_CHECKING:
    from actors.mapreduce.master.app_master import MRAppMaster

_SHOWN = (AttemptState.RUNNING, AttemptState.ASSIGNED)


@dataclass
class _Samples:
    durations: dict[Task, int] = field(default_factory=dict)
    total: int = 0


class Speculation:
    def __init__(self, master: MRAppMaster) -> None:
        self._master = master
        self._speculator = master.submission.job.speculator(master.conf)
        self._samples = {kind: _Samples() for kind in TASK_TYPES}
        self._reasons: dict[str, str] = {}

    def note_success(self, attempt: Attempt) -> None:
        samples = self._samples[attempt.who.type]
        if attempt.task not in samples.durations:
            samples.durations[attempt.task] = attempt.ended - attempt.launched
            samples.total += attempt.ended - attempt.launched

    async def run(self) -> None:
        master, conf = self._master, self._master.conf
        kinds = [kind for kind in TASK_TYPES if conf.get_bool(f"mapreduce.{kind}.speculative")]
        beat = conf.get_time("mapreduce.job.speculative.retry-after-no-speculate")
        while kinds:
            launched = [self._scan(kind) for kind in kinds if master.job.state is JobState.RUNNING]
            pause = int(self._speculator.pause_after_backup() * SECOND) if any(launched) else beat
            await master.sleep(pause)

    def _scan(self, kind: TaskType) -> bool:
        """Returns whether it launched a backup."""
        master, speculator = self._master, self._speculator
        if not master.job.running[kind]:
            return False
        if master.containers.waiting(kind):
            self._explain(kind, "", "an attempt of this type still awaits a container")
            return False
        running = master.job.running[kind]
        if not any(task.view or _view(task) for task in running):
            return False
        if objection := self._foregone_objection(kind):
            self._explain(kind, "", objection)
            return False
        views = {task: view for task in running if (view := task.view or _view(task))}
        stage = self._stage(kind, list(views.values()))
        objection = speculator.survey(stage)
        self._explain(kind, "", objection or "")
        if objection:
            return False
        wanted: dict[Task, Backup] = {}
        for task, view in views.items():
            verdict = speculator.judge(view, stage)
            if isinstance(verdict, Backup):
                wanted[task] = verdict
            else:
                self._explain(kind, task.id, verdict)
        best = None
        if wanted and speculator.has_room(stage):
            best = max(wanted, key=lambda task: wanted[task].value)
            self._launch(best, views[best].attempts[0], wanted.pop(best))
        for task in wanted:
            reason = "another task gains more" if best else "too many backups are running"
            self._explain(kind, task.id, reason)
        return best is not None

    def _foregone_objection(self, kind: TaskType) -> str | None:
        """What Hadoop's survey would say from the counts alone, with no view of each task."""
        if type(self._speculator) is not HadoopSpeculator:
            return None
        job = self._master.job
        return too_early(len(job.tasks[kind]), len(job.completed[kind]))

    def _stage(self, kind: TaskType, running: list[TaskView]) -> Stage:
        master, samples = self._master, self._samples[kind]
        return Stage(
            kind,
            master.clock.now / SECOND,
            len(master.job.tasks[kind]),
            len(master.job.completed[kind]),
            running,
            samples.total / max(1, len(samples.durations)) / SECOND,
            master.containers.slots(kind),
        )

    def _launch(self, task: Task, slow: AttemptView, backup: Backup) -> None:
        master = self._master
        master.cause = ()
        job = master.job_name
        event = TaskSpeculated(job, task.id, task.type, slow.id, slow.node, backup.reason)
        master.log(event, about=f"{job}/{slow.id}")
        task.tell(TaskTrigger.ADD_SPEC_ATTEMPT)

    def _explain(self, kind: TaskType, task: str, reason: str) -> None:
        if self._reasons.get(task or kind, "") != reason:
            self._reasons[task or kind] = reason
            self._master.cause = ()
            self._master.log(SpeculationDeclined(self._master.job_name, kind, task, reason))


def _view(task: Task) -> TaskView | None:
    attempts, lasts = [], True
    for each in task.live:
        if each.state in _SHOWN:
            started = (each.launched or each.master.clock.now) / SECOND
            reported = None if each.reported is None else each.reported / SECOND
            attempts.append(AttemptView(each.id, each.who.node, started, each.progress, reported))
            lasts = lasts and each.launched > 0
    view = TaskView(task.id, tuple(attempts)) if attempts else None
    task.view = view if lasts else None
    return view
