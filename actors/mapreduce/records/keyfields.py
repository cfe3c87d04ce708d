"""KeyFieldBasedPartitioner and KeyFieldBasedComparator."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from actors.mapreduce.records import columns
from actors.mapreduce.records.columns import Column, Numbers
from actors.mapreduce.records.hashing import hash_bytes, hash_string
from actors.mapreduce.records.keyspec import KeySpec
from actors.mapreduce.records.lines import find_all
from actors.mapreduce.records.writables import BYTES, Writable

_NUMBER = r"(?s)^-?0*(?P<whole>\d*)(?:\.(?P<fraction>\d*[1-9])?\d*)?(?P<next>.?)"


class KeyFields(NamedTuple):
    """Parts of a key's text, chosen by `-k` options."""

    specs: tuple[KeySpec, ...]
    separator: bytes

    def hashes(self, keys: Column, key_type: Writable) -> Numbers:
        keys = _as_java_would(_text(keys, key_type))
        if not self.specs:
            return np.array([hash_string(key.decode()) for key in BYTES.decode(keys)], np.uint32)
        hashes = np.zeros(len(keys), np.uint32)
        for _, part, _ in self._parts(keys):
            hashes = hash_bytes(part, hashes)
        return hashes

    def sort_keys(self, keys: Column, key_type: Writable) -> Column:
        """Byte strings whose plain order is the comparator's order of `keys`."""
        pieces = []
        for spec, part, present in self._parts(_text(keys, key_type)):
            body = _sortable_number(part) if spec.numeric else _sortable_text(part)
            piece = columns.join(columns.from_fixed(present), body)
            pieces.append(_inverted(piece) if spec.reverse else piece)
        return columns.join(*pieces)

    def _parts(self, keys: Column) -> Iterator[tuple[KeySpec, Column, Numbers]]:
        """For each spec, the bytes that it picks from each key, and whether the key has them."""
        width = len(self.separator)
        if width > 1:  # keep a separator from being found across two keys
            keys = columns.join(keys, b"\n")
        content, offsets = columns.content_of(keys), columns.offsets_of(keys).astype(np.int64)
        starts, ends = offsets[:-1], offsets[1:] - (width > 1)
        found = np.append(
            find_all(content, self.separator, overlapping=True), np.int64(len(content))
        )
        first = found.searchsorted(starts)
        fields = found.searchsorted(ends) - first + 1

        def field_end(number: int) -> Numbers:
            # Hadoop measures fields as if a separator had one byte, and so drifts if it has more.
            position: Numbers = found.take(first + number - 1, mode="clip")
            return position + (number - 1) * (width - 1)

        def field_start(number: int) -> Numbers:
            return field_end(number - 1) + width if number > 1 else starts

        for spec in self.specs:
            begin = field_start(spec.begin_field) + spec.begin_char - 1
            present = (fields >= spec.begin_field) & (begin < ends)
            end = ends
            if spec.end_field:
                within = field_end(spec.end_field)
                if spec.end_char:
                    within = field_start(spec.end_field) + spec.end_char
                end = np.where(fields >= spec.end_field, np.minimum(within, ends), ends)
            begin = np.where(present, begin, ends)
            yield spec, columns.from_spans(content, begin, np.maximum(begin, end)), present


def _text(keys: Column, key_type: Writable) -> Column:
    text = key_type.text(keys)
    return text.fill_null(b"") if text.null_count else text


def _as_java_would(keys: Column) -> Column:
    """The keys after a trip through a Java String, which replaces what is not UTF-8."""
    try:
        keys.cast(pa.string())
    except pa.ArrowInvalid:
        return columns.column([key.decode(errors="replace").encode() for key in BYTES.decode(keys)])
    return keys


def _sortable_text(part: Column) -> Column:
    """Escaped and closed, so that no part is a prefix of another."""
    if not columns.content_of(part).all():
        part = pc.replace_substring(part, b"\0", b"\0\xff")
    return columns.join(part, b"\0\0")


def _sortable_number(part: Column) -> Column:
    """Sign, digit count and digits: exact at any length.

    Hadoop settles a tie by the byte after the number or, at the field's end, by its first byte.
    So "02" comes before "2", and words sort by their initial.
    """
    sign, whole, fraction, following = _dissect(part)
    digits = columns.lengths_of(whole)
    negative = sign & (digits + columns.lengths_of(fraction) > 0)
    magnitude = columns.join(columns.from_fixed(digits.astype(">u4")), whole, fraction, b"\0")
    tie = np.full(len(part), ord("0"), np.uint8)
    plain = ~sign & (digits > 0) & (columns.lengths_of(fraction) == 0)
    tie[plain] = columns.content_of(part)[columns.offsets_of(part)[:-1][plain]]
    tie[columns.lengths_of(following) > 0] = columns.content_of(following)
    return columns.join(
        columns.from_fixed(~negative),
        pc.if_else(negative, _inverted(magnitude), magnitude) if negative.any() else magnitude,
        columns.from_fixed(tie ^ 0x80),
    )


def _dissect(part: Column) -> tuple[Numbers, Column, Column, Column]:
    """Whether each has a minus, its digits before and after the point, and the byte after."""
    minus = columns.to_numpy(pc.starts_with(part, "-"))
    if np.count_nonzero(columns.content_of(part) - ord("0") > 9) == minus.sum():  # all integers
        nothing = columns.blanks(len(part))
        return (
            minus,
            pc.ascii_ltrim(part.view(pa.string()), "-0").view(pa.binary()),
            nothing,
            nothing,
        )
    whole, fraction, following = pc.extract_regex(part, _NUMBER).flatten()
    return minus, whole, fraction, following


def _inverted(items: Column) -> Column:
    return columns.from_offsets(columns.offsets_of(items), ~columns.content_of(items))
