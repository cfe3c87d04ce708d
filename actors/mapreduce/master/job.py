"""The job and its tasks: the actions of job_table.py."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from actors.mapreduce.definition import Split
from actors.mapreduce.execution.contract import Counters
from actors.mapreduce.ids import MAP, REDUCE, TASK_TYPES, TaskType
from actors.mapreduce.longs import as_long
from actors.mapreduce.master.attempt import Attempt
from actors.mapreduce.master.history import TaskFinished
from actors.mapreduce.master.states import (
    AttemptTrigger,
    JobState,
    JobTrigger,
    TaskState,
    TaskTrigger,
)
from actors.mapreduce.master.task import Task
from actors.mapreduce.protocol import CompletionEvent
from actors.runtime.events import mapreduce as events

if TYPE_CHECKING:
    from actors.mapreduce.master.app_master import MRAppMaster


class Job:
    def __init__(self, master: MRAppMaster) -> None:
        self.master = master
        self.state = JobState.NEW
        self.diagnostics = ""
        self.tasks: dict[TaskType, list[Task]] = {kind: [] for kind in TASK_TYPES}
        self.running: dict[TaskType, dict[Task, float]] = {kind: {} for kind in TASK_TYPES}
        """With the progress of each."""
        self.completed: dict[TaskType, set[Task]] = {kind: set() for kind in TASK_TYPES}
        self.attempts: dict[str, Attempt] = {}
        self.completion_events: list[CompletionEvent] = []
        self._recovered: Mapping[str, TaskFinished] = {}
        self._failed: dict[TaskType, list[Task]] = {kind: [] for kind in TASK_TYPES}
        self._fetch_failures: Counter[Attempt] = Counter()
        self._maps_won_on: dict[str, list[Attempt]] = {}

    def tell(self, trigger: JobTrigger, *news: object) -> None:
        self.master.dispatch(self, trigger, *news)

    def log_transition(self, was: str, trigger: str) -> None:
        master = self.master
        master.log(events.JobState(master.job_name, master.number, was, self.state, trigger))

    def progress(self, kind: TaskType) -> float:
        done = len(self.completed[kind]) + sum(self.running[kind].values())
        # A map that runs again after the job's end counts twice.
        return min(1.0, done / len(self.tasks[kind])) if self.tasks[kind] else 0.0

    def counters(self) -> Counters:
        total: Counter[str] = Counter()
        for task in self._all_tasks():
            total.update(task.tally if self.master.mode != "local" else {})
            total.update(task.winner.counters if task.winner else {})
        return {name: as_long(total[name]) for name in sorted(total)}

    def publish(
        self, attempt: Attempt, status: Literal["SUCCEEDED", "FAILED", "KILLED", "TIPFAILED"]
    ) -> None:
        """Add to the list of map completions that reducers poll."""
        who = attempt.who
        if status == "KILLED" and self.master.mode != "yarn":
            return  # A reducer in the AM's own process keeps the files that it was given.
        if who.type == MAP and (who.node or status == "TIPFAILED"):
            event = CompletionEvent(who.attempt, status, who.node, self.master.cause)
            self.completion_events.append(event)
            if status == "SUCCEEDED":
                self._maps_won_on.setdefault(who.node, []).append(attempt)

    # Starting

    def create_tasks(self, splits: Sequence[Split], recovered: Mapping[str, TaskFinished]) -> None:
        master, no_split = self.master, Split()
        reduces = master.conf.get_int("mapreduce.job.reduces")
        self.tasks[MAP] = [Task(master, MAP, *numbered) for numbered in enumerate(splits)]
        self.tasks[REDUCE] = [Task(master, REDUCE, each, no_split) for each in range(reduces)]
        self._recovered = recovered

    def set_up(self) -> None:
        self.master.committer.setup_job()

    def schedule_tasks(self) -> JobState:
        for task in self._all_tasks():
            if task.id in self._recovered:
                task.tell(TaskTrigger.RECOVER, self._recovered[task.id])
            else:
                task.tell(TaskTrigger.SCHEDULE)
        return self._commit_if_complete()

    # Running

    def note_completion(self, task: Task) -> JobState:
        self.completed[task.type].add(task)
        if task.state is TaskState.FAILED:
            self._failed[task.type].append(task)
        if self._has_failed(task.type):
            return self._fail_for(self._failed[task.type][-1])
        if (
            task.type == REDUCE
            and self._is_complete(REDUCE)
            and self.master.conf.get_bool("mapreduce.job.finish-when-all-reducers-done")
        ):
            self._kill_tasks()
        return self._commit_if_complete()

    def reopen(self, task: Task) -> None:
        self.completed[MAP].discard(task)

    def judge_fetch_failure(self, reporter: Attempt, attempt: Attempt) -> None:
        self._fetch_failures[attempt] += 1
        reports, conf = self._fetch_failures[attempt], self.master.conf
        shuffling = sum(
            any(each.phase == "shuffle" for each in task.attempts) for task in self.running[REDUCE]
        )
        self.master.log(events.FetchFailureReported(*attempt.who, reporter.id, reports, shuffling))
        enough = conf.get_int("mapreduce.reduce.shuffle.max-fetch-failures-notifications")
        share = conf.get_float("mapreduce.reduce.shuffle.max-fetch-failures-fraction")
        if reports >= enough and (reports / shuffling if shuffling else 1) >= share:
            del self._fetch_failures[attempt]
            attempt.tell(
                AttemptTrigger.TOO_MANY_FETCH_FAILURE,
                "Too many fetch failures. Failing the attempt. "
                f"Last failure reported by {reporter.id} from host {reporter.who.node}",
            )

    def rerun_maps_of(self, node: str) -> None:
        """Hadoop does not ask whether the reducers already have these outputs."""
        if not self._is_complete(REDUCE):
            for attempt in self._maps_won_on.get(node, ()):
                attempt.kill_for_unusable_node()

    def _commit_if_complete(self) -> JobState:
        if not self._is_complete(*TASK_TYPES):
            return JobState.RUNNING
        self.master.committer.commit_job()
        return JobState.COMMITTING

    # Ending

    def _has_failed(self, kind: TaskType) -> bool:
        failed = len(self._failed[kind])
        if self.master.mode == "local":  # It runs a whole stage, and then tolerates nothing.
            return failed > 0 and self._is_complete(kind)
        percent = self.master.conf.get_int(f"mapreduce.{kind}.failures.maxpercent")
        return failed * 100 > percent * len(self.tasks[kind])

    def _fail_for(self, task: Task) -> JobState:
        self.diagnostics = (
            f"Task failed {task.id}. Job failed as tasks failed. "
            f"failedMaps:{len(self._failed[MAP])} failedReduces:{len(self._failed[REDUCE])}"
        )
        self._kill_tasks()
        timeout = self.master.conf.get_time("yarn.app.mapreduce.am.job.committer.cancel-timeout")
        self.master.soon(lambda: self.tell(JobTrigger.FAIL_WAIT_TIMEDOUT), timeout)
        return JobState.FAIL_ABORT if self._abort_if_complete() else JobState.FAIL_WAIT

    def count_down_to_failure(self, task: Task) -> JobState:
        self.completed[task.type].add(task)
        return JobState.FAIL_ABORT if self._abort_if_complete() else JobState.FAIL_WAIT

    def kill(self, reason: str) -> None:
        self.diagnostics = reason
        self._kill_tasks()

    def count_down_to_kill(self, task: Task) -> JobState:
        self.completed[task.type].add(task)
        return JobState.KILL_ABORT if self._abort_if_complete() else JobState.KILL_WAIT

    def abort(self, reason: str = "") -> None:
        self.diagnostics = reason or self.diagnostics
        self.master.committer.abort_job(self.diagnostics)

    def finish(self, reason: str = "") -> None:
        self.diagnostics = reason or self.diagnostics
        self.master.job_ended.notify()

    def _abort_if_complete(self) -> bool:
        if complete := self._is_complete(*TASK_TYPES):
            self.abort()
        return complete

    def _kill_tasks(self) -> None:
        for task in self._all_tasks():
            if task not in self.completed[task.type]:
                task.tell(TaskTrigger.KILL)

    def _is_complete(self, *kinds: TaskType) -> bool:
        return all(len(self.completed[kind]) == len(self.tasks[kind]) for kind in kinds)

    def _all_tasks(self) -> Iterator[Task]:
        for tasks in self.tasks.values():
            yield from tasks
