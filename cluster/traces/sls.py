"""The JSON trace of Hadoop's Scheduler Load Simulator: objects, one after another."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from actors.mapreduce.ids import MAP, REDUCE, task_id
from cluster.scenario import ScenarioError
from cluster.scenario import limits as scenario_limits
from cluster.scenario.errors import Place
from cluster.traces import limits
from cluster.traces.trace import Attempt, Job, Task, Trace

Time = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Megabytes = Annotated[int, Meta(ge=1, le=2**30)]
Nodes = Annotated[int, Meta(ge=1, le=scenario_limits.NODES)]

NODE_MB, CONTAINER_MB = 10240, 1024
"""The simulator's defaults."""

_FOREIGN = "is neither a job history, which opens with Avro-Json or Avro-Binary, nor an SLS trace"
_RELATIVES = {"workloads": "a SYNTH workload", "jobID": "a Rumen trace", "rack": "a topology"}
_TEXT = re.compile(r"\S")


def _dotted(name: str) -> str:
    return name.replace("memory_mb", "memory-mb").replace("_", ".")


class _Header(Struct, rename=_dotted):
    num_nodes: Nodes
    num_racks: Nodes = 1


class _Task(Struct, rename=_dotted):
    count: int = 1
    container_type: Literal["map", "reduce"] = MAP
    container_host: str | None = None
    container_memory_mb: Megabytes = CONTAINER_MB
    container_duration_ms: Time | None = None
    duration_ms: Time | None = None
    container_start_ms: Time | None = None
    container_end_ms: Time | None = None

    def __post_init__(self) -> None:
        self.count = max(self.count, 1)
        if self.duration <= 0:
            raise ValueError(
                "A task needs `container.duration.ms` above 0, "
                "or `container.end.ms` after `container.start.ms`"
            )

    @property
    def duration(self) -> int:
        for stated in (self.container_duration_ms, self.duration_ms):
            if stated is not None:
                return stated
        start, end = self.container_start_ms, self.container_end_ms
        return 0 if start is None or end is None else end - start


class _Job(Struct, rename=_dotted):
    job_start_ms: Time
    job_tasks: Annotated[list[_Task], Meta(min_length=1)]
    job_id: str | int = "job"
    job_user: str = "default"
    job_queue_name: str = "default"
    job_count: int = 1
    am_type: str = "mapreduce"
    am_memory_mb: Megabytes = CONTAINER_MB

    def __post_init__(self) -> None:
        self.job_count = max(self.job_count, 1)
        if self.am_type != "mapreduce":
            raise ValueError(f"`am.type` is {self.am_type[:40]!r}; only mapreduce jobs can run")


def read_sls(head: bytes, stream: io.BufferedIOBase, file: str) -> Trace:
    """`head` is what has been read of `stream` already."""
    trace, tasks, nodes = Trace("", [], {}, NODE_MB), 0, 0
    for where, data in _objects(_read_text(head, stream, file), file):
        for key in _RELATIVES.keys() & data.keys():
            raise ScenarioError(where, f"is {_RELATIVES[key]}, not a trace in SLS's own format")
        if "num.nodes" in data:
            header = _typed(data, _Header, where)
            for node in range(nodes, header.num_nodes):  # every job may say it again
                trace.racks[f"node{node}"] = f"rack{node % header.num_racks}"
            nodes = max(nodes, header.num_nodes)
            if "job.tasks" not in data:
                continue
        job = _typed(data, _Job, where)
        tasks += job.job_count * sum(task.count for task in job.job_tasks)
        if tasks > limits.TASKS or len(trace.jobs) + job.job_count > scenario_limits.JOBS:
            most = f"{scenario_limits.JOBS:,} jobs and {limits.TASKS:,} tasks"
            raise ScenarioError(where, f"a trace has at most {most}")
        _add(job, trace)
    if not trace.jobs:
        raise ScenarioError(Place(file), "holds no job")
    trace.description = f"An SLS trace. Jobs: {len(trace.jobs):,}. Tasks: {tasks:,}."
    return trace


def _add(written: _Job, trace: Trace) -> None:
    name, user, queue = str(written.job_id), written.job_user, written.job_queue_name
    job = Job(name, user, queue, written.job_start_ms, {MAP: [], REDUCE: []})
    job.memory_mb["am"] = written.am_memory_mb
    # The simulator starts reducers once every map has ended, whatever their stated times.
    start = job.submitted
    for kind, tasks in job.tasks.items():
        for each in written.job_tasks:
            if each.container_type == kind:
                rack, _, host = (each.container_host or "").strip().rpartition("/")
                if host:
                    trace.racks[host] = rack or trace.racks.get(host)
                job.memory_mb[kind] = max(job.memory_mb.get(kind, 0), each.container_memory_mb)
                attempts = [Attempt(0, host or None, start, start + each.duration)]
                numbers = range(len(tasks), len(tasks) + each.count)
                tasks += [Task(task_id(kind, number), attempts) for number in numbers]
        start = max((task.attempts[0].end for task in tasks), default=start)
    trace.jobs += [replace(job) for _ in range(written.job_count)]


def _typed(data: dict[str, Any], kind: Any, where: Place) -> Any:
    try:
        return msgspec.convert(data, kind, strict=False)
    except (msgspec.ValidationError, UnicodeEncodeError) as error:  # as for a lone \ud800
        raise ScenarioError(where, f"in the SLS object that starts here: {error}") from None


def _read_text(head: bytes, stream: io.BufferedIOBase, file: str) -> str:
    if head.strip() and not head.lstrip().startswith(b"{"):
        raise ScenarioError(Place(file, 1), f"{_FOREIGN}, which is UTF-8 and opens with {{")
    content = head + _read_rest(stream, limits.SLS_BYTES - len(head), file)
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ScenarioError(Place(file, line), "is not UTF-8 text; save it as UTF-8") from None


def _read_rest(stream: io.BufferedIOBase, room: int, file: str) -> bytes:
    too_large = ScenarioError(Place(file), f"an SLS trace has at most {limits.SLS_BYTES >> 20} MB")
    if Path(file).is_file():  # unlike a pipe, it can be measured with nothing held in memory
        start = stream.tell()
        stream.seek(start + room)
        if stream.read(1):
            raise too_large
        stream.seek(start)
    rest = stream.read(room)
    if stream.read(1):
        raise too_large
    return rest


def _objects(text: str, file: str) -> Iterator[tuple[Place, dict[str, Any]]]:
    decoder, line, start, end = json.JSONDecoder(), 1, 0, 0
    while found := _TEXT.search(text, end):
        line += text.count("\n", start, found.start())
        start, where = found.start(), Place(file, line)
        if found[0] != "{":
            raise ScenarioError(where, "expected {; SLS objects follow each other with no commas")
        try:
            data, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = "ends too soon" if not _TEXT.search(text, error.pos) else error.msg
            raise ScenarioError(Place(file, error.lineno), f"not JSON: {cause}") from None
        except ValueError, RecursionError:
            raise ScenarioError(where, "is nested too deep, or holds too long a number") from None
        yield where, data
