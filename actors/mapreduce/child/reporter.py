"""TaskReporter: tells the AM how far an attempt has got."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from actors.mapreduce.protocol import Ping, StatusUpdate
from actors.runtime.configuration import Configuration
from actors.runtime.events import Causes
from actors.runtime.events.mapreduce import AttemptPhase
from actors.runtime.messages import Unreachable

if TYPE_CHECKING:
    from actors.mapreduce.child.yarn_child import YarnChild

MAX_FAILURES = 3
EXIT_AM_UNREACHABLE, EXIT_DISOWNED = 65, 66


def report_interval(conf: Configuration) -> int:
    if conf.is_set("mapreduce.task.progress-report.interval"):
        return conf.get_time("mapreduce.task.progress-report.interval")
    return max(0, conf.get_time("mapreduce.task.timeout")) // 100


class Reporter:
    __slots__ = (
        "_attempt", "_child", "_end", "_fetch_failures", "_fraction", "_phase", "_sampled",
        "_start", "_told", "_touched", "status",
    )  # fmt: skip

    def __init__(self, child: YarnChild) -> None:
        self.status = ""
        self._child = child
        self._attempt = child.who.attempt
        self._phase = "starting"
        self._start = self._end = 0.0
        self._fraction: Callable[[], float] = float
        self._touched = False
        self._sampled = 0.0
        self._told = 0.0
        """The progress that it reports. A change of phase repeats it."""
        self._fetch_failures: tuple[tuple[str, Causes], ...] = ()

    @property
    def progress(self) -> float:
        return self._start + (self._end - self._start) * self._fraction()

    def enter(self, phase: str, until: float, fraction: Callable[[], float]) -> None:
        """Begin a phase, over which progress goes from where the last one ended to `until`."""
        self._phase, self._fraction = phase, fraction
        self._start, self._end = self._end, until
        self._child.log(AttemptPhase(*self._child.who, phase))

    def touch(self) -> None:
        """Count as progress something that does not move the figure."""
        self._touched = True

    def report_fetch_failure(self, attempt: str) -> None:
        self._fetch_failures += ((attempt, self._child.cause),)

    async def run(self) -> None:
        child = self._child
        if not (interval := report_interval(child.conf)):
            return  # To Java, a wait of zero is one without end.
        pause = child.sleep(interval)
        # The flag is sampled before each sleep, so the first tick is a ping.
        has_news, failures = False, 0
        while failures < MAX_FAILURES:
            await pause
            if has_news:
                self._told = self.progress
            message = self._status() if has_news else Ping(self._attempt)
            try:
                self._note_answer(message, known=await child.ask(message))
            except Unreachable:
                failures += 1
            else:
                has_news, failures = self._take_flag(), 0
        child.give_up(EXIT_AM_UNREACHABLE, "three reports in a row did not reach the AM")

    async def report_now(self) -> None:
        child, status = self._child, self._status()
        cause = child.cause
        self._note_answer(status, known=await child.ask(status, child.UMBILICAL_ATTEMPTS))
        child.cause = cause

    async def report_last(self) -> None:
        self._told = self.progress
        await self.report_now()

    async def report_cleanup(self) -> None:
        """A failing task's last status, which carries any fetch failures not yet reported."""
        self._phase = "cleanup"
        await self.report_now()

    def _note_answer(self, message: StatusUpdate | Ping, *, known: bool) -> None:
        if not known:
            self._child.give_up(EXIT_DISOWNED, "the AM no longer knows it")
        if self._fetch_failures and isinstance(message, StatusUpdate):
            told = message.fetch_failures
            self._fetch_failures = tuple(row for row in self._fetch_failures if row not in told)

    def _status(self) -> StatusUpdate:
        failures = self._fetch_failures
        return StatusUpdate(self._attempt, self._told, self._phase, self.status, failures)

    def _take_flag(self) -> bool:
        """Hadoop sets it with every record or buffer that moves, however slowly."""
        progress = self.progress
        flag = self._touched or progress != self._sampled
        self._touched, self._sampled = False, progress
        process = self._child.process
        # The shuffle's own thread sets it on a timer, whatever the fetchers are doing.
        return flag or process.busy or (self._phase == "shuffle" and not process.hangs)
