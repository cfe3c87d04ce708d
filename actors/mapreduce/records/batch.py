"""A batch of records, the unit that the whole data path works on."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from actors.mapreduce.records import columns
from actors.mapreduce.records.columns import Column, Numbers
from actors.mapreduce.records.errors import TaskFailure
from actors.mapreduce.records.writables import BYTES, NULL, OBJECT, Writable

BATCH_BYTES = 1 << 20
"""Large enough to hide Python's overhead, small enough to stay in the processor's cache."""

RECORD_LIMIT_BYTES = 32 << 20


@dataclass(frozen=True, slots=True)
class Records:
    """Rows of keys and values. A row may stand for several identical records in a row."""

    keys: Column
    values: Column
    key_type: Writable = BYTES
    value_type: Writable = BYTES
    repeats: Numbers | None = None
    """How many records each row stands for; `None` if one each."""

    @property
    def rows(self) -> int:
        return len(self.keys)

    @property
    def count(self) -> int:
        return self.rows if self.repeats is None else int(self.repeats.sum())

    @property
    def weights(self) -> Numbers:
        return np.ones(self.rows, np.uint32) if self.repeats is None else self.repeats

    def footprints(self) -> Numbers:
        """The bytes of memory that each row takes."""
        sizes: Numbers = columns.lengths_of(self.keys) + columns.lengths_of(self.values) + 8
        return sizes

    def slice(self, start: int, stop: int) -> Records:
        repeats = None if self.repeats is None else self.repeats[start:stop]
        keys, values = self.keys.slice(start, stop - start), self.values.slice(start, stop - start)
        return Records(keys, values, self.key_type, self.value_type, repeats)

    def take(self, rows: Numbers) -> Records:
        repeats = None if self.repeats is None else self.repeats[rows]
        keys, values = columns.take(self.keys, rows), columns.take(self.values, rows)
        return Records(keys, values, self.key_type, self.value_type, repeats)

    def without_keys(self) -> Records:
        return replace(self, keys=columns.blanks(self.rows), key_type=NULL)

    def spread(self, items: Column) -> Column:
        """Turns an Arrow array with an item for each row into one with an item for each record."""
        if self.repeats is None:
            return items
        return columns.take(items, np.repeat(np.arange(self.rows, dtype=np.int32), self.repeats))

    def pieces(self, limit_bytes: int = BATCH_BYTES) -> Iterator[Records]:
        """The same records, in batches that take about `limit_bytes` when spread."""
        footprints, weights = self.footprints(), self.weights
        sizes = np.multiply(footprints, weights, dtype=np.int64)
        if sizes.sum() <= limit_bytes:
            yield from [self] if self.rows else []
            return
        totals = columns.running_total(sizes)
        before = columns.running_total(weights)
        marks = np.arange(0, totals[-1], limit_bytes)
        rows = totals.searchsorted(marks, "right") - 1
        cuts = before[rows] + (marks - totals[rows]) // footprints[rows]
        for start, stop in itertools.pairwise(dict.fromkeys([*cuts.tolist(), int(before[-1])])):
            first, last = before.searchsorted(start, "right") - 1, before.searchsorted(stop)
            piece = self.slice(int(first), int(last))
            if self.repeats is not None:
                repeats = np.diff(before[first : last + 1].clip(start, stop)).astype(np.uint32)
                piece = replace(piece, repeats=repeats)
            yield piece


def concat(batches: Sequence[Records]) -> Records:
    """One batch from several. Values of unlike types become objects; keys must agree."""
    first = batches[0]
    if len(batches) == 1:
        return first
    for other in batches:
        check_key_type(first.key_type, other.key_type)
    value_type, values = first.value_type, [batch.values for batch in batches]
    if any(batch.value_type is not value_type for batch in batches):
        value_type = OBJECT
        values = [OBJECT.encode(batch.value_type.decode(batch.values)) for batch in batches]
    plain = all(batch.repeats is None for batch in batches)
    return Records(
        columns.concat([batch.keys for batch in batches]),
        columns.concat(values),
        first.key_type,
        value_type,
        None if plain else np.concatenate([batch.weights for batch in batches]),
    )


def check_key_type(expected: Writable, received: Writable) -> None:
    if received is not expected:
        raise TaskFailure(
            f"Type mismatch in key from map: expected {expected.name}, received {received.name}. "
            "All keys that a job sorts must have one type."
        )


def chunked[T](rows: Iterator[T]) -> Iterator[tuple[T, ...]]:
    """Groups of a few thousand rows, for the paths that make records one at a time."""
    return itertools.batched(rows, 4096, strict=False)
