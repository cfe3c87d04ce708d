"""Turns what a Python job emits, pairs or arrays, into records."""

import itertools
import pickle
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from actors.mapreduce.records import columns
from actors.mapreduce.records.batch import BATCH_BYTES, Records, check_key_type
from actors.mapreduce.records.columns import Column
from actors.mapreduce.records.writables import (
    BYTES,
    FLOAT,
    INT,
    NULL,
    OBJECT,
    STR,
    TUPLE,
    Pickled,
    Writable,
    text_of,
)
from actors.runtime.workers import pulse

_ATOMS = {str: STR, bytes: BYTES, int: INT, float: FLOAT, type(None): NULL}
_NARROWER = {
    pa.large_string().id: pa.string(),
    pa.large_binary().id: pa.binary(),
    pa.uint64().id: pa.int64(),
}
_MOST_PAIRS = 1 << 15


def from_pairs(pairs: Iterator[Any], *, final: bool) -> Iterator[Records]:
    """`final` output goes straight to a part file, so its keys need no order."""
    freeze_key, freeze_value = (_as_text, _as_text) if final else (_as_key, _as_value)
    atoms, size = _ATOMS, 64
    keys: list[Any] = []
    with pulse.watching(lambda: len(keys)):
        while True:
            keys, values = [], []
            for key, value in itertools.islice(pairs, size):
                keys.append(key if type(key) in atoms else freeze_key(key))
                values.append(value if type(value) in atoms else freeze_value(value))
            if not keys:
                return
            key_type, key_column = _encode(keys) if final else _encode_keys(keys)
            value_type, value_column = _encode(values)
            yield Records(key_column, value_column, key_type, value_type)
            used = len(columns.content_of(key_column)) + len(columns.content_of(value_column))
            size = min(_MOST_PAIRS, 8 * size, 1 + size * BATCH_BYTES // (used + 1))


def from_arrays(pairs: Iterable[Any], *, final: bool) -> Iterator[Records]:
    """Each pair is two columns. One of them may be a single value, which then fills it."""
    for pair in pairs:
        keys, values = (side if _is_column(side) else None for side in pair)
        lengths = [len(side) for side in (keys, values) if side is not None]
        if len(set(lengths)) != 1:
            raise ValueError(
                f"a batch needs arrays of keys and values of one length, not {lengths}"
            )
        if not lengths[0]:
            continue
        encoded = [_encode_array(side, lengths[0]) for side in pair]
        if encoded[0] and encoded[1]:
            (key_type, key_column), (value_type, value_column) = encoded[0], encoded[1]
            yield Records(key_column, value_column, key_type, value_type)
        else:
            items = (_items(side, lengths[0]) for side in pair)
            yield from from_pairs(zip(*items, strict=True), final=final)


def _is_column(side: object) -> bool:
    return isinstance(side, pa.Array | pa.ChunkedArray | np.ndarray | list)


def _items(side: Any, length: int) -> Iterable[Any]:
    if not _is_column(side):
        return itertools.repeat(side, length)
    items: Iterable[Any] = side if isinstance(side, list | np.ndarray) else side.to_pylist()
    return items


def _encode_array(side: Any, length: int) -> tuple[Writable, Column] | None:
    """A column of one plain type, without a loop. `None` for anything else."""
    if type(side) in _ATOMS:
        writable, one = _encode([side])
        return writable, columns.repeat(one[0].as_py(), length)
    if isinstance(side, pa.ChunkedArray):
        side = side.combine_chunks()
    elif isinstance(side, np.ndarray) and side.dtype.kind in "iuf":
        side = pa.array(side)
    if not isinstance(side, pa.Array) or side.null_count:
        return None
    if side.type.id in _NARROWER:  # An extension type has no hash.
        side = side.cast(_NARROWER[side.type.id])
    if side.type == pa.string():
        return STR, side.view(pa.binary())
    if side.type == pa.binary():
        return BYTES, side
    if pa.types.is_integer(side.type):
        return INT, INT.encode(side.to_numpy())
    if pa.types.is_floating(side.type):
        return FLOAT, FLOAT.encode(side.to_numpy())
    return None


def _encode(items: Sequence[Any]) -> tuple[Writable, Column]:
    types = set(map(type, items))
    writable = _ATOMS.get(types.pop(), OBJECT) if len(types) == 1 else OBJECT
    try:
        return writable, writable.encode(items)
    except OverflowError:
        return OBJECT, OBJECT.encode(items)


def _encode_keys(keys: Sequence[Any]) -> tuple[Writable, Column]:
    first, *others = (_ATOMS.get(kind, TUPLE) for kind in dict.fromkeys(map(type, keys)))
    for other in others:
        check_key_type(first, other)
    try:
        return first, first.encode(keys)
    except OverflowError:
        raise ValueError("an int in a key must fit in 64 bits") from None


def _as_key(key: Any) -> Any:
    """The plain, immutable value that a key stands for."""
    if isinstance(key, tuple | list):
        return tuple([field if type(field) in _ATOMS else _as_key(field) for field in key])
    if isinstance(key, np.generic):
        key = key.item()
    if type(key) is bool:
        return key
    for atom in _ATOMS:
        if isinstance(key, atom):
            return atom(key)
    raise TypeError(f"a key must be a str, bytes, number, None or tuple, not {type(key).__name__}")


def _as_value(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    return Pickled(pickle.dumps(value))


def _as_text(item: Any) -> str:
    return text_of(item).decode(errors="surrogateescape")
