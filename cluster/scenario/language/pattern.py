"""The one pattern language of triggers, expectations and filters."""

from annotationlib import get_annotations
from functools import cached_property, lru_cache
from typing import Self

from pydantic import ConfigDict, Field, model_validator

from actors.runtime.events import EVENT_TYPES
from cluster.scenario.errors import Mistake, under, unknown
from cluster.scenario.language.conditions import (
    AnyCondition,
    Condition,
    NumberCondition,
    is_glob,
    require_number,
)
from cluster.scenario.language.model import Model

_ENVELOPE = {"seq": int, "t": float, "actor": str, "causes": list}


class Pattern(Model):
    """An event's name, and conditions on any of its fields."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, AnyCondition] = Field(init=False)

    event: AnyCondition = Field(description="The event's name: a value, a list or a glob.")
    since: Pattern | None = Field(
        default=None, description="Match only after a match of this pattern."
    )
    elapsed: NumberCondition | None = Field(
        default=None,
        description="Time since the latest match of `since`, or else since the run began.",
    )

    @classmethod
    def shorthand(cls, value: object) -> object:
        return {"event": value}

    @property
    def conditions(self) -> dict[str, Condition]:
        return self.__pydantic_extra__

    @cached_property
    def events(self) -> tuple[str, ...]:
        """The names of the events that it can match."""
        return _events(self.event)

    @cached_property
    def references(self) -> dict[str, str]:
        """Fields whose condition is `$other`: each must equal `other` of another event."""
        return {
            name: condition.data[1:]
            for name, condition in self.conditions.items()
            if isinstance(condition.data, str) and condition.data.startswith("$")
        }

    def field_types(self) -> dict[str, object]:
        """The fields of any event that it can match."""
        types: dict[str, object] = {}
        for event in self.events:
            for base in reversed(EVENT_TYPES[event].__mro__):
                types |= get_annotations(base)
        return types | _ENVELOPE

    def require_field(self, name: str) -> None:
        """Checks that `$name` has a value, whichever event matches."""
        for event in self.events:
            known = [*EVENT_TYPES[event].__struct_fields__, *_ENVELOPE]
            if name not in known:
                raise unknown(f"field of {event}", f"${name}", [f"${each}" for each in known])

    def check_references(self, source: Pattern | None) -> None:
        for name, other in self.references.items():
            with under(name):
                if source is None:
                    raise Mistake(f"${other} has no meaning here, for no other event is at hand")
                source.require_field(other)

    @model_validator(mode="after")
    def _check(self) -> Self:
        for text in self.event.texts():
            if text not in EVENT_TYPES and not _events(Condition(text)):
                raise unknown("event", text, EVENT_TYPES, "event")
        if not self.events:
            raise Mistake("matches no kind of event", "event")
        types = self.field_types()
        for name, condition in self.conditions.items():
            if name not in types:
                raise unknown(f"field of {self.event}", name, [*types, *self.key_names()], name)
            if name not in self.references:
                with under(name):
                    _check_type(condition, types[name])
        if self.since:
            with under("since"):
                self.since.check_references(self)
        return self

    def __str__(self) -> str:
        parts = {"event": self.event, **self.conditions}
        order = {"since": self.since, "elapsed": self.elapsed}
        shown = [f"{key}: {value}" for key, value in (parts | order).items() if value is not None]
        return "{" + ", ".join(shown) + "}"


@lru_cache
def _events(condition: Condition) -> tuple[str, ...]:
    return tuple(filter(condition.test, EVENT_TYPES))


def _check_type(condition: Condition, kind: object) -> None:
    """Refuses a condition that no value of its field could meet."""
    if condition.data == []:
        raise Mistake("an empty list matches nothing")
    for text in condition.texts():
        if text.startswith("$"):
            raise Mistake(f"{text} must stand alone, outside any list or `not`")
        if kind in (int, float) and not is_glob(text):
            require_number(text)
        if kind is bool and text.lower() not in ("true", "false"):
            raise Mistake(f"{text!r} is neither true nor false")
