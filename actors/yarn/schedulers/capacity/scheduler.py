"""The Capacity scheduler, allocating on each node's heartbeat."""

from collections.abc import Hashable
from math import ceil, inf
from typing import NamedTuple

from actors.runtime.configuration import Configuration
from actors.runtime.configuration.properties.schedulers import CAPACITY
from actors.yarn.records import Resource
from actors.yarn.schedulers.application import Ask
from actors.yarn.schedulers.capacity.admission import App, CapacityAdmission
from actors.yarn.schedulers.capacity.locality import LocalityDelay
from actors.yarn.schedulers.capacity.preemption import ProportionalCapacityPreemptionPolicy
from actors.yarn.schedulers.capacity.queues import CapacityQueue
from actors.yarn.schedulers.decisions import Locality
from actors.yarn.schedulers.line import Rank
from actors.yarn.schedulers.nodes import SchedulerNode
from actors.yarn.schedulers.resources import (
    NONE,
    UNBOUNDED,
    excess,
    least,
    minus,
    most,
    plus,
    round_down,
)


class Choice(NamedTuple):
    app: App
    ask: Ask
    locality: Locality
    gives_up_reservation: bool


class CapacityScheduler(CapacityAdmission):
    def __init__(self, conf: Configuration, now: int, epoch: int) -> None:
        super().__init__(conf, now, epoch)
        self._least_room = self.sizing.minimum
        self._delay = LocalityDelay(conf)
        self._keep_looking = conf.get_bool(CAPACITY + "reservations-continue-look-all-nodes")
        self._offer_interval = conf.get_time(
            "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms"
        )
        per_beat = CAPACITY + "per-node-heartbeat."
        self._off_switch_per_beat = conf.get_int(per_beat + "maximum-offswitch-assignments")
        self._grants_per_beat = conf.get_int(per_beat + "maximum-container-assignments")
        if not conf.get_bool(per_beat + "multiple-assignments-enabled"):
            self._grants_per_beat = 1
        if conf.get_bool("yarn.resourcemanager.scheduler.monitor.enable"):
            self._scans.append(ProportionalCapacityPreemptionPolicy(conf, self, now).scan)

    def headroom(self, app: int) -> Resource:
        known = self.apps[app]
        queue = known.queue
        for_user = minus(queue.user_limit(), queue.users[known.user].used)
        room = most(least(for_user, minus(queue.current_limit, queue.used)), NONE)
        cluster, size = self.nodes.total, self.calculator.size
        rooms = round_down(room, self.sizing.minimum), excess(cluster, self.root.used)
        return min(rooms, key=lambda resource: size(resource, cluster))

    def _limit_reached(self, app: App) -> str | None:
        leaf, ask = app.queue, app.wanted[0]
        if not app.runnable:
            limit = leaf.am_limit_reached(app, leaf.active_users)
            return limit or f"AM limit of queue {leaf.name} reached"
        if ask.reserved_nodes:
            return None
        for queue in leaf.lineage:
            if not self.calculator.fits(plus(queue.used, ask.capability), queue.maximum):
                if queue.maximum_capacity < 1:
                    return f"queue {queue.name} is at its maximum capacity"
                return "the cluster is full" if self.nodes.by_name else "the cluster has no nodes"
        if leaf.above_user_limit(leaf.users[app.user].used):
            return f"user limit of {app.user} in queue {leaf.name} reached"
        return None

    def _place_in_line(self, app: App) -> tuple[Rank, Hashable]:
        if app.queue.ordering_policy == "fair":
            return (app.used.memory_mb, app.number), app.user
        return (-app.priority, app.number), app.user

    def _place_among_queues(self, queue: CapacityQueue) -> tuple[Rank, Hashable]:
        # A queue without a guarantee comes after all that have one.
        size, cluster = self.calculator.size, self.nodes.total
        use = size(queue.used, cluster)[0] / (size(queue.guaranteed, cluster)[0] or 1)
        return (not queue.capacity, round(use, 9), -queue.capacity, queue.name), None

    def _fill(self, node: SchedulerNode) -> None:
        if node.reservation:
            self._serve_reservation(node)
            return
        grants = off_switch = 0
        limit = inf if self._grants_per_beat == -1 else self._grants_per_beat
        while locality := self._offer(node):
            grants += 1
            off_switch += locality == "OFF_SWITCH"
            if grants >= limit or off_switch >= self._off_switch_per_beat:
                return

    def _assign(self, node: SchedulerNode) -> Locality | None:
        choice = self._choose(self.root, node, UNBOUNDED)
        if not isinstance(choice, Choice):
            return None
        app, ask, locality, gives_up_reservation = choice
        self._delay.taken(ask, locality)
        if not self.calculator.fits(ask.capability, node.free):
            ask.reserved_at = self._now
            self._reserve(app, ask, node)
            return None
        if gives_up_reservation:
            self.unreserve(self.nodes.by_name[next(iter(ask.reserved_nodes))])
        return self._grant(app, ask, node, locality)

    def _serve_reservation(self, node: SchedulerNode) -> None:
        """Ends a reservation that fits or is no longer wanted, which uses up the node's turn."""
        assert node.reservation
        number, ask = node.reservation
        self.unreserve(node)
        if ask.count:
            ask.offers += 1
            locality = self._allowed_locality(ask, node) or "OFF_SWITCH"
            self._grant(self.apps[number], ask, node, locality)

    def _choose(
        self, queue: CapacityQueue, node: SchedulerNode, parents_room: Resource
    ) -> Choice | Resource:
        """Who gets the node; or else the room that the queue keeps from those after it.

        A queue keeps its room when that is too little for its next container. Otherwise a
        stream of small containers elsewhere could starve it.
        """
        room = queue.room_within(parents_room)
        limit = plus(queue.used, room)
        if self._is_full(queue, limit):
            return NONE
        if queue.is_leaf:
            queue.current_limit = limit
            return self._choose_app(queue, node, room)
        kept = NONE
        for child in queue.waiting_queues:
            outcome = self._choose(child, node, minus(room, kept))
            if isinstance(outcome, Choice):
                return outcome
            kept = plus(kept, outcome)
        return kept

    def _is_full(self, queue: CapacityQueue, limit: Resource) -> bool:
        used = minus(queue.used, queue.reserved) if self._keep_looking else queue.used
        size, cluster = self.calculator.size, self.nodes.total
        return size(used, cluster) >= size(limit, cluster)

    def _choose_app(
        self, queue: CapacityQueue, node: SchedulerNode, room: Resource
    ) -> Choice | Resource:
        def user_may_grow(app: App) -> bool:
            user = queue.users[app.user]
            return user.reservations > 0 or not queue.above_user_limit(user.used)

        for app in queue.waiting_apps.admitted(user_may_grow):
            ask = app.first_ask_for(node.name)
            if ask is None:
                continue
            # At a limit, a reservation can still be traded for a container here.
            tradable = app.reserved if self._keep_looking else NONE
            to_free, user = minus(ask.capability, room), queue.users[app.user]
            if user.reservations and queue.above_user_limit(user.used):
                if queue.above_user_limit(minus(user.used, tradable)):
                    continue
                to_free = most(to_free, minus(user.used, queue.user_limit()))
            if not self.calculator.fits(ask.capability, plus(room, tradable)):
                return most(room, NONE)
            if choice := self._consider(app, ask, node, to_free):
                return choice
        return NONE

    def _consider(
        self, app: App, ask: Ask, node: SchedulerNode, to_free: Resource
    ) -> Choice | None:
        """`to_free` is what must be given up to keep within the limits."""
        ask.offers += 1
        if self._delay.is_counting(ask, len(self.nodes.by_name)):
            self._retry(node, 0)
        locality = self._allowed_locality(ask, node)
        if locality is None or not self.calculator.fits(ask.capability, node.capacity):
            return None
        at_limit = not self.calculator.fits(to_free, NONE)
        if at_limit and not (ask.reserved_nodes and self.calculator.fits(to_free, ask.capability)):
            return None
        next_reservation = self._next_reservation(ask)
        may_add = not at_limit and next_reservation <= self._now
        if self.calculator.fits(ask.capability, node.free):
            return Choice(app, ask, locality, self._keep_looking and not may_add)
        if not at_limit:
            self._retry(node, next_reservation)
        return Choice(app, ask, locality, False) if may_add else None

    def _allowed_locality(self, ask: Ask, node: SchedulerNode) -> Locality | None:
        best = ask.locality(node.name, node.rack)
        return self._delay.best_allowed(ask, best, len(self.nodes.by_name))

    def _next_reservation(self, ask: Ask) -> int:
        """When the ask may reserve one more node.

        It may hold one reservation for each container that it wants, and more as it starves.
        Hadoop counts the offers of its reserved nodes; the time that those take is counted here,
        so that the scheduler can sleep through them.
        """
        extra = len(ask.reserved_nodes) - ask.count + 1
        if extra <= 0:
            return 0
        largest, ratio = self.maximum_allocation, self.calculator.ratio
        size = min(ratio(ask.capability, largest), 1 - ratio(self.sizing.minimum, largest))
        return ask.reserved_at + ceil(extra / (1 - size) - 1e-6) * self._offer_interval
