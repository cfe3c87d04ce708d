"""The files that a job's `input` names, as FileInputFormat would list them."""

# ruff: noqa: PTH112, PTH202, PTH208
# Paths stay text until they are counted: pathlib takes seconds over a folder past the limit.

import os
import posixpath
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from actors.mapreduce.records.splits import is_hidden
from cluster.scenario import limits
from cluster.scenario.errors import Mistake
from cluster.scenario.files import expand, for_tasks, locate, require_readable


class InputFile(NamedTuple):
    name: str
    """Its path in HDFS, which depends only on what the scenario says."""
    path: Path
    size: int


def input_files(base: Path, written: str, *, recursive: bool) -> list[InputFile]:
    matches = [match for match in expand(base, written) if not _hidden(match)]
    if not matches:
        raise Mistake(f"{written} is hidden from Hadoop, for its name starts with _ or .")
    walks = (_walk(str(locate(base, each)), each, recursive=recursive) for each in matches)
    found = list(islice(chain.from_iterable(walks), limits.INPUT_FILES + 1))
    if len(found) > limits.INPUT_FILES:
        raise Mistake(f"names more than {limits.INPUT_FILES:,} files")
    return [_input_file(*each) for each in found]


def _walk(path: str, written: str, *, recursive: bool, depth: int = 0) -> Iterator[tuple[str, str]]:
    """Each file's real path, and its path as the scenario would spell it."""
    if not os.path.isdir(path):
        yield path, written
        return
    if depth and not recursive:
        raise Mistake(
            f"{written} is a folder inside an input folder; to read it, "
            "set mapreduce.input.fileinputformat.input.dir.recursive to true"
        )
    if depth > limits.NESTING:
        raise Mistake(f"{written} is more than {limits.NESTING} folders deep")
    try:
        names = sorted(os.listdir(path))
    except OSError as error:
        raise Mistake(f"{written} cannot be read: {error.strerror}") from None
    for name in names:
        if not is_hidden(name):
            inner = posixpath.join(written, name)
            yield from _walk(f"{path}/{name}", inner, recursive=recursive, depth=depth + 1)


def _input_file(path: str, written: str) -> InputFile:
    require_readable(path, written)
    return InputFile(_hdfs_name(written), Path(for_tasks(path)), os.path.getsize(path))


def _hidden(written: str) -> bool:
    name = posixpath.basename(posixpath.normpath(written))
    return is_hidden(name) and name not in (".", "..")


def _hdfs_name(written: str) -> str:
    # `^` stands for a parent and `^^` for the root, so that all stay apart inside /input.
    parts = posixpath.normpath(written).split("/")
    name = "/input/" + "/".join({"..": "^", "": "^^"}.get(part, part) for part in parts)
    return os.fsencode(name).decode(errors="backslashreplace")
