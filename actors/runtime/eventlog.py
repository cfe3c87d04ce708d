"""The event log: numbered events, each with its causes, as JSON Lines."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, BinaryIO

import msgspec
import structlog
from structlog.typing import EventDict

from actors.runtime.clock import Clock
from actors.runtime.events import EVENT_TYPES, Causes, Event, Record
from actors.runtime.units import SECOND

Listener = Callable[[Record], object]
"""It must not change the record, which is yet to be written."""

_BATCH = 64
_encode_lines = msgspec.json.Encoder().encode_lines


def _render(_file: object, _method: str, entry: EventDict) -> bytes:
    return _encode_lines(entry["lines"])


class _Logger(structlog.BoundLoggerBase):
    """Wraps the file itself, as structlog's stock loggers flush every line."""

    def write(self, lines: Iterable[Mapping[str, Any]]) -> None:
        (text,), _ = self._process_event("write", None, {"lines": lines})
        self._logger.write(text)


class EventLog:
    """Shows each event to its listeners, in order, and writes them in batches.

    `cause` is what led to whatever is running now. Messages and coroutines carry it along,
    and each event replaces it, so daemons seldom have to name a cause.
    """

    def __init__(self, clock: Clock, file: BinaryIO, header: Mapping[str, Any]) -> None:
        self.cause: Causes = ()
        self._clock = clock
        self._seq = 0
        self._listeners: dict[str, list[Listener]] = {name: [] for name in EVENT_TYPES}
        self._unshown: list[Record] = []
        self._unwritten: list[Record] = []
        self._logger = _Logger(file, [_render], {})
        self._logger.write([header])

    def listen(self, listener: Listener, events: Iterable[str] = EVENT_TYPES) -> None:
        for name in events:
            self._listeners[name].append(listener)

    def dismiss_listeners(self) -> None:
        for listeners in self._listeners.values():
            listeners.clear()

    def emit(self, actor: str, event: Event, causes: Causes) -> int:
        """Log `event` and return its sequence number."""
        seq = self._seq = self._seq + 1
        record = {
            "seq": seq,
            "t": self._clock.now / SECOND,
            "actor": actor,
            "event": None,
            "causes": sorted(set(causes)) if len(causes) > 1 else [*causes],
            **msgspec.to_builtins(event),
        }
        self._unwritten.append(record)
        unshown = self._unshown
        unshown.append(record)
        # What a listener logs waits its turn, so that all listeners see one order.
        if len(unshown) == 1:
            try:
                for record in unshown:
                    for listener in self._listeners[record["event"]]:
                        listener(record)
            finally:
                unshown.clear()
        if not seq % _BATCH:
            self.flush()
        return seq

    def flush(self) -> None:
        records, self._unwritten = self._unwritten, []
        try:
            self._logger.write(records)
        except UnicodeEncodeError:
            for record in records:  # Those before the bad one are kept.
                self._logger.write([record])
