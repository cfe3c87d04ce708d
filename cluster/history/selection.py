"""Which events `replay` shows when it is given filters."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from math import inf

from actors.runtime.events import Record
from cluster.history.header import Header
from cluster.scenario import Matcher, ScenarioError, parse_pattern
from cluster.scenario.errors import Mistake, Place, unknown
from cluster.scenario.ids import check_task_glob


@dataclass(frozen=True)
class Filters:
    job: str | None = None
    task: str | None = None
    """A task's or an attempt's id, or a glob over them."""
    node: str | None = None
    events: Sequence[str] = ()
    """Patterns, of which one must match."""
    since: float | None = None
    until: float | None = None


class Selection:
    """Call it with every record in order. A fault matches the job, task or node that it struck."""

    def __init__(self, filters: Filters, header: Header) -> None:
        _check_among("--job", filters.job, header.spec().job_names())
        _check_among("--node", filters.node, [node.name for node in header.nodes])
        try:
            check_task_glob(filters.task or "*")
        except Mistake as mistake:
            raise ScenarioError(Place("--task"), mistake.cause, mistake.suggestion) from None
        self._filters = filters
        self._since = filters.since or 0.0
        self.until = inf if filters.until is None else filters.until
        self._matchers = [Matcher(parse_pattern(text)) for text in filters.events]

    def __call__(self, record: Record) -> bool:
        wanted = self._filters
        # A matcher has a memory, so each must see the record.
        matched = [matcher(record) for matcher in self._matchers]
        if (matched and not any(matched)) or not self._since <= record["t"] <= self.until:
            return False
        struck = [*target.split("/") for target in record.get("targets", ())]
        return (
            wanted.job in (None, record.get("job"), record["actor"].partition("/")[0], *struck)
            and wanted.node in (None, record.get("node"), record.get("source"), *struck)
            and (wanted.task is None or _concerns(wanted.task, record, struck))
        )


def _concerns(glob: str, record: Record, struck: Sequence[str]) -> bool:
    named = (record.get(field) for field in ("task", "attempt", "map", "who"))
    return any(
        fnmatchcase(name, glob) or fnmatchcase(name.rpartition("_")[0], glob)
        for name in (*named, *struck)
        if isinstance(name, str) and name.startswith(("m_", "r_"))
    )


def _check_among(option: str, name: str | None, known: Collection[str]) -> None:
    if name is not None and name not in known:
        mistake = unknown(option.removeprefix("--"), name, known)
        raise ScenarioError(Place(option), mistake.cause, mistake.suggestion)
