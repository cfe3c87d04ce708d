"""Streaming's `aggregate` package: a key of the form `Type:id` picks how its values combine."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from operator import itemgetter

from actors.mapreduce.longs import as_long
from actors.mapreduce.records.batch import Records, chunked
from actors.mapreduce.records.errors import TaskFailure
from actors.mapreduce.records.writables import BYTES

type Values = Iterable[tuple[bytes, int]]
"""Each value, with how many times in a row it comes."""

_LONG = re.compile(rb"[-+]?\d{1,40}")
_DOUBLE = re.compile(rb"[-+]?(NaN|Infinity|(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?[fFdD]?)")


def _long(text: bytes) -> int:
    if _LONG.fullmatch(text) and -(1 << 63) <= (number := int(text)) < 1 << 63:
        return number
    raise _bad_number(text)


def _double(text: bytes) -> float:
    if not _DOUBLE.fullmatch(text.strip()):
        raise _bad_number(text)
    return float(text.strip().rstrip(b"fFdD"))


def _bad_number(text: bytes) -> TaskFailure:
    return TaskFailure(f'NumberFormatException: For input string: "{_shown(text)}" (in aggregate)')


def _shown(text: bytes) -> str:
    return text[:80].decode(errors="replace")


def java_double(number: float) -> bytes:
    """`Double.toString`."""
    if not math.isfinite(number):
        return repr(number).replace("nan", "NaN").replace("inf", "Infinity").encode()
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return repr(number).encode()
    mantissa, exponent = f"{Decimal(repr(number)).normalize():E}".split("E")
    return f"{mantissa if '.' in mantissa else mantissa + '.0'}E{int(exponent)}".encode()


def _java_order(text: bytes) -> bytes:
    return text.decode(errors="replace").encode("utf-16-be")


def _long_sum(values: Values) -> bytes:
    total = sum([_long(value) * times for value, times in values])
    return b"%d" % as_long(total)


def _double_sum(values: Values) -> bytes:
    total = 0.0
    for value, times in values:
        for number in itertools.repeat(_double(value), times):  # each step rounds
            total += number
    return java_double(total)


def _distinct(values: Values) -> list[bytes]:
    return sorted({value for value, _ in values}, key=lambda value: (_java_order(value), value))


def _tally(values: Values) -> Counter[bytes]:
    tally: Counter[bytes] = Counter()
    for value, times in values:
        item, _, count = value.rpartition(b"\t") if b"\t" in value else (value, b"", b"1")
        tally[item] += _long(count) * times
    return tally


def _histogram(values: Values) -> bytes:
    counts = sorted(_tally(values).values())
    mean = sum(counts) / len(counts)
    squares = 0.0
    for count in counts:
        squares += (count - mean) * (count - mean)
    spread = b"%d\t%d\t%d\t%d" % (len(counts), counts[0], counts[len(counts) // 2], counts[-1])
    return b"\t".join([spread, java_double(mean), java_double(math.sqrt(squares / len(counts)))])


_REPORTS: dict[bytes, Callable[[Values], bytes]] = {
    b"LongValueSum": _long_sum,
    b"DoubleValueSum": _double_sum,
    b"LongValueMax": lambda values: b"%d" % max(_long(value) for value, _ in values),
    b"LongValueMin": lambda values: b"%d" % min(_long(value) for value, _ in values),
    b"StringValueMax": lambda values: max((value for value, _ in values), key=_java_order),
    b"StringValueMin": lambda values: min((value for value, _ in values), key=_java_order),
    b"UniqValueCount": lambda values: b"%d" % len(_distinct(values)),
    b"ValueHistogram": _histogram,
}
_PARTIALS: dict[bytes, Callable[[Values], list[bytes]]] = {
    b"UniqValueCount": _distinct,
    b"ValueHistogram": lambda values: [b"%b\t%d" % pair for pair in sorted(_tally(values).items())],
}
"""What the combiner passes on, where the report itself would not do."""


def reduce(batches: Iterable[Records]) -> Iterator[Records]:
    """ValueAggregatorReducer."""
    return _batched(
        (key[len(kind) + 1 :], _REPORTS[kind](vs)) for kind, key, vs in _groups(batches)
    )


def combine(batches: Iterable[Records]) -> Iterator[Records]:
    """ValueAggregatorCombiner."""
    return _batched(
        (key, value)
        for kind, key, values in _groups(batches)
        for value in (_PARTIALS[kind](values) if kind in _PARTIALS else [_REPORTS[kind](values)])
    )


def _groups(batches: Iterable[Records]) -> Iterator[tuple[bytes, bytes, Values]]:
    rows = (
        *zip(BYTES.decode(part.keys), BYTES.decode(part.values), part.weights.tolist(), strict=True)
        for records in batches
        for part in records.pieces()
    )
    for key, group in itertools.groupby(rows, itemgetter(0)):
        kind, colon, _ = key.partition(b":")
        if not colon or kind not in _REPORTS:
            raise TaskFailure(
                f'aggregate cannot use the key "{_shown(key)}". It must be Type:id, '
                f"where Type is one of {b', '.join(_REPORTS).decode()}."
            )
        yield kind, key, map(itemgetter(1, 2), group)


def _batched(pairs: Iterator[tuple[bytes, bytes]]) -> Iterator[Records]:
    for chunk in chunked(pairs):
        keys, values = zip(*chunk, strict=True)
        yield Records(BYTES.encode(keys), BYTES.encode(values))
