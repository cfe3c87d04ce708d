"""Holds a run against its scenario's `expect` and `faults`, and words what is unmet."""

from collections.abc import Iterator, Mapping

from actors.mapreduce.committer import SUCCESS_MARKER
from actors.runtime.events import EVENT_TYPES, Record, run
from cluster.history.fold import Fold, Handler, on
from cluster.history.header import Digests
from cluster.history.state import ClusterState, File, Job
from cluster.history.state.model import UNFINISHED
from cluster.scenario import EventExpectation, Fault, JobExpectation, Matcher, Pattern, nearest
from cluster.wording import counted, headline, seconds, some

_NEAR_MISSES = 2000
"""How many events of a trigger's family are kept, in case it never matches."""


class Sightings(Fold):
    """Counts the matches of a pattern. Until the first, it keeps the events that come near."""

    def __init__(self, pattern: Pattern) -> None:
        self.count = 0
        self.first: Record | None = None
        self._pattern = pattern
        self._matcher = Matcher(pattern)
        self._near: list[Record] = []
        self._kin: list[Record] = []

    def handlers(self) -> Iterator[tuple[str, Handler]]:
        families = {name.partition(".")[0] for name in self._pattern.events}
        for name in EVENT_TYPES:
            if name in self._matcher.events:
                yield name, self._test
            elif name.partition(".")[0] in families:
                yield name, self._keep

    def nearest(self) -> str:
        records = nearest(self._pattern, self._near + self._kin)
        return f" Nearest: {'; '.join(map(self._describe, records))}." if records else ""

    def _test(self, record: Record) -> None:
        if self._matcher(record):
            self.count += 1
            self.first = self.first or record
        elif not self.count:
            self._near.append(record)
            if len(self._near) == _NEAR_MISSES:
                self._near = nearest(self._pattern, self._near)

    def _keep(self, record: Record) -> None:
        if len(self._kin) < _NEAR_MISSES and not self.count:
            self._kin.append(record)

    def _describe(self, record: Record) -> str:
        names = dict.fromkeys(("event", "attempt", *self._pattern.conditions))
        fields = (f"{name}: {_show(record[name])}" for name in names if name in record)
        return f"{{{', '.join(fields)}}} at {seconds(record['t'])}"


class Expectations(Fold):
    def __init__(self, state: ClusterState, outputs: Mapping[str, Digests]) -> None:
        self._state = state
        self._outputs = outputs
        self._events = [(each, Sightings(each)) for each in state.spec.expect.events]
        self._unstruck = {
            number: (fault, Sightings(fault.when) if fault.when else None)
            for number, fault in enumerate(state.spec.faults, 1)
            if fault.must_hit
        }

    def handlers(self) -> Iterator[tuple[str, Handler]]:
        yield from super().handlers()
        for _, sightings in (*self._events, *self._unstruck.values()):
            yield from sightings.handlers() if sightings else ()

    @on(run.FaultInjected)
    def _strike(self, record: Record) -> None:
        self._unstruck.pop(record["fault"], None)

    def unmet(self) -> Iterator[str]:
        state = self._state
        for job in state.jobs.values():
            expected = state.spec.expect.job(job.name)
            files = state.files.published(job)
            yield from _unmet_by_job(job, expected, files, state.t)
            if expected.output and (faults := _differences(files, self._outputs[job.name])):
                yield f"The output of {job.name} is not that in {expected.output}: {faults}."
        for pattern, sightings in self._events:
            if not pattern.allows(sightings.count):
                yield _miscount(pattern, sightings)
        for number, (fault, trigger) in self._unstruck.items():
            yield _never_struck(number, fault, trigger)


def _unmet_by_job(
    job: Job, expected: JobExpectation, files: Mapping[str, File], now: float
) -> Iterator[str]:
    end = job.end or {"reason": "", "counters": {}}
    if ("RUNNING" if job.state == UNFINISHED else job.state) not in expected.state:
        reason = headline(end["reason"]).rstrip(".")
        wanted = " or ".join(expected.state)
        yield f"Job {job.name} is {job.state}, not {wanted}{f': {reason}' if reason else ''}."
    took = job.duration(now)
    if expected.duration and not expected.duration.test(took):
        yield f"Job {job.name} took {seconds(took)}; expected {expected.duration}."
    if not expected.allows_files(list(files)):
        names = [name for name in files if name != SUCCESS_MARKER]
        found = counted(len(names), "file") + (f" ({some(names, 6)})" if names else "")
        yield f"Job {job.name} published {found}; expected {expected.files}."
    for name, condition in expected.counters.items():
        # Hadoop leaves out a counter that nothing has added to.
        if not condition.test(value := end["counters"].get(name, 0)):
            found = value if name in end["counters"] else "absent"
            yield f"Counter {name} of {job.name} is {found}; expected {condition}."


def _differences(files: Mapping[str, File], expected: Digests) -> str:
    """A copy of Hadoop's own output will do: its marker and `.crc` files do not count."""
    actual = {name: file.digest for name, file in files.items() if _is_data(name)}
    wanted = {name: digest for name, digest in expected.items() if _is_data(name)}
    faults = {
        "missing": [name for name in wanted if name not in actual],
        "unexpected": [name for name in actual if name not in wanted],
        "different": [name for name in wanted if actual.get(name) not in (None, wanted[name])],
    }
    return "; ".join(f"{fault} {some(names)}" for fault, names in faults.items() if names)


def _is_data(name: str) -> bool:
    return name != SUCCESS_MARKER and not name.rpartition("/")[2].startswith(".")


def _miscount(expected: EventExpectation, sightings: Sightings) -> str:
    sentence = (
        f"{expected} matched {counted(sightings.count, 'event')}; expected {expected.wanted}."
    )
    return sentence if sightings.count else sentence + sightings.nearest()


def _never_struck(number: int, fault: Fault, trigger: Sightings | None) -> str:
    opening = f"Fault {number} ({fault.kind}: {some(getattr(fault, fault.kind))}) never struck"
    if trigger and not trigger.count:
        return f"{opening}: no event matched {fault.when}.{trigger.nearest()}"
    if trigger and trigger.count < fault.nth:
        matches = counted(trigger.count, "event")
        return f"{opening}: {fault.when} matched only {matches}, and `nth` is {fault.nth}."
    first = (
        f" Its trigger first matched at {seconds(trigger.first['t'])}."
        if trigger and trigger.first
        else ""
    )
    return f"{opening}: it found no live target, or the run ended before it was due.{first}"


def _show(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{some(map(str, value))}]"
    return str(value).partition("\n")[0][:80]
