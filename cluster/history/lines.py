"""The type of each line of a log. Its fields are those of its record, in the same order."""

from functools import cache
from typing import Annotated, Any, Literal, Union

import msgspec
from msgspec import Meta

from actors.runtime.events import EVENT_TYPES, Event

# No run comes near these bounds. Folds count up to an AM's number, and keep a bit for each map.
_Time = Annotated[float, Meta(le=1e9)]
_Seq = Annotated[int, Meta(ge=0, le=2**62)]
_COUNTS = {
    "am": Annotated[int, Meta(ge=0, le=10**6)],
    "maps": Annotated[int, Meta(ge=0, le=10**7)],
}


@cache
def line_decoder() -> msgspec.json.Decoder[Any]:
    lines = tuple(_line_of(name, kind) for name, kind in EVENT_TYPES.items())
    return msgspec.json.Decoder(Union[lines])  # noqa: UP007 (the members are computed)


def _line_of(name: str, kind: type[Event]) -> type[msgspec.Struct]:
    # A tag is no field, so the record's `event` is the default of one that no line has.
    event = msgspec.field(default=name, name="(event)")
    envelope: list[Any] = [
        ("seq", int),
        ("t", _Time),
        ("actor", str),
        ("event", Literal[name], event),
        ("causes", list[_Seq]),
    ]
    own = [
        (field.name, _COUNTS.get(field.name, int) if field.type is int else field.type)
        for field in msgspec.structs.fields(kind)
    ]
    return msgspec.defstruct(
        kind.__name__, envelope + own, tag_field="event", tag=name, kw_only=True, gc=False
    )
