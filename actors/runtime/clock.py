"""The virtual clock: one queue, by time and then by age, that drives every mailbox."""

import asyncio
from bisect import insort
from collections import deque
from collections.abc import Awaitable, Callable
from heapq import heappop, heappush
from itertools import islice
from operator import itemgetter

from actors.runtime.units import MILLISECOND

# Lets asyncio notice Ctrl-C in a run that never waits for real work.
_STEPS_BETWEEN_YIELDS = 20_000
_PAGE = 4 * MILLISECOND
_TIME = itemgetter(0)

Page = list[tuple[int, Callable[[], object]]]


class Clock:
    """Runs actions in time order; ties go to whichever was scheduled first.

    The queue is a calendar. Only the open page is in order, and later ones are unsorted until
    their turn, so a message costs the same however many timers a large cluster has set.
    """

    def __init__(self) -> None:
        self.now = 0
        self._page: Page = []
        self._page_ends = _PAGE
        self._later_pages: dict[int, Page] = {}
        self._page_numbers: list[int] = []
        self._holds: deque[Callable[[], Awaitable[None]]] = deque()
        self._stopped = False

    def after(self, delay: int, action: Callable[[], object]) -> int:
        """Returns the time at which it will run."""
        time = self.now + delay
        if time < self._page_ends:
            if delay < 0:
                raise ValueError(f"an action is due {-delay} microseconds in the past")
            insort(self._page, (time, action), key=_TIME)
        elif page := self._later_pages.get(time // _PAGE):
            page.append((time, action))
        else:
            self._later_pages[time // _PAGE] = [(time, action)]
            heappush(self._page_numbers, time // _PAGE)
        return time

    def hold(self, real_work: Callable[[], Awaitable[None]]) -> None:
        """Stand still after the current action until `real_work` is done."""
        self._holds.append(real_work)

    def stop(self) -> None:
        self._stopped = True

    async def run(self) -> None:
        """Run until stopped, or until nothing is left to do."""
        holds, steps_left = self._holds, _STEPS_BETWEEN_YIELDS
        while not self._stopped and (self._page or self._turn_page()):
            page = self._page
            # What an action adds to this page lands after it, where the loop will find it.
            for time, action in islice(page, steps_left):
                self.now = time
                action()
                while holds:
                    await holds.popleft()()
                if self._stopped:
                    return
            done = min(len(page), steps_left)
            del page[:done]
            steps_left -= done
            if not steps_left:
                steps_left = _STEPS_BETWEEN_YIELDS
                await asyncio.sleep(0)

    def _turn_page(self) -> bool:
        """Returns whether there was one left."""
        if not self._later_pages:
            return False
        number = heappop(self._page_numbers)
        self._page = self._later_pages.pop(number)
        self._page.sort(key=_TIME)
        self._page_ends = (number + 1) * _PAGE
        return True
