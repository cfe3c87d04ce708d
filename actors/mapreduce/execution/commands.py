"""From a Streaming command to a program to launch, and why one would not start."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

from actors.mapreduce.execution import scripts

_ARGUMENT = re.compile(r"""'([^']*)'?|"([^"]*)"?|([^ '"]+)""")


def split(command: str) -> list[str]:
    """As Hadoop does it, with no shell: a quote also ends an argument, and empty ones vanish."""
    return [word for groups in _ARGUMENT.findall(command) if (word := "".join(groups))]


def locate(program: str, folder: Path, search_path: str) -> Path | None:
    """A program is sought in the task's folder first, then on the path."""
    if (folder / program).is_file():
        return folder / program
    found = None if "/" in program else shutil.which(program, path=search_path)
    return Path(found) if found else None


def advice(command: str, folder: Path, search_path: str) -> str:
    """The cause and cure of the usual mistakes in a script; empty if it shows none."""
    program, *arguments = split(command)
    path = locate(program, folder, search_path)
    if path is None:
        return f" {program} is neither among the job's files nor on the PATH."
    with suppress(OSError):
        if flaw := scripts.flaw(scripts.first_line(path)):
            return f" {program} {flaw}"
        for script in filter(scripts.NAME.fullmatch, arguments):
            if scripts.is_utf16(scripts.first_line(folder / script)):
                return f" {script} {scripts.SAVED_AS_UTF16}"
    return ""
