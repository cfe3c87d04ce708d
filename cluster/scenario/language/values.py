"""The types of single values: how each is typed, checked and written back."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    SerializerFunctionWrapHandler,
    WithJsonSchema,
    WrapSerializer,
)
from pydantic_core import CoreSchema, core_schema

from actors.runtime.configuration.quantities import parse_duration, parse_rate, parse_size
from actors.runtime.units import GB, KB, MB, MILLISECOND, SECOND
from cluster.scenario import limits
from cluster.scenario.language.model import describe

T = TypeVar("T")
type JsonSchema = dict[str, Any]
SCALAR: JsonSchema = {"type": ["string", "number", "boolean"]}
QUANTITY: JsonSchema = {"type": ["string", "number"]}


class Codec:
    """Annotates a type with how to read it, how to write it, and its schema for editors."""

    def __init__(
        self, read: Callable[[Any], Any], write: Callable[[Any], Any], schema: JsonSchema = QUANTITY
    ) -> None:
        self.read, self.write, self.schema = read, write, schema

    def __get_pydantic_core_schema__(self, _: Any, __: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_plain_validator_function(
            self.read, serialization=core_schema.plain_serializer_function_ser_schema(self.write)
        )

    def __get_pydantic_json_schema__(self, _: Any, __: GetJsonSchemaHandler) -> JsonSchema:
        return dict(self.schema)


def scalar(value: object) -> str:
    if value is None or isinstance(value, dict | list):
        raise ValueError(f"expected one value, not {describe(value)}")
    return str(value).lower() if isinstance(value, bool) else str(value)


def read_number(value: object, low: float = 0.0, high: float = 1e9) -> float:
    text = scalar(value).strip()
    try:
        number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        raise ValueError(f"expected a number, not {describe(value)}") from None
    if not low <= number <= high:
        raise ValueError(f"must be from {low:g} to {high:g}, not {describe(value)}")
    return number


def write_number(number: float) -> float:
    return int(number) if number == int(number) else number


def _read_duration(value: object) -> int:
    duration = parse_duration(scalar(value))
    if not 0 <= duration <= limits.VIRTUAL_TIME:
        raise ValueError(f"must be from 0 to 30 days, not {describe(value)}")
    return duration


def _read_memory(value: object) -> int:
    size = parse_size(scalar(value), bare=MB)
    if not MB <= size <= GB * GB:
        raise ValueError(f"must be from 1MB to 1048576TB, not {describe(value)}")
    return size


def _read_rate(value: object) -> float:
    rate = parse_rate(scalar(value))
    if not 1 <= rate <= 1e18:
        raise ValueError(f"must be from 1 to 1e18 bytes a second, not {describe(value)}")
    return rate


def _in_units(units: Mapping[str, float]) -> Callable[[float], str]:
    """Writes a quantity in the first unit that divides it, or else in the last."""

    def write(amount: float) -> str:
        unit = next((unit for unit, size in units.items() if amount % size == 0), [*units][-1])
        return f"{write_number(amount / units[unit])}{unit}"

    return write


def _text(text: str) -> str:
    if re.search("[\0\ud800-\udfff]", text):
        raise ValueError("holds a NUL or a broken character")
    return text


def _name(name: str) -> str:
    if len(name.encode()) > limits.NAME_LENGTH:
        raise ValueError(f"a name has at most {limits.NAME_LENGTH} bytes")
    if not re.fullmatch(r"\w([\w .+,()-]*[\w+)-])?", name):
        raise ValueError(
            f"{name!r} cannot be a name; use letters and digits, with - _ . or spaces between"
        )
    return name


def _unwrap(values: tuple[Any, ...], write: SerializerFunctionWrapHandler) -> Any:
    written = write(values)
    return written[0] if len(written) == 1 else written


class _OneOrList:
    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchema:
        array = handler(schema)
        return {"anyOf": [array["items"], array]}


DURATION = Codec(_read_duration, _in_units({"s": SECOND, "ms": MILLISECOND, "us": 1}))
FACTOR = Codec(lambda value: read_number(value, 1e-6), write_number)

Duration = Annotated[int, DURATION]
"""Microseconds; a bare number is seconds."""
Memory = Annotated[int, Codec(_read_memory, _in_units({"GB": GB, "MB": MB, "KB": KB, "B": 1}))]
"""Bytes; a bare number is MB, as in YARN."""
Rate = Annotated[float, Codec(_read_rate, _in_units({"MB/s": MB, "Mbit/s": 125_000, "B/s": 1}))]
"""Bytes a second."""
Factor = Annotated[float, FACTOR]
Probability = Annotated[float, Codec(lambda value: read_number(value, 0, 1), write_number)]
Count = Annotated[int, Field(ge=0)]
Text = Annotated[str, AfterValidator(_text), WithJsonSchema(SCALAR)]
Word = Annotated[str, Field(min_length=1), AfterValidator(_text), WithJsonSchema(SCALAR)]
"""Text that is not empty."""
Name = Annotated[Word, AfterValidator(_name)]
"""Safe as the name of a folder, and never taken for a glob."""
Listed = Annotated[
    tuple[T, ...],
    BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value]),
    _OneOrList(),
]
"""A list, which may be written as its one value."""
Many = Annotated[Listed[T], WrapSerializer(_unwrap)]
"""The same, but written back in that short form."""
