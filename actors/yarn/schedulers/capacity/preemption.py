"""The monitor that takes back what Capacity queues have borrowed."""

from collections.abc import Iterator
from functools import reduce

from actors.runtime.configuration import Configuration
from actors.runtime.configuration.properties.schedulers import PREEMPTION
from actors.yarn.records import Container, ContainerId, Resource
from actors.yarn.schedulers.application import AM_CONTAINER
from actors.yarn.schedulers.capacity.queues import CapacityQueue
from actors.yarn.schedulers.ledger import Ledger
from actors.yarn.schedulers.resources import NONE, excess, least, minus, most, plus, scaled
from actors.yarn.schedulers.scan import NEVER, Scan
from actors.yarn.schedulers.shares import Claim, divide


class ProportionalCapacityPreemptionPolicy:
    """Each round works out what every queue should have, and picks containers toward that.

    A container is warned when first picked, and killed if it is still picked after the wait.
    """

    def __init__(self, conf: Configuration, ledger: Ledger[CapacityQueue], now: int) -> None:
        self._ledger = ledger
        self._wait = conf.get_time(PREEMPTION + "max_wait_before_kill")
        self._per_round = conf.get_float(PREEMPTION + "total_preemption_per_round")
        self._tolerance = conf.get_float(PREEMPTION + "max_ignored_over_capacity")
        self._pace = conf.get_float(PREEMPTION + "natural_termination_factor")
        self._warned_at: dict[ContainerId, int] = {}
        interval = conf.get_time(PREEMPTION + "monitoring_interval")
        self.scan = Scan(now, interval, self._round, lambda: ledger.root.has_asks)

    def _round(self, now: int) -> int:
        self._warned_at = {
            container: at for container, at in self._warned_at.items() if now - at <= 2 * self._wait
        }
        picked = [*self._pick(leaf, amount) for leaf, amount in self._to_reclaim().items()]
        for container in picked:
            if container.id not in self._warned_at:
                self._warned_at[container.id] = now
                self._ledger.warn(container)
            elif now - self._warned_at[container.id] >= self._wait:
                self._ledger.preempt(container)
        return now if picked else NEVER

    def _to_reclaim(self) -> dict[CapacityQueue, Resource]:
        root, cluster, calculator = (
            self._ledger.root,
            self._ledger.nodes.total,
            self._ledger.calculator,
        )
        ideal = _ideal_assignment(root, cluster)
        over = {leaf: excess(leaf.used, ideal[leaf]) for leaf in root.leaves() if leaf.preemptable}
        needed = calculator.ratio(reduce(plus, over.values(), NONE), cluster)
        pace = self._pace * min(1, self._per_round / needed) if needed else 0
        return {
            leaf: scaled(amount, pace)
            for leaf, amount in over.items()
            if calculator.size(leaf.used, cluster)
            > calculator.size(scaled(leaf.guaranteed, 1 + self._tolerance), cluster)
        }

    def _pick(self, leaf: CapacityQueue, amount: Resource) -> Iterator[Container]:
        """Takes from the applications that are served last; reservations first, AMs last."""
        ledger, masters = self._ledger, []
        for app in sorted(leaf.apps.values(), key=lambda app: (app.priority, -app.number)):
            for ask in app.wanted:
                for name in list(ask.reserved_nodes):
                    if not ledger.calculator.fits(amount, NONE):
                        ledger.unreserve(ledger.nodes.by_name[name])
            newest_first = sorted(app.containers.values(), key=lambda c: (c.priority, c.id))[::-1]
            for container in newest_first:
                if ledger.calculator.fits(amount, NONE):
                    return
                if container.id.number == AM_CONTAINER:
                    masters.append(container)
                else:
                    amount = minus(amount, container.resource)
                    yield container
        # AMs are taken only while they use more than their part of the guarantee.
        spare = minus(leaf.am_used, scaled(leaf.guaranteed, leaf.am_share))
        for container in masters:
            if not ledger.calculator.fits(least(amount, spare), NONE):
                amount, spare = minus(amount, container.resource), minus(spare, container.resource)
                yield container


def _ideal_assignment(root: CapacityQueue, cluster: Resource) -> dict[CapacityQueue, Resource]:
    """Shares the cluster out by guarantee, among the queues that could use more."""
    demand: dict[CapacityQueue, Resource] = {}
    spared: dict[CapacityQueue, Resource] = {}
    for queue in reversed(list(root.walk())):
        if queue.is_leaf:
            demand[queue] = plus(queue.used, _pending_within_user_limits(queue))
            spared[queue] = NONE if queue.preemptable else queue.used
        else:
            demand[queue] = reduce(plus, map(demand.__getitem__, queue.children.values()))
            spared[queue] = reduce(plus, map(spared.__getitem__, queue.children.values()))
        demand[queue] = most(least(demand[queue], queue.maximum), spared[queue])

    ideal = {root: cluster}
    for queue in root.walk():
        children = list(queue.children.values())
        # A queue without a guarantee gets only what the others leave.
        claims = [
            Claim(
                child.capacity or 1e-9,
                most(least(child.used, child.guaranteed), spared[child]),
                demand[child],
            )
            for child in children
        ]
        ideal.update(zip(children, divide(ideal[queue], claims), strict=True))
    return ideal


def _pending_within_user_limits(leaf: CapacityQueue) -> Resource:
    """Nothing is reclaimed for asks that their user's limit would block anyway."""
    by_user: dict[str, Resource] = {}
    for app in leaf.waiting_apps:
        by_user[app.user] = plus(by_user.get(app.user, NONE), app.pending)
    limit, total = leaf.users.limit(), NONE
    for user, pending in by_user.items():
        total = plus(total, least(pending, excess(limit, leaf.users.by_name[user].used)))
    return total
