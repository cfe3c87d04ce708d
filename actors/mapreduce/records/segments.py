"""Spills and map outputs on disk: a segment for each partition, each a row of blocks.

A block holds columns, so that it loads without a loop over records: a header, then the key
lengths, value lengths, repeats, key bytes and value bytes. Lengths in the index are IFile's.
"""

import io
import itertools
import os
import struct
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from actors.mapreduce.records import batch, codecs, columns, varints
from actors.mapreduce.records.batch import Records
from actors.mapreduce.records.columns import Bytes, Numbers
from actors.mapreduce.records.index import Segment
from actors.mapreduce.records.passes import CHECKSUM_BYTES, END_BYTES
from actors.mapreduce.records.sorting import Ordering, Partitioned, is_sorted
from actors.mapreduce.records.writables import WRITABLES

BLOCK_BYTES = 256 << 10

_HEADER = struct.Struct("<IIIBB?")
"""Stored bytes, rows, key bytes, key type, value type, whether there are repeats."""


class Run(NamedTuple):
    """A segment and the file that it is in."""

    path: str
    segment: Segment
    codec: str | None = None

    def blocks(self) -> Iterator[Block]:
        position, end = self.segment.offset, self.segment.offset + self.segment.size
        descriptor = os.open(self.path, os.O_RDONLY)  # a file object costs more than a small read
        try:
            while position < end:
                size, *layout = _HEADER.unpack(os.pread(descriptor, _HEADER.size, position))
                body = os.pread(descriptor, size, position + _HEADER.size)
                position += _HEADER.size + size
                if self.codec:
                    body = b"".join(codecs.decompress(self.codec, io.BytesIO(body)))
                yield Block(body, *layout)
        finally:
            os.close(descriptor)


class Block(NamedTuple):
    body: bytes
    rows: int
    key_bytes: int
    key_type: int
    value_type: int
    repeated: bool


def load(blocks: Iterable[Block]) -> Records:
    """The records of one or more blocks, at a cost for each block of a few slices."""
    alike = itertools.groupby(blocks, lambda b: (b.key_type, b.value_type, b.repeated))
    return batch.concat([_load_alike(list(group)) for _, group in alike])


def _load_alike(blocks: list[Block]) -> Records:
    parts = []
    for body, rows, key_bytes, _, _, repeated in blocks:
        view, step = memoryview(body), 4 * rows
        keys = step * (2 + repeated)
        numbers = view[:step], view[step : 2 * step], view[2 * step : keys]
        parts.append((*numbers, view[keys : keys + key_bytes], view[keys + key_bytes :]))
    key_lengths, value_lengths, repeats, key_data, value_data = map(
        b"".join, zip(*parts, strict=True)
    )

    def column(lengths: bytes, data: bytes) -> columns.Column:
        offsets = columns.running_total(np.frombuffer(lengths, np.int32), np.int32)
        return columns.from_offsets(offsets, data)

    return Records(
        column(key_lengths, key_data),
        column(value_lengths, value_data),
        WRITABLES[blocks[0].key_type],
        WRITABLES[blocks[0].value_type],
        np.frombuffer(repeats, np.uint32) if repeats else None,
    )


