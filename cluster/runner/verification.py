"""Runs a log's scenario again, and holds each new event against the logged one."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from actors.runtime.events import Record
from actors.runtime.workers import Workers
from cluster.history.diff import contrast
from cluster.history.header import Header
from cluster.history.phrases import spell_out
from cluster.history.reader import Log
from cluster.runner.runner import execute
from cluster.runner.saving import save
from cluster.scenario import Scenario, ScenarioError, bundled_scenarios, from_data
from cluster.scenario.errors import Place
from cluster.wording import counted

ORIGIN_FILE = "scenario-folder.txt"
"""Where a run's programs and inputs are. It stands beside the log, which holds no such path."""

_FILES = {"inputs": "input", "programs": "program", "expected_outputs": "expected output of"}


@dataclass(frozen=True)
class Verification:
    ok: bool
    message: str
    line: int | None = None
    """The first line of the log that the new run does not bear out."""


class _Decided(Exception):
    """Ends the run early, with a Verification."""


def note_origin(scenario: Scenario, header: Header, folder: Path) -> None:
    if not header.bundled and (header.inputs or header.programs or header.expected_outputs):
        save(folder / ORIGIN_FILE, os.fsencode(scenario.folder) + b"\n")


async def verify(log: Log, workers: Workers, files: Path | None = None) -> Verification:
    """Runs the programs that the log names, unless one of them or an input has changed."""
    scenario = _scenario_of(log, files)
    header = Header.of(scenario, log.header.trace)
    if changes := list(_changes(log.header, header)):
        return Verification(False, "\n".join(changes), 1)
    with log.path.open("rb") as file:
        file.readline()
        comparison = _Comparison(log, file)
        try:
            await execute(scenario, header, workers, [comparison.check])
            comparison.check(None)
        except _Decided as decided:
            verdict: Verification = decided.args[0]
    if not verdict.ok and header.version != log.header.version:
        versions = f"yarnlab {log.header.version} wrote the log, and this is {header.version}."
        return replace(verdict, message=f"{verdict.message}\n{versions}")
    return verdict


def _scenario_of(log: Log, files: Path | None) -> Scenario:
    folder = files or bundled_scenarios().get(log.header.bundled or "") or log.path.parent
    if files is None and (origin := log.path.with_name(ORIGIN_FILE)).is_file():
        folder = Path(os.fsdecode(origin.read_bytes().rstrip(b"\r\n")))
    try:
        return replace(from_data(log.header.scenario, folder), variant=log.header.variant)
    except ScenarioError as error:
        hint = f"looked in {folder}; name the scenario's folder with --files"
        raise ScenarioError(Place(str(log.path), 1), f"{error.cause} ({hint})") from None


def _changes(logged: Header, found: Header) -> Iterator[str]:
    for field, noun in _FILES.items():
        before, now = getattr(logged, field), getattr(found, field)
        for name in {**before, **now}:
            if before.get(name) != now.get(name):
                fate = (
                    "is new" if name not in before else "has changed" if name in now else "is gone"
                )
                yield f"The {noun} {name} {fate}."
    for field in ("seed", "nodes"):
        if getattr(logged, field) != getattr(found, field):
            yield f"On line 1, `{field}` does not follow from the scenario."


class _Comparison:
    """Reads raw lines, so that one that is damaged or missing is a difference like any other."""

    def __init__(self, log: Log, lines: Iterator[bytes]) -> None:
        self._log = log
        self._lines = lines
        self._same = 0

    def check(self, record: Record | None) -> None:
        """None stands for the end of the new run."""
        line = next(self._lines, b"")
        encoded = msgspec.json.encode(record)
        if record and (line.rstrip() == encoded or _parse(line) == msgspec.json.decode(encoded)):
            self._same += 1
        elif not line or (record and encoded.startswith(line)):
            events = counted(self._same, "event")
            cut = (
                f", where the log is cut off; the run goes on to {record['event']}"
                if record
                else ""
            )
            raise _Decided(Verification(True, f"Verified: a new run gives the same {events}{cut}."))
        else:
            number = self._same + 2
            lines = (f"{self._log.path}:{number}: a new run differs here", *_both(line, record))
            raise _Decided(Verification(False, "\n  ".join(lines), number))


def _parse(line: bytes) -> Record | None:
    with suppress(ValueError, RecursionError):
        return msgspec.json.decode(line, type=Record)
    return None


def _both(line: bytes, record: Record | None) -> list[str]:
    logged = _parse(line)
    if logged and "t" in logged and isinstance(logged.get("event"), str):
        return list(contrast(logged, record, ("logged", "new run")))
    found = spell_out(record) if record else "(it has ended)"
    return [f"logged: {line[:200].decode(errors='replace').strip()}", f"new run: {found}"]
