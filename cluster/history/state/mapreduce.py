"""Jobs, their AMs, tasks and attempts."""

from collections.abc import Container

from actors.mapreduce.ids import master_address
from actors.runtime.events import Record, yarn
from actors.runtime.events import mapreduce as events
from cluster.history.fold import Fold, on
from cluster.history.state.model import Attempt, Job, Master, Task

LOST = "LOST"


class Jobs(Fold):
    def __init__(self, jobs: dict[str, Job]) -> None:
        self._jobs = jobs
        self._masters: dict[str, Master] = {}
        """By actor, for two AMs of one job can be at work together."""

    # Jobs

    @on(events.JobSubmitted)
    def _submit(self, record: Record) -> None:
        job = self._jobs[record["job"]]
        job.submitted = record["t"]
        for field in ("id", "user", "queue", "maps", "reduces", "committer"):
            setattr(job, field, record[field])

    @on(events.JobProgress)
    def _job_progress(self, record: Record) -> None:
        job = self._jobs[record["job"]]
        job.map_percent, job.reduce_percent = record["map"], record["reduce"]

    @on(events.JobEnded)
    def _end_job(self, record: Record) -> None:
        job = self._jobs[record["job"]]
        job.end, job.state = record, _outcome(record)
        _give_up(job, job.masters, record["t"], "the job ended")

    # AMs

    @on(events.AMStarted)
    def _start_master(self, record: Record) -> None:
        job, number = self._jobs[record["job"]], record["am"]
        _give_up(job, range(number), record["t"], f"AM {number} took over")
        master = job.masters[number] = Master(number, record["node"], record["mode"], record["t"])
        self._masters[master_address(job.name, number)] = master

    @on(events.AMStopped, yarn.AMFailed)
    def _end_master(self, record: Record) -> None:
        _give_up(self._jobs[record["job"]], [record["am"]], record["t"], "its AM ended")

    @on(events.JobState)
    def _job_state(self, record: Record) -> None:
        self._masters[record["actor"]].state = record["state"]

    @on(events.JobCommitStep)
    def _commit(self, record: Record) -> None:
        self._jobs[record["job"]].committed_by = self._masters[record["actor"]]

    # Tasks

    @on(events.TaskState)
    def _task_state(self, record: Record) -> None:
        task = self._task(record)
        task.state, task.winner, task.seq = record["state"], record["attempt"], record["seq"]

    @on(events.CommitReserved)
    def _reserve(self, record: Record) -> None:
        self._task(record).slot = record["attempt"]

    @on(events.CommitReleased)
    def _release(self, record: Record) -> None:
        self._task(record).slot = ""

    def _task(self, record: Record) -> Task:
        tasks, name = self._masters[record["actor"]].tasks, record["task"]
        if name not in tasks:
            tasks[name] = Task(name, record["type"])
        return tasks[name]

    # Attempts

    @on(events.AttemptScheduled)
    def _schedule(self, record: Record) -> None:
        job, name = self._jobs[record["job"]], record["attempt"]
        am = self._masters[record["actor"]].number
        job.attempts[name] = Attempt(
            name, job.name, record["task"], record["type"], am, record["why"], record["t"]
        )

    @on(events.AttemptState)
    def _attempt_state(self, record: Record) -> None:
        self._attempt(record).state = record["state"]

    @on(events.AttemptAssigned)
    def _assign(self, record: Record) -> None:
        attempt = self._attempt(record)
        attempt.assigned, attempt.node = record["t"], record["node"]
        attempt.container, attempt.locality = record["container"], record["locality"]

    @on(events.AttemptLaunched)
    def _launch(self, record: Record) -> None:
        self._attempt(record).launched = record["t"]

    @on(events.AttemptStarted)
    def _start(self, record: Record) -> None:
        self._attempt(record).started = record["t"]

    @on(events.AttemptPhase)
    def _phase(self, record: Record) -> None:
        self._attempt(record).phases.append((record["phase"], record["t"]))

    @on(events.AttemptProgress)
    def _progress(self, record: Record) -> None:
        self._attempt(record).progress = record["progress"]

    @on(events.AttemptRan)
    def _ran(self, record: Record) -> None:
        self._attempt(record).files = tuple(record["files"])

    @on(events.AttemptSucceeded)
    def _succeed(self, record: Record) -> None:
        attempt = self._attempt(record)
        attempt.progress, attempt.counters = 1.0, record["counters"]

    @on(events.AttemptSucceeded, events.AttemptFailed, events.AttemptKilled)
    def _end(self, record: Record) -> None:
        attempt = self._attempt(record)
        if attempt.outcome in ("", LOST):
            attempt.ended = record["t"]
        attempt.outcome, attempt.reason = _outcome(record), record.get("reason", "")

    def _attempt(self, record: Record) -> Attempt:
        return self._jobs[record["job"]].attempts[record["attempt"]]


def _outcome(record: Record) -> str:
    return str(record["event"]).partition(".")[2].upper()


def _give_up(job: Job, numbers: Container[int], now: float, reason: str) -> None:
    for master in job.masters.values():
        if master.number in numbers and master.ended is None:
            master.ended = now
    for attempt in job.attempts.values():
        if not attempt.outcome and attempt.am in numbers:
            attempt.outcome, attempt.reason, attempt.ended = LOST, reason, now
