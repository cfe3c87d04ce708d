"""Columns of byte strings: Arrow binary arrays, seen from NumPy without a copy."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

type Column = Any
"""A `pyarrow.BinaryArray`; pyarrow ships no type information."""
type Numbers = NDArray[Any]
type Bytes = bytes | bytearray | memoryview

_MASKS = np.array([(1 << 64) - (1 << 8 * (8 - length)) for length in range(9)], np.uint64)
_UNCHECKED = pc.TakeOptions(boundscheck=False)


def column(items: Sequence[bytes | None]) -> Column:
    return pa.array(items, pa.binary())


def from_offsets(offsets: Numbers, data: Bytes | Numbers) -> Column:
    """Item i is `data[offsets[i]:offsets[i + 1]]`."""
    buffers = [None, pa.py_buffer(np.ascontiguousarray(offsets, np.int32)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.binary(), len(offsets) - 1, buffers, null_count=0)


def from_fixed(numbers: Numbers) -> Column:
    """Each number's bytes as one item."""
    width = numbers.itemsize
    offsets = np.arange(0, width * len(numbers) + 1, width, dtype=np.int32)
    return from_offsets(offsets, numbers.view(np.uint8))


def from_spans(data: Bytes | Numbers, starts: Numbers, ends: Numbers) -> Column:
    """Copies out spans of `data`, which ascend and do not overlap."""
    widths = ends - starts
    if not widths.any():
        return blanks(len(starts))
    if (widths == widths[0]).all():
        return from_fixed(_at_every_byte(data, f"V{widths[0]}")[starts])
    edges = np.empty(2 * len(starts), np.int32)
    edges[0::2] = starts
    edges[1::2] = ends
    return take(from_offsets(edges, data), np.arange(0, len(edges), 2, dtype=np.int32))


def blanks(count: int) -> Column:
    return repeat(b"", count)


def repeat(item: bytes, count: int) -> Column:
    if len(item) > 8:
        return _repeated(item, count)
    return _shared_repeats(item, 1 << count.bit_length()).slice(0, count)


def offsets_of(items: Column) -> Numbers:
    """Where each item starts in `content_of(items)`, and then where the last one ends."""
    offsets = _raw_offsets(items)
    return offsets - offsets[0] if offsets[0] else offsets


def lengths_of(items: Column) -> Numbers:
    offsets = _raw_offsets(items)
    return offsets[1:] - offsets[:-1]


def content_of(items: Column) -> Numbers:
    """All items' bytes, end to end."""
    offsets = _raw_offsets(items)
    return np.frombuffer(items.buffers()[2] or b"", np.uint8)[offsets[0] : offsets[-1]]


def take(items: Column, rows: Numbers) -> Column:
    return pc.call_function("array_take", [items, pa.array(rows)], _UNCHECKED)


def concat(parts: Sequence[Column]) -> Column:
    return parts[0] if len(parts) == 1 else pa.concat_arrays(parts)


def join(*parts: Column | bytes) -> Column:
    """Joins columns and constants row by row, twice as fast as Arrow's own function for it."""
    rows = next(len(part) for part in parts if not isinstance(part, bytes))
    pool = [column([part]) if isinstance(part, bytes) else part for part in parts]
    picks, base = np.empty((rows, len(parts)), np.int32), 0
    for number, items in enumerate(pool):
        picks[:, number] = np.arange(base, base + len(items), dtype=np.int32)
        base += len(items)
    joined = take(concat(pool), picks.ravel())
    return from_offsets(offsets_of(joined)[:: len(parts)], content_of(joined))


def first_eight_bytes(items: Column) -> Numbers:
    """As big-endian numbers, padded with zeros."""
    padded = np.concatenate([content_of(items), np.zeros(8, np.uint8)])
    numbers: Numbers = _at_every_byte(padded, "<u8")[offsets_of(items)[:-1]].byteswap(inplace=True)
    numbers &= _MASKS.take(lengths_of(items), mode="clip")
    return numbers


def to_numpy(array: Any) -> Numbers:
    result: Numbers = array.to_numpy(zero_copy_only=False)
    return result


def running_total(numbers: Numbers, dtype: type = np.int64) -> Numbers:
    """Sums of the first 0, 1, ... n numbers."""
    totals: Numbers = np.zeros(len(numbers) + 1, dtype)
    np.add.accumulate(numbers, out=totals[1:], dtype=dtype)
    return totals


def is_constant(items: Column) -> bool:
    """Whether all items are equal."""
    offsets, content = _raw_offsets(items), content_of(items)
    width = len(content) // max(1, len(items))
    if not (offsets[1:] - offsets[:-1] == width).all():
        return False
    return bool((content[width:] == content[: len(content) - width]).all())


def _repeated(item: bytes, count: int) -> Column:
    return from_offsets(np.arange(count + 1, dtype=np.int32) * len(item), item * count)


_shared_repeats = functools.lru_cache(maxsize=8)(_repeated)


def _at_every_byte(data: Bytes | Numbers, dtype: str) -> Numbers:
    """Overlapping items: one starts at each byte."""
    content = np.frombuffer(data, np.uint8)
    return np.ndarray(len(content) - np.dtype(dtype).itemsize + 1, dtype, content, strides=1)


def _raw_offsets(items: Column) -> Numbers:
    return np.frombuffer(items.buffers()[1], np.int32, len(items) + 1, 4 * items.offset)
