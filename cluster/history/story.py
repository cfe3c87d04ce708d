"""The events that matter to a person, as plain sentences."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from actors.runtime.events import Record
from cluster.history.phrases import Tone, describe

__all__ = ["NARRATED", "Line", "Narrator", "Tone", "detail_of"]

PROGRESS_LINES, PROGRESS_STEP = 15, 20
"""A job's first changes of progress are all told; later ones, on entering a band this wide."""
DETAIL_LINES = 8
_TELLS_OF_NODE = ("UNHEALTHY", "DECOMMISSIONING", "DECOMMISSIONED", "SHUTDOWN", "REBOOTED")


class Line(NamedTuple):
    t: float
    tone: Tone
    event: str
    text: str
    detail: str = ""
    """Further lines: the rest of a diagnostic, or a program's stderr."""


class Narrator:
    """Show it every record in order, by `tell` or by `note`."""

    def __init__(self) -> None:
        self._ids: dict[str, str] = {}
        self._attempts: Counter[tuple[str, str]] = Counter()
        self._stderr: dict[tuple[str, str], str] = {}
        self._bands: dict[str, tuple[int, int]] = {}
        self._changes: Counter[str] = Counter()
        self._requests: Counter[tuple[str, str]] = Counter()

    def tell(self, record: Record) -> Line | None:
        """A line, if the event is worth one."""
        return self.word(record) if self.note(record) else None

    def note(self, record: Record) -> bool:
        """Returns whether the event is worth telling."""
        event = record["event"]
        if event in _REMEMBERED:
            _REMEMBERED[event](self, record)
        return event in _ALWAYS or (event in _SOMETIMES and bool(_SOMETIMES[event](self, record)))

    def remember_id(self, record: Record) -> None:
        self._ids[record["job"]] = record["id"].removeprefix("job_")

    def remember_attempt(self, record: Record) -> None:
        self._attempts[record["job"], record["task"]] += 1

    def remember_stderr(self, record: Record) -> None:
        if record["stderr"]:
            self._stderr[record["job"], record["attempt"]] = record["stderr"]

    def word(self, record: Record) -> Line:
        job, attempt = record.get("job", ""), record.get("attempt", "")
        names = {"prefix": f"{job}: " if len(self._ids) > 1 else ""}
        if attempt:
            names["id"] = f"attempt_{self._ids.get(job, job)}_{attempt}"
        tone, text = describe(record, names)
        detail = detail_of(record, self._stderr.get((job, attempt), ""))
        return Line(record["t"], tone, record["event"], text, detail)

    def contested(self, record: Record) -> bool:
        return self._attempts[record["job"], record["task"]] > 1

    def advanced(self, record: Record) -> bool:
        band = record["map"] // PROGRESS_STEP, record["reduce"] // PROGRESS_STEP
        before, self._bands[record["job"]] = self._bands.get(record["job"]), band
        self._changes[record["job"]] += 1
        return band != before or self._changes[record["job"]] <= PROGRESS_LINES

    def rivals(self, record: Record) -> bool:
        """Whether another attempt of its task has asked to commit too."""
        self._requests[record["job"], record["task"]] += 1
        return self._requests[record["job"], record["task"]] > 1


def detail_of(record: Record, stderr: str) -> str:
    """What a failure has to say beyond its first line."""
    if not record["event"].endswith(".failed"):
        return ""
    detail = str(record["reason"]).strip().partition("\n")[2]
    if record["event"] == "attempt.failed":
        detail = stderr if detail in stderr else f"{detail}\n{stderr}"
    return "\n".join(detail.strip("\n").expandtabs(4).splitlines()[-DETAIL_LINES:])


_ALWAYS = frozenset({
    "job.submitted", "job.succeeded", "job.failed", "job.killed", "job_commit.failed",
    "fault.injected", "fault.lifted", "node.lost", "am.failed", "am.recovered",
    "attempt.failed", "attempt.killed", "attempt.stop_failed", "task.speculated", "commit.denied",
})  # fmt: skip
_SOMETIMES: dict[str, Callable[[Narrator, Record], object]] = {
    "job.progress": Narrator.advanced,
    "rm.started": lambda _, record: record["t"],
    "node.state": lambda _, record: record["state"] in _TELLS_OF_NODE,
    "node.registered": lambda _, record: record["t"] > 1,
    "node.blacklisted": lambda _, record: not record["ignored"],
    "am.started": lambda _, record: record["am"] > 1 or record["mode"] != "yarn",
    "attempt.started": Narrator.contested,
    "attempt.succeeded": Narrator.contested,
    "shuffle.failed": lambda _, record: record["failures"] == 1,
    "commit.requested": Narrator.rivals,
    "commit.granted": Narrator.contested,
    "run.ended": lambda _, record: record["reason"] != "finished",
}
_REMEMBERED: dict[str, Callable[[Narrator, Record], None]] = {
    "job.submitted": Narrator.remember_id,
    "attempt.scheduled": Narrator.remember_attempt,
    "attempt.ran": Narrator.remember_stderr,
}
NARRATED = tuple(dict.fromkeys([*_ALWAYS, *_SOMETIMES, *_REMEMBERED]))
"""A narrator need be shown no others."""
