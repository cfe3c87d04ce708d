"""The Streaming bridge: records become lines for a program, and its lines become records."""

import errno
import functools
from collections.abc import Iterable, Iterator

from actors.mapreduce.execution import commands, twins
from actors.mapreduce.execution.contract import StreamingProgram
from actors.mapreduce.execution.pipes import Child
from actors.mapreduce.execution.reporter import Reporter
from actors.mapreduce.execution.task import Stage, Task
from actors.mapreduce.records import aggregate
from actors.mapreduce.records.batch import Records
from actors.mapreduce.records.columns import Bytes
from actors.mapreduce.records.errors import TaskFailure
from actors.mapreduce.records.lines import Lines, as_text, whole_lines
from actors.mapreduce.records.sorting import Partitioner

_HOST_ERRORS = (errno.ENOMEM, errno.EAGAIN, errno.EMFILE, errno.ENFILE)


class StreamingJob:
    new_api = False
    partitioner: Partitioner | None = None

    def __init__(self, program: StreamingProgram, task: Task) -> None:
        self._program = program
        self._task = task
        self.combine: Stage | None = None
        if program.reducer == twins.AGGREGATE:
            self.combine = aggregate.combine
        elif program.combiner is not None:
            self.combine = self._stage("combiner", program.combiner, aggregate.combine)

    def map(self, blocks: Iterable[Lines]) -> Iterator[Records]:
        task, command = self._task, self._program.mapper
        if not twins.of_stage("mapper", command):
            return self._pipe("mapper", str(command), self._mapper_input(blocks))
        sorts_offsets = task.reducers and task.twins.input_format == "TextInputFormat"
        if sorts_offsets and not twins.of_stage("reducer", self._program.reducer):
            raise TaskFailure(
                "Type mismatch in key from map: expected org.apache.hadoop.io.Text, received "
                "org.apache.hadoop.io.LongWritable. The identity mapper passes on each line's "
                "offset as its key; use cat as the mapper.",
                0,
            )
        return (task.input_records(lines) for lines in blocks)

    def reduce(self, batches: Iterable[Records]) -> Iterator[Records]:
        return self._stage("reducer", self._program.reducer, aggregate.reduce)(batches)

    def close(self) -> None:
        """Every program has ended with its stage."""

    def _stage(self, role: str, command: str | None, aggregator: Stage) -> Stage:
        if twin := twins.of_stage(role, command):
            return aggregator if twin == twins.AGGREGATE else iter
        return functools.partial(self._pipe_records, role, str(command))

    def _mapper_input(self, blocks: Iterable[Lines]) -> Iterator[Bytes]:
        task = self._task
        plain = task.twins.input_format == "TextInputFormat"
        switch = "stream.map.input.ignoreKey"
        ignore_key = task.conf.get_bool(switch) if task.conf.is_set(switch) else plain
        separator = task.get_bytes("stream.map.input.field.separator")
        for lines in blocks:
            if ignore_key and plain:
                yield lines.normalised()
            else:
                records = task.input_records(lines)
                yield from as_text(records.without_keys() if ignore_key else records, separator)

    def _pipe_records(
        self, role: str, command: str, batches: Iterable[Records]
    ) -> Iterator[Records]:
        separator = self._task.get_bytes("stream.reduce.input.field.separator")
        chunks = (*as_text(records, separator) for records in batches)
        return self._pipe(role, command, chunks)

    def _pipe(self, role: str, command: str, chunks: Iterable[Bytes]) -> Iterator[Records]:
        task = self._task
        side = "map" if role == "mapper" else "reduce"
        separator = task.get_bytes(f"stream.{side}.output.field.separator")
        key_fields = task.conf.get_int(f"stream.num.{side}.output.key.fields")
        reporter = Reporter(task)
        with Child(chunks, reporter.hear) as child:
            # Hadoop starts a reducer that has no input, but listens to nothing that it says.
            reporter.counts = heeded = child.prime() or role == "mapper"
            self._start(child, role, command)
            for lines in whole_lines(child.output(), f"the {role}'s output"):
                if heeded:
                    yield lines.split(separator, key_fields)
            reporter.close()
            self._judge(child, role, command)
        if reporter.status is not None and heeded and role != "combiner":
            task.status = reporter.status

    def _start(self, child: Child, role: str, command: str) -> None:
        name, *arguments = commands.split(command)
        environment = self._environment
        path = commands.locate(name, self._task.work_dir, environment["PATH"])
        cause = "error=2, No such file or directory"
        try:
            if path:
                child.start([str(path), *arguments], self._task.work_dir, environment)
                return
        except ValueError as error:
            cause = str(error)
        except OSError as error:
            if error.errno in _HOST_ERRORS:
                raise
            cause = f"error={error.errno}, {error.strerror}"
        advice = commands.advice(command, self._task.work_dir, environment["PATH"])
        raise TaskFailure(f'Cannot run program "{name}" as the {role}: {cause}.{advice}', 0)

    def _judge(self, child: Child, role: str, command: str) -> None:
        task = self._task
        consumed = None if role == "combiner" else child.consumed()
        progress = 1.0 if consumed is None else min(1.0, consumed / task.input_bytes)
        if child.exit_code and task.conf.get_bool("stream.non.zero.exit.is.failure"):
            advice = commands.advice(command, task.work_dir, self._environment["PATH"])
            raise TaskFailure(
                f"PipeMapRed.waitOutputThreads(): subprocess failed with code {child.exit_code}. "
                f"It was the {role}, {command}.{advice}",
                progress,
            )
        if child.broke_pipe():
            raise TaskFailure(
                f"java.io.IOException: Broken pipe. The {role}, {command}, ended before it had "
                "read its input. A Streaming program must read to the end.",
                progress,
            )

    @functools.cached_property
    def _environment(self) -> dict[str, str]:
        environment = self._task.environment(self._task.conf.listing())
        return environment | dict(self._program.env) | {"TMPDIR": environment["TMPDIR"]}
