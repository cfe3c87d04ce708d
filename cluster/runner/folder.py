"""A run's folder: its log, each job's output, and each attempt's stderr."""

import os
import shutil
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from actors.hdfs.records import Content
from cluster.scenario import ScenarioError
from cluster.scenario.errors import Place
from cluster.scenario.loader import StrPath

LOGS = Path("logs")


def claim_folder(name: str, wanted: Path | None) -> Path:
    """The empty or new folder `wanted`, or else a new one under logs/. Nothing is overwritten."""
    if wanted is not None:
        if wanted.exists() and (not wanted.is_dir() or any(wanted.iterdir())):
            raise ScenarioError(Place(str(wanted)), "already exists; name a new or empty folder")
        wanted.mkdir(parents=True, exist_ok=True)
        return wanted
    LOGS.mkdir(exist_ok=True)
    for number in count(1):
        folder = LOGS / f"{name}-{number}"
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        break
    return folder


def export(files: Iterable[tuple[str, Content]], folder: Path) -> None:
    """Move a job's files out of scratch."""
    _make_whole(folder, ((name, content.path) for name, content in files), shutil.move)


def move_whole(source: Path, folder: Path) -> None:
    """Move an exported folder, even to another disk. If that fails, it is still at `source`."""
    files = [(path.relative_to(source), path) for path in source.rglob("*") if path.is_file()]
    try:
        _make_whole(folder, files, _link_or_copy)
    except OSError as error:
        error.add_note(f"The job's output is kept in {source}")
        raise
    shutil.rmtree(source)


def _make_whole(
    folder: Path,
    files: Iterable[tuple[StrPath, StrPath | None]],
    bring: Callable[[StrPath, Path], object],
) -> None:
    """Builds `folder` at a hidden path, and renames it into place only if all goes well.

    Each of `files` is a name in it, and where its bytes are, if it has any.
    """
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".partial-", dir=folder.parent) as holder:
            draft = Path(holder, "draft")
            draft.mkdir()
            for name, source in files:
                file = draft / name
                file.parent.mkdir(parents=True, exist_ok=True)
                if source is None:
                    file.touch()
                else:
                    bring(source, file)
            draft.rename(folder)
    except OSError as error:
        # A failed copy names its source, which is on the wrong disk and about to vanish.
        raise OSError(error.errno, error.strerror, str(folder)) from error


def _link_or_copy(source: StrPath, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
