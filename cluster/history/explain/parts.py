"""Explains an attempt, a task, an AM or a node: its own events, and all that led to them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from actors.runtime.events import Record
from cluster.history.explain.explanation import Explanation, Section, Sentence
from cluster.history.explain.facts import Facts
from cluster.history.explain.telling import fault_numbers, faults_in, tell
from cluster.history.phrases import describe_fault
from cluster.history.state import Attempt
from cluster.wording import counted, headline, some

_OUTCOMES = {
    "SUCCEEDED": "succeeded",
    "FAILED": "failed",
    "KILLED": "was killed",
    "LOST": "was abandoned",
    "": "never ended",
}
_ENDINGS = ("attempt.failed", "attempt.killed")
_UNCONTESTED = ("commit.reserved", "commit.renamed", "commit.done")


def explain_attempt(facts: Facts, attempt: Attempt) -> Explanation:
    siblings = facts.attempts_of[attempt.job, attempt.task]
    own = _events(facts, [attempt], contested=len(siblings) > 1)
    rivals: list[Record] = []
    if len(siblings) > 1 and any(each["event"].startswith("commit.") for each in own):
        others = _events(facts, (each for each in siblings if each is not attempt), contested=True)
        rivals = [each for each in others if each["event"].startswith("commit.")]
    reason = headline(attempt.reason)
    where = f" on {attempt.node}" if attempt.node else " without a container"
    title = f"{attempt.id} {_OUTCOMES[attempt.outcome]}{where}" + (f": {reason}" if reason else "")
    events = [*own, *rivals, *_downfall(facts, attempt), *facts.felt_by([attempt])]
    remarks = [*_on_causes(facts, own), *_on_commit(facts, attempt, [*own, *rivals])]
    return _compose(facts, title, events, remarks, _on_backups(facts, siblings))


def explain_task(facts: Facts, attempts: Sequence[Attempt]) -> Explanation:
    first = attempts[0]
    ran = sum(each.assigned is not None for each in attempts)
    times = {0: "never ran", 1: "ran once", 2: "ran twice"}.get(ran, f"ran {ran} times")
    own = _events(facts, attempts, contested=len(attempts) > 1)
    downfalls = [*_downfall(facts, each) for each in attempts]
    remarks = [_on_fate(facts, each) for each in attempts]
    remarks += [*_on_commit(facts, each, own) for each in attempts]
    events = [*own, *downfalls, *facts.felt_by(attempts)]
    return _compose(facts, f"{first.task} {times}", events, remarks, _on_backups(facts, attempts))


def explain_master(facts: Facts, job: str, name: str) -> Explanation:
    own = facts.trails.about(job, name)
    failure = next((each for each in own if each["event"] == "am.failed"), None)
    fate = f"failed: {headline(failure['reason'])}" if failure else "did not fail"
    title = f"AM {name.removeprefix('am')} of {job} {fate}"
    denials = [
        record
        for each in facts.state.jobs[job].attempts.values()
        if f"am{each.am}" == name
        for record in facts.trails.about(job, each.id)
        if record["event"] == "commit.denied" and "commit window" in record["reason"]
    ]
    waits = [e for e in facts.trails.about(job, "job commit") if e["actor"] == f"{job}/{name}"]
    return _compose(facts, title, [*own, *denials, *waits], _on_causes(facts, own))


def explain_node(facts: Facts, node: str) -> Explanation:
    trails, jobs = facts.trails, facts.state.jobs.values()
    guests = [each for job in jobs for each in job.attempts.values() if each.node == node]
    struck = [
        fault
        for fault in trails.faults.values()
        if {node, f"{node}/nm"} & {*fault["targets"], *fault["detail"].replace(",", "").split()}
    ]
    hurt = (each for each in guests if each.outcome != "SUCCEEDED")
    endings = [each for each in _events(facts, hurt) if each["event"] in _ENDINGS]
    outcomes = Counter(each.outcome or "unfinished" for each in guests)
    tally = some(f"{count:,} {outcome}" for outcome, count in outcomes.items())
    remark = f"It ran {counted(len(guests), 'attempt')}" + (f": {tally}." if tally else ".")
    title = f"{node} is {facts.state.nodes[node].state} at the end, as the RM sees it"
    events = [*trails.about("", node), *struck, *endings]
    return _compose(facts, title, events, [Sentence(None, remark)])


def name_faults(faults: Iterable[Record]) -> str:
    return some((f"{describe_fault(each)} at {each['t']:.1f}s" for each in faults), 2)


def _compose(
    facts: Facts,
    title: str,
    events: Iterable[Record],
    remarks: Iterable[Sentence],
    backups: Iterable[Sentence] = (),
) -> Explanation:
    trail = facts.trails.behind(each["seq"] for each in events)
    sections = (
        Section("In short", tuple(remarks)),
        Section("What happened", tell(facts, trail)),
        Section("Why it got no backup", tuple(backups)),
    )
    faults = fault_numbers(trail)
    return Explanation(title, tuple(each for each in sections if each.sentences), faults)


def _events(facts: Facts, attempts: Iterable[Attempt], *, contested: bool = True) -> list[Record]:
    return [
        record
        for each in attempts
        for record in facts.trails.about(each.job, each.id)
        if (contested or record["event"] not in _UNCONTESTED) and record.get("on") != ""
    ]


def _downfall(facts: Facts, attempt: Attempt) -> list[Record]:
    """An abandoned attempt has no ending of its own: its AM's or its job's stands for it."""
    if attempt.outcome != "LOST":
        return []
    about = facts.trails.about
    events = [*about(attempt.job, f"am{attempt.am}"), *about(attempt.job, "")]
    return [each for each in events if each["event"] in ("am.failed", "job.failed", "job.killed")]


def _on_causes(facts: Facts, own: Iterable[Record]) -> Iterator[Sentence]:
    openings = {
        "attempt.scheduled": "It was needed because",
        "task.speculated": "It fell behind because",
        "attempt.failed": "It failed because",
        "attempt.killed": "It was killed because",
        "am.failed": "It failed because",
    }
    for record in own:
        if opening := openings.get(record["event"]):
            faults = faults_in(facts.trails.behind([record["seq"]]))
            if faults:
                yield Sentence(None, f"{opening} of a fault: {name_faults(faults)}.", "fault")
            elif record["event"].endswith(".failed"):
                yield Sentence(None, "No injected fault led to its failure.")


def _on_fate(facts: Facts, attempt: Attempt) -> Sentence:
    events = [*_events(facts, [attempt]), *_downfall(facts, attempt)]
    trouble = (*_ENDINGS, "task.speculated", "am.failed")
    faults = faults_in(facts.trails.behind(e["seq"] for e in events if e["event"] in trouble))
    finished = any(each["event"] == "attempt.succeeded" for each in events)
    outcome = _OUTCOMES[attempt.outcome]
    if finished and attempt.outcome != "SUCCEEDED":
        outcome = f"succeeded, but later {outcome}"
    reason = headline(attempt.reason).rstrip(".!")
    text = f"{attempt.id} ({attempt.why}) {outcome}" + (f": {reason}." if reason else ".")
    label = "Slowed by" if attempt.outcome == "SUCCEEDED" else "Cause"
    return Sentence(None, text + (f" {label}: {name_faults(faults)}." if faults else ""))


def _on_commit(facts: Facts, attempt: Attempt, events: Sequence[Record]) -> Iterator[Sentence]:
    granted = (e["attempt"] for e in events if e["event"] == "commit.granted")
    if len(facts.attempts_of[attempt.job, attempt.task]) == 1 or attempt.id not in granted:
        return
    asked = {e["attempt"]: e["t"] for e in events if e["event"] == "commit.requested"}
    released = {e["attempt"] for e in events if e["event"] == "commit.released"}
    sooner = [name for name, t in asked.items() if t < asked.get(attempt.id, 0)]
    if not sooner:
        why = "it asked first" if len(asked) > 1 else "no other attempt asked"
    elif released.issuperset(sooner):
        why = f"{some(sooner)} had lost the commit slot"
    else:
        why = f"its request reached the AM first, although {some(sooner)} asked earlier"
    yield Sentence(None, f"{attempt.id} won the commit because {why}.")


def _on_backups(facts: Facts, attempts: Sequence[Attempt]) -> Sequence[Sentence]:
    launched = [each for each in attempts if each.launched is not None]
    if not launched or any(each.why == "backup" for each in attempts):
        return ()
    first, last = launched[0], launched[-1]
    job, switch = first.job, f"mapreduce.{first.type}.speculative"
    if (facts.setting(job, switch) or "").lower() == "false":
        return [Sentence(None, f"Speculation is off{facts.cite(job, switch)}.")]
    start, end = first.launched or 0, facts.state.t if last.ended is None else last.ended
    verdicts = [
        *facts.objections(job, first.type, start, end),
        *facts.trails.about(job, first.task),
    ]
    if not verdicts:
        beat = "mapreduce.job.speculative.retry-after-no-speculate"
        return [Sentence(None, f"The speculator never weighed it{facts.cite(job, switch, beat)}.")]
    return tell(facts, sorted(verdicts, key=lambda each: each["seq"]))
