"""What an attempt hands to a worker process, and the transcript that comes back.

Both sides import this module, so it imports neither Arrow nor the daemons. Only fields that
name a real path may differ between two runs of one seed; all others reach the log.
"""

from msgspec import Struct

from actors.mapreduce.records.index import Segment as Segment

type Counters = dict[str, int]
"""Hadoop's own counters go by bare name (`MAP_INPUT_RECORDS`), a user's by `group.name`."""


class StreamingProgram(Struct, frozen=True, tag=True):
    """Commands as Hadoop Streaming takes them; `None` is the identity, or no combiner."""

    mapper: str | None
    combiner: str | None = None
    reducer: str | None = None
    env: tuple[tuple[str, str], ...] = ()


class PythonProgram(Struct, frozen=True, tag=True):
    """A Python job: `path` is the real file and `name` is what diagnostics call it."""

    path: str
    name: str
    bundled: bool = False
    """An example of ours, which leaves nothing behind and so needs no process of its own."""


Program = StreamingProgram | PythonProgram


class CacheEntry(Struct, frozen=True):
    """A file, folder or archive of the distributed cache, seen by the task as `alias`."""

    alias: str
    path: str
    archive: bool = False


class Setting(Struct, frozen=True):
    """What every attempt is given."""

    program: Program
    properties: dict[str, str]
    """The job's set properties and the attempt's own (`mapreduce.task.attempt.id`, ...)."""
    cache: tuple[CacheEntry, ...]
    job_dir: str
    """Scratch shared by the job's attempts, with the one real copy of the distributed cache."""
    attempt_dir: str
    """In `job_dir`, for what the program reads and writes. The worker creates it, if need be."""
    seed: int


class MapWork(Struct, frozen=True, tag=True):
    setting: Setting
    path: str
    """The real input file; `mapreduce.map.input.file` has its name in HDFS."""
    start: int
    length: int


class ReduceWork(Struct, frozen=True, tag=True):
    setting: Setting
    inputs: tuple[tuple[int, str, Segment], ...]
    """(map number, real file, where in it), in the order that they arrived."""


class Spill(Struct, frozen=True):
    progress: float
    """The share of the split that had been mapped when the buffer filled."""
    records: int
    length: int


class Merge(Struct, frozen=True):
    """A merge pass that writes to disk."""

    source: str
    """`spills` on the map side; `memory` or `disk` on the reduce side."""
    segments: int
    length: int


class OutputFile(Struct, frozen=True):
    name: str
    """Relative to the attempt's output folder."""
    path: str
    size: int
    digest: str


class Failure(Struct, frozen=True):
    progress: float
    """The share of its input after which the attempt failed."""
    diagnostic: str
    """Hadoop's words where it has them, then the cause and the cure where those are known."""
    exit_code: int | None = None
    """Set when the task's process itself died, so that it could report nothing."""
    guard: bool = False
    """Whether the wall-clock guard stopped it."""


class Transcript(Struct, frozen=True):
    """All that the real work did, for the attempt to play in virtual time."""

    counters: Counters
    failure: Failure | None = None
    status: str = ""
    spills: tuple[Spill, ...] = ()
    merges: tuple[Merge, ...] = ()
    map_output: str | None = None
    """The real file that holds `segments`, one for each reducer."""
    segments: tuple[Segment, ...] = ()
    files: tuple[OutputFile, ...] = ()
    """The part file and any side files, in name order."""
    stderr: str | None = None
    """The real file that holds the attempt's stderr, if it wrote any."""
