"""Paths in a scenario, resolved to real files."""

# ruff: noqa: PTH110, PTH111, PTH112, PTH113, PTH207
# pathlib raises for a name that is too long or an unknown ~user, and its glob respells paths.

import glob
import os
import posixpath
import re
from pathlib import Path

from cluster.scenario import limits
from cluster.scenario.errors import Mistake, closest

_BRACES = re.compile(r"\{([^{}]*)\}")


def locate(base: Path, written: str) -> Path:
    return base / os.path.expanduser(written)


def exists(base: Path, written: str) -> bool:
    return os.path.exists(locate(base, written))


def is_file(base: Path, written: str) -> bool:
    return os.path.isfile(base / written)


def existing_file(base: Path, written: str) -> Path:
    path = locate(base, written)
    if not exists(base, written):
        raise missing(base, written)
    require_readable(path, written)
    return path


def existing_folder(base: Path, written: str) -> Path:
    path = locate(base, written)
    if not os.path.isdir(path):
        raise missing(base, written, "folder")
    return path


def missing(base: Path, written: str, what: str = "file") -> Mistake:
    if "://" in written:
        return Mistake(f"{written} is a URL; yarnlab reads local paths only")
    folder, name = posixpath.split(written.rstrip("/"))
    try:
        near = closest(name, sorted(each.name for each in locate(base, folder).iterdir()))
    except OSError:
        near = None
    return Mistake(f"no such {what}: {written}", suggestion=near and posixpath.join(folder, near))


def expand(base: Path, written: str) -> list[str]:
    """The paths that a path or glob names, in name order and spelled as the scenario would."""
    if len(written) > limits.PATH_LENGTH:
        raise Mistake(f"a path has at most {limits.PATH_LENGTH:,} characters")
    if exists(base, written):
        return [written]
    home = written.partition("/")[0] if written.startswith("~") else ""
    rest = written.partition("/")[2] if home else written
    found = [
        posixpath.join(home, match)
        for pattern in _alternatives(rest)
        for match in glob.glob(pattern, root_dir=locate(base, home))
    ]
    if not found:
        raise missing(base, written, "file or folder")
    return sorted(set(found))


def _alternatives(pattern: str) -> list[str]:
    """Hadoop's globs have `{a,b}`, which Python's lack."""
    done, pending = [], [pattern]
    while pending:
        text = pending.pop()
        if braces := _BRACES.search(text):
            before, after = text[: braces.start()], text[braces.end() :]
            pending += [before + choice + after for choice in braces[1].split(",")]
        else:
            done.append(text)
        if len(done) + len(pending) > limits.GLOB_ALTERNATIVES:
            raise Mistake(f"its braces give more than {limits.GLOB_ALTERNATIVES:,} alternatives")
    return done


def require_readable(path: str | Path, written: str) -> None:
    if not os.path.isfile(path):
        raise Mistake(f"{written} is not a regular file")
    if not os.access(path, os.R_OK):
        raise Mistake(f"{written} cannot be read: Permission denied")


def for_tasks(path: str | Path) -> str:
    """A path that a task will be sent. It travels as UTF-8, as all paths do in Hadoop."""
    try:
        str(path).encode()
    except UnicodeEncodeError:
        shown = os.fsencode(path).decode(errors="backslashreplace")
        raise Mistake(f"the name {shown} is not UTF-8; rename it") from None
    return str(path)
