"""Line 1 of a log: all that is needed to judge the run, or to run it again."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from msgspec import Struct

from actors.mapreduce.execution.contract import PythonProgram
from cluster.scenario import Scenario, Spec, bundled_scenarios
from cluster.scenario.errors import Mistake
from cluster.scenario.files import locate

FORMAT = 1

type Digests = dict[str, str]
"""The SHA-256 of files, in hex, by name."""


class NodeSpec(Struct, frozen=True):
    name: str
    rack: str
    group: str | None
    memory_mb: int
    vcores: int


class Header(Struct, frozen=True):
    yarnlab_log: int
    """The format's version. The key marks the file as ours."""
    version: str
    scenario: dict[str, Any]
    seed: int
    variant: str | None
    trace: bool
    bundled: str | None
    nodes: tuple[NodeSpec, ...]
    inputs: Digests
    """By path in HDFS."""
    programs: Digests
    """Programs and cached files as `<job>/<name>`, and Hadoop's XML files as `config:<name>`."""
    expected_outputs: dict[str, Digests]
    """By job: the files of the folder that its output must equal."""

    @classmethod
    def of(cls, scenario: Scenario, trace: bool = False) -> Self:
        bundled = bundled_scenarios().get(scenario.folder.name)
        return cls(
            yarnlab_log=FORMAT,
            version=version("yarnlab"),
            scenario=scenario.resolved(),
            seed=scenario.seed,
            variant=scenario.variant,
            trace=trace,
            bundled=bundled.name if bundled and bundled.resolve() == scenario.folder else None,
            nodes=tuple(
                NodeSpec(node.name, node.rack, node.group, node.memory_mb, node.vcores)
                for node in scenario.nodes
            ),
            inputs=_digests({file.name: file.path for job in scenario.jobs for file in job.inputs}),
            programs=_digests(dict(_programs(scenario))),
            expected_outputs={
                job: _digests(dict(_files(locate(scenario.base, expected.output), "")))
                for job, expected in scenario.spec.expect.jobs.items()
                if expected.output
            },
        )

    @property
    def name(self) -> str:
        return str(self.scenario["name"])

    def spec(self) -> Spec:
        """The scenario, typed again. It reads no file."""
        return Spec.parse(self.scenario)

    def check(self) -> None:
        """Raises a Mistake unless it holds all that a reader relies on."""
        spec = self.spec()
        if "name" not in self.scenario:
            raise Mistake("its scenario has no name")
        if len(set(names := spec.job_names())) < len(names):
            raise Mistake("two of its jobs have one name")
        for job, expected in spec.expect.jobs.items():
            if expected.output and job not in self.expected_outputs:
                raise Mistake(f"it has no digests of the output that {job} is to give")


def _programs(scenario: Scenario) -> Iterator[tuple[str, Path]]:
    for name, path in scenario.config_files.items():
        yield f"config:{name}", path
    for job in scenario.jobs:
        if isinstance(job.program, PythonProgram):
            yield f"{job.name}/{job.program.name}", Path(job.program.path)
        if job.speculator_file:
            yield f"{job.name}/{job.spec.speculator}", job.speculator_file
        for entry in job.cache:
            yield from _files(Path(entry.path), f"{job.name}/{entry.alias}")


def _files(top: Path, name: str) -> Iterator[tuple[str, Path]]:
    """A file, or those below a folder. Python's byte code comes and goes, so it is left out."""
    for path in [top] if top.is_file() else sorted(top.rglob("*")):
        inner = path.relative_to(top)
        if path.is_file() and "__pycache__" not in inner.parts:
            yield os.fsencode(name / inner).decode(errors="backslashreplace"), path


def _digests(files: Mapping[str, Path]) -> Digests:
    paths = list(dict.fromkeys(files.values()))
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        digests = dict(zip(paths, pool.map(_digest, paths), strict=True))
    return {name: digests[path] for name, path in files.items()}


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
