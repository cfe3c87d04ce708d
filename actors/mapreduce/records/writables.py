"""The types of keys and values, after Hadoop's Writables.

Whatever its type, a column holds byte strings, encoded so that keys sort as unsigned bytes.
Sorting, merging and storage therefore know one representation.
"""

import marshal
import pickle
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from actors.mapreduce.records import columns, varints
from actors.mapreduce.records.columns import Column, Numbers
from actors.mapreduce.records.errors import TaskFailure
from actors.mapreduce.records.hashing import hash_bytes

_SIGN = np.uint64(1 << 63)


class Writable:
    """Byte strings, as Hadoop's Text. The other types override what differs."""

    name = "bytes"

    def encode(self, items: Sequence[Any]) -> Column:
        return columns.column(items)

    def decode(self, items: Column) -> list[Any]:
        decoded: list[Any] = columns.to_numpy(self.to_arrow(items)).tolist()
        return decoded

    def to_arrow(self, items: Column) -> Any:
        return items

    def text(self, items: Column) -> Column:
        """As TextOutputFormat writes them; null where it writes nothing."""
        return items

    def sizes(self, items: Column) -> Numbers:
        """How many bytes Hadoop would serialise each to."""
        lengths = columns.lengths_of(items)
        lengths += varints.sizes(lengths)
        return lengths

    def serialised(self, items: Column) -> Column:
        return columns.join(varints.encode(columns.lengths_of(items)), items)

    def hashes(self, items: Column) -> Numbers:
        return hash_bytes(items, 1)


class _Str(Writable):
    """Text again. Bytes that are not UTF-8 survive as lone surrogates."""

    name = "str"

    def encode(self, items: Sequence[Any]) -> Column:
        try:
            return pa.array(items, pa.string()).view(pa.binary())
        except UnicodeError:
            return columns.column([_utf8(item) for item in items])

    def decode(self, items: Column) -> list[Any]:
        try:
            return super().decode(items)
        except UnicodeError, pa.ArrowException:
            return [item.decode(errors="surrogateescape") for item in items.to_pylist()]

    def to_arrow(self, items: Column) -> Any:
        return items.view(pa.string())


class _Int(Writable):
    """IntWritable where the number fits, else LongWritable."""

    name = "int"

    def encode(self, items: Sequence[Any] | Numbers) -> Column:
        bits = np.asarray(items, np.int64).view(np.uint64) ^ _SIGN
        return columns.from_fixed(bits.astype(">u8"))

    def to_arrow(self, items: Column) -> Any:
        return pa.array(self._numbers(items))

    def text(self, items: Column) -> Column:
        return pc.cast(self.to_arrow(items), pa.string()).view(pa.binary())

    def sizes(self, items: Column) -> Numbers:
        numbers = self._numbers(items.slice(0, 1) if columns.is_constant(items) else items)
        sizes = np.where(numbers == numbers.astype(np.int32), np.int32(4), np.int32(8))
        return np.broadcast_to(sizes, len(items))

    def serialised(self, items: Column) -> Column:
        ends = np.arange(8, 8 * len(items) + 1, 8)
        content = self._numbers(items).astype(">i8")
        return columns.from_spans(content, ends - self.sizes(items), ends)

    def hashes(self, items: Column) -> Numbers:
        return self._numbers(items).astype(np.uint32)

    def _numbers(self, items: Column) -> Numbers:
        bits: Numbers = columns.content_of(items).view(">u8") ^ _SIGN
        return bits.view(np.int64)


class _Float(Writable):
    """DoubleWritable."""

    name = "float"

    def encode(self, items: Sequence[Any] | Numbers) -> Column:
        bits = np.asarray(items, np.float64).view(np.uint64)
        return columns.from_fixed(np.where(bits & _SIGN, ~bits, bits ^ _SIGN).astype(">u8"))

    def to_arrow(self, items: Column) -> Any:
        return pa.array(self._bits(items).view(np.float64))

    def text(self, items: Column) -> Column:
        return STR.encode(list(map(repr, self.decode(items))))

    def sizes(self, items: Column) -> Numbers:
        return columns.lengths_of(items)

    def serialised(self, items: Column) -> Column:
        return columns.from_fixed(self._bits(items).astype(">u8"))

    def hashes(self, items: Column) -> Numbers:
        return self._bits(items).astype(np.uint32)

    def _bits(self, items: Column) -> Numbers:
        stored = columns.content_of(items).view(">u8")
        return np.where(stored & _SIGN, stored ^ _SIGN, ~stored)


