"""The things that a ClusterState holds. A time that has not come is None."""

from msgspec import Struct

from actors.runtime.events import Record

UNFINISHED = "UNFINISHED"


class Container(Struct):
    id: str
    job: str
    node: str
    queue: str
    memory_mb: int
    vcores: int
    allocated: float
    seq: int
    """Of its `container.allocated`."""
    process: str = ""
    """`<job>/<attempt>` or `<job>/am<N>`, once it has started."""


class Node(Struct):
    """A node as the RM sees it: one that has crashed is RUNNING until it expires."""

    name: str
    rack: str
    group: str | None
    memory_mb: int
    vcores: int
    state: str = "NEW"
    used_mb: int = 0
    used_vcores: int = 0
    containers: dict[str, Container] = {}


class Queue(Struct):
    name: str
    guarantee: float = 0.0
    """Its share of the cluster, from 0 to 1."""
    used_mb: int = 0
    used_vcores: int = 0


class Attempt(Struct):
    id: str
    job: str
    task: str
    type: str
    am: int
    why: str
    """As in `attempt.scheduled`."""
    scheduled: float
    state: str = "NEW"
    """Hadoop's state, as an AM last had it."""
    outcome: str = ""
    """SUCCEEDED, FAILED or KILLED; LOST if its AM or job ended first; empty until then."""
    reason: str = ""
    node: str = ""
    container: str = ""
    locality: str = ""
    assigned: float | None = None
    launched: float | None = None
    started: float | None = None
    ended: float | None = None
    """When it first had an outcome. A map that is condemned later keeps this time."""
    progress: float = 0.0
    phases: list[tuple[str, float]] = []
    """Each phase that it entered, and when."""
    files: tuple[str, ...] = ()
    """The output files that its program wrote."""
    counters: dict[str, int] = {}

    @property
    def phase(self) -> str:
        return self.phases[-1][0] if self.phases else ""

    def runtime(self, now: float) -> float:
        """Seconds from its launch to its end, or to `now`."""
        if self.launched is None:
            return 0.0
        return (now if self.ended is None else self.ended) - self.launched


class Task(Struct):
    """A task as one AM sees it."""

    id: str
    type: str
    state: str = "NEW"
    winner: str = ""
    """Its successful attempt."""
    slot: str = ""
    """The attempt that holds its commit slot."""
    seq: int = 0
    """Of its last `task.state`."""


class Master(Struct):
    """One MRAppMaster."""

    number: int
    node: str
    mode: str
    started: float
    ended: float | None = None
    """When it stopped, or the RM or the client gave it up. It may in truth run on."""
    state: str = "NEW"
    """The job's state in this AM."""
    tasks: dict[str, Task] = {}


class Job(Struct):
    name: str
    id: str = ""
    user: str = ""
    queue: str = ""
    maps: int = 0
    reduces: int = 0
    committer: int = 0
    submitted: float | None = None
    end: Record | None = None
    """The `job.succeeded`, `job.failed` or `job.killed` event."""
    state: str = UNFINISHED
    """What its client knows: SUCCEEDED, FAILED, KILLED or UNFINISHED."""
    app_state: str = ""
    """What the RM knows."""
    map_percent: int = 0
    reduce_percent: int = 0
    masters: dict[int, Master] = {}
    committed_by: Master | None = None
    """The last AM to take a step of job commit."""
    attempts: dict[str, Attempt] = {}
    """Those of all its AMs, oldest first."""

    @property
    def output(self) -> str:
        return f"/output/{self.name}"

    @property
    def ended(self) -> float | None:
        return self.end["t"] if self.end else None

    def duration(self, now: float) -> float:
        """Seconds from its submission to its end, or to `now`."""
        if self.submitted is None:
            return 0.0
        return round((now if self.ended is None else self.ended) - self.submitted, 6)

    @property
    def tasks(self) -> dict[str, Task]:
        """As the AM that committed the job sees them, or else the latest that has any."""
        if self.end and self.committed_by:
            return self.committed_by.tasks
        latest = max((n for n, master in self.masters.items() if master.tasks), default=None)
        return self.masters[latest].tasks if latest else {}

    def winners(self) -> set[str]:
        return {task.winner for task in self.tasks.values()}

    def wasted(self) -> list[Attempt]:
        """The attempts that ran and ended, and whose work was not used."""
        winners = self.winners()
        return [
            each
            for each in self.attempts.values()
            if each.launched is not None and each.outcome and each.id not in winners
        ]
