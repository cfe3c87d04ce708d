"""A run's folder: its log, each job's output, and each attempt's stderr."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from actors.hdfs.records import Content
from cluster.scenario import ScenarioError
from cluster.scenario.errors import Place
from cluster.scenario.loader import StrPath

LOGS = Path("logs")

type _Files = Iterable[tuple[StrPath, StrPath | None]]
"""Each is a name in a folder, and where its bytes are, if it has any."""
type _Bring = Callable[[StrPath, Path], object]


def claim_folder(name: str, wanted: Path | None) -> Path:
    """The empty or new folder `wanted`, or else a new one under logs/. Nothing is overwritten."""
    if wanted is not None:
        _refuse_used(wanted)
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


def _refuse_used(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ScenarioError(Place(str(folder)), "already exists; name a new or empty folder")


def copy_whole(source: Path, folder: Path) -> None:
    """Copy all files or none, but for byte code, into a new or empty folder."""
    _refuse_used(folder)
    files = [(name, path) for name, path in _files_in(source) if name.parent.name != "__pycache__"]
    if not folder.exists():
        _make_whole(folder, files, shutil.copy2)
        return
    # It may be the working folder or a mount point, so it is filled and not replaced.
    with _drafted(folder, files, shutil.copy2, within=folder) as draft:
        for entry in list(draft.iterdir()):
            entry.rename(folder / entry.name)


def export(files: Iterable[tuple[str, Content]], folder: Path) -> None:
    """Move a job's files out of scratch."""
    _make_whole(folder, ((name, content.path) for name, content in files), shutil.move)


def move_whole(source: Path, folder: Path) -> None:
    """Move an exported folder, even to another disk. If that fails, it is still at `source`."""
    try:
        _make_whole(folder, _files_in(source), _link_or_copy)
    except OSError as error:
        error.add_note(f"The job's output is kept in {source}")
        raise
    shutil.rmtree(source)


def _files_in(folder: Path) -> list[tuple[Path, Path]]:
    return [(path.relative_to(folder), path) for path in folder.rglob("*") if path.is_file()]


def _make_whole(folder: Path, files: _Files, bring: _Bring) -> None:
    with _drafted(folder, files, bring, within=folder.parent) as draft:
        draft.rename(folder)


@contextmanager
def _drafted(folder: Path, files: _Files, bring: _Bring, *, within: Path) -> Iterator[Path]:
    """Builds `folder` at a hidden path, for the caller to rename into place if all goes well."""
    try:
        within.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".partial-", dir=within) as holder:
            draft = Path(holder, "draft")
            draft.mkdir()
            for name, source in files:
                file = draft / name
                file.parent.mkdir(parents=True, exist_ok=True)
                if source is None:
                    file.touch()
                else:
                    bring(source, file)
            yield draft
    except OSError as error:
        # A failed copy names its source, which is on the wrong disk and about to vanish.
        raise OSError(error.errno, error.strerror, str(folder)) from error


def _link_or_copy(source: StrPath, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
