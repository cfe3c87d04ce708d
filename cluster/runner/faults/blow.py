"""One firing of one fault, and what its effect has to work with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from actors.runtime.events import Record
from actors.runtime.machines import Machine, Process
from cluster.runner.boot import Cluster
from cluster.runner.faults.operator import Operator
from cluster.runner.faults.victims import Victims
from cluster.scenario import FAULT_KINDS, Fault, Target
from cluster.scenario.language.fault import ENDPOINTS

type Action = Callable[[int], object]
"""Takes the `seq` of the `fault.injected` event, by which the runtime knows the fault."""


class Hit(NamedTuple):
    """A live target, and how to strike it."""

    name: str
    strike: Action = lambda _: None
    undo: Action = lambda _: None


@dataclass
class Blow:
    cluster: Cluster
    victims: Victims
    operator: Operator
    fault: Fault
    trigger: Record | None
    random: Random
    detail: str = ""
    """For the log; the effect fills it in."""

    def targets(self) -> list[Target]:
        kinds, names = FAULT_KINDS[self.fault.kind].targets, self.cluster.scenario.names
        return [*names.bind(text, self.trigger, kinds) for text in self.fault.targets]

    def bind(self, side: Sequence[str]) -> list[Target]:
        """The targets of its `from` or `to`."""
        names = self.cluster.scenario.names
        return [*names.bind(text, self.trigger, ENDPOINTS) for text in side]

    def machines(self) -> list[Machine]:
        """The nodes among its targets, up or down."""
        nodes = (*each.nodes for each in self.targets() if each.kind == "node")
        return [self.cluster.world.machines[node] for node in nodes]

    def processes(self) -> list[Process]:
        """The live processes that it names, other than by their node."""
        named = (each for each in self.targets() if each.kind != "node")
        return [*self.victims.processes(target) for target in named]
