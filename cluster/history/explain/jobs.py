"""Explains a job: why it ended as it did, where its time went, and what was wasted."""

from collections import Counter
from collections.abc import Iterator, Sequence

from actors.runtime.events import Record
from cluster.history.explain.explanation import Explanation, Section, Sentence
from cluster.history.explain.facts import Facts
from cluster.history.explain.parts import name_faults
from cluster.history.explain.path import KINDS, Kind, Stretch, critical_path
from cluster.history.explain.telling import fault_numbers, faults_in, tell
from cluster.history.phrases import Tone
from cluster.history.state import Attempt, Job
from cluster.wording import counted, headline, some

MOST_STRETCHES = 24
_TONES: dict[Kind, Tone] = {
    "queueing": "plain",
    "work": "plain",
    "detection": "bad",
    "rework": "recovery",
}
_UNFINISHED = {
    "stalled": "is stalled",
    "stop_at": "is unfinished at stop_at,",
    "limit": "is unfinished at the limit of virtual time,",
}
_SETBACKS = ("attempt.failed", "attempt.killed", "task.speculated", "attempt.exited")


def explain_job(facts: Facts, job: Job) -> Explanation:
    trails, path = facts.trails, critical_path(facts, job)
    on_path = trails.behind(*stretch.seqs for stretch in path)
    verdict = trails.behind(each["seq"] for each in _undoing(facts, job))
    trail = trails.behind(each["seq"] for each in (*on_path, *verdict))
    wasted = job.wasted()
    setbacks = _setbacks(facts, job, wasted)
    told = {each["seq"] for each in trail}
    elsewhere = [each for each in setbacks if each["seq"] not in told]
    aside = faults_in(elsewhere)
    sections = (
        Section(
            "In short", (*_in_short(job, path, trail, verdict, aside), *_unsubmitted(facts, job))
        ),
        Section("What held it up", tell(facts, trail)),
        Section("Critical path", tuple(_path_lines(facts, path))),
        Section("Off the critical path", tell(facts, elsewhere)),
        Section("Wasted container time", tuple(_waste_lines(facts, job, wasted))),
    )
    faults = fault_numbers([*trail, *aside])
    return Explanation(_title(facts, job), tuple(s for s in sections if s.sentences), faults)


def _title(facts: Facts, job: Job) -> str:
    after, ended = f"after {job.duration(facts.state.t):.1f}s", facts.state.ended
    if job.end:
        reason = "" if job.state == "SUCCEEDED" else headline(job.end["reason"])
        return f"{job.name} {job.state} {after}" + (f": {reason}" if reason else "")
    if job.submitted is None:
        return f"{job.name} was never submitted"
    if ended is None:
        return f"{job.name} is unfinished where the log is cut off, {after}"
    return f"{job.name} {_UNFINISHED.get(ended['reason'], 'is unfinished')} {after}"


def _undoing(facts: Facts, job: Job) -> list[Record]:
    """The events that account for a job that did not succeed."""
    if job.state == "SUCCEEDED":
        return []
    if job.end is None:
        live = [each for each in job.attempts.values() if not each.outcome]
        needed = [facts.trails.about(job.name, each.id)[0] for each in live if each.why != "first"]
        masters = [each for each in job.masters.values() if each.ended is None]
        hosts = [name for am in masters for name in (f"{job.name}/am{am.number}", am.node)]
        holding = facts.holding(["rm", *hosts], min((am.started for am in masters), default=0))
        return [*needed, *facts.felt_by(live), *holding, *facts.state.waits.of(job.name)]
    # The last failure ends a job, but those before it used up the allowed attempts.
    trail = facts.trails.behind([job.end["seq"]])
    names = [f"am{n}" for each in trail if "am" in each for n in range(1, each["am"])]
    for record in trail:
        if record["event"] == "attempt.failed":
            names += [each.id for each in facts.attempts_of[job.name, record["task"]]]
    earlier = (*facts.trails.about(job.name, name) for name in names)
    return [job.end, *(e for e in earlier if e["event"] in ("attempt.failed", "am.failed"))]


def _setbacks(facts: Facts, job: Job, wasted: Sequence[Attempt]) -> list[Record]:
    events = (*facts.trails.about(job.name, each.id) for each in wasted)
    seqs = [each["seq"] for each in events if each["event"] in _SETBACKS]
    felt = facts.felt_by(job.attempts.values())
    return facts.trails.behind([*seqs, *(each["seq"] for each in felt)])


def _in_short(
    job: Job,
    path: Sequence[Stretch],
    trail: Sequence[Record],
    verdict: Sequence[Record],
    aside: Sequence[Record],
) -> Iterator[Sentence]:
    fatal = faults_in(verdict) if job.end else []
    if fatal:
        yield Sentence(None, f"It ended so because of a fault: {name_faults(fatal)}.", "fault")
    elif job.end and verdict:
        yield Sentence(None, "No injected fault led to this.")
    blamed = {each["seq"] for each in fatal}
    if slowing := [each for each in faults_in(trail) if each["seq"] not in blamed]:
        yield Sentence(None, f"A fault lies on its critical path: {name_faults(slowing)}.", "fault")
    if aside:
        yield Sentence(None, f"Off the critical path, it also met: {name_faults(aside)}.", "fault")
    if total := sum(each.seconds for each in path):
        times = {kind: sum(each.seconds for each in path if each.kind == kind) for kind in KINDS}
        shares = (f"{kind} {time:.1f}s ({time / total:.0%})" for kind, time in times.items())
        yield Sentence(None, f"Its {total:.1f}s were {', '.join(shares)}.")


def _unsubmitted(facts: Facts, job: Job) -> Iterator[Sentence]:
    if job.end is None and job.submitted is None:
        after = facts.job_specs[job.name].after
        yield Sentence(None, f"It waits for {some(after) or 'its submit_at, or for the RM'}.")


def _path_lines(facts: Facts, path: Sequence[Stretch]) -> Iterator[Sentence]:
    longest = sorted(path, key=lambda each: each.seconds)[-MOST_STRETCHES:]
    shown = [each for each in path if each in longest and each.seconds >= 0.05]
    for each in shown:
        faults = [facts.trails.faults[seq] for seq in each.seqs if seq in facts.trails.faults]
        under = f", under a fault: {name_faults(faults)}" * bool(
            faults and each.kind.endswith("work")
        )
        text = f"{each.seconds:7.1f}s {each.kind:<9}  {each.text}{under}"
        yield Sentence(each.start, text, _TONES[each.kind])
    if len(path) > MOST_STRETCHES:
        yield Sentence(None, f"{len(path) - len(shown):,} shorter stretches are left out.")


def _waste_lines(facts: Facts, job: Job, wasted: Sequence[Attempt]) -> Iterator[Sentence]:
    now = facts.state.t
    if not (total := sum(each.runtime(now) for each in job.attempts.values())):
        return
    lost = sum(each.runtime(now) for each in wasted)
    text = (
        f"{lost:,.1f}s of {total:,.1f}s ({lost / total:.0%}), in {counted(len(wasted), 'attempt')}"
    )
    yield Sentence(None, f"{text} whose work was not used." if wasted else "None.")
    for name, time in Counter({each.id: each.runtime(now) for each in wasted}).most_common(5):
        attempt = job.attempts[name]
        reason = headline(attempt.reason) or "its AM's successor ran it again"
        yield Sentence(None, f"{time:7.1f}s  {name} on {attempt.node}, {attempt.outcome}: {reason}")
