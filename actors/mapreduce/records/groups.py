"""Divides a sorted stream into the groups that a reducer is called with."""

import itertools
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any

import numpy as np
import pyarrow as pa

from actors.mapreduce.records import batch, columns
from actors.mapreduce.records.batch import Records
from actors.mapreduce.records.columns import Numbers
from actors.mapreduce.records.sorting import Ordering, changes


def marked(batches: Iterable[Records], ordering: Ordering) -> Iterator[tuple[Records, Numbers]]:
    """Each batch, with the rows at which a group starts."""
    last = None
    for records in batches:
        keys = ordering.sort_keys(records.keys, records.key_type)
        opens = changes(keys)
        opens[0] = keys[0].as_py() != last
        last = keys[-1].as_py()
        yield records, opens.nonzero()[0]


def one_by_one(
    batches: Iterable[Records], ordering: Ordering
) -> Iterator[tuple[Any, Iterator[Any]]]:
    """Each key with its values, as Python objects. No group has to fit in memory."""

    def stretches() -> Iterator[tuple[int, Any, list[Any]]]:
        groups = 0
        pieces = (*records.pieces() for records in batches)
        for records, starts in marked(pieces, ordering):
            values = records.value_type.decode(records.spread(records.values))
            keys = records.key_type.decode(columns.take(records.keys, starts))
            edges = [*columns.running_total(records.weights)[starts].tolist(), len(values)]
            if edges[0]:
                yield groups, None, values[: edges[0]]
            parts = map(values.__getitem__, itertools.starmap(slice, itertools.pairwise(edges)))
            yield from zip(itertools.count(groups + 1), keys, parts)
            groups += len(keys)

    for _, group in itertools.groupby(stretches(), itemgetter(0)):
        _, key, values = next(rest := iter(group))
        yield key, itertools.chain(values, itertools.chain.from_iterable(map(itemgetter(2), rest)))


def in_batches(batches: Iterable[Records], ordering: Ordering) -> Iterator[tuple[Any, Any]]:
    """Arrow arrays of keys and of lists of their values. Every group is whole."""
    held: list[Records] = []
    held_starts = np.zeros(0, np.int64)
    pieces = (*records.pieces(4 * batch.BATCH_BYTES) for records in batches)
    for records, starts in marked(pieces, ordering):
        if len(starts):
            if held:
                yield _as_lists(batch.concat([*held, records.slice(0, starts[0])]), held_starts)
            held, held_starts = [], starts - starts[0]
            records = records.slice(starts[0], records.rows)
        held.append(records)
    if held:
        yield _as_lists(batch.concat(held), held_starts)


def _as_lists(records: Records, starts: Numbers) -> tuple[Any, Any]:
    edges = np.append(starts, records.rows)
    if records.repeats is not None:
        edges = columns.running_total(records.repeats)[edges]
    values = records.spread(records.value_type.to_arrow(records.values))
    keys = records.key_type.to_arrow(columns.take(records.keys, starts))
    return keys, pa.LargeListArray.from_arrays(edges, values)