class _Layout:
    """A batch, prepared once so that any stretch of its rows is cheap to write."""

    def __init__(self, records: Records) -> None:
        self.records = records
        self._types = WRITABLES.index(records.key_type), WRITABLES.index(records.value_type)
        both = records.keys, records.values
        self._numbers = [columns.lengths_of(items).data for items in both]
        if records.repeats is not None:
            self._numbers.append(records.repeats.data)
        self._keys, self._values = (columns.content_of(items).data for items in both)
        self._key_at, self._value_at = (columns.offsets_of(items).data for items in both)
        self._footprints = columns.running_total(records.footprints())
        self.counts = columns.running_total(records.weights).data
        self.lengths = columns.running_total(_ifile_sizes(records) * records.weights).data

    def cuts(self, start: int, stop: int) -> list[int]:
        """Where to cut these rows into blocks."""
        first, last = self._footprints.data[start], self._footprints.data[stop]
        if last - first <= BLOCK_BYTES:
            return [start, stop]
        cuts = self._footprints.searchsorted(np.arange(first, last, BLOCK_BYTES))
        return list(dict.fromkeys([*cuts.tolist(), stop]))

    def block(self, start: int, stop: int, codec: str | None) -> tuple[bytes, bytes]:
        keys = self._keys[self._key_at[start] : self._key_at[stop]]
        values = self._values[self._value_at[start] : self._value_at[stop]]
        body = b"".join([*(numbers[start:stop] for numbers in self._numbers), keys, values])
        if codec:
            body = codecs.compress(codec, body)
        repeated = self.records.repeats is not None
        return _HEADER.pack(len(body), stop - start, len(keys), *self._types, repeated), body


class SegmentWriter:
    """Writes one segment after another to a new file."""

    def __init__(self, path: Path, codec: str | None = None) -> None:
        self._path = str(path)
        self._file = path.open("wb", buffering=BLOCK_BYTES)
        self._codec = codec
        self._segments: list[Segment] = []
        self._offset = 0
        self._open_segment()

    def write_segment(self, batches: Iterable[Records], doubted: Ordering | None = None) -> None:
        """Adds one segment. If its order is `doubted`, the index says whether it holds."""
        ordered, last = True, b""
        for records in batches:
            self._write_rows(_Layout(records), 0, records.rows)
            if doubted and ordered:
                keys = doubted.sort_keys(records.keys, records.key_type)
                ordered, last = last <= keys[0].as_py() and is_sorted(keys), keys[-1].as_py()
        self._end_segment(ordered)

    def write_partitions(self, partitioned: Partitioned) -> None:
        """Adds a whole segment for each partition."""
        layout = _Layout(partitioned.records)
        for start, stop in itertools.pairwise(partitioned.bounds):
            self._write_rows(layout, start, stop)
            self._end_segment(ordered=True)

    def close(self) -> list[Run]:
        self._file.close()
        return [Run(self._path, segment, self._codec) for segment in self._segments]

    def _end_segment(self, ordered: bool) -> None:
        raw = stored = self._length + END_BYTES
        if self._meter:
            stored = self._metered + len(self._meter.compress(b"\xff\xff") + self._meter.flush())
        place = self._offset, self._size, self._checksum
        self._segments.append(Segment(*place, self._count, raw, stored + CHECKSUM_BYTES, ordered))
        self._offset += self._size
        self._open_segment()

    def _open_segment(self) -> None:
        self._size = self._checksum = self._count = self._length = self._metered = 0
        # Columns compress better than an IFile does, so the IFile is compressed too, and measured.
        self._meter = codecs.COMPRESSORS[self._codec]() if self._codec else None

    def _write_rows(self, layout: _Layout, start: int, stop: int) -> None:
        if start == stop:
            return
        self._count += layout.counts[stop] - layout.counts[start]
        self._length += layout.lengths[stop] - layout.lengths[start]
        for first, last in itertools.pairwise(layout.cuts(start, stop)):
            for part in layout.block(first, last, self._codec):
                self._size += self._file.write(part)
                self._checksum = zlib.crc32(part, self._checksum)
        if self._meter:
            for piece in layout.records.slice(start, stop).pieces():
                self._metered += len(self._meter.compress(_as_ifile(piece)))


def _ifile_sizes(records: Records) -> Numbers:
    keys, values = records.key_type.sizes(records.keys), records.value_type.sizes(records.values)
    sizes: Numbers = keys + values + (varints.sizes(keys) + varints.sizes(values))
    return sizes.astype(np.int64)


def _as_ifile(records: Records) -> Bytes:
    keys = records.key_type.serialised(records.keys)
    values = records.value_type.serialised(records.values)
    prefixes = (varints.encode(columns.lengths_of(items)) for items in (keys, values))
    return columns.content_of(records.spread(columns.join(*prefixes, keys, values))).data
