"""The virtual clock: one queue, by time and then by age, that drives every mailbox."""

import asyncio
from array import array
from bisect import insort
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from heapq import heappop, heappush
from itertools import islice
from operator import itemgetter

from actors.runtime.units import MILLISECOND

# Lets asyncio notice Ctrl-C in a run that never waits for real work.
_STEPS_BETWEEN_YIELDS = 20_000
_PAGE = 4 * MILLISECOND
_TIME = itemgetter(0)

Action = Callable[[], object]


class Clock:
    """Runs actions in time order; ties go to whichever was scheduled first.

    The queue is a calendar, whose pages are unsorted until their turn, so a message costs the
    same however many timers a large cluster has set.
    """

    def __init__(self) -> None:
        self.now = 0
        self._pages: dict[int, tuple[array[int], list[Action]]] = {}
        """In columns: an object for each timer would have left the CPU's cache by its turn."""
        self._page_numbers: list[int] = []
        self._page_ends = 0
        self._late_entries: deque[tuple[int, Action]] = deque()
        """What has been added to the open page, in order. Most are messages, and come last."""
        self._latest_entry = 0
        self._holds: deque[Callable[[], Awaitable[None]]] = deque()
        self._stopped = False

    def after(self, delay: int, action: Action) -> None:
        time = self.now + delay
        if time < self._page_ends:
            if time >= self._latest_entry and delay >= 0:
                self._latest_entry = time
                self._late_entries.append((time, action))
            elif delay >= 0:
                insort(self._late_entries, (time, action), key=_TIME)
            else:
                raise ValueError(f"an action is due {-delay} microseconds in the past")
        elif page := self._pages.get(time // _PAGE):
            page[0].append(time)
            page[1].append(action)
        else:
            self._pages[time // _PAGE] = array("q", (time,)), [action]
            heappush(self._page_numbers, time // _PAGE)

    def hold(self, real_work: Callable[[], Awaitable[None]]) -> None:
        """Stand still after the current action until `real_work` is done."""
        self._holds.append(real_work)

    def stop(self) -> None:
        self._stopped = True

    async def run(self) -> None:
        """Run until stopped, or until nothing is left to do."""
        holds, agenda = self._holds, self._agenda()
        while not self._stopped:
            for self.now, action in islice(agenda, _STEPS_BETWEEN_YIELDS):
                action()
                while holds:
                    await holds.popleft()()
                if self._stopped:
                    return
            await asyncio.sleep(0)

    def _agenda(self) -> Iterator[tuple[int, Action]]:
        late = self._late_entries
        while self._page_numbers:
            number = heappop(self._page_numbers)
            self._page_ends = (number + 1) * _PAGE
            for entry in sorted(zip(*self._pages.pop(number)), key=_TIME):  # noqa: B905 (slow)
                while late and late[0][0] < entry[0]:
                    yield late.popleft()
                yield entry
            while late:
                yield late.popleft()
        self.stop()
