"""How applications enter Fair queues, and when they may run."""

from abc import ABC
from collections import Counter

from actors.runtime.configuration import Configuration
from actors.runtime.configuration.properties.schedulers import FAIR
from actors.yarn.records import Resource, application_name
from actors.yarn.schedulers.application import Application
from actors.yarn.schedulers.base import AbstractYarnScheduler
from actors.yarn.schedulers.decisions import ApplicationRejected
from actors.yarn.schedulers.fair.allocations import Allocations, read_allocations
from actors.yarn.schedulers.fair.placement import Rule, place
from actors.yarn.schedulers.fair.queues import FairQueue
from actors.yarn.schedulers.line import Line
from actors.yarn.schedulers.queues import MAX_DEPTH
from actors.yarn.schedulers.resources import DOMINANT, NONE
from actors.yarn.schedulers.scan import NEVER, Scan
from actors.yarn.schedulers.sizing import allocation_setting

type App = Application[FairQueue]

_NOMINAL_CLUSTER = Resource(1 << 30, 1 << 20)


class FairAdmission(AbstractYarnScheduler[FairQueue], ABC):
    def __init__(self, conf: Configuration, now: int, epoch: int) -> None:
        path = conf.get_str(FAIR + "allocation.file").strip()
        self._allocations = read_allocations(path) if path else Allocations()
        root = FairQueue("root", None, False, self._allocations)
        super().__init__(conf, now, epoch, root, DOMINANT, allocation_setting(conf, "increment"))
        self._queues = {"root": root}
        self._leaves: set[str] = set()
        for name in self._allocations.queues:
            self._queue(name, is_leaf=name not in self._allocations.parents)
        self._rules = self._allocations.rules or _default_rules(conf)
        self._running_by_user: Counter[str] = Counter()
        self._held_back: Line[App] = Line()
        self._shares_are_stale = False
        self._update_interval = conf.get_time(FAIR + "update-interval-ms")
        self._scans.append(
            Scan(now, self._update_interval, self._update_shares, lambda: self._shares_are_stale)
        )

    def guarantees(self) -> dict[str, float]:
        """Steady fair shares: what each queue has when all are busy."""
        cluster = self.nodes.total if self.nodes.total.memory_mb else _NOMINAL_CLUSTER
        for queue in self._queues.values():
            queue.resize(cluster)
        shares = self.root.shares(cluster, lambda _: True)
        self._resize_queues()
        return {
            leaf.name: shares[leaf].memory_mb / cluster.memory_mb for leaf in self.root.leaves()
        }

    def add_attempt(self, app: int, attempt: int) -> None:
        super().add_attempt(app, attempt)
        known = self.apps[app]
        known.runnable = False
        if self._running_limit_reached(known):
            self._held_back.place(known, (app,), (known.queue.name, known.user))
        else:
            self._set_running(known, True)

    def _queue_for(self, app: int, queue: str, user: str) -> FairQueue:
        rejection = f"Reject application {application_name(app)} submitted by user {user}"
        name = place(self._rules, queue, user, self._allocations.queues, self._leaves)
        if name is None:
            raise ApplicationRejected(f"{rejection} application rejected by placement rules.")
        parts = name.split(".")
        if len(parts) > MAX_DEPTH + 1 or not all(part and part == part.strip() for part in parts):
            raise ApplicationRejected(f"{rejection} with an illegal queue name ({queue}).")
        leaf = self._queue(name, is_leaf=True)
        if leaf is None or not leaf.is_leaf:
            raise ApplicationRejected(f"{name} is not a leaf queue")
        return leaf

    def _queue(self, name: str, is_leaf: bool) -> FairQueue | None:
        """Finds or makes a queue; None if it would have to stand under a leaf."""
        if name not in self._queues:
            above, _, short_name = name.rpartition(".")
            parent = self._queue(above, is_leaf=False)
            if parent is None or parent.is_leaf:
                return None
            self._queues[name] = FairQueue(short_name, parent, is_leaf, self._allocations)
            self._queues[name].resize(self.nodes.total)
            if is_leaf:
                self._leaves.add(name)
            if len(parent.children) == 2:  # The elder had no rank as an only child.
                self._queue_changed(next(iter(parent.children.values())))
        return self._queues[name]

    def _running_limit_reached(self, app: App) -> str | None:
        allocations = self._allocations
        limit = allocations.user_max_apps.get(app.user, allocations.user_max_apps_default)
        if self._running_by_user[app.user] >= limit:
            return f"user {app.user} is at its limit of running applications"
        for queue in app.queue.lineage:
            if len(queue.running) >= queue.max_running_apps:
                return f"queue {queue.name} is at its limit of running applications"
        return None

    def _set_running(self, app: App, running: bool) -> None:
        app.runnable = running
        self._running_by_user[app.user] += 1 if running else -1
        for queue in app.queue.lineage:
            was_active = bool(queue.running)
            if running:
                queue.running[app.number] = app
            else:
                del queue.running[app.number]
            self._shares_are_stale |= was_active != bool(queue.running)
        self._app_changed(app)

    def _attempt_ended(self, app: App) -> None:
        was_running = app.runnable
        super()._attempt_ended(app)
        self._held_back.discard(app)
        if was_running:
            self._set_running(app, False)

        def within_limits(held: App) -> bool:
            return self._running_limit_reached(held) is None

        while held := next(self._held_back.admitted(within_limits), None):
            self._held_back.discard(held)
            self._set_running(held, True)

    def _resize_queues(self) -> None:
        for queue in self._queues.values():
            queue.resize(self.nodes.total)

    def _resize(self) -> None:
        self._shares_are_stale = True
        self._resize_queues()
        for queue in self._queues.values():
            self._queue_changed(queue)
            if queue.policy.calculator.counts_vcores:
                for app in list(queue.waiting_apps):
                    self._app_changed(app)

    def _update_shares(self, now: int) -> int:
        shares = self.root.shares(self.nodes.total, lambda queue: bool(queue.running))
        for queue in self._queues.values():
            share = shares.get(queue, NONE)
            if share != queue.fair_share:
                queue.fair_share = share
                self._queue_changed(queue)
        self._shares_are_stale = False
        self._stir()
        return NEVER


def _default_rules(conf: Configuration) -> list[Rule]:
    create = conf.get_bool(FAIR + "allow-undeclared-pools")
    by_user = [Rule("user", create)] if conf.get_bool(FAIR + "user-as-default-queue") else []
    return [Rule("specified", create), *by_user, Rule("default")]
