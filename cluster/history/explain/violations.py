"""Explains a broken invariant by the attempts and AMs whose events show it."""

from collections.abc import Iterator, Sequence

from actors.runtime.events import Record
from cluster.history.explain.explanation import Explanation, Section, Sentence
from cluster.history.explain.facts import Facts
from cluster.history.explain.telling import fault_numbers, tell
from cluster.history.invariants import Violation

_BESIDE_THE_POINT = ("attempt.scheduled", "commit.requested", "commit.reserved", "actor.waiting")


def explain_violation(facts: Facts, violation: Violation, shown: Sequence[Record]) -> Explanation:
    """`shown` has the events that the violation names."""
    trails = facts.trails
    seqs = list(violation.seqs)
    for job, name in dict.fromkeys(_authors(facts, shown)):
        attempt = facts.state.jobs[job].attempts.get(name)
        attempts = facts.attempts_of[job, attempt.task] if attempt else []
        events = [
            *(*trails.about(job, each.id) for each in attempts),
            *facts.felt_by(attempts),
        ]
        seqs += [
            e["seq"]
            for e in events or trails.about(job, name)
            if e["event"] not in _BESIDE_THE_POINT
        ]
    # A job that never ends has its trail told with the job.
    trail = [] if violation.invariant == "liveness" else trails.behind(seqs)
    title = f"Broken invariant {violation.invariant}"
    sentences = (Sentence(None, violation.message, "bad"), *tell(facts, trail))
    return Explanation(title, (Section(title, sentences),), fault_numbers(trail))


def _authors(facts: Facts, shown: Sequence[Record]) -> Iterator[tuple[str, str]]:
    for record in shown:
        job, _, name = str(record.get("by", record["actor"])).rpartition("/")
        if job in facts.state.jobs:
            yield job, record.get("attempt") or name
