"""Partitioning and sorting. The sort is stable: equal keys stay in the order that they came."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from actors.mapreduce.records import columns
from actors.mapreduce.records.batch import Records
from actors.mapreduce.records.columns import Column, Numbers
from actors.mapreduce.records.tally import repeats_often
from actors.mapreduce.records.writables import Writable

type Comparator = Callable[[Column, Writable], Column]
"""Maps keys to byte strings whose plain order is the order wanted."""
type Partitioner = Callable[[Column, Writable], Numbers]
"""Maps keys to reducer numbers."""

_FEW = 256
_SLICE_ROWS = 1 << 15


class Partitioned(NamedTuple):
    """Partition p is the rows from `bounds[p]` to `bounds[p + 1]`."""

    records: Records
    bounds: list[int]


class Ordering(NamedTuple):
    """A job's sort order; by default that of the keys' own type."""

    comparator: Comparator | None = None

    def sort_keys(self, keys: Column, key_type: Writable) -> Column:
        if not self.comparator:
            return keys
        return columns.concat([self.comparator(part, key_type) for part in _slices(keys)])

    def sort(self, records: Records) -> Records:
        return self.partition(records, None, 1).records

    def partition(
        self, records: Records, partitioner: Partitioner | None, partitions: int
    ) -> Partitioned:
        """Sorts by partition, then key. Where keys repeat, only the distinct ones are compared."""
        keys, codes = records.keys, None
        if repeats_often(keys):
            encoded = pc.dictionary_encode(keys)
            keys, codes = encoded.dictionary, columns.to_numpy(encoded.indices)
        sort_keys = self.sort_keys(keys, records.key_type)
        order = argsort(sort_keys)
        bounds = [0, records.rows]
        numbers = np.zeros(len(keys), np.uint8)
        if partitioner and partitions > 1:
            parts = [partitioner(part, records.key_type) for part in _slices(keys)]
            numbers = np.concatenate(parts, dtype=np.min_scalar_type(partitions), casting="unsafe")
            order = order[numbers[order].argsort(kind="stable")]
            sizes = np.bincount(numbers if codes is None else numbers[codes], minlength=partitions)
            bounds = columns.running_total(sizes).tolist()
        if codes is not None:
            opens = np.ones(len(keys), bool)
            if self.comparator:  # which may take distinct keys as equal
                opens = changes(columns.take(sort_keys, order))
                opens[1:] |= np.diff(numbers[order]) != 0
            ranks = np.empty(len(keys), np.uint64)
            ranks[order] = opens.cumsum()
            order = _stable_argsort(ranks[codes])
        del keys, sort_keys  # makes room for the sorted copy
        return Partitioned(records.take(order), bounds)


def by_hash(hashes: Callable[[Column, Writable], Numbers], reducers: int) -> Partitioner:
    """Hadoop's way from a hash to a reducer: clear the sign bit, take the remainder."""
    return lambda keys, key_type: (hashes(keys, key_type) & 0x7FFFFFFF) % reducers


def is_sorted(items: Column) -> bool:
    return not pc.greater(items[:-1], items[1:]).true_count


def changes(items: Column) -> Numbers:
    """For each item, whether it differs from the one before. The first one does."""
    opens = np.ones(len(items), bool)
    opens[1:] = columns.to_numpy(pc.not_equal(items[1:], items[:-1]))
    return opens


def argsort(items: Column) -> Numbers:
    """A stable order. NumPy sorts by eight bytes; Arrow settles only the ties."""
    if len(items) < _FEW:
        return columns.to_numpy(pc.sort_indices(items)).astype(np.int64)
    prefixes = _prefixes(items)
    order = prefixes.argsort()
    prefixes = prefixes[order]
    # A stretch at a time, cut between ties: that is quicker, and takes less memory.
    cuts = [*dict.fromkeys(prefixes.searchsorted(prefixes[::_SLICE_ROWS]).tolist()), len(items)]
    for start, stop in itertools.pairwise(cuts):
        _settle_ties(items, order[start:stop], prefixes[start:stop])
    return order


def _settle_ties(items: Column, order: Numbers, prefixes: Numbers) -> None:
    same = prefixes[1:] == prefixes[:-1]
    if same.any():
        tied = np.append(same, False)
        tied[1:] |= same
        rows = np.sort(order[tied])
        order[tied] = rows[columns.to_numpy(pc.sort_indices(columns.take(items, rows)))]


def _slices(keys: Column) -> list[Column]:
    """Bounds the working memory of comparators and partitioners."""
    return [keys.slice(start, _SLICE_ROWS) for start in range(0, len(keys), _SLICE_ROWS)]


def _stable_argsort(ranks: Numbers) -> Numbers:
    """Packs each row's number under its rank, since sorting is far quicker than argsort."""
    ranks <<= 32
    ranks |= np.arange(len(ranks), dtype=np.uint32)
    ranks.sort()
    return ranks.astype(np.int32)


def _prefixes(items: Column) -> Numbers:
    """As numbers, the first eight bytes after those that all items share."""
    extremes = pc.min_max(items)
    low, high = extremes["min"].as_py(), extremes["max"].as_py()
    shared = next((at for at, byte in enumerate(low) if byte != high[at]), len(low))
    return columns.first_eight_bytes(
        pc.binary_slice(items, shared, shared + 8) if shared else items
    )
