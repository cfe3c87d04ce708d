"""Merges sorted runs in bounded memory. Equal keys come out in the order of their runs."""

import bisect
import heapq
import itertools
import tempfile
from collections.abc import Iterator, Sequence
from operator import itemgetter, methodcaller
from pathlib import Path
from typing import Any

import numpy as np

from actors.mapreduce.records import batch, segments
from actors.mapreduce.records.batch import Records
from actors.mapreduce.records.segments import Run, SegmentWriter
from actors.mapreduce.records.sorting import Ordering
from actors.mapreduce.records.writables import BYTES

WINDOW_BYTES = 8 << 20
"""About how much is sorted at a time."""
FAN_IN = 64


class _Cursor:
    """The part of a run that has been loaded and not yet passed on."""

    def __init__(self, run: Run, ordering: Ordering, share_bytes: int) -> None:
        self._blocks = run.blocks()
        self._next = next(self._blocks, None)
        self._ordering = ordering
        self._share_bytes = share_bytes
        self._row_bytes = 0.0
        self.window: Records | None = None
        self.refill()

    @property
    def has_more(self) -> bool:
        return self._next is not None

    def refill(self) -> None:
        rows = self.window.rows if self.window else 0
        size = rows * self._row_bytes
        if not self._next or size > self._share_bytes / 2:
            return
        blocks = []
        while self._next and size < self._share_bytes:
            blocks.append(self._next)
            rows, size = rows + self._next.rows, size + len(self._next.body)
            self._next = next(self._blocks, None)
        self._row_bytes = size / rows
        loaded = segments.load(blocks)
        self.window = batch.concat([self.window, loaded]) if self.window else loaded
        self.sort_keys = self._ordering.sort_keys(self.window.keys, self.window.key_type)

    def take(self, bound: bytes | None, inclusive: bool) -> Records | None:
        """Removes the rows up to `bound`, or all rows."""
        if not self.window:
            return None
        rows = count = self.window.rows
        if bound is not None:
            search = bisect.bisect_right if inclusive else bisect.bisect_left
            count = search(self.sort_keys, bound, key=methodcaller("as_py"))
        taken = self.window.slice(0, count) if count else None
        self.window = self.window.slice(count, rows) if count < rows else None
        self.sort_keys = self.sort_keys.slice(count)
        return taken


def merge(runs: Sequence[Run], ordering: Ordering, scratch: Path) -> Iterator[Records]:
    """Too many runs for one pass need a temporary folder in `scratch`."""
    runs = [run for run in runs if run.segment.records]
    if not runs:
        return
    ordered = all(run.segment.ordered for run in runs)
    if ordered and sum(map(_bytes_loaded, runs)) <= WINDOW_BYTES:
        records = segments.load(*run.blocks() for run in runs)
        yield ordering.sort(records) if len(runs) > 1 else records
    elif len(runs) <= FAN_IN:
        yield from (_merge_by_window if ordered else _merge_by_heap)(runs, ordering)
    else:
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            writer = SegmentWriter(Path(folder, "merged"))
            for start in range(0, len(runs), FAN_IN):
                merged = merge(runs[start : start + FAN_IN], ordering, scratch)
                writer.write_segment(merged, None if ordered else ordering)
            yield from merge(writer.close(), ordering, scratch)


def _bytes_loaded(run: Run) -> int:
    return run.segment.raw_length + 12 * run.segment.records if run.codec else run.segment.size


def _merge_by_window(runs: Sequence[Run], ordering: Ordering) -> Iterator[Records]:
    """Sorts, again and again, all loaded rows that nothing still on disk can precede."""
    cursors = [_Cursor(run, ordering, WINDOW_BYTES // len(runs)) for run in runs]
    while cursors:
        ends = [(c.sort_keys[-1].as_py(), n) for n, c in enumerate(cursors) if c.has_more]
        bound, owner = min(ends, default=(None, 0))
        taken = [cursor.take(bound, number <= owner) for number, cursor in enumerate(cursors)]
        parts = [part for part in taken if part]
        yield ordering.sort(batch.concat(parts)) if len(parts) > 1 else parts[0]
        for cursor in cursors:
            cursor.refill()
        cursors = [cursor for cursor in cursors if cursor.window]


def _merge_by_heap(runs: Sequence[Run], ordering: Ordering) -> Iterator[Records]:
    """Row by row, as Hadoop does: from a combiner's unsorted runs, the same mess."""

    def rows(run: Run) -> Iterator[tuple[Any, ...]]:
        for block in run.blocks():
            records = segments.load([block])
            sort_keys = ordering.sort_keys(records.keys, records.key_type)
            fields = map(BYTES.decode, (sort_keys, records.keys, records.values))
            types = itertools.repeat((records.key_type, records.value_type))
            yield from zip(types, *fields, records.weights.tolist(), strict=False)

    for types, alike in itertools.groupby(
        heapq.merge(*map(rows, runs), key=itemgetter(1)), itemgetter(0)
    ):
        for chunk in batch.chunked(alike):
            _, _, keys, values, repeats = zip(*chunk, strict=True)
            yield Records(
                BYTES.encode(keys),
                BYTES.encode(values),
                types[0],
                types[1],
                np.array(repeats, np.uint32),
            )
