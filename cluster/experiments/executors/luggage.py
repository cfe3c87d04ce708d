"""A scenario's files, for a worker that cannot see this disk."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from actors.mapreduce.execution.contract import PythonProgram
from cluster.scenario import Job, Scenario
from cluster.scenario.settings import ALLOCATION_FILE


class Item(NamedTuple):
    path: Path
    content: bytes | None
    """None for a folder."""
    mode: int


def pack(scenarios: Iterable[Scenario]) -> list[Item]:
    """Only what the scenarios name is taken, not all that lies beside them."""
    tops = dict.fromkeys(*_needed(scenario) for scenario in scenarios)
    paths = dict.fromkeys(*_walk(top) for top in tops)
    return [
        Item(path, None if path.is_dir() else path.read_bytes(), path.stat().st_mode)
        for path in paths
    ]


def unpack(items: Iterable[Item], root: Path) -> None:
    for path, content, mode in items:
        copy = _under(root, path)
        (copy if content is None else copy.parent).mkdir(parents=True, exist_ok=True)
        if content is not None:
            copy.write_bytes(content)
            copy.chmod(mode & 0o777)


def relocate(scenario: Scenario, root: Path) -> Scenario:
    """The scenario over its unpacked files. Their names in HDFS stay, and so does the log."""
    conf = scenario.configuration
    if (allocations := Path(conf.get_str(ALLOCATION_FILE))) in scenario.config_files.values():
        conf = conf.overlay({ALLOCATION_FILE: _under(root, allocations)})
    jobs = tuple(_relocate_job(job, root) for job in scenario.jobs)
    return replace(scenario, configuration=conf, jobs=jobs)


def _relocate_job(job: Job, root: Path) -> Job:
    program = job.program
    if isinstance(program, PythonProgram):
        program = structs.replace(program, path=str(_under(root, Path(program.path))))
    return replace(
        job,
        program=program,
        inputs=tuple(file._replace(path=_under(root, file.path)) for file in job.inputs),
        cache=tuple(
            structs.replace(entry, path=str(_under(root, Path(entry.path)))) for entry in job.cache
        ),
        speculator_file=job.speculator_file and _under(root, job.speculator_file),
    )


def _needed(scenario: Scenario) -> Iterator[Path]:
    if (allocations := Path(scenario.configuration.get_str(ALLOCATION_FILE))).is_absolute():
        yield from (path for path in scenario.config_files.values() if path == allocations)
    for job in scenario.jobs:
        yield from (file.path for file in job.inputs)
        yield from (Path(entry.path) for entry in job.cache)
        if job.speculator_file:
            yield job.speculator_file
        if isinstance(job.program, PythonProgram):
            yield Path(job.program.path)
            yield from _modules(Path(job.program.path).parent)


def _modules(folder: Path) -> Iterator[Path]:
    """A Python job can import the modules and packages beside it."""
    yield from sorted(folder.glob("*.py"))
    for marker in sorted(folder.glob("*/__init__.py")):
        yield from sorted(marker.parent.rglob("*.py"))


def _walk(path: Path) -> Iterator[Path]:
    """Follows links, as the distributed cache does."""
    if path.is_dir() or path.is_file():
        yield path
    if path.is_dir():
        for child in sorted(path.iterdir()):
            yield from _walk(child)


def _under(root: Path, path: Path) -> Path:
    return root.joinpath(*("^" if part == ".." else part for part in path.parts[1:]))
