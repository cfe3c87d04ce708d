"""Faults of the network: each adds rules to its table."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from actors.runtime.network import Rule
from cluster.runner.faults.blow import Blow, Hit
from cluster.runner.faults.victims import among, describe


def partition(blow: Blow) -> Iterator[Hit]:
    fault = blow.fault
    targets = [each for each in blow.targets() if blow.victims.processes(each)]
    inside = among(targets)
    outside = among(blow.bind(fault.from_)) if fault.from_ else lambda each: not inside(each)
    blow.detail = f"from {_names(blow, fault.from_) or 'everything'}" + ", one way" * fault.one_way
    ways = [(inside, outside)] if fault.one_way else [(inside, outside), (outside, inside)]
    names = [*describe(target) for target in targets]
    return _hits(blow, names, lambda seq: [Rule(seq, "drop", *way, blow.random) for way in ways])


def on_messages(action: Literal["drop", "hold", "duplicate"], blow: Blow) -> Iterator[Hit]:
    fault = blow.fault
    sides = {"from": fault.from_, "to": fault.to}
    source, destination = (
        among(blow.bind(side)) if side else lambda _: True for side in sides.values()
    )
    words = [f"{word} {_names(blow, side)}" for word, side in sides.items() if side]
    words += [f"with probability {fault.probability:g}"] * (fault.probability < 1)
    blow.detail = " ".join(words)
    options = (blow.random, frozenset(fault.messages), fault.probability)
    return _hits(
        blow, fault.messages, lambda seq: [Rule(seq, action, source, destination, *options)]
    )


def _hits(blow: Blow, names: Sequence[str], make: Callable[[int], list[Rule]]) -> Iterator[Hit]:
    """One set of rules serves all the names, so the first hit carries it."""
    network, rules = blow.cluster.world.network, list[Rule]()

    def add(fault: int) -> None:
        rules.extend(make(fault))
        for rule in rules:
            network.add_rule(rule)

    def remove(_: int) -> None:
        for rule in rules:
            network.remove_rule(rule)

    for index, name in enumerate(dict.fromkeys(names)):
        yield Hit(name) if index else Hit(name, add, remove)


def _names(blow: Blow, side: Sequence[str]) -> str:
    return ", ".join(*describe(target) for target in blow.bind(side))
