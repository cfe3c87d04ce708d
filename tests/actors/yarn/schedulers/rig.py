"""Drives a scheduler as a ResourceManager would."""

from collections import Counter
from itertools import chain
from random import Random

from actors.runtime.configuration import Configuration
from actors.runtime.units import SECOND
from actors.yarn.records import ANY, Resource, ResourceRequest
from actors.yarn.schedulers import Allocated, create_scheduler

CLASS = "yarn.resourcemanager.scheduler.class"
FIFO = {CLASS: "FifoScheduler"}
FAIR = {CLASS: "FairScheduler"}


def capacity(settings=(), asynchronous=False):
    """Capacity properties, without their prefix."""
    values = {"schedule-asynchronously.enable": asynchronous, **dict(settings)}
    return {f"yarn.scheduler.capacity.{name}": value for name, value in values.items()}


def queues(**percentages):
    """Leaves under the root, whose lone user may borrow."""
    settings = {"root.queues": ",".join(percentages), "user-limit-factor": -1}
    return settings | {f"root.{name}.capacity": share for name, share in percentages.items()}


def fair(folder, body="", **settings):
    """Fair properties, with `_` for `.`, and an allocation file that holds `body`."""
    path = folder / "fair-scheduler.xml"
    path.write_text(f"<allocations>\n{body}\n</allocations>")
    values = {"allocation.file": path, **{k.replace("_", "."): v for k, v in settings.items()}}
    return FAIR | {f"yarn.scheduler.fair.{name}": value for name, value in values.items()}


class Rig:
    """Nodes n1, n2, ... fill racks r1, r2, ... in order."""

    def __init__(self, settings, nodes=1, gb=8, vcores=8, per_rack=100, seed=0, now=0, epoch=0):
        self.scheduler = create_scheduler(Configuration(settings), Random(seed), now, epoch)
        self.now = now
        self.log = []
        self.ticks = 0
        self.racks = {f"n{i + 1}": f"r{i // per_rack + 1}" for i in range(nodes)}
        for node, rack in self.racks.items():
            self.scheduler.add_node(node, rack, Resource(gb * 1024, vcores), now)

    def submit(self, app, queue="default", user="ann", am_gb=None, priority=0):
        name = self.scheduler.add_application(app, queue, user, priority)
        self.scheduler.add_attempt(app, 1)
        if am_gb:
            self.scheduler.ask_for_am(app, Resource(am_gb * 1024, 1))
        return name

    def ask(self, app, count, gb=1, vcores=1, priority=20, near=(), only=()):
        """Asks for `count` containers, any of which would be local on the nodes `near`."""
        locations = dict.fromkeys([*near, *(self.racks[node] for node in near), ANY])
        size = Resource(int(gb * 1024), vcores)
        self.scheduler.ask(
            app, [ResourceRequest(priority, place, size, count, only) for place in locations]
        )

    def want(self, app, count, queue="default", user="ann", **ask):
        self.submit(app, queue, user)
        self.ask(app, count, **ask)

    def beat(self, node="n1"):
        return self._record([*chain(*self.scheduler.heartbeats({node: self.now}))])

    def wait(self, duration):
        """Lets time pass, with ticks but no heartbeats."""
        end, decisions = self.now + duration, []
        while (due := self.scheduler.next_tick(self.now)) is not None and due <= end:
            self.now = due
            self.ticks += 1
            decisions += self._record(self.scheduler.tick(due))
        self.now = end
        return decisions

    def run(self, seconds):
        """Every node beats at the start of each second."""
        decisions = []
        for _ in range(seconds):
            for node in self.racks:
                decisions += self.beat(node)
            decisions += self.wait(SECOND)
        return decisions

    def times(self, kind):
        return [at / SECOND for at, decision in self.log if isinstance(decision, kind)]

    def _record(self, decisions):
        self.log += [(self.now, decision) for decision in decisions]
        return list(decisions)


def containers(decisions, kind=Allocated):
    return [decision.container for decision in decisions if isinstance(decision, kind)]


def apps(decisions, kind=Allocated):
    return [container.id.app for container in containers(decisions, kind)]


def counts(decisions, kind=Allocated):
    return Counter(apps(decisions, kind))


def localities(decisions):
    return [decision.locality for decision in decisions if isinstance(decision, Allocated)]
