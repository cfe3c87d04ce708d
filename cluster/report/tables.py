"""A run's events and attempts as Arrow tables. The columns are the same for every run."""

from itertools import batched

import msgspec
import pyarrow as pa

from actors.runtime.events import Record
from cluster.history.reader import Log
from cluster.history.state import state_at

_BATCH = 1 << 14


def _columns(kind: pa.DataType, names: str) -> list[pa.Field]:
    return [pa.field(name, kind) for name in names.split()]


EVENTS = pa.schema(
    [
        ("seq", pa.int64()),
        ("t", pa.float64()),
        *_columns(pa.string(), "actor event"),
        ("causes", pa.list_(pa.int64())),
        *_columns(pa.string(), "job task attempt type node reason fields"),
    ]
)
ATTEMPTS = pa.schema(
    [
        *_columns(pa.string(), "job task attempt type"),
        ("am", pa.int64()),
        *_columns(pa.string(), "why outcome reason node container locality"),
        *_columns(pa.float64(), "scheduled assigned launched started ended runtime progress"),
        ("counters", pa.map_(pa.string(), pa.int64())),
    ]
)
_EVENT_COLUMNS = frozenset(EVENTS.names)


def events_table(log: Log) -> pa.Table:
    groups = batched(map(_event_row, log), _BATCH, strict=False)
    batches = [pa.RecordBatch.from_pylist(list(rows), EVENTS) for rows in groups]
    return pa.Table.from_batches(batches, EVENTS)


def _event_row(record: Record) -> Record:
    """The fields with no column of their own go in `fields`, as JSON."""
    rest = {name: value for name, value in record.items() if name not in _EVENT_COLUMNS}
    return record | {"fields": msgspec.json.encode(rest)}


def attempts_table(log: Log) -> pa.Table:
    state = state_at(log)
    rows = [
        msgspec.structs.asdict(each) | {"attempt": each.id, "runtime": each.runtime(state.t)}
        for job in state.jobs.values()
        for each in job.attempts.values()
    ]
    return pa.Table.from_pylist(rows, ATTEMPTS)
