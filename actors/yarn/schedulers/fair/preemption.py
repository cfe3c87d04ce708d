"""The Fair scheduler's preemption: who is starved, and what is taken for them."""

from collections import deque
from collections.abc import Iterator
from functools import reduce
from itertools import islice

from actors.runtime.configuration import Configuration
from actors.runtime.configuration.properties.schedulers import FAIR
from actors.yarn.records import Container, ContainerId, Resource
from actors.yarn.schedulers.application import AM_CONTAINER, Application, Ask
from actors.yarn.schedulers.fair.queues import FairQueue
from actors.yarn.schedulers.ledger import Ledger
from actors.yarn.schedulers.nodes import SchedulerNode
from actors.yarn.schedulers.resources import DOMINANT, NONE, excess, least, minus, plus, scaled
from actors.yarn.schedulers.scan import NEVER, Scan

type App = Application[FairQueue]


class FairPreemption:
    """Warns enough containers on one node to make room for an ask, and later kills them."""

    def __init__(self, conf: Configuration, ledger: Ledger[FairQueue], now: int) -> None:
        self._ledger = ledger
        self._threshold = conf.get_float(FAIR + "preemption.cluster-utilization-threshold")
        self._wait = conf.get_time(FAIR + "waitTimeBeforeKill")
        beat = conf.get_time("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms")
        self._rest = (
            self._wait + 4 * beat + conf.get_time(FAIR + "waitTimeBeforeNextStarvationCheck")
        )
        self._interval = conf.get_time(FAIR + "update-interval-ms")
        self._last_fed: dict[App | FairQueue, int] = {}
        """For those now starved, the last update at which they were not."""
        self._rests_until: dict[App, int] = {}
        self._warned: dict[int, dict[ContainerId, Container]] = {}
        self._kills: deque[tuple[int, Container]] = deque()
        self._claims: dict[str, list[tuple[App, Ask]]] = {}
        """By node, the asks for which room is being made there."""
        self._killer = Scan(now, 1, self._kill, lambda: False)
        self.scans = [Scan(now, self._interval, self._update, self._is_wanted), self._killer]

    def claims_met(self, node: SchedulerNode) -> Iterator[tuple[App, Ask]]:
        """Takes the claims on the node, one by one, for which there is room now."""
        if node.name in self._claims:
            for claim in list(self._claims[node.name]):
                app, ask = claim
                fits = DOMINANT.fits(ask.capability, node.free)
                if fits or ask not in app.wanted:
                    self._claims[node.name].remove(claim)
                if fits and ask in app.wanted and node.name not in app.blacklist:
                    yield claim

    def _is_wanted(self) -> bool:
        return self._ledger.root.has_asks or bool(self._last_fed)

    def _update(self, now: int) -> int:
        ledger = self._ledger
        lacks = self._lacks()
        self._last_fed = {who: self._last_fed.get(who, now - self._interval) for who in lacks}
        self._rests_until = {app: end for app, end in self._rests_until.items() if end > now}
        if DOMINANT.ratio(ledger.root.used, ledger.nodes.total) <= self._threshold:
            return NEVER
        deadlines = {who: since + _timeout(who) for who, since in self._last_fed.items()}
        starved = self._starved_apps({who: lacks[who] for who in lacks if deadlines[who] <= now})
        for app, lack in starved.items():
            self._rests_until[app] = now + self._rest
            self._make_room(app, lack, now)
        times = (*deadlines.values(), *self._rests_until.values())
        return min((time for time in times if time > now), default=NEVER)

    def _lacks(self) -> dict[App | FairQueue, Resource]:
        """How far applications are below their threshold, and queues below their minimum."""
        lacks: dict[App | FairQueue, Resource] = {}
        for leaf in self._ledger.root.leaves():
            owed: dict[App | FairQueue, Resource] = {}
            if leaf.fair_share_timeout < NEVER:
                for app in leaf.waiting_apps:
                    threshold = scaled(leaf.share_of(app), leaf.fair_share_threshold)
                    owed[app] = least(threshold, plus(app.used, app.pending))
            if leaf.min_share_timeout < NEVER:
                owed[leaf] = least(leaf.minimum, leaf.demand)
            for who, amount in owed.items():
                if leaf.is_below_share(who.used, amount, self._ledger.nodes.total):
                    lacks[who] = excess(amount, who.used)
        return lacks

    def _starved_apps(self, lacks: dict[App | FairQueue, Resource]) -> dict[App, Resource]:
        """What a queue lacks beyond its applications' own lacks goes to the first in line."""
        starved = {who: lack for who, lack in lacks.items() if isinstance(who, Application)}
        for leaf, lack in lacks.items():
            if isinstance(leaf, FairQueue):
                for app in leaf.waiting_apps:
                    lack = excess(lack, starved.get(app, NONE))
                for app in leaf.waiting_apps:
                    part = least(lack, excess(app.pending, starved.get(app, NONE)))
                    if part.memory_mb:
                        starved[app], lack = plus(starved.get(app, NONE), part), minus(lack, part)
        return {app: lack for app, lack in starved.items() if app not in self._rests_until}

    def _make_room(self, app: App, lack: Resource, now: int) -> None:
        for ask in app.wanted:
            wanted = min(ask.count, lack.memory_mb // ask.capability.memory_mb)
            lack = excess(lack, scaled(ask.capability, wanted))
            for node, victims in islice(self._rooms(app, ask), wanted):
                self._claims.setdefault(node.name, []).append((app, ask))
                for victim in victims:
                    self._warned.setdefault(victim.id.app, {})[victim.id] = victim
                    self._kills.append((now + self._wait, victim))
                    self._killer.wake(now + self._wait)
                    self._ledger.warn(victim)

    def _rooms(self, app: App, ask: Ask) -> Iterator[tuple[SchedulerNode, list[Container]]]:
        """Places for one container each, with what must go. An AM goes only as a last resort."""
        for spare_ams in True, False:
            for node in self._ledger.nodes.by_name.values():
                taken = node.draining or (node.reservation and node.reservation[0] != app.number)
                if not taken and ask.allows(node.name) and node.name not in app.blacklist:
                    while victims := self._victims(node, ask, spare_ams):
                        yield node, victims

    def _victims(self, node: SchedulerNode, ask: Ask, spare_ams: bool) -> list[Container]:
        room, victims = node.free, list[Container]()
        for container in node.containers.values():
            if container.id in self._warned.get(container.id.app, ()):
                room = plus(room, container.resource)
        for app, claimed in self._claims.get(node.name, ()):
            if claimed in app.wanted:
                room = minus(room, claimed.capability)
        newest_first = reversed(node.containers.values())
        for container in sorted(newest_first, key=lambda c: c.id.number == AM_CONTAINER):
            if spare_ams and container.id.number == AM_CONTAINER:
                break
            if self._can_take(container, victims):
                victims.append(container)
                room = plus(room, container.resource)
                if DOMINANT.fits(ask.capability, room):
                    return victims
        return []

    def _can_take(self, container: Container, victims: list[Container]) -> bool:
        """No application is pushed below its fair share."""
        app = self._ledger.apps[container.id.app]
        leaf, warned = app.queue, self._warned.get(app.number, {})
        if not leaf.preemptable or container.id in warned:
            return False
        going = [*warned.values(), *victims, container]
        left = reduce(minus, (c.resource for c in going if c.id in app.containers), app.used)
        return not leaf.is_below_share(left, leaf.share_of(app), self._ledger.nodes.total)

    def _kill(self, now: int) -> int:
        while self._kills and self._kills[0][0] <= now:
            _, victim = self._kills.popleft()
            del self._warned[victim.id.app][victim.id]
            self._ledger.preempt(victim)
        return self._kills[0][0] if self._kills else NEVER


def _timeout(who: App | FairQueue) -> int:
    return who.min_share_timeout if isinstance(who, FairQueue) else who.queue.fair_share_timeout
