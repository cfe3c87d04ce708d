"""No node is over-allocated, and no container outlives the run."""

from actors.runtime.events import Record, run, yarn
from actors.yarn.protocol import RM
from cluster.history.fold import on
from cluster.history.invariants.base import Invariant
from cluster.wording import some


class Capacity(Invariant):
    """Judged on the RM's books: a node that it cannot reach may well run what it has taken back."""

    name = "capacity"
    _rm_started = 0

    @on(yarn.RMStarted)
    def _start(self, record: Record) -> None:
        self._rm_started = record["seq"]

    @on(yarn.ContainerAllocated)
    def _allocate(self, record: Record) -> None:
        if record["locality"] == "RECOVERED":
            return  # a restarted RM must take what it finds
        node = self.state.nodes[record["node"]]
        if node.used_mb > node.memory_mb:
            excess = f"{node.used_mb} MB of its {node.memory_mb}"
        elif self.state.yarn.counts_vcores and node.used_vcores > node.vcores:
            excess = f"{node.used_vcores} vcores of its {node.vcores}"
        else:
            return
        seqs = (container.seq for container in node.containers.values())
        self.report(node.name, f"The scheduler gave out too much of {node.name}: {excess}.", *seqs)

    @on(run.RunEnded)
    def _check_leftovers(self, record: Record) -> None:
        """A run that is not cut short goes on until the RM has had time to take everything back."""
        if record["reason"] not in ("finished", "stalled") or self._rm_is_down():
            return
        jobs = self.state.jobs
        if leaked := [each for each in self.state.containers.values() if jobs[each.job].end]:
            names = some(f"{each.id} of {each.job} on {each.node}" for each in leaked)
            message = f"The RM never took back the containers of a job that has ended: {names}."
            self.report("leaked", message, leaked[0].seq, record["seq"])

    def _rm_is_down(self) -> bool:
        return any(
            fault["kind"] in ("crash", "pause") and RM in fault["targets"]
            for fault in self.state.faults
            if fault["seq"] > self._rm_started
        )
