"""The Hadoop properties that a trace implies. Neither format records any."""

from math import ceil, floor
from typing import Any

from actors.mapreduce.ids import MAP, REDUCE, TASK_TYPES, TaskType
from cluster.traces.faults import failed_by_master
from cluster.traces.names import tidy
from cluster.traces.timing import had_backups
from cluster.traces.trace import Job
from cluster.traces.writer import Noted, seconds

type Properties = dict[str, Any]

_CAPACITY = "yarn.scheduler.capacity."
_MEMORY = {
    "am": "yarn.app.mapreduce.am.resource.mb",
    MAP: "mapreduce.map.memory.mb",
    REDUCE: "mapreduce.reduce.memory.mb",
}
_USUAL_TRIES, _USUAL_MASTERS = 4, 2
_DEEPEST_QUEUE = 100


def job_properties(job: Job) -> Properties:
    conf: Properties = {_MEMORY[kind]: size for kind, size in job.memory_mb.items()}
    for kind in TASK_TYPES:
        if job.tasks[kind]:
            conf[f"mapreduce.{kind}.speculative"] = had_backups(job, kind)
            conf |= _tolerance(job, kind)
    if job.tasks[MAP] and job.tasks[REDUCE]:
        conf["mapreduce.job.reduce.slowstart.completedmaps"] = _slow_start(job)
    if job.task_timeout:
        conf["mapreduce.task.timeout"] = seconds(job.task_timeout)
        conf["mapreduce.task.timeout.check-interval-ms"] = Noted("1s", "so hangs end on time")
    if any(attempt.failed for _, attempt in job.attempts()):
        note = "`place` already avoids what Hadoop did"
        conf["yarn.app.mapreduce.am.job.node-blacklisting.enable"] = Noted(False, note)
    if len(job.masters) > _USUAL_MASTERS or failed_by_master(job):
        masters = max(1, len(job.masters))
        conf["mapreduce.am.max-attempts"] = conf["yarn.resourcemanager.am.max-attempts"] = masters
    if job.uber:
        conf["mapreduce.job.ubertask.enable"] = True
        conf["mapreduce.job.ubertask.maxmaps"] = len(job.tasks[MAP])
    return conf


def _slow_start(job: Job) -> float:
    """The share of the maps that had finished when the first reducer started."""
    first = min((attempt.start for _, attempt in job.attempts(REDUCE)), default=None)
    if first is None:
        return 1
    done = sum(any(each.end <= first for each in task.successes) for task in job.tasks[MAP])
    return floor(1000 * done / len(job.tasks[MAP])) / 1000


def _tolerance(job: Job, kind: TaskType) -> Properties:
    """How many failures a task, and the job, turned out to bear."""
    tasks, conf = job.tasks[kind], {}
    failures = [(sum(each.failed for each in task.attempts), task.failed) for task in tasks]
    fatal = [count for count, failed in failures if failed]
    tries = max(1, *fatal) if fatal else max(_USUAL_TRIES, 1 + max(failures)[0])
    if tries != _USUAL_TRIES:
        conf[f"mapreduce.{kind}.maxattempts"] = tries
    # Reducers that failed show that the job had borne its failed maps.
    borne = job.state != "FAILED" or (
        kind == MAP and any(each.failed for each in job.tasks[REDUCE])
    )
    if borne and fatal:
        conf[f"mapreduce.{kind}.failures.maxpercent"] = ceil(100 * len(fatal) / len(tasks))
    elif len(fatal) > 1:
        conf[f"mapreduce.{kind}.failures.maxpercent"] = (100 * len(fatal) - 1) // len(tasks)
    return conf


def queue_path(queue: str) -> str:
    names = queue.removeprefix("root.").split(".", _DEEPEST_QUEUE) if queue else []
    return ".".join(
        ["root", *(tidy(name.replace(".", "-"), "queue") for name in names or ["default"])]
    )


def queue_properties(jobs: list[Job]) -> Properties:
    """A Capacity tree that holds every job's queue. Siblings weigh the same, and may borrow."""
    children: dict[str, dict[str, None]] = {}
    for path in dict.fromkeys(queue_path(job.queue) for job in jobs):
        while path != "root":
            path, _, name = path.rpartition(".")
            children.setdefault(path, {})[name] = None
    if children == {"root": {"default": None}}:
        return {}
    conf: Properties = {f"{_CAPACITY}user-limit-factor": -1}
    for parent in sorted(children):
        conf[f"{_CAPACITY}{parent}.queues"] = ",".join(children[parent])
        conf |= {f"{_CAPACITY}{parent}.{name}.capacity": "1w" for name in children[parent]}
    return conf
