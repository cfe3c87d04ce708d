"""Folds over a log. Each names the events that it wants, and the rest cost it nothing."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from actors.runtime.events import EVENT_TYPES, Event, Record

type Handler = Callable[[Record], None]


def on[Method: Callable[[Any, Record], None]](*kinds: type[Event]) -> Callable[[Method], Method]:
    """Marks a method of a Fold as a handler of these events, and of their subclasses."""

    def mark(method: Method) -> Method:
        names = [name for name, kind in EVENT_TYPES.items() if issubclass(kind, kinds)]
        vars(method)["events"] = names
        return method

    return mark


class Fold:
    def handlers(self) -> Iterator[tuple[str, Handler]]:
        """Pairs of an event's name and a method, in the order in which they are to run."""
        return ((name, getattr(self, method)) for name, method in self._marked())

    @classmethod
    @cache
    def _marked(cls) -> list[tuple[str, str]]:
        return [
            (name, attribute)
            for base in reversed(cls.__mro__)
            for attribute, method in vars(base).items()
            for name in getattr(method, "events", ())
        ]


class Follower(Fold):
    """A fold of one handler."""

    def __init__(self, handler: Handler, events: Iterable[str]) -> None:
        self._handlers = [(name, handler) for name in events]

    def handlers(self) -> Iterator[tuple[str, Handler]]:
        return iter(self._handlers)


def routes_to(*folds: Fold) -> dict[str, list[Handler]]:
    """By an event's name, the handlers that want it, in the order of their folds."""
    routes: dict[str, list[Handler]] = {name: [] for name in EVENT_TYPES}
    for fold in folds:
        for name, handler in fold.handlers():
            routes[name].append(handler)
    return routes


def feeder(*folds: Fold) -> Handler:
    """A function that shows a record to the folds that want it."""
    routes = routes_to(*folds)

    def feed(record: Record) -> None:
        for handler in routes[record["event"]]:
            handler(record)

    return feed
