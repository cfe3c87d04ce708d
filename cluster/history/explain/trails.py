"""The log's causes, cut down to the events that an explanation tells of.

Followed blindly, causes lead from anything to every fault before it. So a trail ends at a
sign of health: whatever made an attempt necessary is not why it later failed.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

import msgspec

from actors.runtime.events import EVENT_TYPES, Causes, Record
from cluster.history.fold import Fold, Handler
from cluster.history.phrases import PHRASES

FAULT = "fault.injected"

_SIGNS_OF_HEALTH = frozenset({
    "app.submitted", "job.submitted", "job.progress",
    "container.allocated", "container.acquired", "container.localized", "container.started",
    "attempt.assigned", "attempt.launched", "attempt.started", "attempt.phase",
    "attempt.progress", "attempt.ran", "attempt.merged", "attempt.succeeded", "map.spilled",
    "shuffle.fetched", "commit.requested", "commit.renamed", "commit.done",
    "job_commit.started", "job_commit.step", "job_commit.done", "actor.waiting",
})  # fmt: skip
_KILLED_BY_AM = -105
_TOLD_ONLY_IF: dict[str, Callable[[Record], object]] = {
    "job.progress": lambda _: False,
    "rm.started": lambda record: record["t"],
    "node.state": lambda record: record["was"] != "NEW" and record["state"] != "LOST",
    "container.exited": lambda record: record["exit_status"] not in (0, _KILLED_BY_AM),
}

type Key = tuple[str, str]
"""A job and one of its attempts, tasks, AMs or waiters; or an empty job and a node."""


class Trails(Fold):
    """Keeps the events that have a phrase, each with the kept events that led to it."""

    def __init__(self) -> None:
        self.faults: dict[int, Record] = {}
        self.lifts: dict[int, Record] = {}
        """By the `seq` of the fault that each undoes."""
        self.touched: defaultdict[Key, dict[int, None]] = defaultdict(dict)
        """The faults that an attempt felt, whether or not they changed its fate."""
        self._kept: dict[int, bytes] = {}
        self._leads: dict[int, Causes] = {}
        self._passed_on: dict[int, Causes] = {}
        self._about: defaultdict[Key, list[int]] = defaultdict(list)
        self._precedents: dict[tuple[str, ...], int] = {}
        # JSON, as MessagePack stops at 64 bits and the sum of a job's counter need not.
        self._pack, self._unpack = msgspec.json.Encoder().encode, msgspec.json.decode

    def __getitem__(self, seq: int) -> Record:
        record: Record = self._unpack(self._kept[seq])
        return record

    def about(self, job: str, name: str) -> list[Record]:
        """The job's own events go by an empty name."""
        return [self[seq] for seq in self._about.get((job, name), ())]

    def leads(self, seq: int) -> Causes:
        """The nearest kept events that led to any event."""
        return (self._leads if seq in self._kept else self._passed_on).get(seq, ())

    def behind(self, seqs: Iterable[int]) -> list[Record]:
        """Those of the events that are kept, and all that led to them, in order."""
        found = set(pending := list(seqs))
        while pending:
            fresh = set(self.leads(pending.pop())) - found
            found |= fresh
            pending += fresh
        return [self[seq] for seq in sorted(found) if seq in self._kept]

    def handlers(self) -> Iterator[tuple[str, Handler]]:
        for name in EVENT_TYPES:
            yield name, self._keep if name in PHRASES else self._pass_on

    def _pass_on(self, record: Record) -> None:
        if leads := self._gather(record):
            self._passed_on[record["seq"]] = leads

    def _keep(self, record: Record) -> None:
        event, seq = record["event"], record["seq"]
        if not self._is_told(record):
            self._pass_on(record)
            return
        if event == FAULT:
            self.faults[seq] = record
        elif event == "fault.lifted":
            self._lift(record)
        elif leads := self._gather(record) + self._precedent(record):
            self._leads[seq] = leads
        self._kept[seq] = self._pack(record)
        if (event, record.get("am")) != ("am.started", 1):
            self._passed_on[seq] = (seq,)
        for key in _subjects(record):
            self._about[key].append(seq)

    def _is_told(self, record: Record) -> bool:
        event = record["event"]
        if event == "commit.renamed":  # the first stands for what may be thousands
            key = (record["job"], record["attempt"], event)
            return bool(self._precedents.setdefault(key, record["seq"]) == record["seq"])
        return event not in _TOLD_ONLY_IF or bool(_TOLD_ONLY_IF[event](record))

    def _gather(self, record: Record) -> Causes:
        causes, passed_on = record["causes"], self._passed_on
        if self.faults and "attempt" in record:
            for cause in causes:
                if cause in self.faults:
                    self.touched[record["job"], record["attempt"]][cause] = None
        if record["event"] in _SIGNS_OF_HEALTH:
            return ()
        if len(causes) == 1:
            return passed_on.get(causes[0], ())
        return tuple({lead: None for cause in causes for lead in passed_on.get(cause, ())})

    def _lift(self, record: Record) -> None:
        for cause in record["causes"]:
            if cause in self.faults and self.faults[cause]["fault"] == record["fault"]:
                self.lifts[cause] = record
                self._leads[record["seq"]] = (cause,)

    def _precedent(self, record: Record) -> Causes:
        """What an event rests on that no message carried to it: a count, or an earlier AM."""
        earlier, found = self._precedents, None
        match record["event"]:
            case "shuffle.failed":
                earlier.setdefault((record["job"], record["map"]), record["seq"])
            case "shuffle.reported":
                found = earlier.get((record["job"], record["attempt"]))
            case "am.failed":
                earlier[record["job"], f"am{record['am']}"] = record["seq"]
            case "am.started":
                found = earlier.get((record["job"], f"am{record['am'] - 1}"))
            case "job_commit.aborted":
                earlier[record["job"], "abort"] = record["seq"]
                found = earlier.get((record["job"], f"am{record['am']}"))
            case "job_commit.failed":  # an AM that was given up may have removed `_temporary`
                found = earlier.get((record["job"], "abort"))
        return (found,) if found else ()


def _subjects(record: Record) -> Iterator[Key]:
    job = record.get("job", "")
    if "attempt" in record:
        yield job, record["attempt"]
        if record["event"] == "shuffle.failed":
            yield job, record["map"]
    elif "task" in record:
        yield job, record["task"] or record["type"]
    elif "who" in record:
        yield job, record["who"]
    elif "am" in record:
        yield job, f"am{record['am']}"
    elif "container" not in record:
        yield ("", record["node"]) if "node" in record else (job, "")
