"""Reads a Fair scheduler allocation file."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element

from actors.runtime.units import SECOND
from actors.yarn.records import Resource
from actors.yarn.schedulers.fair.amounts import EVERYTHING, NOTHING, parse_amount
from actors.yarn.schedulers.fair.document import Document
from actors.yarn.schedulers.fair.placement import RULES, Rule, full_name
from actors.yarn.schedulers.queues import MAX_DEPTH
from actors.yarn.schedulers.resources import NONE
from actors.yarn.schedulers.scan import NEVER


@dataclass
class Allocations:
    """Settings are kept under the names that they have inside a `<queue>`."""

    queues: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By full name, parents first."""
    parents: set[str] = field(default_factory=set)
    defaults: dict[str, Any] = field(default_factory=dict)
    """For every queue that does not say otherwise."""
    user_max_apps: dict[str, int] = field(default_factory=dict)
    user_max_apps_default: int = NEVER
    rules: list[Rule] = field(default_factory=list)

    def policy_of(self, queue: str) -> str:
        settings = self.defaults | self.queues.get(queue, {})
        return str(settings.get("schedulingPolicy", "fair"))


def _number(text: str) -> float:
    if not re.fullmatch(r"\+?(\d{1,18}(\.\d*)?|\.\d+)(e[-+]?\d)?[fd]?", text.lower()):
        raise ValueError(f"{text!r} is not a number from 0 up")
    return float(text.lower().rstrip("fd"))


def _fraction(text: str) -> float:
    return min(_number(text), 1)


def _count(text: str) -> int:
    if not re.fullmatch(r"\d{1,19}", text):
        raise ValueError(f"{text!r} is not a whole number")
    return int(text)


def _one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"{text!r} is not one of {', '.join(choices)}")
        return text.lower()

    return parse


def _am_share(text: str) -> float:
    return -1 if re.fullmatch(r"-1(\.0*)?f?", text) else _fraction(text)


def _minimum(text: str) -> Resource:
    if "%" in text:
        raise ValueError("Hadoop ignores a percentage here; write it like '4096 mb, 4 vcores'")
    return parse_amount(text, NOTHING).of(NONE)


def _flag(text: str) -> bool:
    return _one_of("true", "false")(text) == "true"


_SETTINGS: dict[str, Callable[[str], Any]] = {
    "weight": _number,
    "minResources": _minimum,
    "maxResources": lambda text: parse_amount(text, EVERYTHING),
    "maxChildResources": lambda text: parse_amount(text, EVERYTHING),
    "maxRunningApps": _count,
    "maxAMShare": _am_share,
    "schedulingPolicy": _one_of("fair", "drf", "fifo"),
    "minSharePreemptionTimeout": lambda text: _count(text) * SECOND,
    "fairSharePreemptionTimeout": lambda text: _count(text) * SECOND,
    "fairSharePreemptionThreshold": _fraction,
    "allowPreemptionFrom": _flag,
}
_DEFAULTS = {
    "queueMaxResourcesDefault": "maxResources",
    "queueMaxAppsDefault": "maxRunningApps",
    "queueMaxAMShareDefault": "maxAMShare",
    "defaultQueueSchedulingPolicy": "schedulingPolicy",
    "defaultMinSharePreemptionTimeout": "minSharePreemptionTimeout",
    "defaultFairSharePreemptionTimeout": "fairSharePreemptionTimeout",
    "defaultFairSharePreemptionThreshold": "fairSharePreemptionThreshold",
}
_OLD_NAMES = {
    "pool": "queue",
    "schedulingMode": "schedulingPolicy",
    "defaultQueueSchedulingMode": "defaultQueueSchedulingPolicy",
}
_WITHOUT_EFFECT = {
    "aclSubmitApps", "aclAdministerApps", "aclListReservations", "aclAdministerReservations",
    "aclSubmitReservations", "maxContainerAllocation", "reservation-agent", "reservation-planner",
    "reservation-policy",
}  # fmt: skip


def read_allocations(path: str) -> Allocations:
    """Raises `ValueError` with the file, line and cause."""
    return _Reader(Document(path)).read()


def _tag(element: Element) -> str:
    return _OLD_NAMES.get(element.tag, element.tag)


