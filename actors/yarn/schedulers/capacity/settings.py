"""Reads the Capacity scheduler's queues and calculator from its properties."""

import re

from actors.runtime.configuration import Configuration, PropertyError
from actors.runtime.configuration.properties.schedulers import CAPACITY
from actors.yarn.schedulers.capacity.queues import CapacityQueue
from actors.yarn.schedulers.queues import MAX_DEPTH
from actors.yarn.schedulers.resources import DOMINANT, MEMORY, ResourceCalculator

_CALCULATORS = {"DefaultResourceCalculator": MEMORY, "DominantResourceCalculator": DOMINANT}
_NUMBER = r"\d+\.?\d*|\.\d+"
_TOLERANCE = 0.0005


def read_calculator(conf: Configuration) -> ResourceCalculator:
    name = CAPACITY + "resource-calculator"
    short = conf.get_str(name).strip().rpartition(".")[2]
    if short not in _CALCULATORS:
        raise PropertyError(name, f"{short!r} is neither {' nor '.join(_CALCULATORS)}")
    return _CALCULATORS[short]


def read_queues(conf: Configuration) -> CapacityQueue:
    """The root of the tree."""
    # What the capacity-scheduler.xml that comes with Hadoop says.
    shipped = {CAPACITY + "root.queues": "default"}
    if _child_names(conf, "root") in ([], ["default"]):
        shipped[CAPACITY + "root.default.capacity"] = "100"
    conf = conf.overlay({name: value for name, value in shipped.items() if not conf.get_str(name)})
    root = CapacityQueue("root", None, False, conf, 1, 1)
    _add_children(conf, root)
    return root


def _add_children(conf: Configuration, parent: CapacityQueue) -> None:
    if len(parent.lineage) > MAX_DEPTH:
        raise ValueError(f"queues are nested more than {MAX_DEPTH} deep at {parent.name}")
    for name, capacity in _capacities(conf, parent).items():
        path = f"{parent.name}.{name}"
        is_leaf = not _child_names(conf, path)
        queue = CapacityQueue(name, parent, is_leaf, conf, capacity, _maximum(conf, path))
        _check(conf, queue)
        if not is_leaf:
            _add_children(conf, queue)


def _child_names(conf: Configuration, path: str) -> list[str]:
    setting = f"{CAPACITY}{path}.queues"
    names = [name.strip() for name in conf.get_str(setting).split(",") if name.strip()]
    for name in names:
        if not re.fullmatch(r"[^\s.\[\]]+", name):
            raise PropertyError(setting, f"{name!r} is no queue name; part names with commas")
    if len(set(names)) < len(names):
        raise PropertyError(setting, "a queue is listed twice")
    return names


def _capacities(conf: Configuration, parent: CapacityQueue) -> dict[str, float]:
    """Each child's fraction of the parent."""
    amounts, suffixes = {}, set()
    for name in _child_names(conf, parent.name):
        setting = f"{CAPACITY}{parent.name}.{name}.capacity"
        text = conf.get_str(setting).strip()
        match = re.fullmatch(f"({_NUMBER})(w?)", text or "0")
        if not match:
            raise PropertyError(setting, f"{text!r} is neither a percentage nor a weight like 2w")
        amounts[name] = float(match[1])
        if text:
            suffixes.add(match[2])
    total, listing = sum(amounts.values()), f"{CAPACITY}{parent.name}.queues"
    if len(suffixes) > 1:
        raise PropertyError(listing, "these queues mix percentages and weights")
    if suffixes == {"w"}:
        return {name: weight / (total or 1) for name, weight in amounts.items()}
    if abs(total / 100 - 1) > _TOLERANCE and (total or parent.capacity):
        parts = ", ".join(f"{name} {amount:g}" for name, amount in amounts.items())
        raise PropertyError(
            listing, f"the capacities under {parent.name} sum to {total:g}, not 100 ({parts})"
        )
    return {name: percent / 100 for name, percent in amounts.items()}


def _maximum(conf: Configuration, path: str) -> float:
    setting = f"{CAPACITY}{path}.maximum-capacity"
    text = conf.get_str(setting).strip()
    if re.fullmatch(r"-1(\.0*)?", text):
        return 1
    if not re.fullmatch(_NUMBER, text) or float(text) > 100:
        raise PropertyError(setting, f"{text!r} is not a percentage from 0 to 100, or -1")
    return float(text) / 100


def _check(conf: Configuration, queue: CapacityQueue) -> None:
    prefix = f"{CAPACITY}{queue.name}."
    if queue.is_leaf and queue.ordering_policy not in ("fifo", "fair"):
        raise PropertyError(prefix + "ordering-policy", "must be fifo or fair")
    if conf.get_str(prefix + "state").strip().upper() not in ("RUNNING", "STOPPED"):
        raise PropertyError(prefix + "state", "must be RUNNING or STOPPED")
    if queue.users.limit_factor < 0 and queue.users.limit_factor != -1:
        raise PropertyError(prefix + "user-limit-factor", "must be -1 or at least 0")
    if queue.maximum_capacity < queue.capacity - _TOLERANCE:
        raise PropertyError(
            prefix + "maximum-capacity",
            f"allows {queue.maximum_capacity:.1%} of the cluster, "
            f"which is less than the queue's capacity of {queue.capacity:.1%}",
        )
