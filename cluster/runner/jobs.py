"""Starts each job's client when its time has come and the jobs before it have ended."""

from functools import partial

from actors.mapreduce.client.job_client import JobClient
from actors.mapreduce.definition import JobDefinition
from actors.mapreduce.ids import MAP, REDUCE, TaskType, client_address
from actors.mapreduce.workload import Workload
from actors.runtime.events import Causes, Record
from actors.runtime.events.mapreduce import JobEnded, JobFailed
from actors.runtime.machines import Process
from cluster.history.fold import Fold, on
from cluster.runner.boot import CLIENT, Cluster
from cluster.runner.speculators import load_speculator
from cluster.scenario import Job


def output_of(job: str) -> str:
    return f"/output/{job}"


def define(job: Job) -> JobDefinition:
    spec = job.spec
    memory: dict[TaskType, int] = {MAP: spec.map_memory or 0, REDUCE: spec.reduce_memory or 0}
    return JobDefinition(
        job.name,
        job.configuration.get_str("mapreduce.job.user.name"),
        job.configuration,
        job.program,
        (*(file.name for file in job.inputs), *map(output_of, job.input_jobs)),
        output_of(job.name),
        job.cache,
        Workload(job.time_of, job.place.get, memory, spec.data_scale),
        load_speculator(job),
    )


class Submissions(Fold):
    def __init__(self, cluster: Cluster) -> None:
        self.last_due = 0
        """When the last job's `submit_at` comes."""
        self.unfinished = {job.name for job in cluster.scenario.jobs}
        self._cluster = cluster
        self._world = world = cluster.world
        self._definitions = {job.name: define(job) for job in cluster.scenario.jobs}
        self._places = {name: place for place, name in enumerate(self._definitions, 1)}
        self._awaited: dict[str, set[str | None]] = {}
        """The jobs that each job still waits for, and `None` for its own time."""
        self._followers: dict[str, list[str]] = {}
        for job in cluster.scenario.jobs:
            self._awaited[job.name] = {None, *job.spec.after}
            for earlier in job.spec.after:
                self._followers.setdefault(earlier, []).append(job.name)
            due = int(job.spec.submit_at.draw(world.random("submit_at", job.name)))
            self.last_due = max(self.last_due, due)
            world.clock.after(due, partial(self._release, job.name, None, ()))

    @on(JobEnded)
    def _job_ended(self, record: Record) -> None:
        name = record["job"]
        self.unfinished.discard(name)
        step = self._release if record["event"] == "job.succeeded" else self._abandon
        for follower in self._followers.get(name, ()):
            self._world.clock.after(0, partial(step, follower, name, (record["seq"],)))

    def _release(self, name: str, awaited: str | None, cause: Causes) -> None:
        if name in self._awaited:
            self._awaited[name].discard(awaited)
            if not self._awaited[name]:
                del self._awaited[name]
                self._world.log.cause = cause
                process = Process(self._world.machines[CLIENT], client_address(name))
                job, host = self._definitions[name], self._cluster.host
                process.start(JobClient(process, job, host, self._places[name]))

    def _abandon(self, name: str, failed: str, cause: Causes) -> None:
        if self._awaited.pop(name, None) is not None:
            event = JobFailed(name, f"Not submitted, since {failed} did not succeed", {})
            self._world.log.emit(client_address(name), event, cause)
