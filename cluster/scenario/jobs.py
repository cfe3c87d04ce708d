"""A job with its configuration, files and placement resolved."""

import graphlib
from dataclasses import dataclass
from pathlib import Path

from actors.mapreduce.execution.contract import CacheEntry, Program
from actors.runtime.configuration import Configuration
from actors.runtime.distributions import Distribution
from cluster.scenario import limits, programs
from cluster.scenario.errors import Mistake, under, unknown
from cluster.scenario.files import existing_file, exists
from cluster.scenario.ids import IdTable
from cluster.scenario.inputs import InputFile, input_files
from cluster.scenario.language.job import SPECULATORS, JobSpec
from cluster.scenario.language.spec import Spec
from cluster.scenario.targets import Names


@dataclass(frozen=True, slots=True)
class Job:
    name: str
    spec: JobSpec
    """As written: `after`, `submit_at`, `map_memory`, `data_scale` and the like."""
    configuration: Configuration
    """Complete: the job's name, user, queue and numbers of tasks are properties in it."""
    program: Program | None
    """None for a `sleep` job."""
    inputs: tuple[InputFile, ...]
    input_jobs: tuple[str, ...]
    """Jobs whose output it reads, after `inputs`."""
    cache: tuple[CacheEntry, ...]
    speculator: str
    """A built-in's name, or the name of a class in `speculator_file`."""
    speculator_file: Path | None
    place: IdTable[tuple[str, ...]]
    times: IdTable[Distribution]

    def time_of(self, attempt: str) -> Distribution | None:
        """How long an attempt's work takes on a healthy node, if the scenario says."""
        usual = self.spec.map_time if attempt.startswith("m") else self.spec.reduce_time
        return self.times.get(attempt) or usual

    def estimate_tasks(self) -> int:
        """About how many tasks it has, or blocks if those are more."""
        conf = self.configuration
        split = min(
            conf.get_bytes("dfs.blocksize"),
            conf.get_bytes("mapreduce.input.fileinputformat.split.maxsize"),
        )
        maps = sum(file.size // split + 1 for file in self.inputs)
        return max(maps, conf.get_int("mapreduce.job.maps")) + conf.get_int("mapreduce.job.reduces")


def resolve_job(spec: JobSpec, name: str, conf: Configuration, base: Path, names: Names) -> Job:
    inputs, input_jobs = _inputs(spec, conf, base)
    file, _, speculator = spec.speculator.rpartition(":")
    with under("speculator"):
        speculator_file = None if spec.speculator in SPECULATORS else existing_file(base, file)
    return Job(
        name=name,
        spec=spec,
        configuration=conf,
        program=programs.program(spec, base),
        inputs=inputs,
        input_jobs=input_jobs,
        cache=programs.cache(spec, base),
        speculator=speculator,
        speculator_file=speculator_file,
        place=IdTable({key: _placement(spec, key, names) for key in spec.place}),
        times=IdTable(spec.times),
    )


def _inputs(
    spec: JobSpec, conf: Configuration, base: Path
) -> tuple[tuple[InputFile, ...], tuple[str, ...]]:
    if not spec.input:
        return (), () if spec.example == "sleep" else spec.after
    recursive = conf.get_bool("mapreduce.input.fileinputformat.input.dir.recursive")
    files, jobs = [], []
    for index, written in enumerate(spec.input):
        with under("input", index):
            job = written.rstrip("/").removeprefix("output/")
            if job not in spec.after:
                files += input_files(base, written, recursive=recursive)
            elif not written.startswith("output/") and exists(base, job):
                raise Mistake(f"{job} is both a job and a path; write output/{job} or ./{job}")
            else:
                jobs.append(job)
            if len(files) > limits.TASKS:
                raise Mistake(f"makes more than {limits.TASKS:,} tasks, at one for each file")
    return tuple(files), tuple(jobs)


def _placement(spec: JobSpec, key: str, names: Names) -> tuple[str, ...]:
    with under("place", key):
        nodes = tuple(dict.fromkeys(*names.nodes(name) for name in spec.place[key]))
        if not nodes:
            raise Mistake("names no node")
    return nodes


def check_job_names(spec: Spec) -> None:
    """Names are unique, even as folders that ignore case, and `after` has no cycle."""
    indexes: dict[str, int] = {}
    folded: set[str] = set()
    for index, name in enumerate(spec.job_names()):
        if name.casefold() in folded:
            raise Mistake(f"two jobs are called {name}", "jobs", index, "name")
        folded.add(name.casefold())
        indexes[name] = index
    for index, job in enumerate(spec.jobs):
        for earlier in job.after:
            if earlier not in indexes:
                raise unknown("job", earlier, indexes, "jobs", index, "after")
    waits = {name: spec.jobs[index].after for name, index in indexes.items()}
    try:
        graphlib.TopologicalSorter(waits).prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1][::-1]
        cause = f"jobs wait for each other: {' after '.join(cycle)}"
        raise Mistake(cause, "jobs", indexes[cycle[0]], "after") from None
