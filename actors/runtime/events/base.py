"""What all events share."""

from typing import Any

from msgspec import Struct

type Causes = tuple[int, ...]
"""Sequence numbers of earlier events."""

type Record = dict[str, Any]
"""A line of the log: `seq`, `t`, `actor`, `event`, `causes`, then the event's own fields."""


class Event(Struct, frozen=True, gc=False, tag_field="event", tag=True):
    """A subclass's tag is its name in the log, and its docstring is its reference entry."""


class JobEvent(Event, frozen=True):
    job: str
