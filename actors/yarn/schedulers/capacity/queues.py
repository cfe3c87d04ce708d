"""A Capacity queue, with its limits on users and AMs."""

from math import ceil
from typing import Self

from actors.runtime.configuration import Configuration
from actors.runtime.configuration.properties.schedulers import CAPACITY
from actors.yarn.records import Resource
from actors.yarn.schedulers.application import Application
from actors.yarn.schedulers.line import Line
from actors.yarn.schedulers.queues import Queue
from actors.yarn.schedulers.resources import (
    NONE,
    UNBOUNDED,
    ResourceCalculator,
    least,
    minus,
    most,
    plus,
    round_down,
    round_up,
    scaled,
)


class User:
    """One user's standing in one leaf queue."""

    def __init__(self) -> None:
        self.used = NONE
        self.am_used = NONE
        self.reservations = 0
        self.asking: set[int] = set()
        """Its applications that have unmet asks, even if only for an AM that is held back."""


class CapacityQueue(Queue):
    def __init__(
        self,
        short_name: str,
        parent: Self | None,
        is_leaf: bool,
        conf: Configuration,
        capacity: float,
        maximum_capacity: float,
    ) -> None:
        """Both capacities are fractions of the parent's."""
        super().__init__(short_name, parent, is_leaf)
        self.capacity: float = capacity * (parent.capacity if parent else 1)
        self.maximum_capacity: float = maximum_capacity * (parent.maximum_capacity if parent else 1)

        prefix = f"{CAPACITY}{self.name}."
        self.user_limit_factor = conf.get_float(prefix + "user-limit-factor")
        self.least_user_share = conf.get_float(prefix + "minimum-user-limit-percent") / 100
        self.am_share = conf.get_float(prefix + "maximum-am-resource-percent")
        self.ordering_policy = conf.get_str(prefix + "ordering-policy").strip()
        self.stopped = conf.get_str(prefix + "state").strip().upper() == "STOPPED"
        self.max_applications = conf.get_int(prefix + "maximum-applications")
        if self.max_applications < 0:
            in_cluster = conf.get_int(CAPACITY + "maximum-applications")
            self.max_applications = int(in_cluster * self.capacity + 1e-6)
        self.preemptable: bool = parent.preemptable if parent else True
        if conf.is_set(prefix + "disable_preemption"):
            self.preemptable = not conf.get_bool(prefix + "disable_preemption")

        self.reserved = NONE
        """The part of `used` that is only reserved."""
        self.users: dict[str, User] = {}
        self.held_back: Line[Application[Self]] = Line()
        """Applications that an AM limit keeps from starting."""
        self._active_users: dict[str, Resource] = {}
        self._used_by_active_users = NONE

    def resize(self, cluster: Resource, minimum: Resource, calculator: ResourceCalculator) -> None:
        self._cluster, self._minimum, self._calculator = cluster, minimum, calculator
        self.guaranteed = scaled(cluster, self.capacity)
        self.maximum = scaled(cluster, self.maximum_capacity)
        self.current_limit = plus(self.used, self.room)
        """The most that it could use, as of the last offer that it had room for."""
        self._user_base = most(self.guaranteed, minimum)
        self._user_ceiling = self.maximum
        if self.user_limit_factor != -1:
            self._user_ceiling = scaled(self._user_base, self.user_limit_factor)
        self._user_floor = least(self._user_ceiling, scaled(self._user_base, self.least_user_share))
        """No user limit is lower, so most grants need not work it out."""

    def room_within(self, parents_room: Resource) -> Resource:
        """How much more the queue may use, given how much more its parent may."""
        limit = least(plus(parents_room, self.used), self.maximum)
        return minus(round_down(limit, self._minimum), self.used)

    @property
    def room(self) -> Resource:
        return self.room_within(self.parent.room if self.parent else UNBOUNDED)

    @property
    def active_users(self) -> int:
        return len(self._active_users)

    def count_activity(self, app: Application[Self]) -> None:
        """Keeps up the active users: those who run an application and want more."""
        user = self.users[app.user]
        (user.asking.add if app.wanted else user.asking.discard)(app.number)
        total = minus(self._used_by_active_users, self._active_users.pop(app.user, NONE))
        if user.asking and (app.user in self.waiting_apps.groups or user.am_used != NONE):
            self._active_users[app.user] = user.used
            total = plus(total, user.used)
        self._used_by_active_users = total

    def user_limit(self) -> Resource:
        size, cluster, minimum = self._calculator.size, self._cluster, self._minimum
        current, consumed = self._user_base, self.used
        if self._calculator.counts_vcores:  # Each user counts as its dominant share of both.
            ratios = (self._calculator.ratio(user.used, cluster) for user in self.users.values())
            consumed = round_up(_part(cluster, sum(ratios)), minimum)
        if size(consumed, cluster) >= size(current, cluster):
            current = plus(consumed, minimum)
        users = self.active_users or 1
        even = _part(plus(self._used_by_active_users, minimum), 1 / users)
        assured = _part(current, self.least_user_share)
        limit = even if size(even, cluster) >= size(assured, cluster) else assured
        if size(limit, cluster) > size(self._user_ceiling, cluster):
            limit = self._user_ceiling
        return round_up(limit, minimum)

    def above_user_limit(self, used: Resource) -> bool:
        if self._calculator.fits(used, self._user_floor):
            return False
        size = self._calculator.size
        return size(used, self._cluster) > size(self.user_limit(), self._cluster)

    def am_limit(self) -> Resource:
        can_borrow = self._calculator.fits(self.guaranteed, self.current_limit)
        usable = self.current_limit if can_borrow else self.guaranteed
        return round_up(_part(usable, self.am_share), self._minimum)

    def am_limit_reached(self, app: Application[Self], active_users: int) -> str | None:
        """The limit that the application's AM would break, if any."""
        if self.am_used == NONE:
            return None  # However low the limits, one application runs.
        am, fits = app.wanted[0].capability, self._calculator.fits
        if not fits(plus(self.am_used, am), self.am_limit()):
            return f"AM limit of queue {self.name} reached"
        share = max(self.least_user_share, 1 / (active_users or 1))
        factor = 1 if self.user_limit_factor == -1 else share * self.user_limit_factor
        for_user = _part(self.guaranteed, self.am_share * factor)
        if not fits(plus(self.users[app.user].am_used, am), round_up(for_user, self._minimum)):
            return f"AM limit of user {app.user} in queue {self.name} reached"
        return None


def _part(whole: Resource, fraction: float) -> Resource:
    return Resource(ceil(whole[0] * fraction - 1e-6), ceil(whole[1] * fraction - 1e-6))
