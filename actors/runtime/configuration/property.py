"""One row of the property table, and the types that a row can have."""

import math
import re
from collections.abc import Callable
from typing import NamedTuple

from actors.runtime.configuration.quantities import parse_duration, parse_size
from actors.runtime.units import MB, MILLISECOND, SECOND


class PropertyError(ValueError):
    """A value that its property does not allow."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(name, cause)
        self.name = name
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.name}: {self.cause}"


class Type(NamedTuple):
    """A time or a size has a `parse` function; `scale` is its unit in microseconds or bytes."""

    label: str
    parse: Callable[[str, int], int] | None = None
    scale: int = 1


STR = Type("text")
BOOL = Type("true or false")
INT = Type("integer")
FLOAT = Type("number")
MILLIS = Type("milliseconds", parse_duration, MILLISECOND)
SECONDS = Type("seconds", parse_duration, SECOND)
BYTES = Type("bytes", parse_size)
MEGABYTES = Type("MB", parse_size, MB)

_LONG_MAX = 2**63 - 1


class Property(NamedTuple):
    """`default`, `low` and `high` are in Hadoop's own unit, and the bounds are inclusive."""

    name: str
    """A part such as `<queue>` stands for any text, so that one row serves a family."""
    type: Type
    default: str | None
    """`None` if there is none; `${other}` to follow another property."""
    meaning: str
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()
    automatic: bool = False
    """Whether -1 stands for the default."""

    def normalise(self, text: str) -> str:
        """The value as Hadoop would hold it: a checked number in the property's own unit."""
        try:
            return self._normalise(text)
        except ValueError as error:
            raise PropertyError(self.name, str(error)) from None

    @property
    def allowed(self) -> str:
        """The allowed values in words; empty if any value of the type will do."""
        if self.choices:
            return "one of " + ", ".join(self.choices)
        if self.low is not None and self.high is not None:
            return f"from {self.low} to {self.high}"
        if self.low is not None:
            return f"at least {self.low}"
        return "" if self.high is None else f"at most {self.high}"

    def _normalise(self, text: str) -> str:
        if self.type is STR and not self.choices:
            return text
        text = text.strip()
        if self.type is BOOL:
            if text.lower() not in ("true", "false"):
                raise ValueError(f"{text!r} is neither true nor false")
            return text.lower()
        if self.type is not STR:
            text = self._number(text)
        if self.choices and text not in self.choices:
            raise ValueError(f"{text!r} is not {self.allowed}")
        return text

    def _number(self, text: str) -> str:
        number: float
        if self.type.parse:
            number, rest = divmod(self.type.parse(text, self.type.scale), self.type.scale)
            if rest:
                raise ValueError(f"{text!r} is not a whole number of {self.type.label}")
        elif self.type is INT:
            if not re.fullmatch(r"[-+]?\d{1,19}", text):
                raise ValueError(f"{text!r} is not a whole number")
            number = int(text)
        else:
            if not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?[fd]?", text):
                raise ValueError(f"{text!r} is not a number")
            text = text.rstrip("fd")  # Java's literals, which Hadoop's own files use
            number = float(text)
        if abs(number) > _LONG_MAX:
            raise ValueError(f"{text!r} is too large")
        low = -math.inf if self.low is None else self.low
        high = math.inf if self.high is None else self.high
        if not low <= number <= high:
            unit = f" {self.type.label}" if self.type.parse else ""
            raise ValueError(f"must be {self.allowed}{unit}, not {text}")
        return text if self.type is FLOAT else str(number)
