"""Turns a trail of events into a passage that is short enough to read."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from actors.runtime.events import Record
from cluster.history.explain.explanation import Sentence
from cluster.history.explain.facts import Facts
from cluster.history.explain.trails import FAULT
from cluster.history.phrases import PHRASES, describe
from cluster.history.story import detail_of

MOST_OF_A_KIND = 6
_REPEATING = ("shuffle.failed", "shuffle.reported", "speculation.declined", "actor.waiting")
_SHUFFLE = "mapreduce.reduce.shuffle"
_PROPERTIES_BY_REASON = {
    "Reducer preempted": (
        "mapreduce.job.reducer.preempt.delay.sec",
        "mapreduce.job.reducer.unconditional-preempt.delay.sec",
    ),
    "commit window": ("yarn.app.mapreduce.am.job.committer.commit-window",),
    "Container launch failed": ("yarn.client.nodemanager-connect.max-wait-ms",),
    "MAX_FAILED_UNIQUE_FETCHES": (f"{_SHUFFLE}.max-host-failures",),
    "Task failed m_": ("mapreduce.map.maxattempts",),
    "Task failed r_": ("mapreduce.reduce.maxattempts",),
    "too many backups": ("mapreduce.job.speculative.minimum-allowed-tasks",),
}


def tell(facts: Facts, records: Sequence[Record]) -> tuple[Sentence, ...]:
    """A long run of one kind of event keeps its first and its last."""
    ends = {lift["seq"]: lift for each in records if (lift := facts.trails.lifts.get(each["seq"]))}
    last = records[-1]["seq"] if records else 0
    merged = {each["seq"]: each for each in records} | {n: ends[n] for n in ends if n < last}
    return tuple(_sentences(facts, [merged[seq] for seq in sorted(merged)]))


def properties_of(record: Record) -> list[str]:
    """The properties that set the wait, or the threshold, that ended in this event."""
    names = [name.format_map(record) for name in PHRASES[record["event"]].properties]
    if record["event"] == "shuffle.failed" and record["waited"] >= 1:
        stage = "read" if "read" in record["reason"].lower() else "connect"
        names.append(f"{_SHUFFLE}.{stage}.timeout")
        if record["reported"]:
            names += [f"{_SHUFFLE}.maxfetchfailures", f"{_SHUFFLE}.max-host-failures"]
    reason = record.get("reason") or record.get("why", "")
    return names + [*ns for clue, ns in _PROPERTIES_BY_REASON.items() if clue in reason]


def faults_in(records: Iterable[Record]) -> list[Record]:
    return [record for record in records if record["event"] == FAULT]


def fault_numbers(records: Iterable[Record]) -> tuple[int, ...]:
    """Their places in the scenario's list."""
    return tuple(sorted({each["fault"] for each in faults_in(records)}))


def _sentences(facts: Facts, records: Sequence[Record]) -> Iterator[Sentence]:
    totals, seen = Counter(each["event"] for each in records), Counter[str]()
    said: set[str] = set()
    for record in records:
        event = record["event"]
        seen[event] += 1
        most = 3 if event in _REPEATING else MOST_OF_A_KIND
        if most <= seen[event] < totals[event]:
            continue
        skipped = totals[event] - most if seen[event] == totals[event] else 0
        aside = f" (after {skipped:,} more of the kind)" if skipped > 0 else ""
        yield _sentence(facts, record, aside, said)


def _sentence(facts: Facts, record: Record, aside: str, said: set[str]) -> Sentence:
    """Each property, and each diagnostic, is `said` once."""
    job, names = record.get("job", ""), {"prefix": ""}
    if "attempt" in record:
        names["id"] = record["attempt"]
    if process := facts.processes.get(record.get("container", "")):
        names["container"] = f"the container of {process}"
    tone, text = describe(record, names)
    properties = [name for name in properties_of(record) if name not in said]
    detail = detail_of(record, facts.stderr.get((job, record.get("attempt", "")), ""))
    detail = "" if detail in said else detail
    said.update((*properties, detail))
    if record["event"] in ("node.lost", "am.expired"):
        text += "; it checks every third of the limit"
    text += aside + facts.cite(job, *properties)
    return Sentence(record["t"], text, tone, record["seq"], detail)
