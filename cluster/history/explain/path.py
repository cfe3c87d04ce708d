"""A job's critical path: what it was waiting for at each moment, found from its end backwards."""

from collections.abc import Sequence
from math import inf
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from actors.runtime.events import Record
from actors.runtime.events.run import JOB_END, NOTABLE_WAIT
from actors.runtime.units import SECOND
from cluster.history.explain.facts import DELAYING, Facts
from cluster.history.explain.telling import faults_in, properties_of
from cluster.history.state import Attempt, Job

type Kind = Literal["queueing", "work", "detection", "rework"]
KINDS: tuple[Kind, ...] = ("queueing", "work", "detection", "rework")

_SLOW_START = "mapreduce.job.reduce.slowstart.completedmaps"
_COMMITTER = "mapreduce.fileoutputcommitter.algorithm.version"
_NOTABLE = NOTABLE_WAIT / SECOND
_NO_SYMPTOMS = ("fault.injected", "fault.lifted", "attempt.succeeded", "attempt.started")


class Stretch(Struct, frozen=True):
    start: float
    end: float
    kind: Kind
    text: str
    attempt: str = ""
    seqs: tuple[int, ...] = ()
    """The events that account for it."""

    @property
    def seconds(self) -> float:
        return round(self.end - self.start, 6)


def critical_path(facts: Facts, job: Job) -> list[Stretch]:
    """Stretches that follow each other without a gap, from the job's submission to its end."""
    return [] if job.submitted is None else _Walk(facts, job, job.submitted).run()


