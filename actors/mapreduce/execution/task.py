"""What every part of a running attempt shares: its settings, folders and counters."""

import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Protocol

from actors.mapreduce.execution import twins
from actors.mapreduce.execution.contract import MapWork, ReduceWork
from actors.mapreduce.records.batch import Records
from actors.mapreduce.records.errors import TaskFailure
from actors.mapreduce.records.keyfields import KeyFields
from actors.mapreduce.records.keyspec import KeySpec
from actors.mapreduce.records.lines import Lines
from actors.mapreduce.records.sorting import Ordering, Partitioner, by_hash
from actors.runtime.configuration import Configuration
from actors.runtime.workers import INHERITED, pulse

type Stage = Callable[[Iterable[Records]], Iterator[Records]]

_LONGEST_VARIABLE = 30_000
"""In characters. Linux starts no program that has a variable of over 128 KB."""
_ASSIGNMENT = re.compile(r"(\w+)=([^,]*)")
_UNSAFE = re.compile(r"[^A-Za-z0-9]")


class Job(Protocol):
    """The user's side of a task."""

    new_api: bool
    """Python jobs stand for Hadoop's `mapreduce` API, and Streaming uses the old `mapred`."""
    combine: Stage | None
    partitioner: Partitioner | None

    def map(self, blocks: Iterable[Lines]) -> Iterator[Records]: ...
    def reduce(self, batches: Iterable[Records]) -> Iterator[Records]: ...
    def close(self) -> None: ...


class Task:
    def __init__(self, work: MapWork | ReduceWork) -> None:
        self.setting = setting = work.setting
        self.is_map = isinstance(work, MapWork)
        if isinstance(work, MapWork):
            self.input_bytes = work.length
        else:
            self.input_bytes = sum(segment.raw_length for _, _, segment in work.inputs)
        self.folder = Path(setting.attempt_dir).absolute()
        self.output_dir = self.folder / "output"
        own = {"mapreduce.task.output.dir": str(self.output_dir)}
        self.conf = Configuration(setting.properties | own)
        self.twins = twins.read(self.conf)
        self.reducers = self.conf.get_int("mapreduce.job.reduces")
        self.partition = int(setting.properties["mapreduce.task.partition"])
        self.counters: Counter[str] = Counter()
        self.user_counters: Counter[str] = Counter()
        self.status = ""

    @property
    def work_dir(self) -> Path:
        return self.folder / "work"

    def make_folders(self) -> None:
        """The ones that a program may use."""
        for folder in (self.work_dir, self.output_dir, self.folder / "tmp"):
            folder.mkdir(parents=True)

    def scratch(self, name: str) -> Path:
        """A file of our own. It needs no folder, which would be much of a small task's cost."""
        return self.folder.with_name(f"{self.folder.name}.{name}")

    def get_bytes(self, name: str) -> bytes:
        """A separator's value."""
        return self.conf.get_str(name).encode()

    def count(self, group: str, name: str, amount: int) -> None:
        """Adds to one of the job's own counters."""
        self.user_counters[f"{group}.{name}"] += amount
        if len(self.user_counters) > (limit := self.conf.get_int("mapreduce.job.counters.max")):
            raise TaskFailure(
                f"Too many counters: {limit + 1} max={limit}. Raise mapreduce.job.counters.max."
            )

    def counted(self, counter: str, batches: Iterable[Records]) -> Iterator[Records]:
        """Passes batches on, counting their records and showing the guard some progress."""
        self.counters[counter] += 0
        for records in pulse.beating(batches):
            self.counters[counter] += records.count
            yield records

    def combined(self, combine: Stage, batches: Iterable[Records]) -> Iterator[Records]:
        output = combine(self.counted("COMBINE_INPUT_RECORDS", batches))
        return self.counted("COMBINE_OUTPUT_RECORDS", output)

    def input_records(self, lines: Lines) -> Records:
        """What the input format makes of some lines."""
        if self.twins.input_format == "TextInputFormat":
            return lines.by_offset()
        name = "mapreduce.input.keyvaluelinerecordreader.key.value.separator"
        return lines.split(self.get_bytes(name)[:1])

    @cached_property
    def ordering(self) -> Ordering:
        specs = self.twins.sort_fields
        return Ordering(self._key_fields(specs).sort_keys if specs else None)

    @cached_property
    def partitioner(self) -> Partitioner:
        if (specs := self.twins.partition_fields) is None:
            return by_hash(lambda keys, key_type: key_type.hashes(keys), self.reducers)
        return by_hash(self._key_fields(specs).hashes, self.reducers)

    def environment(self, properties: dict[str, str]) -> dict[str, str]:
        """A container's environment, with each of these properties as a variable."""
        variables = {name: os.environ[name] for name in INHERITED if name in os.environ}
        # Last on the path, so that `python` and `python3` are found on any machine.
        folders = variables.get("PATH", os.defpath), str(Path(sys.executable).parent)
        variables["PATH"] = os.pathsep.join(folders)
        variables["PYTHONHASHSEED"] = str(self.setting.seed % (1 << 32))
        variables["HADOOP_ROOT_LOGGER"] = ""
        listed = self.conf.get_str("mapreduce.map.env" if self.is_map else "mapreduce.reduce.env")
        for name, value in _ASSIGNMENT.findall(listed):
            variables[name] = re.sub(r"\$(\w+)", lambda name: variables.get(name[1], ""), value)
        variables |= {_variable(name): value for name, value in properties.items()}
        variables |= {"PWD": str(self.work_dir), "TMPDIR": str(self.folder / "tmp")}
        return {
            name: value
            for name, value in variables.items()
            if name and "\0" not in value and len(value) <= _LONGEST_VARIABLE
        }

    def _key_fields(self, specs: tuple[KeySpec, ...]) -> KeyFields:
        return KeyFields(specs, self.get_bytes("mapreduce.map.output.key.field.separator"))


@cache
def _variable(name: str) -> str:
    return _UNSAFE.sub("_", name)
