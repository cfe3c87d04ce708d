"""One attempt's real work, from its setting to its transcript. This runs in a worker."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa

from actors.mapreduce.execution import cache, output
from actors.mapreduce.execution.collector import Collector
from actors.mapreduce.execution.contract import (
    Failure,
    MapWork,
    PythonProgram,
    ReduceWork,
    Transcript,
)
from actors.mapreduce.execution.merge_manager import MergeManager
from actors.mapreduce.execution.python_job import PythonJob
from actors.mapreduce.execution.streaming import StreamingJob
from actors.mapreduce.execution.task import Job, Task
from actors.mapreduce.longs import as_long
from actors.mapreduce.records import groups
from actors.mapreduce.records.batch import Records
from actors.mapreduce.records.errors import TaskFailure
from actors.mapreduce.records.lines import Lines
from actors.mapreduce.records.merging import merge
from actors.mapreduce.records.reader import SplitReader
from actors.mapreduce.records.segments import Run
from actors.runtime.configuration import Configuration
from actors.runtime.workers import pulse

_DECODER = msgspec.msgpack.Decoder(MapWork | ReduceWork)
_ALWAYS_SHOWN = ("COMBINE_INPUT_RECORDS", "COMBINE_OUTPUT_RECORDS", "SPILLED_RECORDS")
_LONGEST_MESSAGE = 2000
_ADDRESS = re.compile(r" at 0x[0-9a-f]+")

# First uses import modules and compile patterns. Here the supervisor pays, once for all workers.
pa.array(np.arange(1)).to_numpy()
Configuration({"mapreduce.job.reduces": 1})


def run(request: bytes) -> bytes:
    work = _DECODER.decode(request)
    task = Task(work)
    try:
        transcript = _attempt(work, task)
    except TaskFailure as failure:
        transcript = Transcript({}, Failure(failure.progress, _for_log(str(failure), task)))
    return msgspec.msgpack.encode(transcript)


def _attempt(work: MapWork | ReduceWork, task: Task) -> Transcript:
    program = work.setting.program
    if work.setting.cache or not (isinstance(program, PythonProgram) and program.bundled):
        task.make_folders()
        cache.link(work.setting, task.work_dir)
    job = (
        PythonJob(program, task)
        if isinstance(program, PythonProgram)
        else StreamingJob(program, task)
    )
    task.counters.update(dict.fromkeys(_ALWAYS_SHOWN, 0))
    transcript = _map(work, task, job) if isinstance(work, MapWork) else _reduce(work, task, job)
    job.close()
    own = {_for_log(name, task): as_long(n) for name, n in sorted(task.user_counters.items())}
    return msgspec.structs.replace(
        transcript,
        counters=dict(sorted(task.counters.items())) | own,
        status=_for_log(task.status, task),
        files=output.list_files(task),
    )


def _map(work: MapWork, task: Task, job: Job) -> Transcript:
    name = work.setting.properties["mapreduce.map.input.file"]
    delimiter = task.get_bytes("textinputformat.record.delimiter")
    reader = SplitReader(work.path, name, work.start, work.length, delimiter)
    task.counters["MAP_INPUT_RECORDS"] = 0

    def blocks() -> Iterator[Lines]:
        for lines in pulse.beating(reader):
            task.counters["MAP_INPUT_RECORDS"] += lines.count
            yield lines
        task.counters["BYTES_READ"] = reader.bytes_read(task.conf.get_bytes("dfs.blocksize"))

    mapped = task.counted("MAP_OUTPUT_RECORDS", job.map(blocks()))
    if task.reducers:
        return Collector(task, job).run(mapped)
    output.write_part(task, job, mapped)
    return Transcript({})


def _reduce(work: ReduceWork, task: Task, job: Job) -> Transcript:
    manager = MergeManager(task, None if job.new_api else job.combine)
    for map_number, path, segment in work.inputs:
        manager.add(map_number, Run(path, segment, task.twins.map_codec))
    task.counters.update(
        SHUFFLED_MAPS=len(work.inputs),
        MERGED_MAP_OUTPUTS=len(work.inputs),
        REDUCE_SHUFFLE_BYTES=sum(segment.part_length for _, _, segment in work.inputs),
        REDUCE_INPUT_GROUPS=0,
    )

    def grouped(batches: Iterable[Records]) -> Iterator[Records]:
        for records, starts in groups.marked(batches, task.ordering):
            task.counters["REDUCE_INPUT_GROUPS"] += len(starts)
            yield records

    merged = merge(manager.finish(), task.ordering, task.folder.parent)
    reduced = job.reduce(grouped(task.counted("REDUCE_INPUT_RECORDS", merged)))
    output.write_part(task, job, task.counted("REDUCE_OUTPUT_RECORDS", reduced))
    return Transcript({}, merges=tuple(manager.merges))


def _for_log(text: str, task: Task) -> str:
    """Without what differs from run to run: real folders and the addresses of objects."""
    setting = task.setting
    folders = [(task.folder, "<attempt>"), (Path(setting.job_dir).absolute(), "<job>")]
    if isinstance(setting.program, PythonProgram):
        text = text.replace(setting.program.path, setting.program.name)
    for folder, name in folders if "/" in text else ():
        text = text.replace(str(folder.resolve()), name).replace(str(folder), name)
    text = _ADDRESS.sub("", text)
    return text[:_LONGEST_MESSAGE].encode(errors="backslashreplace").decode()
