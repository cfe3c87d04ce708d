"""The event log: numbered events, each with its causes."""

from collections.abc import Callable, Iterable

import msgspec

from actors.runtime.clock import Clock
from actors.runtime.events import EVENT_TYPES, Causes, Event, Record
from actors.runtime.events.run import MessageDelivered
from actors.runtime.units import SECOND

type Entry = tuple[int, int, str, Causes, Event]
"""An event as it is logged, after its sequence number, time, actor and causes."""

type Writer = Callable[[list[Entry]], object]
type Listener = Callable[[Record], object]
"""It must not change the record, which the next listener gets too."""

_BATCH = 64


def record_of(entry: Entry) -> Record:
    seq, time, actor, causes, event = entry
    return {
        "seq": seq,
        "t": time / SECOND,
        "actor": actor,
        "event": None,
        "causes": sorted(set(causes)) if len(causes) > 1 else [*causes],
        **msgspec.to_builtins(event),
    }


class EventLog:
    """Shows each event to its listeners at once, and hands all to `write` in batches.

    `cause` is what led to whatever is running now. Messages and coroutines carry it along,
    and each event replaces it, so daemons seldom have to name a cause.
    """

    def __init__(self, clock: Clock, write: Writer) -> None:
        self.cause: Causes = ()
        self.last_news = 0
        """The time of the latest event, other than a traced message."""
        self._clock = clock
        self._write = write
        self._seq = 0
        self._listeners: dict[type[Event], list[Listener]] = {}
        self._unshown: list[Entry] = []
        self._unwritten: list[Entry] = []

    def listen(self, listener: Listener, events: Iterable[str] = EVENT_TYPES) -> None:
        for name in events:
            self._listeners.setdefault(EVENT_TYPES[name], []).append(listener)

    def dismiss_listeners(self) -> None:
        self._listeners.clear()

    def emit(self, actor: str, event: Event, causes: Causes) -> int:
        """Log `event` and return its sequence number."""
        seq = self._seq = self._seq + 1
        now, kind = self._clock.now, type(event)
        entry = (seq, now, actor, causes, event)
        self._unwritten.append(entry)
        if kind is not MessageDelivered:
            self.last_news = now
        if kind in self._listeners:
            self._show(entry)
        if not seq % _BATCH:
            self.flush()
        return seq

    def flush(self) -> None:
        entries, self._unwritten = self._unwritten, []
        try:
            self._write(entries)
        except UnicodeEncodeError:
            for entry in entries:  # Those before the bad one are kept.
                self._write([entry])

    def _show(self, entry: Entry) -> None:
        unshown = self._unshown
        unshown.append(entry)
        # What a listener logs waits its turn, so that all listeners see one order.
        if len(unshown) == 1:
            try:
                for entry in unshown:
                    record = record_of(entry)
                    for listener in self._listeners[type(entry[-1])]:
                        listener(record)
            finally:
                unshown.clear()
