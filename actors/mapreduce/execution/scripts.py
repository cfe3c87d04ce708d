"""What is wrong with the way a user's script was saved."""

import re
from pathlib import Path

NAME = re.compile(r".*\.(py|sh|awk|pl|rb|js|R)")
SAVED_AS_UTF16 = "is saved as UTF-16. Save it as UTF-8."

_UTF16 = re.compile(rb"\xff\xfe|\xfe\xff|([^\0]\0){2}|(\0[^\0]){2}")
_LONE_CR = re.compile(rb"#![^\r\n]*\r(?!\n)")


def is_utf16(content: bytes) -> bool:
    """Whether it opens with a byte order mark, or with ASCII in two bytes a character."""
    return bool(_UTF16.match(content))


def first_line(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.readline(512)


def flaw(line: bytes) -> str:
    """The cause and cure of what its first line shows, for a script that is run directly."""
    if is_utf16(line):
        return SAVED_AS_UTF16
    if line.startswith(b"\xef\xbb\xbf#!"):
        return "has a byte order mark before its #! line. Save it without one."
    if _LONE_CR.match(line):
        return (
            "has old Mac (CR) line endings, so its #! line never ends. "
            "Save it with LF line endings."
        )
    if line.startswith(b"#!") and line.endswith(b"\r\n"):
        return (
            "has Windows (CRLF) line endings, so its #! line names no interpreter. "
            "Save it with LF line endings, or run dos2unix on it."
        )
    if not line.startswith(b"#!") and b"\0" not in line:
        return (
            "has no #! line, so it ran as a shell script. Add one, such as "
            "#!/usr/bin/env python3, or name the interpreter in the command."
        )
    return ""
