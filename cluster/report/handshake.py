"""A task's commit handshake as a sequence diagram: lifelines, steps and messages."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from actors.runtime.events import Record, hdfs
from cluster.history.fold import Fold, Handler, on
from cluster.history.phrases import Tone
from cluster.history.state import Attempt, ClusterState, Job
from cluster.report.faults import Faults, Strike

MOST_STEPS, MOST_FAULTS = 80, 16
HDFS = "HDFS"
COMMIT_MESSAGES = "task.commit"
_NO_COMMIT = "No attempt of this task asked to commit. Only one that wrote to HDFS does."


class Move(NamedTuple):
    where: Literal["attempt", "am", "hdfs"]
    tone: Tone
    text: str
    message: str = ""
    """The message whose arrival this step is."""
    sent_at: str = ""
    """The step at which that was sent. If the log has none, the attempt sent it just now."""


# fmt: off
MOVES = {
    "attempt.started": Move("attempt", "plain", "{attempt} starts on {node}"),
    "commit.requested": Move("attempt", "plain", "{attempt} asks to commit"),
    "commit.reserved": Move(
        "am", "plain", "{attempt} takes the commit slot", "commitPending", "commit.requested"),
    "commit.denied": Move(
        "am", "bad", "{attempt} may not commit: {reason}", "commitPending", "commit.requested"),
    "commit.released": Move("am", "plain", "{attempt} loses the commit slot"),
    "commit.granted": Move("am", "good", "{attempt} may commit"),
    "commit.started": Move(
        "attempt", "plain", "{attempt} runs commitTask", "canCommit: yes", "commit.granted"),
    "hdfs.renamed": Move("hdfs", "plain", "Its output moves to {to}", "rename"),
    "commit.done": Move("attempt", "plain", "{attempt} has committed"),
    "commit.aborted": Move("attempt", "plain", "{attempt} removes its folder"),
    "attempt.succeeded": Move("am", "good", "{attempt} succeeded", "done", "commit.done"),
    "attempt.failed": Move("am", "bad", "{attempt} failed: {reason}"),
    "attempt.killed": Move("am", "bad", "{attempt} is killed: {reason}"),
    "attempt.recovered": Move("am", "good", "The new AM keeps the work of {attempt}"),
}
# fmt: on


class Step(Struct):
    t: float
    tone: Tone
    text: str
    lifeline: int | None = None
    """None for a fault, which lies across them all."""


class Message(Struct):
    name: str
    sender: int
    sent: int
    """A step's index, as `arrived` is."""
    arrived: int


class Diagram(Struct):
    lifelines: list[str]
    steps: list[Step]
    messages: list[Message]
    note: str


class _Seen(NamedTuple):
    seq: int
    t: float
    event: str
    attempt: str
    lifeline: str
    text: str


class Handshakes(Fold):
    def __init__(self, state: ClusterState, faults: Faults) -> None:
        self._state = state
        self._faults = faults
        self._seen: dict[tuple[str, str], list[_Seen]] = defaultdict(list)

    def handlers(self) -> Iterator[tuple[str, Handler]]:
        yield from super().handlers()
        yield from ((event, self._see) for event, move in MOVES.items() if move.where != "hdfs")

    @on(hdfs.Renamed)
    def _rename(self, record: Record) -> None:
        name, _, writer = record["by"].rpartition("/")
        if (job := self._state.jobs.get(name)) and (attempt := job.attempts.get(writer)):
            self._see(record | {"job": name, "task": attempt.task, "attempt": writer})

    def _see(self, record: Record) -> None:
        event, attempt = record["event"], record["attempt"]
        move = MOVES[event]
        lifeline = {"attempt": attempt, "am": record["actor"].rpartition("/")[2], "hdfs": HDFS}
        text = move.text.format_map(record).partition("\n")[0]
        seen = _Seen(record["seq"], record["t"], event, attempt, lifeline[move.where], text)
        self._seen[record["job"], record["task"]].append(seen)

    def requests(self, job: str, task: str) -> int:
        return sum(each.event == "commit.requested" for each in self._seen[job, task])

    def diagram(self, attempts: Sequence[Attempt]) -> Diagram:
        """Of the task whose attempts these are."""
        job, task = self._state.jobs[attempts[0].job], attempts[0].task
        own = self._seen[job.name, task]
        last = {each.attempt: each.t for each in own}
        strikes = self._faults_upon(job, attempts, last)
        seen = sorted([*own, *(*_steps_of(each) for each in strikes[-MOST_FAULTS:])])
        notes = []
        if len(seen) > MOST_STEPS:
            notes.append(f"The first {len(seen) - MOST_STEPS:,} steps are left out.")
        elif not self.requests(job.name, task):
            notes.append(_NO_COMMIT)
        if len(strikes) > MOST_FAULTS:
            notes.append(f"Of {len(strikes):,} faults, the last {MOST_FAULTS} are shown.")
        return _draw(seen[-MOST_STEPS:], " ".join(notes))

    def _faults_upon(
        self, job: Job, attempts: Sequence[Attempt], last: Mapping[str, float]
    ) -> list[Strike]:
        """Those on an attempt, its AM, their nodes or commit messages, up to its `last` step."""
        found: dict[int, Strike] = {}
        for attempt in attempts:
            master = job.masters[attempt.am]
            names = f"{job.name}/{attempt.id}", f"{job.name}/am{master.number}"
            start = attempt.scheduled
            end = max(attempt.ended or self._state.t, last.get(attempt.id, start))
            for strike in self._faults.upon(*names, attempt.node, master.node, COMMIT_MESSAGES):
                if strike.start <= end and (strike.end is None or strike.end >= start):
                    found[strike.seq] = strike
        return [found[seq] for seq in sorted(found)]


def _steps_of(strike: Strike) -> Iterator[_Seen]:
    yield _Seen(strike.seq, strike.start, "", "", "", f"Fault: {strike.text}")
    if lift := strike.lifted:
        yield _Seen(lift["seq"], lift["t"], "", "", "", f"Fault ends: {strike.text}")


def _draw(seen: Sequence[_Seen], note: str) -> Diagram:
    attempts = {
        each.attempt
        for each in seen
        if each.event and (each.lifeline == each.attempt or MOVES[each.event].message)
    }
    first = sorted(attempts, key=lambda name: (len(name), name))
    masters = sorted({each.lifeline for each in seen if each.event} - {*first, HDFS})
    # With the AM after the first attempt, a race between two comes at it from both sides.
    names = [*first[:1], *masters, *first[1:], *{each.lifeline for each in seen} & {HDFS}]
    diagram = Diagram(names, [], [], note)
    latest: dict[tuple[str, str], int] = {}
    delivered: set[int] = set()
    for index, each in enumerate(seen):
        if not each.event:
            diagram.steps.append(Step(each.t, "fault", each.text))
            continue
        move = MOVES[each.event]
        diagram.steps.append(Step(each.t, move.tone, each.text, names.index(each.lifeline)))
        latest[each.attempt, each.event] = index
        sent = latest.get((each.attempt, move.sent_at), index)
        if move.message and sent not in delivered:
            delivered.add(sent)
            sender = each.attempt if sent == index else seen[sent].lifeline
            diagram.messages.append(Message(move.message, names.index(sender), sent, index))
    return diagram
