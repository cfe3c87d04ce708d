"""Each fault that struck, and how long it held."""

from collections import defaultdict

from msgspec import Struct

from actors.runtime.events import Record, run
from cluster.history.fold import Fold, on
from cluster.history.phrases import describe_fault
from cluster.history.state import ClusterState
from cluster.history.state.faults import INSTANT


class Strike(Struct):
    """A fault's hold on one target."""

    seq: int
    kind: str
    target: str
    """A node, `<node>/nm`, `rm`, `<job>/<attempt>`, `<job>/am<N>`, a job or a kind of message."""
    text: str
    """Of the whole fault, which may have other targets too."""
    start: float
    end: float | None
    """None if it held to the end."""
    lifted: Record | None = None

    @property
    def node(self) -> str:
        """The target, with a NodeManager taken for its node."""
        return self.target.removesuffix("/nm")


class Faults(Fold):
    def __init__(self, state: ClusterState) -> None:
        self._state = state
        self.strikes: list[Strike] = []
        self._by_seq: dict[int, list[Strike]] = {}
        self._by_name: dict[str, list[Strike]] = defaultdict(list)
        self._crashed: dict[str, list[Strike]] = defaultdict(list)

    def upon(self, *targets: str) -> list[Strike]:
        """A node stands for its NodeManager too."""
        return [*self._by_name.get(target, ()) for target in targets]

    @on(run.FaultInjected)
    def _strike(self, record: Record) -> None:
        seq, kind, now, text = record["seq"], record["kind"], record["t"], describe_fault(record)
        end = now if kind in INSTANT else None
        self._by_seq[seq] = [Strike(seq, kind, each, text, now, end) for each in record["targets"]]
        for strike in self._by_seq[seq]:
            self.strikes.append(strike)
            self._by_name[strike.node].append(strike)
            if kind == "crash":
                self._crashed[strike.node].append(strike)
            elif kind == "restart":
                for crash in self._crashed.pop(strike.node, ()):
                    crash.end = now if crash.end is None else crash.end

    @on(run.FaultLifted)
    def _lift(self, record: Record) -> None:
        for seq in record["causes"]:
            for strike in self._by_seq.get(seq, ()):
                if strike.kind == record["kind"] and strike.target in record["targets"]:
                    strike.end, strike.lifted = record["t"], record

    def settle(self) -> None:
        """Call at the end of the log. A fault on a process does not outlast the process."""
        ends: dict[str, float | None] = {}
        for name, job in self._state.jobs.items():
            ends.update((f"{name}/{each.id}", each.ended) for each in job.attempts.values())
            ends.update((f"{name}/am{each.number}", each.ended) for each in job.masters.values())
        for strike in self.strikes:
            if strike.end is None and (end := ends.get(strike.target)) is not None:
                strike.end = max(strike.start, end)
