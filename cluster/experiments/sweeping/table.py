"""results.csv: one row a run, each on disk as soon as it is known."""

import csv
import fcntl
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

import msgspec
from msgspec import Struct, structs

from cluster.experiments.trial import Outcome
from cluster.scenario import ScenarioError
from cluster.scenario.errors import Place

_WORST_FIRST = ("FAILED", "KILLED", "UNFINISHED", "SUCCEEDED")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r']")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


class Row(Struct, frozen=True):
    """Counts are over all jobs."""

    run: int
    values: dict[str, str]
    seed: int
    outcome: str
    duration: float
    """Seconds from the first job's submission to the last job's end."""
    attempts: int
    attempts_failed: int
    attempts_killed: int
    backups_launched: int
    backups_won: int
    wasted_container_seconds: float
    violations: int
    broken_invariants: str
    as_expected: bool
    command: str

    @classmethod
    def of(cls, run: int, values: dict[str, str], outcome: Outcome, command: str) -> Self:
        summary, jobs = outcome.summary, outcome.summary.jobs
        return cls(
            run,
            values,
            summary.seed,
            min((job.state for job in jobs), key=_WORST_FIRST.index),
            outcome.span,
            sum(job.attempts_launched for job in jobs),
            sum(job.attempts_failed for job in jobs),
            sum(job.attempts_killed for job in jobs),
            sum(job.backups_launched for job in jobs),
            sum(job.backups_won for job in jobs),
            round(sum(job.wasted_container_seconds for job in jobs), 6),
            len(summary.violations),
            " ".join(dict.fromkeys(each.invariant for each in summary.violations)),
            summary.ok,
            command,
        )


_FIELDS = Row.__struct_fields__[2:]


class Table:
    """Holds a lock while open, so that two sweeps never write to one file."""

    def __init__(self, path: Path, keys: Sequence[str]) -> None:
        self._path = path
        self._heading = ["run", *map(_as_text, keys), *_FIELDS]
        self._file = path.open("a+b")
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.close()
            raise ScenarioError(Place(str(path)), "another sweep is writing to it") from None

    def close(self) -> None:
        self._file.close()

    def resume(self, plan: Iterator[dict[str, str]]) -> list[Row]:
        """The rows so far, which must be those of `plan`. A row that was cut short is dropped."""
        self._file.seek(0)
        content = self._file.read()
        whole = content[: content.rfind(b"\r\n") + 2] if b"\r\n" in content else b""
        try:
            lines = list(csv.reader(io.StringIO(whole.decode(errors="replace"), newline="")))
        except csv.Error:
            raise self._changed(None) from None
        rows = [self._read(run, cells, next(plan)) for run, cells in enumerate(lines[1:], 1)]
        ours = _line(self._heading) + b"".join(_line(_cells(row)) for row in rows)
        if not (content.startswith(ours) and whole == ours) and not ours.startswith(content):
            raise self._changed(None)
        self._file.truncate(len(whole))
        if not whole:
            self._write(self._heading)
        return rows

    def add(self, row: Row) -> None:
        self._write(_cells(row))

    def _write(self, cells: Sequence[str]) -> None:
        self._file.write(_line(cells))
        self._file.flush()

    def _read(self, run: int, cells: list[str], values: dict[str, str]) -> Row:
        try:
            fields = dict(zip(_FIELDS, cells[1 + len(values) :], strict=True))
            return msgspec.convert(fields | {"run": run, "values": values}, Row, strict=False)
        except ValueError:
            raise self._changed(run + 1) from None

    def _changed(self, line: int | None) -> ScenarioError:
        cause = "was changed since the sweep wrote it, so it cannot resume; name a new folder"
        return ScenarioError(Place(str(self._path), line), cause)


def _cells(row: Row) -> list[str]:
    run, values, *rest = structs.astuple(row)
    cells = [str(each).lower() if isinstance(each, bool) else str(each) for each in rest]
    return [str(run), *map(_as_text, values.values()), *cells]


def _line(cells: Sequence[str]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerow(cells)
    return text.getvalue().encode(errors="backslashreplace")


def _as_text(text: str) -> str:
    """A spreadsheet takes a leading apostrophe to mean that no formula follows."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
