"""A Fair queue, with its shares and limits."""

from collections.abc import Callable
from math import ceil
from typing import Self

from actors.yarn.records import Resource
from actors.yarn.schedulers.application import Application
from actors.yarn.schedulers.fair.allocations import Allocations
from actors.yarn.schedulers.fair.amounts import EVERYTHING, Amount
from actors.yarn.schedulers.fair.policies import FIFO, POLICIES
from actors.yarn.schedulers.queues import Queue
from actors.yarn.schedulers.resources import DOMINANT, NONE, excess, least, minus, most, plus
from actors.yarn.schedulers.scan import NEVER
from actors.yarn.schedulers.shares import Claim, divide


class FairQueue(Queue):
    def __init__(
        self, short_name: str, parent: Self | None, is_leaf: bool, allocations: Allocations
    ) -> None:
        super().__init__(short_name, parent, is_leaf)
        own = allocations.queues.get(self.name, {})
        settings = allocations.defaults | own
        self.weight: float = settings.get("weight", 1)
        self.policy = POLICIES[allocations.policy_of(self.name)]
        self.max_running_apps: int = settings.get("maxRunningApps", NEVER)
        self.am_share: float = settings.get("maxAMShare", 0.5)
        self.minimum: Resource = settings.get("minResources", NONE)
        self._maximum: Amount = settings.get("maxResources", EVERYTHING)
        if parent and self.name not in allocations.queues:
            for_children = allocations.queues.get(parent.name, {})
            self._maximum = for_children.get("maxChildResources", self._maximum)

        # What concerns preemption comes down from the parent, and to the root from the defaults.
        self._inherited: dict[str, float] = (parent._inherited | own) if parent else settings
        self.min_share_timeout = int(self._inherited.get("minSharePreemptionTimeout", NEVER))
        self.fair_share_timeout = int(self._inherited.get("fairSharePreemptionTimeout", NEVER))
        self.fair_share_threshold = self._inherited.get("fairSharePreemptionThreshold", 0.5)
        self.preemptable: bool = own.get("allowPreemptionFrom", True) and (
            parent is None or parent.preemptable
        )

        self.fair_share = NONE
        self.demand = NONE
        """What its applications have and want, even those held back, up to its maximum."""
        self._uncapped_demand = NONE
        self.running: dict[int, Application[Self]] = {}
        """The runnable applications in it or below it."""

    def resize(self, cluster: Resource) -> None:
        self.maximum = most(self._maximum.of(cluster), self.minimum)
        self.add_demand(NONE)

    def add_demand(self, change: Resource) -> None:
        self._uncapped_demand = plus(self._uncapped_demand, change)
        before, self.demand = self.demand, least(self._uncapped_demand, self.maximum)
        if self.parent and self.demand != before:
            self.parent.add_demand(minus(self.demand, before))

    def shares(self, total: Resource, counts: Callable[[Self], bool]) -> dict[Self, Resource]:
        """Shares `total` out, level by level, among the queues that count."""
        shares = {self: total}
        children = [child for child in self.children.values() if counts(child)]
        if children:
            claims = [Claim(child.weight, child.minimum, child.maximum) for child in children]
            for child, share in zip(children, divide(total, claims), strict=True):
                shares |= child.shares(self.policy.share(share), counts)
        return shares

    def share_of(self, app: Application[Self]) -> Resource:
        """The applications of a leaf have equal shares, but under FIFO the first has it all."""
        if app.number not in self.running:
            return NONE
        if self.policy is FIFO:
            return self.fair_share if app.number == next(iter(self.running)) else NONE
        memory, vcores = (-(-amount // len(self.running)) for amount in self.fair_share)
        return self.policy.share(Resource(memory, vcores))

    def is_below_share(self, used: Resource, share: Resource, cluster: Resource) -> bool:
        size = self.policy.calculator.size
        return size(used, cluster)[0] < size(share, cluster)[0]

    def blocking_maximum(self, more: Resource) -> Self | None:
        """The queue, from this one up, that `more` would take past its maximum."""
        for queue in self.lineage:
            if not DOMINANT.fits(plus(queue.used, more), queue.maximum):
                return queue
        return None

    def can_run_am(self, am: Resource, cluster_free: Resource) -> bool:
        if self.am_share == -1:
            return True
        # A share of zero is one that was not worked out, as with vcores under the fair policy.
        fallback = least(cluster_free, self.maximum)
        limit = (share or free for share, free in zip(self.fair_share, fallback, strict=True))
        allowed = Resource(*(ceil(amount * self.am_share - 1e-6) for amount in limit))
        return DOMINANT.fits(plus(self.am_used, am), allowed)

    def headroom(self, cluster_free: Resource) -> Resource:
        available = least(cluster_free, excess(self.maximum, self.used))
        within_share = least(available, excess(self.fair_share, self.used))
        if self.policy.calculator.counts_vcores:
            return within_share
        return Resource(within_share.memory_mb, available.vcores)
