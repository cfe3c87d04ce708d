"""The cluster at any time, rebuilt from the log. Times are virtual seconds."""

from actors.runtime.events import Record, run
from cluster.history.fold import Fold, Handler, on, routes_to
from cluster.history.header import Header
from cluster.history.reader import Log
from cluster.history.state.faults import Faults
from cluster.history.state.files import File, Files, Folder
from cluster.history.state.mapreduce import Jobs
from cluster.history.state.model import Attempt, Container, Job, Master, Node, Queue, Task
from cluster.history.state.waits import Waits
from cluster.history.state.yarn import Yarn

__all__ = [
    "Attempt",
    "ClusterState",
    "Container",
    "File",
    "Folder",
    "Job",
    "Master",
    "Node",
    "Queue",
    "Task",
    "state_at",
]


class ClusterState(Fold):
    """`feed` it the records in order, and look at it between any two. It changes in place."""

    def __init__(self, header: Header) -> None:
        self.spec = header.spec()
        self.jobs = {name: Job(name) for name in self.spec.job_names()}
        self.yarn = Yarn(header, self.jobs)
        self.nodes, self.containers = self.yarn.nodes, self.yarn.containers
        self.queues = self.yarn.queues
        self.files = Files()
        self.waits = Waits()
        self._faults = Faults()
        self.ended: Record | None = None
        self._last: Record = {"seq": 0, "t": 0.0}
        self._parts = (self, self.yarn, Jobs(self.jobs), self.files, self.waits, self._faults)
        self.feed = self.feeder()

    @property
    def t(self) -> float:
        return float(self._last["t"])

    @property
    def seq(self) -> int:
        return int(self._last["seq"])

    @property
    def faults(self) -> list[Record]:
        """The `fault.injected` events that no `fault.lifted` has undone."""
        return list(self._faults.unlifted.values())

    def feeder(self, *folds: Fold) -> Handler:
        """A `feed` that goes on to show each record to these folds."""
        routes = routes_to(*self._parts, *folds)

        def feed(record: Record) -> None:
            self._last = record
            for handler in routes[record["event"]]:
                handler(record)

        return feed

    @on(run.RunEnded)
    def _end(self, record: Record) -> None:
        self.ended = record


def state_at(log: Log, t: float = float("inf")) -> ClusterState:
    """The state after every event up to and including time `t`; by default, the last."""
    state = ClusterState(log.header)
    log.play(state.feed, t)
    return state
