"""The speculator's interface. Times are virtual seconds, and progress runs from 0 to 1."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from msgspec import Struct

from actors.runtime.configuration import Configuration
from actors.runtime.units import SECOND


class AttemptView(Struct, frozen=True, gc=False):
    id: str
    node: str
    started: float
    progress: float
    reported: float | None
    """When the AM took its last status, if it has sent one."""


class TaskView(Struct, frozen=True, gc=False):
    id: str
    attempts: Sequence[AttemptView]
    """Those that are running, oldest first. Never empty."""


class Stage(Struct, frozen=True):
    """All the maps, or all the reduces, of a job, as its AM knows them now."""

    type: str
    now: float
    total: int
    completed: int
    running: Sequence[TaskView]
    mean_duration: float
    """Of each task's first successful attempt; 0 before there is one."""
    slots: int
    """How many of them could run at once, in the job's containers and its headroom."""


class Backup(Struct, frozen=True):
    """A task deserves a backup. Of several, the highest `value` gets it."""

    value: float
    reason: str


class Speculator(ABC):
    """The AM scans each stage in turn, unless one of its attempts still awaits a container.

    A scan calls `survey`, then `judge` for each running task, and launches at most one backup.
    A string in place of a `Backup` says why not; it is logged when it changes, so it should
    hold no figures.
    """

    def __init__(self, conf: Configuration) -> None:
        self.conf = conf

    def survey(self, stage: Stage) -> str | None:
        """Look over the whole stage first. Return a reason to back up none of it."""
        return None

    @abstractmethod
    def judge(self, task: TaskView, stage: Stage) -> Backup | str: ...

    def pause_after_backup(self) -> float:
        """Seconds until the next scan, after one that launched a backup."""
        return self.conf.get_time("mapreduce.job.speculative.retry-after-no-speculate") / SECOND

    def has_room(self, stage: Stage) -> bool:
        """Whether one more backup may run; asked after every task has been judged."""
        return True
