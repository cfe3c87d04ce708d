"""The records of a `.jhist`: a line that names the form, a line of Avro schema, then events."""

import io
from collections.abc import Iterator
from itertools import count
from typing import Annotated, Any, NamedTuple

import fastavro
import msgspec
from fastavro.schema import SchemaParseException, UnknownType
from msgspec import Meta, Struct

from cluster.scenario import ScenarioError
from cluster.scenario.errors import Place
from cluster.traces import limits

JSON = b"Avro-Json"
FORMS = JSON, b"Avro-Binary"

Long = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
Count = Annotated[int, Meta(ge=0, le=limits.TASKS)]

_SIZED_TYPES = ("boolean", "int", "long", "float", "double", "bytes", "string")
# fastavro has no exception of its own for bytes that do not fit the schema.
_MISFITS = (ValueError, LookupError, OverflowError, TypeError, RecursionError)


class Counter(Struct):
    name: str
    value: Long


class CounterGroup(Struct):
    counts: list[Counter]


class Counters(Struct):
    groups: list[CounterGroup]


class Event(Struct, rename="camel"):
    """The fields that matter here, of every kind of event. Older Hadoops lack some."""

    jobid: str = ""
    job_name: str = ""
    user_name: str = ""
    job_queue_name: str = ""
    total_maps: Count = 0
    total_reduces: Count = 0
    uberized: bool = False
    node_manager_host: str = ""
    taskid: str = ""
    attempt_id: str = ""
    tracker_name: str = ""
    hostname: str = ""
    rackname: str = ""
    status: str = ""
    error: str = ""
    submit_time: Long | None = None
    start_time: Long | None = None
    finish_time: Long | None = None


class Record(NamedTuple):
    where: Place
    type: str
    event: Event
    counters: Counters | None


class _Envelope(Struct):
    type: str
    event: dict[str, Any]


def read_records(form: bytes, stream: io.BufferedIOBase, file: str) -> Iterator[Record]:
    """`stream` stands after the first line."""
    schema = _read_schema(stream, file)
    raw = _json_records(stream, file) if form == JSON else _binary_records(stream, schema, file)
    for where, data in raw:
        try:
            envelope = msgspec.convert(data, _Envelope)
            fields = envelope.event
            if form == JSON:  # which wraps a union's value in the name of its branch
                fields = msgspec.convert(next(iter(fields.values()), None), dict)
            event, counters = msgspec.convert(fields, Event), None
            if envelope.type.endswith("_ATTEMPT_FINISHED"):
                counters = msgspec.convert(fields.get("counters"), Counters | None)
        except msgspec.ValidationError as error:
            raise ScenarioError(where, f"is not a history event: {error}") from None
        yield Record(where, envelope.type, event, counters)


def _read_schema(stream: io.BufferedIOBase, file: str) -> Any:
    try:
        schema = msgspec.json.decode(stream.readline(limits.RECORD_BYTES), type=dict)
        _check_bounded(schema, set())
        return fastavro.parse_schema(schema)
    except (*_MISFITS, AttributeError, msgspec.DecodeError, SchemaParseException, UnknownType):
        cause = "is not the Avro schema of a job history; the file is damaged or truncated"
        raise ScenarioError(Place(file, 2), cause) from None


def _check_bounded(schema: Any, defined: set[str]) -> None:
    """Refuses recursion and types of no size, with which a few bytes could decode for ever."""
    match schema:
        case str() if schema in _SIZED_TYPES or schema.rpartition(".")[2] in defined:
            pass
        case list():
            for branch in schema:
                if branch != "null":
                    _check_bounded(branch, defined)
        case {"type": "record", "name": str(name), "fields": [_, *_] as fields}:
            defined.discard(name := name.rpartition(".")[2])
            for field in fields:
                _check_bounded(field["type"], defined)
            defined.add(name)
        case {"type": "enum", "name": str(name)}:
            defined.add(name.rpartition(".")[2])
        case {"type": "array", "items": inner} | {"type": "map", "values": inner} | {"type": inner}:
            _check_bounded(inner, defined)
        case _:
            raise ValueError(schema)


def _json_records(stream: io.BufferedIOBase, file: str) -> Iterator[tuple[Place, object]]:
    size = 0
    for number, line in enumerate(iter(lambda: stream.readline(limits.RECORD_BYTES), b""), 3):
        size += len(line)
        check_size(size, number, file)
        if line.isspace():
            continue
        where = Place(file, number)
        if len(line) == limits.RECORD_BYTES:
            raise ScenarioError(where, f"is longer than {limits.RECORD_BYTES >> 20} MB")
        try:
            yield where, msgspec.json.decode(line)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise ScenarioError(where, f"is damaged or truncated: {error}") from None


def _binary_records(
    stream: io.BufferedIOBase, schema: Any, file: str
) -> Iterator[tuple[Place, object]]:
    """Decodes from a window in memory, so that a damaged length cannot ask for more than that."""
    window, end, size, more = io.BytesIO(), 0, 0, True
    for number in count(1):
        if more and end - window.tell() < limits.RECORD_BYTES:
            fresh = stream.read(2 * limits.RECORD_BYTES)
            data = window.read() + fresh
            window, end, size, more = io.BytesIO(data), len(data), size + len(fresh), bool(fresh)
        check_size(size, number, file)
        if window.tell() == end:
            return
        where = Place(f"{file}: record {number}")
        try:
            yield where, fastavro.schemaless_reader(window, schema, handle_unicode_errors="replace")
        except (*_MISFITS, EOFError):
            raise ScenarioError(where, "is damaged or truncated") from None


def check_size(size: int, records: int, file: str) -> None:
    if size > limits.HISTORY_BYTES or records > limits.RECORDS:
        most = f"{limits.HISTORY_BYTES >> 30} GB and {limits.RECORDS:,} records"
        raise ScenarioError(Place(file), f"is too large; a history has at most {most}")
