"""Finds who has gone quiet, by scanning on a fixed beat as Hadoop's monitors do."""

from collections.abc import Callable, Hashable

from actors.runtime.daemon import Daemon


class LivenessMonitor[Key: Hashable]:
    """Calls `expire(key, last_heard)` for each key silent for strictly longer than `expiry`.

    A key is heard when it is registered, or else keeps its own time, which `last_heard` reads.
    """

    def __init__(
        self,
        daemon: Daemon,
        expiry: int,
        interval: int,
        expire: Callable[[Key, int], None],
        last_heard: Callable[[Key], int] | None = None,
    ) -> None:
        self._daemon = daemon
        self._expiry = expiry
        self._expire = expire
        self._last_heard = last_heard
        self._heard: dict[Key, int] = {}
        daemon.every(interval, self._scan)

    def __contains__(self, key: Key) -> bool:
        return key in self._heard

    def register(self, key: Key) -> None:
        self._heard[key] = self._daemon.clock.now

    def unregister(self, key: Key) -> None:
        self._heard.pop(key, None)

    def _scan(self) -> None:
        if self._last_heard:
            self._heard = {key: self._last_heard(key) for key in self._heard}
        limit = self._daemon.clock.now - self._expiry
        for key in [key for key, heard in self._heard.items() if heard < limit]:
            if key in self._heard:
                self._daemon.cause = ()
                self._expire(key, self._heard.pop(key))
