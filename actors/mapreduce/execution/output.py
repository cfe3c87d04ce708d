"""TextOutputFormat, and the list of what an attempt leaves in its output folder."""

import hashlib
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from actors.mapreduce.execution.contract import OutputFile
from actors.mapreduce.execution.task import Job, Task
from actors.mapreduce.records import codec_names, codecs
from actors.mapreduce.records.batch import Records
from actors.mapreduce.records.errors import TaskFailure
from actors.mapreduce.records.lines import as_text
from actors.runtime.workers import pulse


def write_part(task: Task, job: Job, batches: Iterable[Records]) -> None:
    codec, output_format = task.twins.output_codec, task.twins.output_format
    separator = task.get_bytes("mapreduce.output.textoutputformat.separator")
    compressor = codecs.COMPRESSORS[codec]() if codec else None
    draft = task.scratch("part")
    empty = True
    with draft.open("wb") as file:
        for records in batches:
            for text in as_text(records, separator):
                file.write(compressor.compress(text) if compressor else text)
                empty = False
        if compressor:
            file.write(compressor.flush())
        size = file.tell()
    if output_format == "NullOutputFormat" or (output_format == "LazyOutputFormat" and empty):
        return
    kind = ("m-" if task.is_map else "r-") if job.new_api else ""
    name = f"part-{kind}{task.partition:05d}{codec_names.SUFFIXES[codec] if codec else ''}"
    if (task.output_dir / name).exists():
        raise TaskFailure(
            f"The task wrote a side file named {name}, which is its part file's name."
        )
    task.output_dir.mkdir(parents=True, exist_ok=True)
    draft.rename(task.output_dir / name)
    task.counters["BYTES_WRITTEN"] += size


def list_files(task: Task) -> tuple[OutputFile, ...]:
    paths = [folder / name for folder, _, names in task.output_dir.walk() for name in names]
    with pulse.busy():
        files = [_describe(path, task) for path in paths if path.is_file()]
    return tuple(sorted(files, key=lambda file: file.name))


def _describe(path: Path, task: Task) -> OutputFile:
    name = str(path.relative_to(task.output_dir))
    if name.encode(errors="replace") != os.fsencode(name):
        raise TaskFailure(f"The name of the side file {name!a} is not UTF-8.")
    if path.is_symlink() or path.stat().st_nlink > 1:  # what it links to may be the user's
        shutil.copyfile(path, task.scratch("copy")).rename(path)
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
        return OutputFile(name, str(path), file.tell(), digest)
