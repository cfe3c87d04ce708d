"""A reducer's copy phase: learn of finished maps, fetch them, and cope with failures."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from actors.mapreduce.execution.contract import Segment
from actors.mapreduce.ids import MAP, task_id, task_number
from actors.mapreduce.protocol import GetMapCompletionEvents
from actors.mapreduce.shuffle.fetcher import Copy, Fetcher
from actors.mapreduce.shuffle.protocol import mapper_address
from actors.mapreduce.shuffle.scheduler import MapHost, ShuffleScheduler
from actors.runtime.errors import ProgramError
from actors.runtime.events.mapreduce import ShuffleFailed, ShuffleFetched
from actors.runtime.events.run import NOTABLE_WAIT
from actors.runtime.messages import Refused, RpcError, Unreachable
from actors.runtime.routines import Routine, Signal
from actors.runtime.units import SECOND

if TYPE_CHECKING:
    from actors.mapreduce.child.reporter import Reporter
    from actors.mapreduce.child.yarn_child import YarnChild

POLL_INTERVAL = SECOND
POLL_RETRIES, POLL_RETRY_INTERVAL = 10, 5 * SECOND


class Copier:
    def __init__(self, child: YarnChild, reporter: Reporter, file: Path) -> None:
        self.copied: list[tuple[int, Segment]] = []
        """Each map's number and its place in `file`, in order of arrival."""
        random = child.world.random("shuffle", child.name)
        self.scheduler = ShuffleScheduler(
            child.conf, child.assignment.maps, random, child.clock.now
        )
        self._child = child
        self._reporter = reporter
        self._fetcher = Fetcher(child, file)
        self._idle_fetchers = child.conf.get_int("mapreduce.reduce.shuffle.parallelcopies")
        self._routines: dict[MapHost | None, Routine] = {}
        self._ended = Signal(child)
        self._error: str | None = None

    def fraction(self) -> float:
        return len(self.scheduler.done) / self.scheduler.total if self.scheduler.total else 1.0

    async def run(self) -> None:
        self._routines[None] = self._child.spawn(self._poll_events())
        try:
            await self._ended.until(lambda: self._error or self.scheduler.finished)
        finally:
            for routine in self._routines.values():
                routine.cancel()
        if self._error:
            raise ProgramError(f"Shuffle$ShuffleError: error in shuffle: {self._error}")
        self._child.waits(self._child.who.job, self._child.who.attempt)

    async def _poll_events(self) -> None:
        child, start, failures = self._child, 0, 0
        while failures < POLL_RETRIES:
            child.cause = ()
            try:
                events = await child.ask(GetMapCompletionEvents(child.who.attempt, start))
            except Unreachable:
                failures += 1
                await child.sleep(POLL_RETRY_INTERVAL)
                continue
            start, failures = start + len(events), 0
            for event in events:
                self.scheduler.resolve(event)
            self._carry_on()
            self._note_wait()
            await child.sleep(POLL_INTERVAL)
        self._give_up("too many failures downloading events")

    def _carry_on(self) -> None:
        if self.scheduler.finished:
            self._ended.notify()
        while self._idle_fetchers and self.scheduler.has_work:
            host, maps = self.scheduler.take()
            if maps:
                self._idle_fetchers -= 1
                self._routines[host] = self._child.spawn(self._visit(host, maps))
            else:
                self.scheduler.free(host)

    async def _visit(self, host: MapHost, maps: list[str]) -> None:
        child = self._child
        child.cause = host.outputs.get(maps[-1], ())
        failed = await self._copy(host, maps)
        self._idle_fetchers += 1
        if failed:
            self._carry_on()
            await child.sleep(min(self.scheduler.penalty(attempt) for attempt in failed))
        self.scheduler.free(host)
        self._carry_on()

    async def _copy(self, host: MapHost, maps: list[str]) -> Sequence[str]:
        """Returns the attempts whose copy failed."""
        fail = partial(self._failed, host, began=self._child.clock.now)
        try:
            offers = await self._fetcher.connect(host.node, maps)
            copies = await self._fetcher.download(maps, offers)
        except RpcError as error:
            return fail(maps, str(error), refused=isinstance(error, Refused))
        for batch in self._fetcher.batches(copies):
            try:
                await self._fetcher.transfer(host.node, batch)
            except Unreachable as error:
                return fail([batch[0].attempt], str(error), read=True)
            if not batch[0].intact:
                return fail([batch[0].attempt], "ChecksumException: Checksum Error", read=True)
            self._arrived(host, batch)
        return ()

    def _arrived(self, host: MapHost, batch: Sequence[Copy]) -> None:
        child = self._child
        now = child.clock.now
        needed = [each for each in batch if self.scheduler.copy_succeeded(host, each.attempt, now)]
        if needed:
            self.copied += [(task_number(each.attempt), each.segment) for each in needed]
            maps = [each.attempt for each in needed]
            size = sum(each.segment.part_length for each in needed)
            slowed_by = child.process.faults_since(now)
            child.log(ShuffleFetched(*child.who, host.node, maps, size), *slowed_by)

    def _failed(
        self,
        host: MapHost,
        maps: Sequence[str],
        reason: str,
        *,
        began: int,
        refused: bool = False,
        read: bool = False,
    ) -> Sequence[str]:
        child, scheduler = self._child, self.scheduler
        cause, now = child.cause, child.clock.now
        host.failures += 1
        for attempt in maps:
            scheduler.failures[attempt] += 1
            reported = scheduler.should_report(host, attempt, refused=refused, read=read)
            failures, waited = scheduler.failures[attempt], (now - began) / SECOND
            child.cause = cause
            child.log(
                ShuffleFailed(*child.who, host.node, attempt, reason, failures, reported, waited),
                about=mapper_address(child.who.job, attempt),
            )
            if reported:
                self._reporter.report_fetch_failure(attempt)
            if verdict := scheduler.reason_to_give_up(attempt, now):
                self._give_up(verdict)
            scheduler.failed_fetches += 1
        return maps

    def _give_up(self, reason: str) -> None:
        self._error = self._error or reason
        self._ended.notify()

    def _note_wait(self) -> None:
        child, scheduler = self._child, self.scheduler
        on = why = ""
        if child.clock.now - scheduler.last_copy > NOTABLE_WAIT:
            on = ", ".join(task_id(MAP, number) for number in scheduler.first_missing())
            why = f"{scheduler.total - len(scheduler.done)} map outputs are not yet copied"
        child.waits(child.who.job, child.who.attempt, on, why)
