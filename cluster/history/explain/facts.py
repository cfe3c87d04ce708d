"""All that one pass over a log gathers for its explanations."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from operator import itemgetter

from actors.runtime.configuration import Configuration
from actors.runtime.configuration.deprecated import CURRENT_NAMES
from actors.runtime.configuration.properties import find
from actors.runtime.events import Record, mapreduce, yarn
from cluster.history.explain.trails import Key, Trails
from cluster.history.fold import Fold, on
from cluster.history.header import Header
from cluster.history.invariants import INVARIANTS
from cluster.history.state import Attempt, ClusterState

DELAYING = ("slow", "pause", "hang", "partition", "drop", "hold")
"""The kinds of fault that make something take longer."""
_DEFAULTS = Configuration()


class Facts(Fold):
    def __init__(self, header: Header) -> None:
        self.header = header
        self.state = ClusterState(header)
        self.job_specs = dict(zip(self.state.jobs, self.state.spec.jobs, strict=True))
        self.trails = Trails()
        self.invariants = [invariant(self.state) for invariant in INVARIANTS]
        self.stderr: dict[Key, str] = {}
        self.processes: dict[str, str] = {}
        """What each container ran."""
        self.masters_placed: dict[Key, float] = {}
        """When each AM got its container."""
        self.last_input: dict[Key, Attempt] = {}
        """Of the maps that a reducer copied, the one that ended last."""
        self._objections: dict[Key, list[Record]] = {}
        self._configurations: dict[str, dict[str, str]] = {}
        self.feed = self.state.feeder(self.trails, self, *self.invariants)

    @cached_property
    def attempts_of(self) -> dict[Key, list[Attempt]]:
        """By task, oldest first."""
        tasks = defaultdict(list)
        for job in self.state.jobs.values():
            for attempt in job.attempts.values():
                tasks[job.name, attempt.task].append(attempt)
        return dict(tasks)

    def felt_by(self, attempts: Iterable[Attempt]) -> list[Record]:
        """An attempt that never ended had no last event to carry the faults that hold it."""
        seqs: set[int] = set()
        for each in attempts:
            seqs.update(self.trails.touched.get((each.job, each.id), ()))
            if each.assigned is not None and not each.outcome:
                names = (f"{each.job}/{each.id}", each.node)
                seqs.update(fault["seq"] for fault in self.holding(names, each.assigned))
        return [self.trails.faults[seq] for seq in sorted(seqs)]

    def holding(self, names: Iterable[str], since: float) -> list[Record]:
        """The faults on any of these targets that are in force at the end of the log."""
        return [
            fault
            for name in names
            for fault in self._in_force.get(name, ())
            if fault["kind"] in DELAYING or (fault["kind"] == "crash" and fault["t"] >= since)
        ]

    @cached_property
    def _in_force(self) -> dict[str, list[Record]]:
        by_target = defaultdict(list)
        for fault in self.state.faults:
            for target in fault["targets"]:
                by_target[target].append(fault)
        return by_target

    def objections(self, job: str, kind: str, start: float, end: float) -> list[Record]:
        """The speculator's reasons against all tasks of a type that held in that time."""
        if (job, kind) not in self._objections:
            self._objections[job, kind] = self.trails.about(job, kind)
        records, time = self._objections[job, kind], itemgetter("t")
        first, last = bisect(records, start, key=time), bisect(records, end, key=time)
        return [each for each in records[max(0, first - 1) : last] if each["reason"]]

    def setting(self, job: str, name: str) -> str | None:
        """A property's value; None if an XML file, which the log does not hold, may have set it.

        A log from another version of yarnlab may also name a property that this one lacks.
        """
        if self.state.spec.config_files or not find(name):
            return None
        if job not in self._configurations:
            own = self.job_specs[job].config if job in self.job_specs else {}
            config = self.state.spec.config | own
            self._configurations[job] = {CURRENT_NAMES.get(n, n): v for n, v in config.items()}
        return self._configurations[job].get(name) or _DEFAULTS.get_str(name)

    def cite(self, job: str, *names: str) -> str:
        """Properties with their values, in brackets, to end a sentence with."""
        cited = (
            f"{name}={value}" if (value := self.setting(job, name)) else name for name in names
        )
        return f" [{', '.join(cited)}]" if names else ""

    @on(mapreduce.AttemptRan)
    def _ran(self, record: Record) -> None:
        if record["stderr"]:
            self.stderr[record["job"], record["attempt"]] = record["stderr"]

    @on(yarn.ContainerStarted)
    def _started(self, record: Record) -> None:
        self.processes[record["container"]] = record["process"].rpartition("/")[2]

    @on(yarn.AppAttemptState)
    def _placed(self, record: Record) -> None:
        if record["state"] == "ALLOCATED":
            self.masters_placed[record["job"], f"am{record['am']}"] = record["t"]

    @on(mapreduce.ShuffleFetched)
    def _fetched(self, record: Record) -> None:
        key, attempts = (record["job"], record["attempt"]), self.state.jobs[record["job"]].attempts
        last = self.last_input.get(key)
        for name in record["maps"]:
            each = attempts[name]
            if last is None or (each.ended or 0) > (last.ended or 0):
                last = self.last_input[key] = each
