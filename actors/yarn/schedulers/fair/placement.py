"""The rules that choose a queue for a new application."""

from collections.abc import Container
from typing import NamedTuple

_BY_USER = ("user", "nestedUserQueue", "primaryGroup", "secondaryGroupExistingQueue")
"""These all name the user's own queue, as every user is in one group, of the same name."""
RULES = ("specified", *_BY_USER, "default", "reject")


class Rule(NamedTuple):
    name: str
    create: bool = True
    """Whether it may name a queue that the allocation file does not declare."""
    queue: str = "default"
    """For the `default` rule."""
    parent: Rule | None = None
    """It names the queue under which the user's own stands."""

    @property
    def is_terminal(self) -> bool:
        """Whether no application gets past it."""
        if self.parent and not self.parent.is_terminal:
            return False
        return self.name == "reject" or (self.create and self.name != "specified")

    def takes_parent(self, parent: str) -> bool:
        kind = "user" if self.name == "nestedUserQueue" else self.name
        return kind in _BY_USER and parent not in (kind, "nestedUserQueue", "reject")


def full_name(queue: str) -> str:
    return queue if queue == "root" or queue.startswith("root.") else f"root.{queue}"


def place(
    rules: list[Rule], asked: str, user: str, declared: Container[str], leaves: Container[str]
) -> str | None:
    """The queue that the first matching rule names; None if the application is rejected."""

    def apply(rule: Rule) -> str | None:
        if rule.name in _BY_USER:
            parent = apply(rule.parent) if rule.parent else "root"
            if parent is None or parent in leaves:
                return None
            queue = f"{parent}.{user.replace('.', '_dot_')}"
        elif rule.name == "default":
            queue = full_name(rule.queue)
        elif asked == "default":
            return None
        else:
            queue = full_name(asked)
        return queue if rule.create or queue in declared else None

    for rule in rules:
        if rule.name == "reject":
            break
        if queue := apply(rule):
            return queue
    return None
