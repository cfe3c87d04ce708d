"""What a task's process and the client say to the MRAppMaster."""

from typing import Literal

from msgspec import Struct

from actors.mapreduce.execution.contract import Counters
from actors.runtime.events import Causes
from actors.runtime.messages import Message

# The umbilical


class GetTask(Message[Literal["run", "wait", "die"]], frozen=True):
    kind = "task.get"
    attempt: str


class Ping(Message[bool], frozen=True):
    """Answered, as a status is, with whether the AM still knows the attempt."""

    kind = "task.status"
    attempt: str


class StatusUpdate(Message[bool], frozen=True, gc=False):
    kind = "task.status"
    attempt: str
    progress: float
    phase: str
    status: str
    fetch_failures: tuple[tuple[str, Causes], ...]


class CompletionEvent(Struct, frozen=True):
    attempt: str
    status: Literal["SUCCEEDED", "FAILED", "KILLED", "TIPFAILED"]
    node: str
    cause: Causes


class GetMapCompletionEvents(Message[tuple[CompletionEvent, ...]], frozen=True):
    kind = "task.events"
    attempt: str
    start: int


class CommitPending(Message[None], frozen=True):
    kind = "task.commit"
    attempt: str


class CanCommit(Message[bool], frozen=True):
    kind = "task.commit"
    attempt: str


class Done(Message[None], frozen=True):
    kind = "task.done"
    attempt: str
    counters: Counters


class FatalError(Message[None], frozen=True):
    kind = "task.done"
    attempt: str
    diagnostic: str


# The client's protocol


class JobReport(Struct, frozen=True):
    state: str
    """RUNNING, SUCCEEDED, FAILED or KILLED."""
    map_progress: float = 0.0
    reduce_progress: float = 0.0
    diagnostics: str = ""
    counters: Counters = {}
    cause: Causes = ()


class GetJobReport(Message[JobReport], frozen=True):
    kind = "client"


class Kill(Message[None], frozen=True):
    """An operator's `mapred job -kill`, or with an attempt, `-kill-task`."""

    kind = "client"
    attempt: str | None = None
