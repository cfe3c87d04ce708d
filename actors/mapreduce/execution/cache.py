"""The distributed cache: one real copy for the job, and a link to it from each task's folder."""

import fcntl
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from actors.mapreduce.execution.contract import CacheEntry, Setting
from actors.mapreduce.records.errors import TaskFailure
from actors.runtime.workers import pulse

UNPACKED_LIMIT_BYTES = 16 << 30

_ZIP_SUFFIXES = (".zip", ".jar")
_TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz")
_UNREADABLE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


def link(setting: Setting, work_dir: Path) -> None:
    if not setting.cache:
        return
    copies = Path(setting.job_dir, "cache").absolute()
    if not copies.exists():
        with pulse.busy():
            _localise(setting.cache, copies)
    for alias in dict.fromkeys(entry.alias for entry in setting.cache):
        (work_dir / alias).symlink_to(copies / alias)


def _localise(entries: Iterable[CacheEntry], copies: Path) -> None:
    """The folder appears whole or not at all, whoever is killed meanwhile."""
    copies.parent.mkdir(parents=True, exist_ok=True)
    with copies.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if copies.exists():
            return
        draft = copies.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        for entry in entries:
            if entry.alias in ("", ".", "..") or "/" in entry.alias:
                raise TaskFailure(
                    f"{entry.alias!r} is not a plain file name, as an alias must be.", 0
                )
            if not (draft / entry.alias).exists():
                _copy(entry, draft / entry.alias)
        _protect(draft)
        draft.rename(copies)


def _copy(entry: CacheEntry, target: Path) -> None:
    source = Path(entry.path)
    name = source.name.lower()
    try:
        if source.is_dir():
            shutil.copytree(
                source, target, copy_function=shutil.copyfile, ignore_dangling_symlinks=True
            )
        elif entry.archive and name.endswith(_ZIP_SUFFIXES):
            with zipfile.ZipFile(source) as zipped:
                _vet(entry, [(item.filename, item.file_size) for item in zipped.infolist()])
                target.mkdir()
                zipped.extractall(target)
        elif entry.archive and name.endswith(_TAR_SUFFIXES):
            with tarfile.open(source) as tarred:
                _vet(entry, ((item.name, item.size) for item in tarred))
                target.mkdir()
                tarred.extractall(target, filter="data")
        else:
            shutil.copyfile(source, target)
    except (*_UNREADABLE, FileExistsError, NotADirectoryError, IsADirectoryError) as error:
        raise TaskFailure(f"Cannot unpack the archive {source.name}: {error}", 0) from None


def _vet(entry: CacheEntry, members: Iterable[tuple[str, int]]) -> None:
    refusal = f"Cannot unpack the archive {Path(entry.path).name}"
    total = 0
    for name, size in members:
        if name.startswith("/") or ".." in PurePosixPath(name).parts:
            raise TaskFailure(f"{refusal}: {name!r} would land outside its folder.", 0)
        if (total := total + size) > UNPACKED_LIMIT_BYTES:
            raise TaskFailure(f"{refusal}: it holds over {UNPACKED_LIMIT_BYTES >> 30} GB.", 0)


def _protect(root: Path) -> None:
    """As on a NodeManager, every file can be run and none changed."""
    for folder, subfolders, files in root.walk():
        for name in (*subfolders, *files):
            if not (path := folder / name).is_symlink():
                path.chmod(0o755 if path.is_dir() else 0o555)
