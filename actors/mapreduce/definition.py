"""A job as its user describes it, and as the client then submits it."""

from dataclasses import dataclass, field
from functools import cached_property

from msgspec import Struct

from actors.mapreduce.execution.contract import CacheEntry, Program
from actors.mapreduce.framework import runs_locally
from actors.mapreduce.host import Host
from actors.mapreduce.ids import hadoop_id
from actors.mapreduce.speculation import HadoopSpeculator, Speculator
from actors.mapreduce.workload import Workload
from actors.runtime.configuration import Configuration
from actors.runtime.rpc import Retry
from actors.yarn.protocol import LocalResource


@dataclass(frozen=True)
class JobDefinition:
    name: str
    user: str
    conf: Configuration
    program: Program | None
    """`None` is the sleep job, which has `mapreduce.job.maps` maps and no data."""
    inputs: tuple[str, ...]
    output: str
    cache: tuple[CacheEntry, ...] = ()
    workload: Workload = field(default_factory=Workload)
    speculator: type[Speculator] = HadoopSpeculator

    @property
    def is_local(self) -> bool:
        return runs_locally(self.conf)

    @cached_property
    def umbilical(self) -> Retry:
        return Retry.ipc(self.conf)


class Split(Struct, frozen=True):
    path: str = ""
    start: int = 0
    length: int = 0
    nodes: tuple[str, ...] = ()
    source: str = ""
    """The real file behind `path`."""


@dataclass(frozen=True)
class Submission:
    """What every container of the job is launched with."""

    job: JobDefinition
    host: Host
    app: int
    staging: str
    secret: bytes
    """Signs shuffle requests."""
    resources: tuple[LocalResource, ...] = ()

    @property
    def id(self) -> str:
        return hadoop_id("job", self.app)

    @property
    def splits_file(self) -> str:
        return f"{self.staging}/job.splitmetainfo"

    @property
    def summary_file(self) -> str:
        """Where the history server would find how the job ended."""
        return f"/mr-history/done/{self.id}.summary"
