"""The Fair scheduler."""

from collections.abc import Hashable
from functools import partial
from itertools import count
from math import ceil

from actors.runtime.configuration import Configuration
from actors.runtime.configuration.properties.schedulers import FAIR
from actors.yarn.records import Resource
from actors.yarn.schedulers.application import Ask
from actors.yarn.schedulers.decisions import Locality
from actors.yarn.schedulers.fair.admission import App, FairAdmission
from actors.yarn.schedulers.fair.locality import LocalityThresholds
from actors.yarn.schedulers.fair.preemption import FairPreemption
from actors.yarn.schedulers.fair.queues import FairQueue
from actors.yarn.schedulers.line import Rank
from actors.yarn.schedulers.nodes import SchedulerNode
from actors.yarn.schedulers.resources import (
    DOMINANT,
    NONE,
    UNBOUNDED,
    excess,
    least,
    minus,
    plus,
    scaled,
)


class FairScheduler(FairAdmission):
    def __init__(self, conf: Configuration, now: int, epoch: int) -> None:
        super().__init__(conf, now, epoch)
        self._delay = LocalityThresholds(conf)
        several = conf.get_bool(FAIR + "assignmultiple")
        self._until_half_is_given = several and conf.get_bool(FAIR + "dynamic.max.assign")
        self._grants_per_beat = conf.get_int(FAIR + "max.assign") if several else 1
        self._reservable_nodes = conf.get_float(FAIR + "reservable-nodes")
        multiple = conf.get_float("yarn.scheduler.reservation-threshold.increment-multiple")
        self._least_reservation = scaled(self.sizing.step, multiple)
        self._available = NONE
        """What was free in the cluster when the current heartbeat began."""
        self._demands: dict[int, Resource] = {}
        self._preemption = FairPreemption(conf, self, now)
        if conf.get_bool(FAIR + "preemption"):
            self._scans += self._preemption.scans

    def headroom(self, app: int) -> Resource:
        known, free = self.apps[app], self._cluster_free
        for name in known.blacklist:
            if node := self.nodes.by_name.get(name):
                free = minus(free, node.free)
        return known.queue.headroom(excess(free, NONE))

    @property
    def _cluster_free(self) -> Resource:
        return minus(self.nodes.total, self.root.used)

    def _limit_reached(self, app: App) -> str | None:
        if not app.runnable:
            return self._running_limit_reached(app)
        self._available = self._cluster_free
        return self._limit_on(app, app.wanted[0])

    def _limit_on(self, app: App, ask: Ask) -> str | None:
        if queue := app.queue.blocking_maximum(ask.capability):
            return f"queue {queue.name} is at its maximum resources"
        if ask.for_am and not app.queue.can_run_am(ask.capability, self._available):
            return f"AM share of queue {app.queue.name} reached"
        return None

    def _place_in_line(self, app: App) -> tuple[Rank, Hashable]:
        rank = app.queue.policy.rank(app.used, 1, NONE, NONE, self.nodes.total)
        wants = [(ask.capability, ask.for_am) for ask in app.wanted]
        return (*rank, -app.priority, app.number), tuple(wants)

    def _place_among_queues(self, queue: FairQueue) -> tuple[Rank, Hashable]:
        assert queue.parent
        policy, cluster = queue.parent.policy, self.nodes.total
        rank = policy.rank(queue.used, queue.weight, queue.minimum, queue.demand, cluster)
        return (*rank, queue.name), self._least_room_for(queue)

    def _least_room_for(self, queue: FairQueue) -> Resource:
        """A node with less free is of no use to the queue, not even to reserve or to pass up."""
        room = UNBOUNDED if queue.is_leaf else NONE
        for app in queue.waiting_apps.leaders():
            for ask in app.wanted:
                any_will_do = self._delay.enabled or self._may_reserve(app, ask)
                room = least(room, NONE if any_will_do else ask.capability)
        return room

    def _app_changed(self, app: App) -> None:
        demand = plus(app.used, app.pending)
        change = minus(demand, self._demands.pop(app.number, NONE))
        if demand != NONE:
            self._demands[app.number] = demand
        if change != NONE:
            app.queue.add_demand(change)
        super()._app_changed(app)

    def _fill(self, node: SchedulerNode) -> None:
        self._available = self._cluster_free
        self._serve_those_preempted_for(node)
        if self._serve_reservation(node):
            return
        free_before = node.free
        half = scaled(free_before, 0.5)
        for grants in count(1):
            if not self._offer(node):
                return
            if self._until_half_is_given:
                if not DOMINANT.fits(minus(free_before, node.free), half):
                    return
            elif 0 < self._grants_per_beat <= grants:
                return

    def _serve_those_preempted_for(self, node: SchedulerNode) -> None:
        for app, ask in self._preemption.claims_met(node):
            if not self._limit_on(app, ask):
                self._grant(app, ask, node, ask.locality(node.name, node.rack))

    def _serve_reservation(self, node: SchedulerNode) -> bool:
        """Whether a reservation that is still valid has used up the node's turn."""
        if node.reservation is None:
            return False
        number, ask = node.reservation
        app = self.apps[number]
        if not ask.count or self._limit_on(app, ask):
            self.unreserve(node)
            return False
        if DOMINANT.fits(ask.capability, node.free):
            locality = ask.locality(node.name, node.rack)
            # A nearer grant may have made the ask choosy again since it reserved the node.
            if self._delay.offer(ask, locality, len(self.nodes.by_name)):
                self._delay.taken(ask, locality)
                self.unreserve(node)
                self._grant(app, ask, node, locality)
        return True

    def _assign(self, node: SchedulerNode) -> Locality | None:
        choice = self._choose(self.root, node)
        if choice is None:
            return None
        app, ask, locality = choice
        if not DOMINANT.fits(ask.capability, node.free):
            self._reserve(app, ask, node)
            return None
        self._delay.taken(ask, locality)
        return self._grant(app, ask, node, locality)

    def _choose(self, queue: FairQueue, node: SchedulerNode) -> tuple[App, Ask, Locality] | None:
        def has_room(child: FairQueue) -> bool:
            return len(queue.children) == 1 or DOMINANT.fits(self._least_room_for(child), node.free)

        for child in queue.waiting_queues.admitted(has_room):
            if choice := self._choose(child, node):
                return choice
        for app in queue.waiting_apps.admitted(partial(self._might_take, node)):
            if node.name not in app.blacklist and (choice := self._consider(app, node)):
                return choice
        return None

    def _might_take(self, node: SchedulerNode, app: App) -> bool:
        """If not, neither will any later application in the queue that wants the same."""
        for ask in app.wanted:
            if (
                DOMINANT.fits(ask.capability, node.free)
                or self._delay.enabled
                or self._may_reserve(app, ask)
            ) and not self._limit_on(app, ask):
                return True
        return False

    def _consider(self, app: App, node: SchedulerNode) -> tuple[App, Ask, Locality] | None:
        for ask in app.wanted:
            suits = ask.allows(node.name) and DOMINANT.fits(ask.capability, node.capacity)
            if not suits or self._limit_on(app, ask):
                continue
            locality = ask.locality(node.name, node.rack)
            if self._delay.is_counting(ask, len(self.nodes.by_name)):
                self._retry(node, 0)
            if not self._delay.offer(ask, locality, len(self.nodes.by_name)):
                continue
            if DOMINANT.fits(ask.capability, node.free):
                return app, ask, locality
            if not self._may_reserve(app, ask):
                return None
            if ask.locations:  # Another node of this kind may be more local, and so be allowed.
                self._retry(node, 0)
            return (app, ask, locality) if self._reservation_left(app, node, locality) else None
        return None

    def _may_reserve(self, app: App, ask: Ask) -> bool:
        leaf, cluster = app.queue, self.nodes.total
        size = leaf.policy.calculator.size
        if size(ask.capability, cluster) < size(self._least_reservation, cluster):
            return False
        return leaf.is_below_share(app.used, leaf.share_of(app), cluster)

    def _reservation_left(self, app: App, node: SchedulerNode, locality: Locality) -> bool:
        if locality == "NODE_LOCAL":
            return True
        if locality == "OFF_SWITCH":
            held = sum(len(ask.reserved_nodes) for ask in app.asks.values())
            nodes = len(self.nodes.by_name)
        else:
            names = [*ask.reserved_nodes for ask in app.asks.values()]
            held = sum(self.nodes.by_name[name].rack == node.rack for name in names)
            nodes = self.nodes.rack_sizes[node.rack]
        return held < ceil(nodes * self._reservable_nodes - 1e-6)
