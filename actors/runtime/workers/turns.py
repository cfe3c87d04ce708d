"""A pool that shares one core with its caller."""

from concurrent.futures import wait

from actors.runtime.workers.pool import Workers
from actors.runtime.workers.protocol import Request


class TakingTurns(Workers):
    """Keeps calls back until one is hurried, and then runs them all while the caller waits.

    Where every core has such a caller, overlap gains nothing, and each switch costs the cache.
    """

    def __init__(self, guard_seconds: float) -> None:
        super().__init__(1, guard_seconds)
        self._kept: dict[int, Request] = {}

    def _request(self, request: Request) -> None:
        self._kept[request.number] = request

    def _hurry(self, number: int) -> None:
        requests, self._kept = self._kept, {}
        futures = [self._pending[each] for each in requests if each in self._pending]
        for request in requests.values():
            self._send(request)
        wait(futures)

    def _cancel(self, number: int) -> None:
        if not self._kept.pop(number, None):
            super()._cancel(number)
