"""Values that change over time: progress, memory in use, and the state of nodes."""

from collections import defaultdict
from itertools import groupby
from operator import itemgetter

from actors.runtime.events import Record, mapreduce, yarn
from cluster.history.fold import Fold, on
from cluster.history.state import ClusterState

type Series = list[tuple[float, int]]
"""Times and values. Each value holds until the next."""


class Gauges(Fold):
    """Reads the state just after each event that can change a gauge."""

    def __init__(self, state: ClusterState) -> None:
        self._state = state
        self.maps: dict[str, Series] = defaultdict(list)
        self.reduces: dict[str, Series] = defaultdict(list)
        self.queues: dict[str, Series] = defaultdict(list)
        self.nodes: dict[str, Series] = defaultdict(list)
        self.node_states: dict[str, list[tuple[float, str]]] = defaultdict(list)
        self._queue_of: dict[str, str] = {}

    @on(mapreduce.JobProgress)
    def _progress(self, record: Record) -> None:
        _note(self.maps[record["job"]], record["t"], record["map"])
        _note(self.reduces[record["job"]], record["t"], record["reduce"])

    @on(yarn.ContainerAllocated)
    def _allocate(self, record: Record) -> None:
        self._queue_of[record["container"]] = record["queue"]
        self._measure(record, record["queue"])

    @on(yarn.ContainerCompleted)
    def _complete(self, record: Record) -> None:
        self._measure(record, self._queue_of.pop(record["container"]))

    @on(yarn.NodeState)
    def _node_state(self, record: Record) -> None:
        self.node_states[record["node"]].append((record["t"], record["state"]))

    @on(yarn.RMStarted)
    def _start_afresh(self, record: Record) -> None:
        for series in (*self.queues.values(), *self.nodes.values()):
            _note(series, record["t"], 0)
        for states in self.node_states.values():
            states.append((record["t"], "NEW"))

    def _measure(self, record: Record, queue: str) -> None:
        node, now = record["node"], record["t"]
        _note(self.queues[queue], now, self._state.queues[queue].used_mb)
        _note(self.nodes[node], now, self._state.nodes[node].used_mb)


def _note(series: Series, t: float, value: int) -> None:
    if series and series[-1][0] == t:
        series.pop()
    if not series or series[-1][1] != value:
        series.append((t, value))


def thin(series: Series, most: int) -> Series:
    """At most `most` points: of each slice of time, the peak and the value that it ends on."""
    if len(series) <= most:
        return series
    start = series[0][0]
    width = (series[-1][0] - start) / max(1, most // 2 - 1)
    kept: Series = []
    for _, group in groupby(series, lambda point: (point[0] - start) // width):
        points = list(group)
        kept += dict.fromkeys((max(points, key=itemgetter(1)), points[-1]))
    return kept
