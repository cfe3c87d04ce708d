"""The physical world of one run: what daemons stand on, but cannot see each other through."""

from random import Random

from actors.runtime.clock import Clock
from actors.runtime.costs import DEFAULT_UPLINK, Costs, Hardware
from actors.runtime.eventlog import EventLog, Writer
from actors.runtime.machines import Machine, Process, Rack
from actors.runtime.network import Network


class World:
    def __init__(
        self,
        write_log: Writer,
        *,
        seed: int,
        costs: Costs,
        uplink: float = DEFAULT_UPLINK,
        trace: bool = False,
    ) -> None:
        self.seed = seed
        self.costs = costs
        self.clock = Clock(costs.latency)
        self.log = EventLog(self.clock, write_log)
        self.network = Network(self, trace=trace)
        self.racks: dict[str, Rack] = {}
        self.machines: dict[str, Machine] = {}
        self.processes: dict[str, Process] = {}
        """The latest process of each name, dead or alive."""
        self._uplink = uplink

    def add_machine(self, name: str, rack: str, hardware: Hardware) -> Machine:
        if rack not in self.racks:
            self.racks[rack] = Rack(rack, self._uplink)
        machine = self.machines[name] = Machine(self, name, self.racks[rack], hardware)
        return machine

    def rack_of(self, node: str) -> str:
        """The topology script, which every Hadoop daemon can consult."""
        return self.machines[node].rack.name

    def random(self, *purpose: object) -> Random:
        """A fresh stream that depends only on the seed and its purpose."""
        return Random("/".join(map(str, (self.seed, *purpose))))

    def close(self) -> None:
        """Stop every daemon, so that it lets go of the real things it holds, and end the log."""
        self.log.dismiss_listeners()
        try:
            for machine in self.machines.values():
                machine.up = False
                for process in list(machine.processes):
                    process.exit(0)
        finally:
            self.log.flush()
