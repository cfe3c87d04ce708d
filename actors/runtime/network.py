"""Carries letters between daemons, as one table of rules allows.

The transport is reliable, as TCP is: a letter that is dropped is sent again each second until
its caller gives up. So a short partition delays a call, and only a long one fails it.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING, Any, Literal

from actors.runtime.events import Causes
from actors.runtime.events.run import MessageDelivered
from actors.runtime.flows import Flow, adjust
from actors.runtime.machines import Process
from actors.runtime.units import SECOND

if TYPE_CHECKING:
    from actors.runtime.daemon import Daemon
    from actors.runtime.messages import Message
    from actors.runtime.rpc import Letter
    from actors.runtime.world import World

RETRANSMIT_INTERVAL = SECOND
_ROUTES_REMEMBERED = 1 << 15


@dataclass(eq=False)
class Rule:
    """What a fault does to the letters that it matches."""

    fault: int
    action: Literal["drop", "hold", "duplicate"]
    source: Callable[[Process], bool]
    destination: Callable[[Process], bool]
    random: Random
    kinds: frozenset[str] | None = None
    probability: float = 1.0
    held: list[Letter] = field(default_factory=list)

    def matches(self, source: Process, destination: Process, kind: str | None) -> bool:
        return (
            (self.kinds is None or kind in self.kinds)
            and self.source(source)
            and self.destination(destination)
        )


class Network:
    def __init__(self, world: World, *, trace: bool) -> None:
        self.daemons: dict[str, Daemon] = {}
        self.hosts: dict[str, Process] = {}
        """Where each address lives, or last lived."""
        self.transfers: dict[Flow, None] = {}
        self._rules: list[Rule] = []
        self._rules_for = lru_cache(_ROUTES_REMEMBERED)(self._matching_rules)
        self._world = world
        self._clock = world.clock
        self._latency = world.costs.latency
        self._trace = trace

    def add_rule(self, rule: Rule) -> None:
        self._rules.append(rule)
        self._rules_for.cache_clear()
        adjust(self.transfers)

    def remove_rule(self, rule: Rule) -> None:
        self._rules.remove(rule)
        self._rules_for.cache_clear()
        for letter in rule.held:
            self.send(letter)
        adjust(self.transfers)

    def faults_between(self, one: Process, other: Process, kind: str) -> Causes:
        """The faults that stop a stream, which needs both directions."""
        return tuple(
            rule.fault
            for rule in self._rules
            if rule.action != "duplicate"
            and rule.probability == 1
            and one is not other
            and (rule.matches(one, other, kind) or rule.matches(other, one, kind))
        )

    def only_connects(self, caller: Daemon, to: str, message: Message[Any]) -> bool:
        """Whether a machine would take the connection for a process that is paused.

        One that is paused as a whole takes none.
        """
        host = self.hosts[to]
        return (
            bool(host.alive and host.pauses)
            and not all(each.pauses for each in host.machine.processes)
            and not self.faults_between(caller.process, host, message.kind or "")
        )

    def send(self, letter: Letter) -> None:
        if letter.source is letter.destination:
            self._clock.after(0, letter.arrive)
        elif not self._rules or self._passes_rules(letter):
            self._clock.after(self._latency, letter.arrive)
            if self._trace:
                kind = letter.message.kind or ""
                event = MessageDelivered(letter.destination.name, kind, letter.subject)
                self._world.log.emit(letter.source.name, event, letter.cause)

    def lose(self, letter: Letter, faults: Causes) -> None:
        letter.delay(faults)
        self._clock.after(RETRANSMIT_INTERVAL, letter.retransmit)

    def _matching_rules(
        self, source: Process, destination: Process, kind: str | None
    ) -> list[Rule]:
        if kind is None and source.machine is destination.machine:
            return []  # Not the network's: a file left on the disk, or a child's exit.
        return [rule for rule in self._rules if rule.matches(source, destination, kind)]

    def _passes_rules(self, letter: Letter) -> bool:
        copy = False
        for rule in self._rules_for(letter.source, letter.destination, letter.message.kind):
            if rule.probability < 1 and rule.random.random() >= rule.probability:
                continue
            if rule.action == "duplicate":
                copy = True
                continue
            faults = (rule.fault,)
            letter.source.blame(faults)
            if rule.action == "drop":
                self.lose(letter, faults)
            else:
                letter.delay(faults)
                rule.held.append(letter)
            return False
        # Once only: copies of retransmitted copies would double every second.
        if copy and not letter.copied:
            letter.copied = True
            self._clock.after(2 * self._latency, letter.arrive)
        return True
