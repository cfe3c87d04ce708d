"""The Capacity scheduler, allocating on each node's heartbeat."""

from collections.abc import Hashable, Iterable
from itertools import takewhile
from math import ceil, inf
from typing import NamedTuple

from actors.runtime.configuration import Configuration
from actors.runtime.configuration.properties.schedulers import CAPACITY
from actors.yarn.records import Resource
from actors.yarn.schedulers.application import Ask
from actors.yarn.schedulers.capacity.admission import App, CapacityAdmission, Holder, user_of
from actors.yarn.schedulers.capacity.locality import LocalityDelay
from actors.yarn.schedulers.capacity.preemption import ProportionalCapacityPreemptionPolicy
from actors.yarn.schedulers.capacity.queues import CapacityQueue
from actors.yarn.schedulers.capacity.reservations import first_in_hash_order, rounds_to_starve
from actors.yarn.schedulers.decisions import Locality
from actors.yarn.schedulers.line import Rank
from actors.yarn.schedulers.nodes import SchedulerNode
from actors.yarn.schedulers.resources import (
    NONE,
    excess,
    java_float,
    least,
    minus,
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
        per_beat = CAPACITY + "per-node-heartbeat."
        self._off_switch_per_beat = conf.get_int(per_beat + "maximum-offswitch-assignments")
        self._grants_per_beat = conf.get_int(per_beat + "maximum-container-assignments")
        if not conf.get_bool(per_beat + "multiple-assignments-enabled"):
            self._grants_per_beat = 1
        if conf.get_bool("yarn.resourcemanager.scheduler.monitor.enable"):
            self._scans.append(ProportionalCapacityPreemptionPolicy(conf, self, now).scan)

    def headroom(self, app: int) -> Resource:
        known, cluster = self.apps[app], self.nodes.total
        queue = known.queue
        queue.recount_users()
        for_user = excess(queue.users.limit(), user_of(known).used)
        room = least(for_user, excess(queue.current_limit, queue.used))
        free = excess(cluster, self.root.used)
        return self.calculator.smaller(free, round_down(room, self.sizing.minimum), cluster)

    def _limit_reached(self, app: App) -> str | None:
        leaf, ask = app.queue, app.wanted[0]
        if not app.runnable:
            limit = leaf.am_limit_reached(app)
            return limit or f"AM limit of queue {leaf.name} reached"
        if ask.reserved_nodes:
            return None
        for queue in leaf.lineage:
            if not self.calculator.fits(plus(queue.used, ask.capability), queue.maximum):
                if queue.maximum_capacity < 1:
                    return f"queue {queue.name} is at its maximum capacity"
                return "the cluster is full" if self.nodes.by_name else "the cluster has no nodes"
        if leaf.users.above_limit(user_of(app).used):
            return f"user limit of {app.user} in queue {leaf.name} reached"
        return None

    def _place_in_line(self, app: App) -> tuple[Rank, Hashable]:
        if app.queue.ordering_policy == "fair":
            return (app.used.memory_mb - app.reserved.memory_mb, app.number), app.user
        return (-app.priority, app.number), app.user

    def _place_among_queues(self, queue: CapacityQueue) -> tuple[Rank, Hashable]:
        # A queue without a guarantee comes after all that have one.
        calculator, cluster = self.calculator, self.nodes.total
        guaranteed = calculator.larger(queue.guaranteed, self.sizing.minimum, cluster)
        use = calculator.size(queue.used, cluster)[0] / calculator.size(guaranteed, cluster)[0]
        return (not queue.capacity, java_float(use), -queue.capacity, queue.position), None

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
        choice = self._choose(self.root, node, self.nodes.total)
        if not isinstance(choice, Choice):
            return None
        if self.calculator.counts_vcores and not self._accepts(choice):
            return None  # Hadoop also restarts the locality delay, and so could never sleep.
        app, ask, locality, gives_up_reservation = choice
        self._delay.taken(ask, locality)
        if not self.calculator.fits(ask.capability, node.free):
            self._reserve(app, ask, node)
            return None
        if gives_up_reservation:
            self.unreserve(self.nodes.by_name[first_in_hash_order(ask.reserved_nodes)])
        return self._grant(app, ask, node, locality)

    def _accepts(self, choice: Choice) -> bool:
        """The search compares limits by dominant share, so its choice may break the other one."""
        leaf, size = choice.app.queue, choice.ask.capability
        freed = size if choice.gives_up_reservation else NONE
        if leaf.users.above_limit(minus(user_of(choice.app).used, freed)):
            return False
        more = minus(size, freed)
        return all(self.calculator.fits(plus(q.used, more), q.maximum) for q in leaf.lineage)

    def _serve_reservation(self, node: SchedulerNode) -> None:
        """Fulfils, renews or drops the reservation, which uses up the node's turn."""
        assert node.reservation
        number, ask = node.reservation
        if not ask.count:
            self.unreserve(node)
            return
        ask.offers += 1
        if self.calculator.fits(ask.capability, node.free):
            self.unreserve(node)
            locality = self._allowed_locality(ask, node) or "OFF_SWITCH"
            self._grant(self.apps[number], ask, node, locality)
            return
        ask.re_reservations += 1
        if ask.re_reservations == ask.starves_at:
            self._stir()

    def _choose(
        self, queue: CapacityQueue, node: SchedulerNode, limit: Resource
    ) -> Choice | Resource:
        """Who gets the node; or else the room that the queue keeps from those after it.

        A queue keeps its room when that is too little for its next container. Otherwise a
        stream of small containers elsewhere could starve it.
        """
        if queue.is_leaf:
            return self._choose_app(queue, node, limit)
        if queue.is_full(limit, self._tradable(queue)):
            return NONE
        room, kept = minus(limit, queue.used), NONE
        for child in queue.waiting_queues:
            outcome = self._choose(child, node, child.limit_within(minus(room, kept)))
            if isinstance(outcome, Choice):
                return outcome
            kept = plus(kept, outcome)
        return kept

    def _tradable(self, holder: Holder) -> Resource:
        """At a limit, a reservation can still be traded for a container elsewhere."""
        return holder.reserved if self._keep_looking else NONE

    def _candidates(self, leaf: CapacityQueue, limit: Resource) -> Iterable[App]:
        """Who may take the offer. If it reaches anyone, the queue's limits are renewed."""

        def has_room(app: App) -> bool:
            return not leaf.is_full(limit, self._tradable(app))

        def user_may_grow(app: App) -> bool:
            user = user_of(app)
            return not leaf.users.above_limit(minus(user.used, self._tradable(user)))

        candidates: Iterable[App]
        if leaf.is_full(limit):
            # The first application with nothing to trade ends the turn, even if it wants nothing.
            candidates = list(takewhile(has_room, leaf.active_apps))
            if not candidates:
                return ()
        else:
            candidates = leaf.waiting_apps.admitted(user_may_grow)
        leaf.current_limit = limit
        leaf.recount_users()
        return candidates

    def _choose_app(
        self, leaf: CapacityQueue, node: SchedulerNode, limit: Resource
    ) -> Choice | Resource:
        calculator, cluster = self.calculator, self.nodes.total
        room = minus(limit, leaf.used)
        for app in self._candidates(leaf, limit):
            ask = self._first_ask(app, node)
            if ask is None:
                continue
            tradable, used, over = self._tradable(app), user_of(app).used, NONE
            if leaf.users.above_limit(used):
                if leaf.users.above_limit(minus(used, tradable)):
                    continue
                over = minus(used, leaf.users.limit())
            if not calculator.fits(ask.capability, plus(room, tradable)):
                return calculator.larger(room, NONE, cluster)
            to_free = calculator.larger(minus(ask.capability, room), over, cluster)
            if choice := self._consider(app, ask, node, to_free):
                return choice
        return NONE

    def _first_ask(self, app: App, node: SchedulerNode) -> Ask | None:
        for ask in app.asks_for(node.name):
            if self._keep_looking or self._may_hold_more(ask, node):
                return ask
        return None

    def _consider(
        self, app: App, ask: Ask, node: SchedulerNode, to_free: Resource
    ) -> Choice | None:
        """`to_free` is what must be given up to keep within the limits."""
        if node.name in app.blacklist:
            return None
        ask.offers += 1
        if self._delay.is_counting(ask, len(self.nodes.by_name)):
            self._retry(node, 0)
        fits, locality = self.calculator.fits, self._allowed_locality(ask, node)
        if locality is None or not fits(ask.capability, node.capacity):
            return None
        if fits(to_free, NONE) and self._may_hold_more(ask, node):
            return Choice(app, ask, locality, False)
        if ask.reserved_nodes and fits(to_free, ask.capability) and fits(ask.capability, node.free):
            return Choice(app, ask, locality, True)
        return None

    def _allowed_locality(self, ask: Ask, node: SchedulerNode) -> Locality | None:
        best = ask.locality(node.name, node.rack)
        return self._delay.best_allowed(ask, best, len(self.nodes.by_name))

    def _may_hold_more(self, ask: Ask, node: SchedulerNode) -> bool:
        """An ask may hold one reservation for each container it wants, and more as it starves."""
        if len(ask.reserved_nodes) < ask.count:
            return True
        return self._has_starved(ask, node, rounds_to_starve(ask, self.sizing, self.calculator))

    def _has_starved(self, ask: Ask, node: SchedulerNode, rounds: float) -> bool:
        ask.starves_at = ceil(rounds * len(ask.reserved_nodes) - 1e-6)
        return ask.re_reservations >= ask.starves_at