class _Null(Writable):
    """NullWritable."""

    name = "None"

    def encode(self, items: Sequence[Any]) -> Column:
        return columns.blanks(len(items))

    def to_arrow(self, items: Column) -> Any:
        return pa.nulls(len(items))

    def text(self, items: Column) -> Column:
        return pa.nulls(len(items), pa.binary())

    def sizes(self, items: Column) -> Numbers:
        return columns.lengths_of(items)

    def serialised(self, items: Column) -> Column:
        return items

    def hashes(self, items: Column) -> Numbers:
        return np.zeros(len(items), np.uint32)


class Pickled(bytes):
    """An object that was pickled when it was emitted, in case its owner changes it later."""


class _Object(Writable):
    """Any Python value, or a mixture of types. Not for keys."""

    name = "object"

    def encode(self, items: Sequence[Any]) -> Column:
        return columns.column([x if type(x) is Pickled else pickle.dumps(x) for x in items])

    def decode(self, items: Column) -> list[Any]:
        with _blaming_the_value():
            return list(map(pickle.loads, BYTES.decode(items)))

    def to_arrow(self, items: Column) -> Any:
        return pa.array(self.decode(items))

    def text(self, items: Column) -> Column:
        values = self.decode(items)
        with _blaming_the_value():
            return columns.column([None if x is None else text_of(x) for x in values])


class _Tuple(_Object):
    """A composite key: bytes that sort field by field, then the key itself and its length."""

    name = "tuple"

    def encode(self, items: Sequence[Any]) -> Column:
        return columns.column([_tuple_key(item) for item in items])

    def decode(self, items: Column) -> list[Any]:
        return [marshal.loads(x[-4 - int.from_bytes(x[-4:]) : -4]) for x in BYTES.decode(items)]


BYTES, STR, INT, FLOAT, NULL = Writable(), _Str(), _Int(), _Float(), _Null()
OBJECT, TUPLE = _Object(), _Tuple()
WRITABLES = (BYTES, STR, INT, FLOAT, NULL, OBJECT, TUPLE)


def text_of(item: object) -> bytes:
    """One Python value in a part file. A tuple's fields are separated by tabs."""
    if isinstance(item, tuple):
        return b"\t".join(map(text_of, item))
    return item if isinstance(item, bytes) else _utf8(str(item))


@contextmanager
def _blaming_the_value() -> Iterator[None]:
    """Unpickling and `str` run a job's own code."""
    try:
        yield
    except Exception as error:
        raise TaskFailure(f"A value that the job emitted cannot be read back: {error!r}") from None


def _utf8(text: str) -> bytes:
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeError:
        return text.encode(errors="replace")  # half a surrogate pair: Java writes "?" too


def _tuple_key(key: Any) -> bytes:
    body = marshal.dumps(key, 2)  # the last version in which equal values have equal bytes
    return _sortable(key) + body + len(body).to_bytes(4)


def _sortable(field: Any) -> bytes:
    """Bytes that order as None < numbers < text < tuples, and within each as Python does."""
    if isinstance(field, str | bytes):
        return b"\3" + text_of(field).replace(b"\0", b"\0\xff") + b"\0\0"
    if isinstance(field, tuple):
        return b"\4" + b"".join(map(_sortable, field)) + b"\0"
    if field is None:
        return b"\1"
    (bits,) = struct.unpack(">q", struct.pack(">d", field))
    rounding = field - int(float(field)) if isinstance(field, int) else 0
    ordered = ~bits if bits < 0 else bits + (1 << 63)
    return b"\2" + int(ordered).to_bytes(8) + (rounding + (1 << 127)).to_bytes(16)
