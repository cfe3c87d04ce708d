"""How applications enter Capacity queues, and what their users are charged."""

from abc import ABC
from collections.abc import Iterable

from actors.runtime.configuration import Configuration
from actors.yarn.records import Resource, ResourceRequest, application_name
from actors.yarn.schedulers.application import Application, Ask
from actors.yarn.schedulers.base import AbstractYarnScheduler
from actors.yarn.schedulers.capacity.queues import CapacityQueue
from actors.yarn.schedulers.capacity.settings import read_calculator, read_queues
from actors.yarn.schedulers.capacity.users import User
from actors.yarn.schedulers.decisions import ApplicationRejected
from actors.yarn.schedulers.nodes import SchedulerNode
from actors.yarn.schedulers.resources import minus, plus

type App = Application[CapacityQueue]
type Holder = App | User | CapacityQueue
"""Whatever a reservation is charged to."""


def user_of(app: App) -> User:
    return app.queue.users.by_name[app.user]


class CapacityAdmission(AbstractYarnScheduler[CapacityQueue], ABC):
    def __init__(self, conf: Configuration, now: int, epoch: int) -> None:
        super().__init__(conf, now, epoch, read_queues(conf), read_calculator(conf))
        self._named: dict[str, list[CapacityQueue]] = {}
        for queue in self.root.walk():
            for name in dict.fromkeys((queue.name, queue.name.rpartition(".")[2])):
                self._named.setdefault(name, []).append(queue)

    def guarantees(self) -> dict[str, float]:
        return {leaf.name: leaf.capacity for leaf in self.root.leaves()}

    def ask_for_am(self, app: int, capability: Resource, only: tuple[str, ...] = ()) -> None:
        known = self.apps[app]
        size = self.normalize(capability)
        known.runnable = False
        known.queue.held_back.place(known, (-known.priority, app), (known.user, size))
        super().ask_for_am(app, capability, only)
        self._activate(known.queue)
        self._note_asks(known)

    def ask(self, app: int, requests: Iterable[ResourceRequest]) -> None:
        super().ask(app, requests)
        self._note_asks(self.apps[app])

    def _note_asks(self, app: App) -> None:
        """A user becomes active by asking while it runs an application, and at no other time."""
        if app.wanted and app.user in app.queue.active_apps.groups:
            app.queue.users.set_asking(user_of(app), app.number, True)

    def _queue_for(self, app: int, queue: str, user: str) -> CapacityQueue:
        found, who = self._named.get(queue, []), f"Application {application_name(app)} submitted by"
        if not found:
            raise ApplicationRejected(f"{who} user {user} to unknown queue: {queue}")
        if len(found) > 1:
            raise ApplicationRejected(
                f"{who} user {user} to ambiguous queue: {queue} please use full queue path instead."
            )
        leaf, refused = found[0], f"accept submission of application: {application_name(app)}"
        if not leaf.is_leaf:
            raise ApplicationRejected(f"{who} user : {user} to non-leaf queue : {queue}")
        if any(above.stopped for above in leaf.lineage):
            raise ApplicationRejected(f"Queue {leaf.name} is STOPPED. Cannot {refused}")
        if len(leaf.apps) >= leaf.max_applications:
            raise ApplicationRejected(
                f"Queue {leaf.name} already has {len(leaf.apps)} applications, cannot {refused}"
            )
        leaf.users.by_name.setdefault(user, User())
        return leaf

    def _activate(self, leaf: CapacityQueue) -> None:
        """Lets in, by turns, each held application whose AM is within the limits."""

        def within_limits(app: App) -> bool:
            return leaf.am_limit_reached(app) is None

        while app := next(leaf.held_back.admitted(within_limits), None):
            leaf.held_back.discard(app)
            app.runnable = True
            self._charge_am(app, app.wanted[0].capability)
            self._app_changed(app)

    def _attempt_ended(self, app: App) -> None:
        leaf = app.queue
        leaf.held_back.discard(app)
        leaf.active_apps.discard(app)
        self._activate(leaf)  # While its user still counts as active.
        super()._attempt_ended(app)

    def _resize(self) -> None:
        for queue in self.root.walk():
            queue.resize(self.nodes.total, self.sizing.minimum, self.calculator)
            self._queue_changed(queue)
        for leaf in self.root.leaves():
            self._activate(leaf)
            leaf.recount_users()

    def _charge(self, app: App, size: Resource, sign: int) -> None:
        super()._charge(app, size, sign)
        app.queue.users.charge(user_of(app), size, sign)

    def _charge_am(self, app: App, size: Resource) -> None:
        user = user_of(app)
        user.am_used = plus(user.am_used, minus(size, app.am))
        super()._charge_am(app, size)

    def _book_reservation(self, app: App, ask: Ask, node: SchedulerNode, sign: int) -> None:
        """A reservation counts as used."""
        holders: list[Holder] = [app, user_of(app), *app.queue.lineage]
        for holder in holders:
            holder.reserved = plus(holder.reserved, ask.capability, sign)
        ask.re_reservations, ask.reserved_at = 0, self._now
        self._charge(app, ask.capability, sign)
        super()._book_reservation(app, ask, node, sign)

    def _app_changed(self, app: App) -> None:
        super()._app_changed(app)
        if app.runnable and app.attempt is not None:
            app.queue.active_apps.place(app, *self._place_in_line(app))
        if not app.wanted:
            app.queue.users.set_asking(user_of(app), app.number, False)
