"""A job's program, and the distributed cache that goes with it."""

import posixpath
import re
import shutil
from pathlib import Path

from actors.mapreduce.execution import commands, scripts
from actors.mapreduce.execution.contract import CacheEntry, Program, PythonProgram, StreamingProgram
from actors.mapreduce.execution.submit import example
from cluster.scenario.errors import Mistake, under
from cluster.scenario.files import (
    existing_file,
    exists,
    expand,
    for_tasks,
    is_file,
    locate,
    missing,
)
from cluster.scenario.language.job import JobSpec

_INTERPRETER = re.compile(r"(.*/)?(python[\d.]*|(ba|da|z)?sh|perl|ruby|node|Rscript)")


def program(job: JobSpec, base: Path) -> Program | None:
    if job.example == "sleep":
        return None
    if job.example:
        return example(job.example)
    if job.python:
        with under("python"):
            return PythonProgram(for_tasks(existing_file(base, job.python)), job.python)
    reducer = None if job.reducer == "NONE" else job.reducer
    return StreamingProgram(job.mapper, job.combiner, reducer, tuple(job.env.items()))


def cache(job: JobSpec, base: Path) -> tuple[CacheEntry, ...]:
    """The job's `files` and `archives`, and any of the user's files that its commands name."""
    entries: dict[str, CacheEntry] = {}
    for key, listed in (("files", job.files), ("archives", job.archives)):
        for index, written in enumerate(listed):
            with under(key, index):
                for entry in _entries(base, written, archive=key == "archives"):
                    if entries.setdefault(entry.alias, entry) != entry:
                        raise Mistake(f"two files are called {entry.alias}; use path#alias")
    for key in ("mapper", "combiner", "reducer"):
        with under(key):
            _ship(getattr(job, key), base, entries)
    return tuple(entries.values())


def _entries(base: Path, written: str, *, archive: bool) -> list[CacheEntry]:
    pattern, alias = written, ""
    if "#" in written and not exists(base, written):
        pattern, _, alias = written.rpartition("#")
    if "/" in alias or "\\" in alias or alias in (".", "..") or not pattern:
        raise Mistake(f"in {written!r}, expected path#alias, where the alias is a plain file name")
    entries = []
    for match in expand(base, pattern):
        path = locate(base, match)
        if archive or not path.is_dir():
            existing_file(base, match)
        name = alias or posixpath.basename(posixpath.normpath(match))
        if name in ("", ".", ".."):
            raise Mistake(f"{match} needs a name in the task's folder; use path#alias")
        entries.append(CacheEntry(name, for_tasks(path), archive))
    return entries


def _ship(command: str | None, base: Path, entries: dict[str, CacheEntry]) -> None:
    """Adds the files that a command names, and refuses a script that is nowhere."""
    if command is None:
        return
    words = commands.split(command)
    if not words:
        raise Mistake("the command is empty")
    shell_script = words[words.index("-c") + 1 :] if "-c" in words else []  # as in `sh -c`
    for word in words + " ".join(shell_script).split():
        top = _top(word)
        if top not in ("", "..", *entries) and is_file(base, word):
            entries[top] = CacheEntry(top, for_tasks(base / top))
    script = words[1] if len(words) > 1 and _INTERPRETER.fullmatch(words[0]) else words[0]
    if _top(script) == "..":
        raise Mistake(f"a task cannot see {script}; list it in `files` and call it by its name")
    if (
        scripts.NAME.fullmatch(script)
        and _top(script) not in ("", *entries)
        and not shutil.which(script)
    ):
        raise missing(base, script)


def _top(word: str) -> str:
    """The entry of the task's folder through which a path leads; empty if it is absolute."""
    return posixpath.normpath(word).partition("/")[0]