class _Walk:
    """Each step accounts for some time before `_now`, and names the attempt to go on with."""

    def __init__(self, facts: Facts, job: Job, start: float) -> None:
        self._facts, self._trails, self._job = facts, facts.trails, job
        self._start = start
        self._now = facts.state.t if job.ended is None else job.ended
        self._am = max((n for n, am in job.masters.items() if am.started <= self._now), default=1)
        self._stretches: list[Stretch] = []
        self._visited: set[tuple[str, float]] = set()

    def run(self) -> list[Stretch]:
        end = self._job.end
        self._stop_containers()
        attempt = self._detect(end) if end and self._job.state != "SUCCEEDED" else None
        while self._am:
            if attempt is None or (attempt.id, self._now) in self._visited:
                attempt = self._frontier()
            if attempt is None:
                self._start_master()
            else:
                self._visited.add((attempt.id, self._now))
                attempt = self._follow(attempt)
        return self._stretches[::-1]

    def _cover(
        self, start: float, kind: Kind, text: str, attempt: str = "", why: Sequence[Record] = ()
    ) -> None:
        start = max(start, self._start)
        if start < self._now:
            seqs = tuple(each["seq"] for each in why)
            self._stretches.append(Stretch(start, self._now, kind, text, attempt, seqs))
            self._now = start
        elif kind == "detection" and self._stretches:
            # It took no time, but is still the reason for what came next.
            after = self._stretches[-1]
            self._stretches[-1] = replace(after, seqs=(*after.seqs, *(e["seq"] for e in why)))

    def _frontier(self) -> Attempt | None:
        """What holds the job up just now, when no cause says: a map, or the last to end."""

        def claim(each: Attempt) -> tuple[bool, bool, bool, float]:
            ended = inf if each.ended is None else each.ended
            if ended < self._now:
                return False, False, each.outcome == "SUCCEEDED", ended
            placed = each.assigned is not None and each.assigned < self._now
            return True, each.type == "map", placed, ended

        winning = self._job.state == "SUCCEEDED" and not self._stretches
        candidates = (
            each
            for each in self._job.attempts.values()
            if each.am == self._am
            and each.scheduled < self._now
            and (each.id, self._now) not in self._visited
            and (not winning or (each.outcome == "SUCCEEDED" and each.launched is not None))
        )
        return max(candidates, key=claim, default=None)

    def _follow(self, attempt: Attempt) -> Attempt | None:
        name, self._am = attempt.id, min(self._am, attempt.am)
        if attempt.ended is not None:
            self._finish(attempt.ended)
        source = self._facts.last_input.get((attempt.job, name))
        ready = source.ended if source and source.ended and source.ended <= self._now else None
        if ready is None or ready <= attempt.scheduled:
            source, ready = None, attempt.scheduled
        if attempt.assigned is not None:
            self._work(attempt, max(ready, attempt.assigned))
        self._queue(attempt, ready)
        if source:
            return source
        scheduled = self._trails.about(attempt.job, name)[0]
        if attempt.why == "first":
            self._start_master()
            return None
        return self._detect(scheduled)

    def _finish(self, since: float) -> None:
        """After the last attempt, only the AM is at work."""
        events = self._trails.about(self._job.name, f"am{self._am}")
        self._stop_containers()
        commits = any(e["event"] == "job_commit.started" and e["t"] <= self._now for e in events)
        text = "job commit" + self._facts.cite(self._job.name, _COMMITTER)
        self._cover(since, "work", text if commits else f"AM {self._am} winds up")

    def _stop_containers(self) -> None:
        """The AM's last wait, if it has one that is not yet covered. It is logged late."""
        job = self._job
        for wait in self._trails.about(job.name, JOB_END):
            if wait["on"] and wait["t"] <= self._now and wait["actor"].endswith(f"/am{self._am}"):
                ending = self._trails.behind([job.end["seq"]] if job.end else [])
                failures = [each for each in ending if each["event"] == "attempt.stop_failed"]
                why = [*self._trails.behind(wait["causes"]), *failures]
                text = f"the AM tries to stop its containers on {wait['on']}"
                text += self._facts.cite(job.name, *dict.fromkeys(e["property"] for e in failures))
                self._cover(round(wait["t"] - _NOTABLE, 6), "detection", text, why=why)

    def _work(self, attempt: Attempt, since: float) -> None:
        siblings = self._facts.attempts_of[attempt.job, attempt.task]
        again = any(each.assigned is not None for each in siblings[: siblings.index(attempt)])
        text = f"{attempt.id} runs on {attempt.node}"
        if attempt.assigned is not None and since > attempt.assigned:
            text = f"{attempt.id} on {attempt.node} copies the last map and reduces"
        events = self._trails.about(attempt.job, attempt.id)
        stalls = [e for e in events if e["event"] == "shuffle.failed" and attempt.type == "reduce"]
        delays = [each for each in self._facts.felt_by([attempt]) if each["kind"] in DELAYING]
        why = [e for e in (*delays, *stalls) if self._bears_on(e, since)]
        launched = attempt.launched or since
        began = launched if launched - since > _NOTABLE else since
        self._cover(began, "rework" if again else "work", text, attempt.id, why)
        if began > since:
            on_node = (attempt.node, f"{attempt.node}/nm")
            faults = (e for e in self._trails.faults.values() if set(on_node) & set(e["targets"]))
            why = [each for each in faults if self._bears_on(each, since)]
            self._cover(since, "queueing", f"{attempt.id} waits to be launched", attempt.id, why)

    def _bears_on(self, record: Record, since: float) -> bool:
        """Whether a fault was in force, or an event took place, between then and now."""
        over = self._trails.lifts.get(record["seq"], record if "job" in record else {"t": inf})
        return bool(record["t"] < self._now and over["t"] > since)

    def _queue(self, attempt: Attempt, since: float) -> None:
        job, why = attempt.job, list[Record]()
        text = f"{attempt.id} waits for a container"
        if attempt.type == "reduce" and attempt.why == "first":
            text += self._facts.cite(job, _SLOW_START)
        if attempt.type == "map" and attempt.why != "first":
            why = self._preemptions(since)
        if why:
            text += ", until the AM preempts a reducer"
            text += self._facts.cite(job, *properties_of(why[0]))
        else:
            text += self._waiting(since, "requests", f"{attempt.type}s")
        self._cover(since, "queueing", text, attempt.id, why)

    def _preemptions(self, since: float) -> list[Record]:
        return [
            record
            for each in self._job.attempts.values()
            if "Reducer preempted" in each.reason and since <= (each.ended or 0) <= self._now
            for record in self._trails.about(each.job, each.id)
            if record["event"] == "attempt.killed"
        ]

    def _waiting(self, since: float, *waiters: str) -> str:
        """The reason that a daemon gave for the longest part of a wait."""
        spans = []
        for waiter in waiters:
            waits = self._trails.about(self._job.name, waiter)
            ends = [each["t"] for each in waits[1:]] + [inf]
            for wait, end in zip(waits, ends, strict=False):
                if wait.get("on"):
                    spans.append((min(end, self._now) - max(wait["t"], since), wait["why"]))
        length, why = max(spans, default=(0, ""))
        return f": {why}" if length > (self._now - since) / 3 else ""

    def _start_master(self) -> None:
        job, number = self._job.name, self._am
        self._am -= 1
        if master := self._job.masters.get(number):
            tasks = (each.scheduled for each in self._job.attempts.values() if each.am == number)
            if number > 1 and next(tasks, None) is None:
                self._cover(master.started, "rework", f"AM {number} settles the job")
        placed = self._facts.masters_placed.get((job, f"am{number}"))
        if placed is not None or master:
            kind: Kind = "work" if number == 1 else "rework"
            events = self._trails.about(job, f"am{number}") if number > 1 else []
            why = [each for each in events if each["event"] in ("am.started", "am.recovered")]
            self._cover(placed or self._start, kind, f"AM {number} starts up", why=why)
        earlier = self._trails.about(job, f"am{number - 1}")
        failure = next((each for each in earlier if each["event"] == "am.failed"), None)
        since = failure["t"] if failure else self._start if number == 1 else self._now
        waiting = self._waiting(since, "am")
        self._cover(since, "queueing", f"AM {number} waits for a container{waiting}")
        if failure:
            self._detect(failure)

    def _detect(self, outcome: Record) -> Attempt | None:
        """Covers the time from when trouble began to when Hadoop acted on it."""
        trail = self._trails.behind([outcome["seq"]])
        # An AM's start, and what led to it, is a step of its own.
        cut = max((n for n, each in enumerate(trail) if each["event"] == "am.started"), default=0)
        symptoms = [each for each in trail[cut:] if each["event"] not in _NO_SYMPTOMS] or [outcome]
        first = min(symptoms, key=self._onset)
        onset = max(self._onset(first), min((f["t"] for f in faults_in(trail)), default=0))
        waits = [each for each in symptoms if self._onset(each) < each["t"]]
        properties = dict.fromkeys(*properties_of(each) for each in waits)
        cited = self._facts.cite(self._job.name, *properties)
        self._cover(onset, "detection", _noticing(first) + cited, first.get("attempt", ""), trail)
        victims = (self._job.attempts.get(each.get("attempt", "")) for each in (first, *symptoms))
        return next((each for each in victims if each and self._is_live(each)), None)

    def _is_live(self, attempt: Attempt) -> bool:
        return attempt.scheduled < self._now <= (inf if attempt.ended is None else attempt.ended)

    def _onset(self, record: Record) -> float:
        """When the wait that this event ended began."""
        attempt = self._job.attempts.get(record.get("attempt", ""))
        unseen = record["event"] == "task.speculated" or (
            record["event"] == "attempt.failed" and attempt and attempt.started is None
        )
        if unseen and attempt and attempt.assigned is not None:
            return attempt.started or attempt.assigned
        waited = record.get("silent_for") or record.get("waited") or record.get("unused_for", 0)
        return float(round(record["t"] - waited, 6))


def _noticing(record: Record) -> str:
    match record:
        case {"event": "task.speculated", "attempt": attempt}:
            return f"the speculator comes to see that {attempt} is slow"
        case {"event": "shuffle.failed", "map": output, "source": source}:
            return f"reducers try to fetch {output} from {source}, until the AM acts"
        case {"event": "node.lost", "node": node}:
            return f"the RM waits for heartbeats from {node}"
        case {"event": "am.expired", "am": number}:
            return f"the RM waits for heartbeats from AM {number}"
        case {"event": "attempt.timed_out" | "attempt.stop_failed", "attempt": attempt}:
            return f"the AM waits for word from {attempt}"
        case {"attempt": attempt}:
            return f"the AM learns the fate of {attempt}"
        case {"container": _}:
            return "news of a container's end travels by heartbeat"
    return "the daemons wind up and pass on the news"
