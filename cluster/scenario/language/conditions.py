"""What one value must be: a literal, a glob, a list of them, `{not: ...}` or `{min:, max:}`."""

import fnmatch
import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Annotated, Any

from actors.runtime.configuration.quantities import parse_duration, parse_size
from actors.runtime.units import SECOND
from cluster.scenario.errors import Mistake, under, unknown
from cluster.scenario.language.values import Codec, scalar

type Test = Callable[[Any], bool]


class Condition:
    """`test` judges a value. `data` is the condition as it was written."""

    def __init__(self, data: Any) -> None:
        self.test = _compile(data)
        self.data = data

    def literals(self) -> Iterator[str]:
        """The exact values that it names, wanted or not."""
        return (text for text in _texts(self.data) if not is_glob(text))

    def texts(self) -> Iterator[str]:
        return _texts(self.data)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Condition) and self.data == other.data

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[type[Condition], tuple[Any]]:
        return Condition, (self.data,)

    def __repr__(self) -> str:
        return _show(self.data)


def is_glob(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text


def number(text: str) -> float | None:
    """A plain number, a duration in seconds or a size in bytes; None for other text."""
    with suppress(ValueError):
        return int(text)
    with suppress(ValueError):
        return parse_duration(text) / SECOND
    with suppress(ValueError):
        return parse_size(text)
    return None


def _compile(data: Any) -> Test:
    if isinstance(data, dict):
        return _compile_mapping(data)
    if not isinstance(data, list):
        return _compile_texts([scalar(data)])
    tests = [_compile(each) for each in data if isinstance(each, dict)]
    tests.append(_compile_texts([scalar(each) for each in data if not isinstance(each, dict)]))
    return tests[0] if len(tests) == 1 else lambda value: any(test(value) for test in tests)


def _compile_texts(texts: list[str]) -> Test:
    values = {*texts, *map(number, texts)} - {None}
    values |= {text.lower() == "true" for text in texts if text.lower() in ("true", "false")}
    globs = [fnmatch.translate(text) for text in texts if is_glob(text)]
    glob = re.compile("|".join(globs)).match if globs else None

    def test(value: Any) -> bool:
        if isinstance(value, list | tuple | dict):
            return any(map(test, value))
        return value in values or (glob is not None and glob(str(value)) is not None)

    return test


def _compile_mapping(data: dict[str, Any]) -> Test:
    for key in data:
        if key not in ("not", "min", "max"):
            raise unknown("condition", key, ("not", "min", "max"), key)
    if not data or ("not" in data and len(data) > 1):
        raise Mistake("a condition is {not: ...}, or min, max or both")
    if "not" in data:
        with under("not"):
            inner = _compile(data["not"])
        return lambda value: not inner(value)
    low, high = _bound(data, "min", -math.inf), _bound(data, "max", math.inf)
    if low > high:
        raise Mistake("min is above max")
    return lambda value: isinstance(value, int | float) and low <= value <= high


def _bound(data: dict[str, Any], key: str, default: float) -> float:
    if key not in data:
        return default
    with under(key):
        return require_number(scalar(data[key]))


def require_number(text: str) -> float:
    value = number(text)
    if value is None:
        raise Mistake(f"{text[:60]!r} is not a number, a duration or a size")
    return value


def _texts(data: Any) -> Iterator[str]:
    if isinstance(data, dict):
        data = [data["not"]] if "not" in data else []
    if isinstance(data, list):
        for each in data:
            yield from _texts(each)
    else:
        yield scalar(data)


def _show(data: Any) -> str:
    if isinstance(data, dict):
        return "{" + ", ".join(f"{key}: {_show(each)}" for key, each in data.items()) + "}"
    return f"[{', '.join(map(_show, data))}]" if isinstance(data, list) else scalar(data)


def _numeric(data: Any) -> Condition:
    condition = Condition(data)
    for text in condition.texts():
        require_number(text)
    return condition


_SCHEMA = {"type": ["string", "number", "boolean", "array", "object"]}
AnyCondition = Annotated[Condition, Codec(Condition, lambda each: each.data, _SCHEMA)]
NumberCondition = Annotated[Condition, Codec(_numeric, lambda each: each.data, _SCHEMA)]
