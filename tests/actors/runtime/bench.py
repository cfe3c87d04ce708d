"""A small world on which to try daemons."""

import io
import json
from random import Random

from actors.runtime.costs import Costs, Hardware
from actors.runtime.daemon import Daemon
from actors.runtime.eventlog import record_of
from actors.runtime.events.run import FaultInjected
from actors.runtime.logfile import LogFile
from actors.runtime.machines import Process
from actors.runtime.network import Rule
from actors.runtime.units import SECOND
from actors.runtime.world import World

LATENCY = 250
HARDWARE = Hardware(cpu=1, disk=1000, link=100)


class Bench:
    """Machines node1, node2, ... with round speeds: disks of 1000 B/s and links of 100 B/s."""

    def __init__(self, racks=2, per_rack=3, *, seed=1, uplink=1000, trace=False):
        self.file = io.BytesIO()
        costs = Costs(latency=LATENCY, rename_time=5000)
        self.log_file = LogFile(self.file, {})
        self.world = World(self.write, seed=seed, costs=costs, uplink=uplink, trace=trace)
        self.clock = self.world.clock
        self.machines = self.world.machines
        self.nodes = [f"node{number + 1}" for number in range(racks * per_rack)]
        for number, node in enumerate(self.nodes):
            self.world.add_machine(node, f"rack{number // per_rack + 1}", HARDWARE)

    def write(self, entries):
        self.log_file.write(list(map(record_of, entries)))

    def start(self, name, node, kind=Daemon, *, main=None, on_exit=None):
        """A daemon in a process of its own, whose main routine is `main(daemon)`."""
        if main:
            kind = type(kind.__name__, (kind,), {"main": main})
        process = Process(self.machines[node], name, on_exit)
        return process.start(kind(process, name))

    def fault(self):
        """Log a fault, as the injector does, and return its number."""
        return self.world.log.emit("faults", FaultInjected(1, "test", [], ""), ())

    def at(self, seconds, action):
        self.clock.after(round(seconds * SECOND) - self.clock.now, action)

    def on(self, event, action, **fields):
        """Act once, right after an event, in the middle of whoever logs it."""
        pending = [action]

        def listen(record):
            if pending and record["event"] == event and fields.items() <= record.items():
                pending.pop()()

        self.world.log.listen(listen)

    def rule(self, action, source=None, destination=None, *, start=0, end=None, **options):
        """A network rule between two machines (None is any), from `start` until `end`."""

        def on(node):
            return lambda process: node in (None, process.machine.name)

        rule = Rule(self.fault(), action, on(source), on(destination), Random(1), **options)
        if start:
            self.at(start, lambda: self.world.network.add_rule(rule))
        else:
            self.world.network.add_rule(rule)
        if end is not None:
            self.at(end, lambda: self.world.network.remove_rule(rule))
        return rule

    def outcome(self, daemon, work, *, start=0):
        """Have `daemon` await `work()`. The result fills in when it ends."""
        outcome = Outcome()

        async def attempt():
            if start:
                await daemon.sleep(round(start * SECOND))
            try:
                outcome.value = await work()
            except Exception as error:
                outcome.error = error
            outcome.time, outcome.cause = self.clock.now, daemon.cause

        daemon.spawn(attempt())
        return outcome

    async def run(self, seconds=1000):
        self.at(seconds, self.clock.stop)
        await self.clock.run()
        self.world.log.flush()

    def events(self, name=None):
        self.world.log.flush()
        records = map(json.loads, self.file.getvalue().splitlines()[1:])
        return [record for record in records if name in (None, record["event"])]


class Outcome:
    value = error = time = cause = None

    @property
    def seconds(self):
        """To the nearest tenth, which hides latencies."""
        return None if self.time is None else round(self.time / SECOND, 1)
