"""What the targets of faults stand for."""

import fnmatch
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from actors.mapreduce.ids import task_of
from actors.runtime.events import Record
from cluster.scenario.errors import Mistake, unknown
from cluster.scenario.ids import AM, TASK, intended_id, is_task_glob
from cluster.scenario.language.conditions import is_glob
from cluster.scenario.language.fault import ENDPOINTS, TargetKind

FIELD = re.compile(r"\$(\w+)")

_DESCRIPTIONS: dict[TargetKind, str] = {
    "node": "a node",
    "nm": "a NodeManager",
    "rm": "the RM",
    "am": "an AM",
    "attempt": "an attempt",
    "job": "a job",
}


@dataclass(frozen=True, slots=True)
class Target:
    kind: TargetKind
    nodes: tuple[str, ...] = ()
    """For `node` and `nm`."""
    jobs: tuple[str, ...] = ()
    """For `am`, `attempt` and `job`."""
    am: int | None = None
    """One AM attempt's number, or None for whichever is alive."""
    attempts: str = ""
    """An attempt's id, or a glob over the ids of attempts and tasks."""

    def covers(self, attempt: str) -> bool:
        return any(fnmatch.fnmatchcase(each, self.attempts) for each in (attempt, task_of(attempt)))


@dataclass(frozen=True, slots=True)
class Names:
    """All that a scenario gives a name to."""

    node_sets: Mapping[str, tuple[str, ...]]
    jobs: Collection[str]

    def nodes(self, name: str) -> tuple[str, ...]:
        """The nodes of a node's, group's or rack's name, or of a glob over those."""
        if name in self.node_sets:
            return self.node_sets[name]
        matches = fnmatch.filter(self.node_sets, name) if is_glob(name) else []
        if not matches:
            raise unknown("node, group or rack", name, self.node_sets)
        return tuple(dict.fromkeys(*self.node_sets[each] for each in matches))

    def bind(
        self, text: str, record: Record | None = None, kinds: tuple[TargetKind, ...] = ENDPOINTS
    ) -> list[Target]:
        """The targets of `text`, once `record` has triggered its fault.

        A field that holds a list gives several. One that names nothing fit gives none, such as
        the `node` of an attempt that has no container.
        """
        job = record.get("job") if record else None
        targets = []
        for each in _substitute(text, record or {}):
            try:
                targets.append(self.parse(each, kinds, job))
            except Mistake:
                continue
        return targets

    def parse(self, text: str, kinds: tuple[TargetKind, ...], job: str | None = None) -> Target:
        """`job` is the one that a bare `am` or attempt belongs to."""
        target = self._parse(text, kinds, job)
        if target.kind not in kinds:
            wanted = " or ".join(_DESCRIPTIONS[kind] for kind in kinds)
            raise Mistake(f"{text} is {_DESCRIPTIONS[target.kind]}; this fault needs {wanted}")
        return target

    def _parse(self, text: str, kinds: tuple[TargetKind, ...], job: str | None) -> Target:
        owner, _, name = text.rpartition("/")
        if text == "rm":
            return Target("rm")
        if text in self.jobs and ("job" in kinds or text not in self.node_sets):
            return Target("job", jobs=(text,))
        if owner and name == "nm":
            return Target("nm", nodes=self.nodes(owner))
        if am := AM.fullmatch(name):
            number = int(am[1]) if am[1] else None
            return Target("am", jobs=self._jobs(owner or job, name), am=number)
        if is_task_glob(name) and (owner or text != "*" or "node" not in kinds):
            attempts = f"{name}_*" if TASK.fullmatch(name) else name
            return Target("attempt", jobs=self._jobs(owner or job, name), attempts=attempts)
        if text in self.node_sets or is_glob(text):
            return Target("node", nodes=self.nodes(text))
        raise self._unknown(text, kinds)

    def _jobs(self, owner: str | None, name: str) -> tuple[str, ...]:
        if not owner:
            if len(self.jobs) > 1:
                example = f"{next(iter(self.jobs))}/{name}"
                raise Mistake(f"with several jobs, say whose {name}: {example}, or */{name}")
            return tuple(self.jobs)
        jobs = (owner,) if owner in self.jobs else tuple(fnmatch.filter(self.jobs, owner))
        if not jobs:
            raise unknown("job", owner, self.jobs)
        return jobs

    def _unknown(self, text: str, kinds: tuple[TargetKind, ...]) -> Mistake:
        owner, slash, name = text.rpartition("/")
        if meant := intended_id(name):
            return Mistake(f"unknown target {text!r}", suggestion=owner + slash + meant)
        known: dict[TargetKind, Collection[str]] = {
            "rm": ["rm"],
            "am": [f"{owner}{slash}am"],
            "attempt": [f"{owner}{slash}m_000000_0"],
            "job": self.jobs,
            "node": self.node_sets,
            "nm": [f"{owner}/nm"] if owner in self.node_sets else [],
        }
        return unknown("target", text, [*known[kind] for kind in known if kind in kinds])


def _substitute(text: str, record: Record) -> list[str]:
    # Even places hold literal text, and odd ones the names of fields.
    results = [""]
    for place, part in enumerate(FIELD.split(text)):
        value = record[part] if place % 2 else part
        if place % 2 and part == "am":
            value = f"am{value}"
        values = value if isinstance(value, list | tuple) else [value]
        results = [f"{start}{each}" for start in results for each in values]
    return results
