"""Events of the run itself."""

from actors.runtime.events.base import Event, JobEvent
from actors.runtime.units import SECOND

NOTABLE_WAIT = 30 * SECOND
"""A wait that is common for a moment is logged as `Waiting` only after this long."""
JOB_END = "job end"
"""Who waits, when a job is over but its AM has containers to stop."""


class FaultInjected(Event, frozen=True, tag="fault.injected"):
    """A fault struck. `fault` is its place in the scenario's list, from 1."""

    fault: int
    kind: str
    targets: list[str]
    detail: str


class FaultLifted(Event, frozen=True, tag="fault.lifted"):
    """A fault's `for` or `until` undid it."""

    fault: int
    kind: str
    targets: list[str]


class Waiting(JobEvent, frozen=True, tag="actor.waiting"):
    """`who` now waits `on` something, for the reason `why`. An empty `on` ends the wait."""

    who: str
    on: str
    why: str


class MessageDelivered(Event, frozen=True, tag="message.delivered"):
    """The network let a message through. Logged only with `--trace`."""

    to: str
    kind: str
    message: str


class RunEnded(Event, frozen=True, tag="run.ended"):
    """The last event. `reason` is `finished`, `stop_at`, `stalled` or `limit` (30 days)."""

    reason: str
