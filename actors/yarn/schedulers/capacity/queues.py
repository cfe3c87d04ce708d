"""A Capacity queue, with its limits on resources and AMs."""

from typing import Self

from actors.runtime.configuration import Configuration
from actors.runtime.configuration.properties.schedulers import CAPACITY
from actors.yarn.records import Resource
from actors.yarn.schedulers.application import Application
from actors.yarn.schedulers.capacity.users import UsersManager
from actors.yarn.schedulers.line import Line
from actors.yarn.schedulers.queues import Queue
from actors.yarn.schedulers.resources import (
    NONE,
    ResourceCalculator,
    java_float,
    minus,
    plus,
    round_down,
    round_up,
    scaled_up,
)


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
        # Hadoop sizes queues with floats, in which 70% of 10 GB is 1 MB short of 7 GB.
        above = parent._fractions if parent else (1, 1)
        self._fractions: tuple[float, float] = (
            java_float(java_float(capacity) * above[0]),
            java_float(java_float(maximum_capacity) * above[1]),
        )
        self.position: int = len(parent.children) if parent else 0

        prefix = f"{CAPACITY}{self.name}."
        self.users = UsersManager(
            conf.get_float(prefix + "minimum-user-limit-percent") / 100,
            conf.get_float(prefix + "user-limit-factor"),
        )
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
        self.active_apps: Line[Application[Self]] = Line()
        """Those that an AM limit has let in, with or without asks, grouped by user."""
        self.held_back: Line[Application[Self]] = Line()
        """Applications that an AM limit keeps from starting."""
        self._users_held_back = 0

    @property
    def has_asks(self) -> bool:
        """An AM that is held back draws offers too, which keep `current_limit` up to date."""
        return bool(
            self.waiting_apps.members or self.waiting_queues.members or self.held_back.members
        )

    def resize(self, cluster: Resource, minimum: Resource, calculator: ResourceCalculator) -> None:
        """A parent must be resized before its children."""
        self._cluster, self._minimum, self._calculator = cluster, minimum, calculator
        self.guaranteed, self.maximum = (
            Resource(int(cluster.memory_mb * part), int(cluster.vcores * part))
            for part in self._fractions
        )
        self.current_limit: Resource = cluster
        """The most that it could use, as of the last offer that it had room for."""
        if parent := self.parent:
            self.current_limit = self.limit_within(minus(parent.current_limit, parent.used))
        self.users.resize(
            cluster, minimum, calculator, self.guaranteed, round_down(self.maximum, minimum)
        )

    def limit_within(self, parents_room: Resource) -> Resource:
        """The most that the queue may use, given how much more its parent may."""
        offered = round_down(plus(parents_room, self.used), self._minimum)
        return self._calculator.smaller(self.maximum, offered, self._cluster)

    def is_full(self, limit: Resource, tradable: Resource = NONE) -> bool:
        size = self._calculator.size
        return size(minus(self.used, tradable), self._cluster) >= size(limit, self._cluster)

    def recount_users(self) -> None:
        """Hadoop counts the users with only held applications as it renews the user limit."""
        if self.users.changed:
            self.users.changed = False
            held = {app.user for app in self.held_back.leaders()}
            self._users_held_back = sum(user not in self.active_apps.groups for user in held)

    def am_limit_reached(self, app: Application[Self]) -> str | None:
        """The limit that the application's AM would break, if any."""
        if self.am_used == NONE:
            return None  # However low the limits, one application runs.
        am, calculator = app.wanted[0].capability, self._calculator
        for_queue = self._am_limit()
        if not calculator.fits(plus(self.am_used, am), for_queue):
            return f"AM limit of queue {self.name} reached"
        for_user = calculator.smaller(self._user_am_limit(), for_queue, self._cluster)
        if not calculator.fits(plus(self.users.by_name[app.user].am_used, am), for_user):
            return f"AM limit of user {app.user} in queue {self.name} reached"
        return None

    def _am_limit(self) -> Resource:
        limit = round_down(self.current_limit, self._minimum)
        usable = limit if self._calculator.fits(self.guaranteed, limit) else self.guaranteed
        return round_up(scaled_up(usable, self.am_share), self._minimum)

    def _user_am_limit(self) -> Resource:
        users = self.users
        share = max(users.least_share, 1 / (users.active + self._users_held_back or 1))
        factor = 1 if users.limit_factor == -1 else share * users.limit_factor
        return round_up(scaled_up(self.guaranteed, self.am_share * factor), self._minimum)
