"""What a run passed through: the protocol's steps, and the state machines' transitions."""

from functools import cache
from operator import itemgetter
from typing import NamedTuple

from actors.runtime.events import EVENT_TYPES, Record

# Fields that tell one step from another of the same event. Ids do not: `nth` picks among those.
_QUALIFIERS = {
    name: [
        field
        for field in ("type", "phase", "step", "state", "why")
        if field in kind.__struct_fields__ and name != "actor.waiting"
    ]
    for name, kind in EVENT_TYPES.items()
}


class Step(NamedTuple):
    event: str
    qualifiers: tuple[str, ...]

    def pattern(self) -> dict[str, str]:
        fields = zip(_QUALIFIERS[self.event], self.qualifiers, strict=True)
        return {"event": self.event, **dict(fields)}


class Transition(NamedTuple):
    machine: str
    was: str
    trigger: str
    state: str


_MOVE = itemgetter("was", "trigger", "state")


@cache
def _step(event: str, *qualifiers: str) -> Step:
    return Step(event, qualifiers)


@cache
def _transition(event: str, was: str, trigger: str, state: str) -> Transition:
    return Transition(event.removesuffix(".state"), was, trigger, state)


class Trail:
    """Listens to a run of a scenario with this many `faults`. All is in order of first sight."""

    def __init__(self, faults: int) -> None:
        self.steps: dict[Step, int] = {}
        self.steps_before: dict[Step, int] = {}
        """The counts when the last fault of the list first struck."""
        self.transitions: dict[Transition, None] = {}
        self.tasks: dict[tuple[str, str], None] = {}
        """Pairs of a job and a task."""
        self.struck: set[int] = set()
        """The faults that hit a live target, by their place in the list, from 1."""
        self._last_fault = faults

    def feed(self, record: Record) -> None:
        event = record["event"]
        step = _step(event, *map(record.get, _QUALIFIERS[event]))
        self.steps[step] = self.steps.get(step, 0) + 1
        if "was" in record:
            self.transitions[_transition(event, *_MOVE(record))] = None
        elif event == "attempt.scheduled":
            self.tasks[record["job"], record["task"]] = None
        elif event == "fault.injected" and record["fault"] not in self.struck:
            self.struck.add(record["fault"])
            if record["fault"] == self._last_fault:
                self.steps_before = dict(self.steps)
