"""What a trace says, whatever its format. Times are in milliseconds on the trace's own clock."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from actors.mapreduce.ids import ATTEMPTS_PER_AM, TASK_TYPES, TaskType

type Fate = Literal["succeeded", "failed", "timed out", "killed", "outrun", "abandoned"]
"""`outrun` by another attempt of its task; `abandoned` as its task or job ended."""


@dataclass(slots=True)
class Attempt:
    number: int
    host: str | None
    start: int
    end: int
    fate: Fate = "succeeded"
    reason: str = ""
    records: int = 0
    """How many it read, if it succeeded and the trace says."""
    revoked: int | None = None
    """When a map was killed after it had succeeded."""

    @property
    def am(self) -> int:
        return self.number // ATTEMPTS_PER_AM + 1

    @property
    def failed(self) -> bool:
        return self.fate in ("failed", "timed out")


@dataclass(slots=True)
class Task:
    id: str
    attempts: list[Attempt] = field(default_factory=list)
    """Those that were given a container, in order."""
    failed: bool = False

    def id_of(self, attempt: Attempt) -> str:
        return f"{self.id}_{attempt.number}"

    @property
    def successes(self) -> list[Attempt]:
        return [each for each in self.attempts if each.fate == "succeeded"]


@dataclass(slots=True)
class Master:
    host: str | None
    start: int


@dataclass(slots=True)
class Job:
    name: str
    user: str
    queue: str
    submitted: int
    tasks: dict[TaskType, list[Task]]
    memory_mb: dict[str, int] = field(default_factory=dict)
    """The size of a `map`, `reduce` or `am` container, where the trace gives it."""
    masters: list[Master] = field(default_factory=list)
    """Only a history tells of its AMs, and of what follows."""
    ended: int = 0
    state: str = "SUCCEEDED"
    uber: bool = False
    task_timeout: int | None = None

    def attempts(self, *kinds: TaskType) -> Iterator[tuple[Task, Attempt]]:
        for kind in kinds or TASK_TYPES:
            for task in self.tasks[kind]:
                for attempt in task.attempts:
                    yield task, attempt


@dataclass(slots=True)
class Trace:
    description: str
    jobs: list[Job]
    racks: dict[str, str | None]
    """The rack of every host, where it is known."""
    node_memory_mb: int | None = None
    """If None, each host gets the room that its attempts took."""
