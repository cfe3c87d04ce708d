"""Draws one fault, in the scenario's own language."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from actors.runtime.events import EVENT_TYPES
from actors.runtime.messages import KINDS as MESSAGE_KINDS
from cluster.experiments.steps import Step
from cluster.scenario import FAULT_KINDS, Scenario

type FaultData = dict[str, Any]
type Schedule = tuple[FaultData, ...]

LENGTHS = {"2s": 3, "20s": 3, "90s": 2, "7min": 1, "15min": 2}
"""With their weights: from a hiccup to longer than every default timeout."""
DELAYS = {None: 16, "1ms": 1, "300ms": 2, "3s": 1}
REPEATS = {None: 14, 2: 1, 4: 1}
_KIND_WEIGHTS = {"crash": 8, "pause": 3, "partition": 3, "fail": 2, "kill": 2, "drop": 2}
_TARGET_WEIGHTS = {"attempt": 8, "am": 6, "node": 6, "nm": 2, "rm": 2, "job": 1}
_ATTEMPT_FIELDS = ("attempt", "task", "by")


def kind_of(fault: FaultData) -> str:
    return next(kind for kind in FAULT_KINDS if kind in fault)


def weighted[T](random: Random, weights: dict[T, Any]) -> T:
    return random.choices(list(weights), list(weights.values()))[0]


class FaultDrawer:
    """Aims mostly at whoever takes the step. All that can be undone is, so a job may always end."""

    def __init__(
        self, scenario: Scenario, tasks: Sequence[tuple[str, str]], random: Random
    ) -> None:
        explore = scenario.spec.explore
        self._random = random
        self._kinds = {kind: _KIND_WEIGHTS.get(kind, 1) for kind in explore.kinds or FAULT_KINDS}
        self._spare_jobs = explore.goal.job_fails  # killing one would be no discovery
        self._nodes = [node.name for node in scenario.nodes]
        self._jobs = [job.name for job in scenario.jobs]
        self._tasks = tasks or [(self._jobs[0], "m_000000")]
        self._fields: tuple[str, ...] = ()

    def at_time(self, latest: float) -> FaultData:
        self._fields = ()
        return {"at": f"{self._random.uniform(0, latest):.1f}s"} | self._effect()

    def at_step(self, step: Step, nth: int) -> FaultData:
        self._fields = EVENT_TYPES[step.event].__struct_fields__
        trigger = {
            "when": step.pattern(),
            "nth": nth if nth > 1 else None,
            "times": weighted(self._random, REPEATS),
            "delay": weighted(self._random, DELAYS),
        }
        return _given(trigger) | self._effect()

    def _effect(self) -> FaultData:
        kind = weighted(self._random, self._kinds)
        allowed: list[str] = [
            each for each in FAULT_KINDS[kind].targets if each != "job" or not self._spare_jobs
        ]
        if allowed:
            whom = weighted(self._random, {each: self._aim(each) for each in allowed})
            target = self._map() if kind.endswith("_output") else self._target(whom)
        else:
            whom, target = "", self._random.choice([*MESSAGE_KINDS, "task.*", "am.*", "*"])
        effect: FaultData = {kind: target} | self._options(kind, whom)
        if FAULT_KINDS[kind].lasts and not (kind == "crash" and whom in ("am", "attempt")):
            effect["for"] = weighted(self._random, LENGTHS)
        return _given(effect)

    def _aim(self, whom: str) -> int:
        in_sight = whom != "attempt" or any(each in self._fields for each in _ATTEMPT_FIELDS)
        return _TARGET_WEIGHTS[whom] if in_sight else 1

    def _options(self, kind: str, whom: str) -> FaultData:
        choice = self._random.choice
        match kind:
            case "crash" if whom in ("am", "attempt", "nm"):
                return {"signal": self._sometimes(0.2, lambda: "TERM")}
            case "slow":
                part = choice([None, "cpu", "disk", "network"]) if whom == "node" else None
                return {"factor": choice([3, 10, 100]), "only": part}
            case "partition":
                return {
                    "from": self._sometimes(0.4, self._anyone),
                    "one_way": self._sometimes(0.25, lambda: True),
                }
            case "drop" | "hold" | "duplicate":
                return {
                    choice(["from", "to"]): self._sometimes(0.6, self._anyone),
                    "probability": self._sometimes(0.3, lambda: 0.5),
                }
            case "bloat":
                return {"memory": "1024GB"}
        return {}

    def _target(self, whom: str) -> str:
        match whom:
            case "attempt":
                return self._field(*_ATTEMPT_FIELDS) or self._task(self._tasks)
            case "node":
                return self._field("source", "node") or self._random.choice(self._nodes)
            case "nm":
                return f"{self._target('node')}/nm"
            case "am":
                return "am" if "job" in self._fields else self._own(self._job(), "am")
            case "job":
                return self._job()
        return whom

    def _anyone(self) -> str:
        return self._target(self._random.choice(["attempt", "am", "node", "rm"]))

    def _map(self) -> str:
        maps = [each for each in self._tasks if each[1].startswith("m")]
        every = self._sometimes(0.5, lambda: self._own(self._job(), "m_*"))
        return every or self._task(maps or self._tasks)

    def _field(self, *names: str) -> str | None:
        present = [f"${name}" for name in names if name in self._fields]
        if present[:2] == ["$attempt", "$task"]:
            del present[1]
        return self._sometimes(0.85, lambda: self._random.choice(present)) if present else None

    def _task(self, tasks: Sequence[tuple[str, str]]) -> str:
        return self._own(*self._random.choice(tasks))

    def _job(self) -> str:
        return self._random.choice(self._jobs)

    def _own(self, job: str, name: str) -> str:
        return f"{job}/{name}" if len(self._jobs) > 1 else name

    def _sometimes[T](self, chance: float, draw: Callable[[], T]) -> T | None:
        return draw() if self._random.random() < chance else None


def _given(data: FaultData) -> FaultData:
    return {key: value for key, value in data.items() if value is not None}