class _Reader:
    """Refuses what Hadoop refuses, and also what Hadoop would drop with only a line in its log."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._result = Allocations()
        self._declarations: dict[str, Element] = {}

    def read(self) -> Allocations:
        root = self._document.root
        if root.tag != "allocations":
            raise self._document.error(root, "the outermost element must be <allocations>")
        for element in root:
            self._top_level(element)
        # Only now, as a default may follow the queues, and a queue may be declared twice.
        for name, element in self._declarations.items():
            with self._document.at(element):
                self._check_queue(name)
        if "root" in self._declarations and sum(_tag(child) == "queue" for child in root) > 1:
            raise self._document.error(self._declarations["root"], "root must hold all queues")
        return self._result

    def _top_level(self, element: Element) -> None:
        result, document, tag = self._result, self._document, _tag(element)
        if tag == "queue":
            self._queue(element, None)
        elif tag in _DEFAULTS:
            setting = _DEFAULTS[tag]
            result.defaults[setting] = document.value(element, _SETTINGS[setting])
            if result.defaults[setting] == "fifo":
                raise document.error(element, "fifo is for leaf queues, so it is no default")
        elif tag == "userMaxAppsDefault":
            result.user_max_apps_default = document.value(element, _count)
        elif tag == "user":
            self._user(element)
        elif tag == "queuePlacementPolicy":
            self._placement_policy(element)
        elif tag not in _WITHOUT_EFFECT:
            raise document.misplaced(element)

    def _queue(self, element: Element, parent: str | None) -> None:
        document, short = self._document, element.get("name", "").strip()
        name = f"{parent}.{short}" if parent else full_name(short)
        if not short or "." in short:
            raise document.error(element, "a queue needs a name, without a dot")
        if name.count(".") > MAX_DEPTH:
            raise document.error(element, f"queues are nested more than {MAX_DEPTH} deep")
        self._declarations[name] = element
        settings = self._result.queues.setdefault(name, {})
        if name == "root" or element.get("type") == "parent":
            self._result.parents.add(name)
        for child in element:
            tag = _tag(child)
            if tag in ("queue", "reservation"):  # A reservable queue holds one for each plan.
                self._result.parents.add(name)
            if tag == "queue":
                self._queue(child, name)
            elif tag in _SETTINGS:
                settings[tag] = document.value(child, _SETTINGS[tag])
            elif tag != "reservation" and tag not in _WITHOUT_EFFECT:
                raise document.misplaced(child)

    def _check_queue(self, name: str) -> None:
        result, parent = self._result, name.rpartition(".")[0]
        policy = result.policy_of(name)
        if name in result.parents and policy == "fifo":
            raise ValueError(f"fifo is for leaf queues only, and {name} is a parent")
        if name in result.parents and "maxAMShare" in result.queues[name]:
            raise ValueError(f"maxAMShare is for leaf queues only, and {name} is a parent")
        if parent and policy == "drf" and result.policy_of(parent) != "drf":
            raise ValueError(f"{name} can use drf only if {parent} does")

    def _user(self, element: Element) -> None:
        document, name = self._document, element.get("name")
        if not name:
            raise document.error(element, "a user needs a name")
        for child in element:
            if child.tag != "maxRunningApps":
                raise document.misplaced(child)
            self._result.user_max_apps[name] = document.value(child, _count)

    def _placement_policy(self, element: Element) -> None:
        rules = self._result.rules = [self._rule(child) for child in element]
        for rule, following in zip(rules, element[1:], strict=False):
            if rule.is_terminal:
                raise self._document.error(following, f"no application gets past {rule.name}")
        if not rules or not rules[-1].is_terminal:
            raise self._document.error(element, "it needs a last rule such as default or reject")

    def _rule(self, element: Element, inside: Rule | None = None) -> Rule:
        """A rule that stands `inside` another names the parent of the other's queue."""
        document, name = self._document, element.get("name", "")
        if element.tag != "rule":
            raise document.misplaced(element)
        with document.at(element):
            if name not in RULES:
                raise ValueError(f"{name!r} is not one of {', '.join(RULES)}")
            if inside and not inside.takes_parent(name):
                raise ValueError(f"{name} cannot stand inside {inside.name}")
            if len(element) > (0 if inside else 1):
                raise ValueError("a rule holds at most one other, which holds none")
            if name == "nestedUserQueue" and not len(element):
                raise ValueError("nestedUserQueue needs a rule inside it")
            create = _flag(element.get("create") or "true")
        rule = Rule(
            name,
            create and name != "secondaryGroupExistingQueue",
            element.get("queue") or "default",
        )
        return rule._replace(parent=self._rule(element[0], rule)) if len(element) else rule
