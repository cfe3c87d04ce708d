"""Fires a scenario's faults on their triggers, and undoes them again."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from math import inf

from actors.runtime.events import Causes, Event, Record
from actors.runtime.events.run import FaultInjected, FaultLifted
from actors.runtime.machines import Process
from cluster.history.fold import Fold, Handler
from cluster.runner.boot import CLIENT, Cluster
from cluster.runner.faults.blow import Blow, Hit
from cluster.runner.faults.effects import hits_of
from cluster.runner.faults.operator import Operator
from cluster.runner.faults.victims import Victims
from cluster.scenario import Fault, Matcher
from cluster.scenario.matching import Subject, subjects

ACTOR = "injector"

type Reaction = Callable[[Record], bool]
"""Acts on a match, and returns whether it wants more."""
type Watch = tuple[Matcher, Reaction]


class Injector(Fold):
    """Must be the log's last listener, since what it does logs further events."""

    def __init__(self, cluster: Cluster) -> None:
        self.last_due = 0
        """The latest time at which something is set to fire or be undone."""
        self._cluster = cluster
        self._world = world = cluster.world
        self._victims = Victims(world)
        self._watches: dict[str, dict[Subject | None, dict[int, Watch]]] = {}
        """By event, by the one subject that they wait for, if any, and in order of arrival."""
        self._arrivals = count()
        process = Process(world.machines[CLIENT], "operator")
        self._operator = process.start(Operator(process, cluster.scenario.configuration))
        for number, fault in enumerate(cluster.scenario.spec.faults, 1):
            if fault.when is None:
                at = fault.at.draw(world.random("fault", number, "at"))
                self._after(at, partial(self._trigger, number, fault, 1, None))
            else:
                self._watch(Matcher(fault.when), partial(self._count, number, fault, count(1)))

    def handlers(self) -> Iterator[tuple[str, Handler]]:
        if faults := self._cluster.scenario.spec.faults:
            yield from self._victims.handlers()
        patterns = [each for fault in faults for each in (fault.when, fault.until) if each]
        for event in {*Matcher(each).events for each in patterns}:
            yield event, self._on_event

    def disarm(self) -> None:
        self._watches.clear()

    def _on_event(self, record: Record) -> None:
        if watches := self._watches.get(record["event"]):
            concerned: dict[int, Watch] = {}
            for subject in (None, *subjects(record)):
                concerned |= watches.get(subject, {})
            for arrival, (matcher, react) in sorted(concerned.items()):
                if arrival in watches[matcher.subject] and matcher(record) and not react(record):
                    for event in matcher.events:
                        self._watches[event][matcher.subject].pop(arrival, None)

    def _watch(self, matcher: Matcher, react: Reaction) -> None:
        arrival = next(self._arrivals)
        for event in matcher.events:
            watches = self._watches.setdefault(event, {}).setdefault(matcher.subject, {})
            watches[arrival] = matcher, react

    def _count(self, number: int, fault: Fault, matches: count[int], record: Record) -> bool:
        firing = next(matches) - fault.nth + 1
        times = inf if fault.times == "always" else fault.times
        if 1 <= firing <= times:
            self._trigger(number, fault, firing, record)
        return firing < times

    def _trigger(self, number: int, fault: Fault, firing: int, record: Record | None) -> None:
        random = self._world.random("fault", number, firing)
        if fault.chance is not None and random.random() >= fault.chance:
            return
        blow = Blow(self._cluster, self._victims, self._operator, fault, record, random)
        delay = fault.delay.draw(random)
        # A fault set off by a fault waits its turn, or the two could chase each other for ever.
        if delay or (record and record["actor"] == ACTOR):
            self._after(max(delay, 1), partial(self._strike, number, blow))
        else:
            self._strike(number, blow)

    def _strike(self, number: int, blow: Blow) -> None:
        fault, hits = blow.fault, hits_of(blow)
        if not hits:
            return
        event = FaultInjected(number, fault.kind, [hit.name for hit in hits], blow.detail)
        cause = (blow.trigger["seq"],) if blow.trigger else ()
        seq = self._act(event, cause, lambda seq: [hit.strike(seq) for hit in hits])
        if fault.for_ is not None:
            lift = partial(self._lift, event, seq, hits, None)
            self._after(fault.for_.draw(blow.random), lift)
        elif fault.until is not None:
            self._watch(Matcher(fault.until, blow.trigger), partial(self._lift, event, seq, hits))

    def _lift(
        self, struck: FaultInjected, seq: int, hits: list[Hit], record: Record | None
    ) -> bool:
        event = FaultLifted(struck.fault, struck.kind, struck.targets)
        cause = (seq, record["seq"]) if record else (seq,)
        # Never in the midst of a daemon's step, which a server's restart would disturb.
        self._after(0, lambda: self._act(event, cause, lambda _: [hit.undo(seq) for hit in hits]))
        return False

    def _act(self, event: Event, cause: Causes, effect: Callable[[int], object]) -> int:
        """Log the event and make it the cause of its effect, leaving the daemon's own alone."""
        log = self._world.log
        interrupted = log.cause
        seq = log.emit(ACTOR, event, cause)
        log.cause = (seq,)
        effect(seq)
        log.cause = interrupted
        return seq

    def _after(self, delay: float, action: Callable[[], object]) -> None:
        clock = self._world.clock
        self.last_due = max(self.last_due, clock.now + int(delay))
        clock.after(int(delay), action)
