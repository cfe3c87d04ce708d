"""One request of a reducer to one node: the real GET, then the time that it would take."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from actors.mapreduce.execution.contract import Segment
from actors.mapreduce.ids import task_number
from actors.mapreduce.shuffle.protocol import Fetch, HttpError, Offer, handler_address
from actors.runtime.messages import Unreachable
from actors.runtime.rpc import Retry
from actors.runtime.units import MB, MINUTE

if TYPE_CHECKING:
    from actors.mapreduce.child.yarn_child import YarnChild

CONNECT_SLICE = MINUTE
SMALLEST_TRANSFER = MB
"""Smaller outputs share a modelled transfer with those that follow them."""


class Copy(NamedTuple):
    attempt: str
    segment: Segment
    """Where it now lies in the reducer's own file."""
    intact: bool


class Fetcher:
    def __init__(self, child: YarnChild, file: Path) -> None:
        self._child = child
        self._file = file
        self._submission = child.submission
        self._scale = child.submission.job.workload.data_scale

    async def connect(self, node: str, maps: Sequence[str]) -> tuple[Offer, ...]:
        """Even a refusal takes the whole timeout, since each slice that fails is slept out."""
        child, clock = self._child, self._child.clock
        partition = task_number(child.who.task)
        request = Fetch(child.who.job, self._submission.secret, partition, tuple(maps))
        timeout = child.conf.get_time("mapreduce.reduce.shuffle.connect.timeout")
        deadline, unit = clock.now + timeout, min(CONNECT_SLICE, timeout)
        while True:
            began = clock.now
            try:
                return await child.call(handler_address(node), request, Retry(unit))
            except Unreachable:
                if clock.now >= deadline:
                    raise
            unit = min(unit, deadline - clock.now)
            await child.sleep(max(0, began + unit - clock.now))

    async def download(self, maps: Sequence[str], offers: Sequence[Offer]) -> list[Copy]:
        wanted = [(offer.ticket, offer.segment.size) for offer in offers if offer.ticket]
        if not wanted:
            return [Copy(each, offers[0].segment, True) for each in maps]
        offset, checksums = await self._child.real(partial(self._get, wanted))
        if checksums is None:
            raise HttpError("500: could not find a map's output")
        copies = []
        for attempt, offer, checksum in zip(maps, offers, checksums, strict=True):
            segment = replace(offer.segment, offset=offset)
            copies.append(Copy(attempt, segment, checksum == segment.checksum))
            offset += segment.size
        return copies

    def batches(self, copies: Sequence[Copy]) -> Iterator[list[Copy]]:
        """A damaged output travels alone, so that those before it arrive."""
        batch: list[Copy] = []
        size = 0.0
        for copy in copies:
            if batch and (size >= SMALLEST_TRANSFER or not copy.intact or not batch[0].intact):
                yield batch
                batch, size = [], 0.0
            batch.append(copy)
            size += copy.segment.part_length * self._scale
        yield batch

    async def transfer(self, node: str, batch: Sequence[Copy]) -> None:
        child = self._child
        size = sum(copy.segment.part_length for copy in batch) * self._scale
        timeout = child.conf.get_time("mapreduce.reduce.shuffle.read.timeout")
        if size:
            await child.transfer(size, [handler_address(node), child.name], "shuffle", timeout)

    async def _get(self, wanted: Sequence[tuple[str, int]]) -> tuple[int, list[int] | None]:
        with self._file.open("ab") as file:
            offset = file.tell()
            return offset, await self._submission.host.socket.get(
                self._submission.secret, wanted, file
            )
