"""Patterns at work on log records."""

import heapq
import operator
from collections.abc import Iterable
from functools import partial

from actors.runtime.events import Record
from cluster.scenario.ids import TASK_OR_ATTEMPT
from cluster.scenario.language.pattern import Pattern

type Subject = tuple[str, str]
"""A field that says what a record is about, and its value."""

_SUBJECT_FIELDS = ("attempt", "container", "task", "node", "job")  # the narrowest first


class Matcher:
    """Call it with each record in order; it may skip those whose event is not in `events`.

    `source` is the record that `$field` refers to: for an `until`, the one that met `when`.
    """

    def __init__(self, pattern: Pattern, source: Record | None = None) -> None:
        self._pattern = pattern
        self._names = frozenset(pattern.events)
        self._tests = [
            (name, condition.test)
            for name, condition in pattern.conditions.items()
            if name not in pattern.references
        ]
        if source is not None:
            for name, other in pattern.references.items():
                self._tests.append((name, partial(operator.eq, source[other])))
        self._since = Matcher(pattern.since) if pattern.since else None
        self._joins = pattern.since.references if pattern.since else {}
        self._latest: dict[tuple[str, ...], float] = {}
        self.events: frozenset[str] = self._names | (self._since.events if self._since else set())
        self.subject = None if self._since else _subject(pattern, source)
        """If set, it may also skip the records whose `subjects` lack this one."""

    def __call__(self, record: Record) -> bool:
        matched = (
            record["event"] in self._names
            and all(name in record and test(record[name]) for name, test in self._tests)
            and self._in_time(record)
        )
        if self._since is not None and self._since(record):
            self._latest[_key(record, self._joins)] = record["t"]
        return matched

    def _in_time(self, record: Record) -> bool:
        start = self._latest.get(_key(record, self._joins.values())) if self._since else 0.0
        if start is None:
            return False
        elapsed = self._pattern.elapsed
        return elapsed is None or elapsed.test(round(record["t"] - start, 6))


def subjects(record: Record) -> list[Subject]:
    return [(name, record[name]) for name in _SUBJECT_FIELDS if name in record]


def _subject(pattern: Pattern, source: Record | None) -> Subject | None:
    wanted = pattern.conditions["attempt"].data if "attempt" in pattern.conditions else None
    if isinstance(wanted, str) and TASK_OR_ATTEMPT.fullmatch(wanted):
        return "attempt", wanted
    for name in _SUBJECT_FIELDS:
        if source and name in pattern.references:
            bound = source[pattern.references[name]]
            if isinstance(bound, str):
                return name, bound
    return None


def _key(record: Record, fields: Iterable[str]) -> tuple[str, ...]:
    return tuple(str(record.get(name)) for name in fields)


def matches(pattern: Pattern, records: Iterable[Record]) -> list[Record]:
    return list(filter(Matcher(pattern), records))


def nearest(pattern: Pattern, records: Iterable[Record], count: int = 3) -> list[Record]:
    """The records that come closest to matching, for a pattern that never did; earliest first."""
    names = set(pattern.events)
    families = {name.partition(".")[0] for name in names}

    def closeness(record: Record) -> float:
        fields = sum(
            name in record and condition.test(record[name])
            for name, condition in pattern.conditions.items()
        )
        event = record["event"]
        return fields + (1.5 if event in names else 0.5 * (event.partition(".")[0] in families))

    scored = ((closeness(record), record) for record in records)
    best = heapq.nlargest(count, scored, key=lambda pair: pair[0])
    return sorted((record for score, record in best if score), key=lambda record: record["seq"])
