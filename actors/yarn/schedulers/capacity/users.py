"""The users of one Capacity leaf queue, and how much of it each may have."""

from math import ceil

from actors.yarn.records import Resource
from actors.yarn.schedulers.resources import (
    NONE,
    ResourceCalculator,
    java_float,
    least,
    plus,
    round_up,
    scaled,
    scaled_up,
)


class User:
    __slots__ = ("am_used", "asking", "reserved", "usage_ratio", "used")

    def __init__(self) -> None:
        self.used = NONE
        self.reserved = NONE
        """The part of `used` that is only reserved."""
        self.am_used = NONE
        self.usage_ratio = 0.0
        self.asking: set[int] = set()
        """The applications that make it an active user."""


class UsersManager:
    def __init__(self, least_share: float, limit_factor: float) -> None:
        self.least_share = least_share
        self.limit_factor = limit_factor
        self.by_name: dict[str, User] = {}
        self.active = 0
        self.changed = False
        """Set when anything changes that the user limit depends on."""
        self._used = self._used_by_active = NONE
        self._usage_ratio = 0.0

    def resize(
        self,
        cluster: Resource,
        minimum: Resource,
        calculator: ResourceCalculator,
        guaranteed: Resource,
        maximum: Resource,
    ) -> None:
        self._cluster, self._minimum, self._calculator = cluster, minimum, calculator
        self._base = calculator.larger(guaranteed, minimum, cluster)
        unlimited = self.limit_factor == -1 or guaranteed == NONE
        self._ceiling = maximum if unlimited else scaled(self._base, self.limit_factor)
        self._floor = least(self._ceiling, scaled(self._base, self.least_share))
        """No user limit is lower, so most grants need not work it out."""
        self.changed = True
        self._usage_ratio = 0.0
        for user in self.by_name.values():
            user.usage_ratio = 0.0
            self._update_usage_ratio(user)

    def charge(self, user: User, size: Resource, sign: int) -> None:
        self.changed = True
        user.used, self._used = plus(user.used, size, sign), plus(self._used, size, sign)
        if user.asking:
            self._used_by_active = plus(self._used_by_active, size, sign)
        if self._calculator.counts_vcores:
            self._update_usage_ratio(user)

    def set_asking(self, user: User, app: int, asking: bool) -> None:
        was_active = bool(user.asking)
        (user.asking.add if asking else user.asking.discard)(app)
        if sign := bool(user.asking) - was_active:
            self.changed = True
            self.active += sign
            self._used_by_active = plus(self._used_by_active, user.used, sign)

    def limit(self) -> Resource:
        calculator, cluster, minimum = self._calculator, self._cluster, self._minimum
        current, consumed = self._base, round_up(self._consumed(), minimum)
        if calculator.size(consumed, cluster) >= calculator.size(current, cluster):
            current = plus(consumed, minimum)
        even = scaled_up(plus(self._used_by_active, minimum), 1 / (self.active or 1))
        limit = calculator.larger(even, scaled_up(current, self.least_share), cluster)
        return round_up(calculator.smaller(limit, self._ceiling, cluster), minimum)

    def above_limit(self, used: Resource) -> bool:
        if self._calculator.fits(used, self._floor):
            return False
        size = self._calculator.size
        return size(used, self._cluster) > size(self.limit(), self._cluster)

    def _consumed(self) -> Resource:
        """With vcores counted, each user stands for its dominant share of both resources."""
        if not self._calculator.counts_vcores:
            return self._used
        return Resource(*(ceil(java_float(total * self._usage_ratio)) for total in self._cluster))

    def _update_usage_ratio(self, user: User) -> None:
        """Hadoop keeps a running sum, whose rounding errors can be worth a whole container."""
        ratio = java_float(self._calculator.ratio(user.used, self._cluster))
        self._usage_ratio = java_float(self._usage_ratio + java_float(ratio - user.usage_ratio))
        user.usage_ratio = ratio
