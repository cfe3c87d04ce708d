"""The virtual clock: one queue, by time and then by age, that drives every mailbox."""

import asyncio
from bisect import insort
from collections import deque
from collections.abc import Awaitable, Callable
from heapq import heappop, heappush
from itertools import repeat
from operator import itemgetter

from actors.runtime.units import MILLISECOND

# Lets asyncio notice Ctrl-C in a run that never waits for real work.
_STEPS_BETWEEN_YIELDS = 20_000
_PAGE = 4 * MILLISECOND
_TIME = itemgetter(0)

type Action = Callable[[], object]


class Clock:
    """Runs actions in time order; ties go to whichever was scheduled first.

    Most actions are due at once or, as messages, `latency` from now, and join the end of a queue.
    Later ones go in a calendar, whose pages are unsorted until their turn. Either way, an action
    costs the same however many timers a large cluster has set.
    """

    def __init__(self, latency: int = 0) -> None:
        self.now = 0
        self._latency = latency
        self._at_once: deque[Action] = deque()
        self._soon: deque[tuple[int, Action]] = deque()
        self._page: deque[tuple[int, Action]] = deque()
        self._page_ends = self._calendar_begins = _PAGE
        self._later_pages: dict[int, list[tuple[int, Action]]] = {}
        self._page_numbers: list[int] = []
        self._holds: deque[Callable[[], Awaitable[None]]] = deque()
        self._stopped = False
        self._halting = False
        """Whether it has a hold, or is stopped."""

    def after(self, delay: int, action: Action) -> int:
        """Returns the time at which it is due."""
        time = self.now + delay
        if delay == self._latency:
            self._soon.append((time, action))
        elif delay < self._latency:
            if delay == 0:
                self._at_once.append(action)
            elif delay > 0:
                insort(self._soon, (time, action), key=_TIME)
            else:
                raise ValueError(f"an action is due {-delay} microseconds in the past")
        elif time < self._page_ends:
            insort(self._page, (time, action), key=_TIME)
            self._calendar_begins = self._page[0][0]
        elif page := self._later_pages.get(time // _PAGE):
            page.append((time, action))
        else:
            self._later_pages[time // _PAGE] = [(time, action)]
            heappush(self._page_numbers, time // _PAGE)
        return time

    def hold(self, real_work: Callable[[], Awaitable[None]]) -> None:
        """Stand still after the current action until `real_work` is done."""
        self._holds.append(real_work)
        self._halting = True

    def stop(self) -> None:
        self._stopped = self._halting = True

    async def run(self) -> None:
        """Run until stopped, or until nothing is left to do."""
        at_once, soon, page = self._at_once, self._soon, self._page
        while not self._stopped:
            for _ in repeat(None, _STEPS_BETWEEN_YIELDS):
                # In a tie the calendar goes first and `at_once` last, as they were scheduled.
                first = self._calendar_begins
                if at_once and self.now < first and not (soon and soon[0][0] == self.now):
                    action = at_once.popleft()
                elif soon and soon[0][0] < first:
                    self.now, action = soon.popleft()
                elif page:
                    self.now, action = page.popleft()
                    self._calendar_begins = page[0][0] if page else self._page_ends
                else:
                    action = self._turn_page
                action()
                if self._halting:
                    break
            else:
                await asyncio.sleep(0)
            self._halting = False
            while self._holds:
                await self._holds.popleft()()

    def _turn_page(self) -> None:
        """Open the page of whatever is due next, even if it is blank."""
        numbers, soon = self._page_numbers, self._soon
        if numbers and not (soon and soon[0][0] < numbers[0] * _PAGE):
            number = heappop(numbers)
            timers = self._later_pages.pop(number)
            if len(timers) > 1:
                timers.sort(key=_TIME)
            self._page += timers
        elif soon:
            number = soon[0][0] // _PAGE
        else:
            self.stop()
            return
        self._page_ends = (number + 1) * _PAGE
        self._calendar_begins = self._page[0][0] if self._page else self._page_ends
