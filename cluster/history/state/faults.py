"""The faults that have struck and have not been lifted."""

from actors.runtime.events import Record, run
from cluster.history.fold import Fold, on

INSTANT = ("restart", "fail", "kill", "lose_output", "corrupt_output")
"""The kinds of fault that are over as soon as they strike."""


class Faults(Fold):
    def __init__(self) -> None:
        self.unlifted: dict[int, Record] = {}
        """The `fault.injected` events, by `seq`."""

    @on(run.FaultInjected)
    def _strike(self, record: Record) -> None:
        self.unlifted[record["seq"]] = record

    @on(run.FaultLifted)
    def _lift(self, record: Record) -> None:
        # One fault may hold a target several times over; the causes say which strike ends.
        for seq in record["causes"]:
            if seq in self.unlifted and self.unlifted[seq]["fault"] == record["fault"]:
                del self.unlifted[seq]
                return
