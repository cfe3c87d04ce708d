"""The base of the language's models, and pydantic's errors in plain words."""

from functools import cache
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from cluster.scenario.errors import Mistake, unknown

_EXPECTED = {
    "bool": "true or false",
    "int": "a whole number",
    "float": "a number",
    "string": "one value",
    "dict": "a mapping of keys to values",
    "model": "a mapping of keys to values",
    "tuple": "a list",
}


class Model(BaseModel):
    """Frozen, and strict about keys. A key with no value counts as absent."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def parse(cls, data: object) -> Self:
        """Validates, and raises the first fault as a Mistake."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise _mistake(error.errors(include_url=False)[0]) from None

    @classmethod
    def shorthand(cls, value: object) -> object:
        """The mapping that something other than a mapping stands for."""
        return value

    @classmethod
    @cache
    def key_names(cls) -> tuple[str, ...]:
        return tuple(field.alias or name for name, field in cls.model_fields.items())

    def data(self) -> dict[str, Any]:
        """What was set, as JSON data that parses back to an equal model."""
        return self.model_dump(mode="json", by_alias=True, exclude_unset=True)

    @model_validator(mode="before")
    @classmethod
    def _prepare(cls, data: object) -> object:
        if not isinstance(data, dict | cls):
            data = cls.shorthand(data)
        if not isinstance(data, dict):
            return data
        known = cls.key_names()
        for key in data:
            if key not in known and cls.model_config["extra"] == "forbid":
                raise _unknown_key(key, known)
        return {key: value for key, value in data.items() if value is not None or key not in known}


def _unknown_key(key: str, known: tuple[str, ...]) -> Mistake:
    if key.count(".") > 1:
        return Mistake("a Hadoop property goes under `config`", key)
    return unknown("key", key, known, key)


def _mistake(error: ErrorDetails) -> Mistake:
    path = tuple(step for step in error["loc"] if step != "[key]")
    kind, given = error["type"], error["input"]
    cause = error.get("ctx", {}).get("error")
    if isinstance(cause, Mistake):
        return Mistake(cause.cause, *path, *cause.path, suggestion=cause.suggestion)
    if cause is not None:
        return Mistake(str(cause), *path)
    if kind == "missing":
        return Mistake(f"`{path[-1]}` is missing", *path[:-1])
    if kind == "literal_error" and isinstance(given, str):
        choices = error["ctx"]["expected"].split("'")[1::2]
        return unknown("value", given, choices, *path)
    if kind == "too_long":
        return Mistake(f"has more than {error['ctx']['max_length']:,} items", *path)
    if kind == "string_unicode":
        return Mistake("holds a character that is not Unicode text", *path)
    if expected := _EXPECTED.get(kind.partition("_")[0]):
        return Mistake(f"expected {expected}, not {describe(given)}", *path)
    return Mistake(
        error["msg"].replace("Input should", "must").replace("Tuple should", "must"), *path
    )


def describe(value: object) -> str:
    match value:
        case None:
            return "nothing"
        case dict():
            return "a mapping"
        case list():
            return "a list"
    return repr(str(value)[:60])
