"""Reads a log as a stream, and checks every line against the event types."""

import os
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, Self

import msgspec
from msgspec.structs import asdict

from actors.runtime.events import Record
from cluster.history.header import FORMAT, Header
from cluster.history.lines import line_decoder
from cluster.scenario.errors import Mistake, printable

LOG_FILE = "events.jsonl"

_OPENING = b'{"yarnlab_log"'
_BATCH_BYTES = 1 << 15
_DAMAGE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class LogError(ValueError):
    def __init__(self, file: Path, line: int | None, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file, self.line, self.cause = file, line, cause

    def __str__(self) -> str:
        return printable(f"{self.file}{f':{self.line}' if self.line else ''}: {self.cause}")


class _Format(msgspec.Struct):
    yarnlab_log: int


class Log:
    """Each iteration reads the file anew. The event with `seq` N is on line N + 1."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self.path = path
        self.header = self._read_header(file)
        self._start = file.tell()
        self.cut_off = not _ends_with_its_run(file)
        """Whether it ends before the run did. A line that is not whole is left out."""

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        """Opens a log, or the one in a run's folder."""
        path = Path(path, LOG_FILE) if os.path.isdir(path) else Path(path)  # noqa: PTH112
        try:
            with path.open("rb") as file:
                return cls(path, file)
        except OSError as error:
            raise LogError(path, None, f"cannot be read: {error.strerror}") from None

    def __iter__(self) -> Iterator[Record]:
        return chain.from_iterable(self._batches())

    def play(self, feed: Callable[[Record], object], until: float = float("inf")) -> None:
        """Feeds a fold every event up to and including the time `until`."""
        for record in self:
            if record["t"] > until:
                return
            try:
                feed(record)
            except KeyError as error:
                cause = f"this event names {error}, which the lines before it do not"
                raise LogError(self.path, record["seq"] + 1, cause) from error

    def _read_header(self, file: BinaryIO) -> Header:
        if (opening := file.read(len(_OPENING))) != _OPENING:
            raise LogError(self.path, 1, "is not a yarnlab log" if opening else "is empty")
        line = opening + file.readline()
        try:
            if (found := msgspec.json.decode(line, type=_Format).yarnlab_log) != FORMAT:
                cause = f"has log format {found}, and this yarnlab reads {FORMAT}; upgrade yarnlab"
                raise LogError(self.path, 1, cause)
            header = msgspec.json.decode(line, type=Header)
            header.check()
        except (*_DAMAGE, Mistake) as error:
            raise LogError(self.path, 1, f"the header is damaged: {error}") from None
        return header

    def _batches(self) -> Iterator[list[Record]]:
        """Decoding and folding each run faster for taking turns in batches."""
        decode, seq, now, damage = line_decoder().decode, 0, 0.0, ""
        with self.path.open("rb") as file:
            file.seek(self._start)
            while not damage and (lines := file.readlines(_BATCH_BYTES)):
                if not _is_whole(lines[-1]):
                    lines.pop()
                records = []
                try:
                    for line in map(decode, lines):
                        if line.seq != seq + 1 or line.t < now:
                            damage = _out_of_order(line, seq + 1, now)
                            break
                        seq, now = line.seq, line.t
                        records.append(asdict(line))
                except _DAMAGE as error:
                    damage = f"the line is damaged: {error}"
                yield records
        if damage:
            raise LogError(self.path, seq + 2, damage)


def _out_of_order(line: Any, seq: int, now: float) -> str:
    if line.seq != seq:
        return f"expected event {seq} here, not {line.seq}"
    return f"time runs back, from {now} to {line.t}"


def _is_whole(line: bytes) -> bool:
    """An editor may drop the last newline and nothing else."""
    if line.endswith(b"\n"):
        return True
    try:
        msgspec.json.decode(line)
    except _DAMAGE:
        return False
    return True


def _ends_with_its_run(file: BinaryIO) -> bool:
    file.seek(max(0, file.seek(0, os.SEEK_END) - _BATCH_BYTES))
    try:
        last = msgspec.json.decode(file.read().rstrip().rpartition(b"\n")[2], type=Record)
    except _DAMAGE:
        return False
    return last.get("event") == "run.ended"
