"""Single files for the user: never half written, and never written over."""

import errno
from pathlib import Path


def refuse_existing(path: Path) -> None:
    if path.exists():
        raise FileExistsError(errno.EEXIST, "already exists; name a new file", str(path))


def save(path: Path, content: str | bytes) -> None:
    """Writes a new file, whole or not at all. Nothing is overwritten."""
    refuse_existing(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("xb")
    try:
        with file:
            file.write(content.encode() if isinstance(content, str) else content)
    except BaseException:
        path.unlink()
        raise
