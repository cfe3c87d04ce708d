"""The lives of tasks and of their attempts."""

from actors.runtime.events.base import JobEvent


class TaskEvent(JobEvent, frozen=True):
    task: str
    type: str


class TaskState(TaskEvent, frozen=True, tag="task.state"):
    """A task's state changed. `attempt` is its successful attempt, if it has one."""

    was: str
    state: str
    trigger: str
    attempt: str


class TaskSpeculated(TaskEvent, frozen=True, tag="task.speculated"):
    """The speculator asked for a backup of `attempt`, which runs on `node`."""

    attempt: str
    node: str
    reason: str


class AttemptEvent(JobEvent, frozen=True):
    """`node` is empty until the attempt has a container."""

    task: str
    attempt: str
    type: str
    node: str


class AttemptState(AttemptEvent, frozen=True, tag="attempt.state"):
    """An attempt's state changed."""

    was: str
    state: str
    trigger: str


class AttemptScheduled(AttemptEvent, frozen=True, tag="attempt.scheduled"):
    """An attempt was created. `why` is `first`, `retry`, `replacement`, `rerun` or `backup`."""

    why: str


class AttemptAssigned(AttemptEvent, frozen=True, tag="attempt.assigned"):
    """The AM gave it a container. `locality` is `node`, `rack` or `any`."""

    container: str
    locality: str


class AttemptLaunched(AttemptEvent, frozen=True, tag="attempt.launched"):
    """The NodeManager accepted its container; the AM's timers start."""


class AttemptStarted(AttemptEvent, frozen=True, tag="attempt.started"):
    """Its YarnChild process exists, and faults can strike it."""


class AttemptPhase(AttemptEvent, frozen=True, tag="attempt.phase"):
    """It entered a `phase`: `map`, `shuffle`, `sort`, `reduce` or `commit`."""

    phase: str


class AttemptProgress(AttemptEvent, frozen=True, tag="attempt.progress"):
    """The AM took a status report; `progress` runs from 0 to 1."""

    progress: float
    phase: str
    status: str


class AttemptRan(AttemptEvent, frozen=True, tag="attempt.ran"):
    """The user's code ended and wrote `files`; if it failed, `stderr` has its last lines.

    `guard` means that real time stopped it.
    """

    files: list[str]
    stderr: str
    guard: bool


class AttemptTimedOut(AttemptEvent, frozen=True, tag="attempt.timed_out"):
    """The AM heard nothing for `silent_for` seconds, against the limit in `property`."""

    silent_for: float
    property: str


class AttemptStopFailed(AttemptEvent, frozen=True, tag="attempt.stop_failed"):
    """The AM tried for `waited` seconds, as `property` allows, to have its container stopped."""

    waited: float
    property: str


class AttemptExited(AttemptEvent, frozen=True, tag="attempt.exited"):
    """Its process gave up by itself, with an exit `code`."""

    code: int
    reason: str


class AttemptSucceeded(AttemptEvent, frozen=True, tag="attempt.succeeded"):
    """The AM took its `done`."""

    counters: dict[str, int]


class AttemptFailed(AttemptEvent, frozen=True, tag="attempt.failed"):
    """It failed, which counts against its task. A map can fail after it has succeeded."""

    reason: str


class AttemptKilled(AttemptEvent, frozen=True, tag="attempt.killed"):
    """It was killed, which costs its task nothing. A map can be killed after it has succeeded."""

    reason: str


class AttemptRecovered(AttemptEvent, frozen=True, tag="attempt.recovered"):
    """A later AM took over its success from the job's history."""
