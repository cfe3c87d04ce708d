"""When a Capacity ask may reserve one more node, and which one it gives up."""

from collections.abc import Iterable
from functools import lru_cache, reduce

from actors.yarn.schedulers.application import Ask
from actors.yarn.schedulers.resources import ResourceCalculator, minus
from actors.yarn.schedulers.sizing import Sizing

_PORT = 1
"""Part of a NodeId, and so of its hash. A real NodeManager takes any free one."""


def rounds_to_starve(ask: Ask, sizing: Sizing, calculator: ResourceCalculator) -> float:
    """How often each of its reserved nodes must be offered in vain; more for large containers."""
    sizes = ask.capability, minus(sizing.maximum, sizing.minimum)
    factor = min(calculator.ratio(size, sizing.maximum) for size in sizes)
    surplus = len(ask.reserved_nodes) - ask.count + 1
    return surplus / (1 - factor)


def first_in_hash_order(nodes: Iterable[str]) -> str:
    """The node that a small Java `HashMap` with these NodeIds as keys would list first."""
    return min(nodes, key=_bucket)


@lru_cache(maxsize=1 << 16)
def _bucket(host: str) -> int:
    of_host = reduce(lambda code, letter: 31 * code + ord(letter), host, 0)
    of_node_id = reduce(lambda code, field: 493217 * code + field, (of_host, _PORT), 8501)
    return (of_node_id ^ of_node_id >> 16) % 16
