"""Chooses the next schedules from what the earlier ones led to.

A schedule is an earlier one plus one fault, at a step that the earlier run took after its own last
fault. Every run has the same seed, so the new run is sure to come to that step.
"""

from collections import deque
from collections.abc import Iterator
from functools import cache
from random import Random
from typing import NamedTuple

from cluster.experiments.exploring.faults import FaultDrawer, Schedule, weighted
from cluster.experiments.steps import Step, Transition
from cluster.experiments.trial import Outcome
from cluster.scenario import Scenario

# By event, or else by its family; the rest weigh 1. Output is at stake in the commit protocols.
_EVENT_WEIGHTS = {
    "commit": 8,
    "commit.renamed": 24,
    "job_commit": 10,
    "attempt.succeeded": 4,
    "attempt.started": 3,
    "attempt.state": 3,
    "shuffle": 3,
    "actor": 0,
    "fault": 0,
    "job.progress": 0,
    "node.registered": 0,
    "run": 0,
}
_UNUSUAL = 4
"""How much more a step weighs if it takes a fault to get there."""
_TIMED = 0.05
"""The share of faults that strike at a time, not at a step."""
_REMEMBERED = 200
_REDRAWS = 20
_SMALLEST_BATCH, _LARGEST_BATCH = 50, 500


class _Parent(NamedTuple):
    schedule: Schedule
    openings: dict[Step, range]
    """The values of `nth` that come after its last fault."""
    seconds: float


def batch_sizes(runs: int) -> Iterator[int]:
    """Small while there is much to learn, then large, to keep many workers busy."""
    done = 0
    while done < runs:
        size = min(max(_SMALLEST_BATCH, done // 2), _LARGEST_BATCH, runs - done)
        yield size
        done += size


class Strategy:
    def __init__(self, scenario: Scenario, own: Schedule, outcome: Outcome) -> None:
        """`outcome` is that of the scenario's `own` faults, with which every schedule begins."""
        trail = outcome.trail
        self._random = Random(f"{scenario.seed}/explore")
        self._faults = FaultDrawer(scenario, list(trail.tasks), self._random)
        self._longest = len(own) + scenario.spec.explore.max_faults
        self._root = _parent(own, outcome, {})
        self._seen: set[Step | Transition] = {*trail.steps, *trail.transitions}
        self._pioneers: list[_Parent] = []
        """The runs that were first to reach some step or transition."""
        self._recent: deque[_Parent] = deque(maxlen=_REMEMBERED)
        self._drawn: set[str] = set()

    def draw(self) -> Schedule:
        """One that was not drawn before, unless those are running out."""
        for _ in range(_REDRAWS):
            if repr(schedule := self._extend()) not in self._drawn:
                break
        self._drawn.add(repr(schedule))
        return schedule

    def learn(self, schedule: Schedule, outcome: Outcome) -> None:
        trail = outcome.trail
        known = len(self._seen)
        self._seen.update(trail.steps, trail.transitions)
        if len(schedule) in trail.struck and len(schedule) < self._longest:
            parents = self._pioneers if len(self._seen) > known else self._recent
            parents.append(_parent(schedule, outcome, trail.steps_before))

    def _extend(self) -> Schedule:
        parent, random = self._choose_parent(), self._random
        if not parent.openings or random.random() < _TIMED:
            return (*parent.schedule, self._faults.at_time(parent.seconds))
        step = self._choose_step(parent)
        nths = parent.openings[step]
        nth = random.choice([nths[0], nths[-1], random.choice(nths), random.choice(nths)])
        return (*parent.schedule, self._faults.at_step(step, nth))

    def _choose_parent(self) -> _Parent:
        """Single faults come first: they are the likeliest in life, and there are only so many."""
        single = max(0.2, 1 - len(self._drawn) / 400)
        pools = [pool for pool in (self._pioneers, self._recent) if pool]
        if not pools or self._random.random() < single:
            return self._root
        return self._random.choice(self._random.choice(pools))

    def _choose_step(self, parent: _Parent) -> Step:
        """The event first, so that one with many steps does not crowd out the others."""
        events: dict[str, dict[Step, int]] = {}
        for step in parent.openings:
            boost = 1 if step in self._root.openings else _UNUSUAL
            events.setdefault(step.event, {})[step] = _weight(step.event) * boost
        event = weighted(self._random, {name: max(each.values()) for name, each in events.items()})
        return weighted(self._random, events[event])


def _parent(schedule: Schedule, outcome: Outcome, before: dict[Step, int]) -> _Parent:
    openings = {
        step: nths
        for step, count in outcome.trail.steps.items()
        if _weight(step.event) and (nths := range(before.get(step, 0) + 1, count + 1))
    }
    return _Parent(schedule, openings, outcome.summary.virtual_seconds)


@cache
def _weight(event: str) -> int:
    return _EVENT_WEIGHTS.get(event, _EVENT_WEIGHTS.get(event.partition(".")[0], 1))
