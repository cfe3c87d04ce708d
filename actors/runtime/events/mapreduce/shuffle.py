"""Map output on its way to the reducers: spills, merges and fetches."""

from actors.runtime.events.mapreduce.tasks import AttemptEvent


class MapSpilled(AttemptEvent, frozen=True, tag="map.spilled"):
    """The map's buffer was sorted and written to disk."""

    spill: int
    records: int
    size: int


class Merged(AttemptEvent, frozen=True, tag="attempt.merged"):
    """A merge pass wrote to disk. `source` is `spills`, `memory` or `disk`."""

    source: str
    segments: int
    size: int


class ShuffleFetched(AttemptEvent, frozen=True, tag="shuffle.fetched"):
    """A reducer copied the outputs of the attempts in `maps` from node `source`."""

    source: str
    maps: list[str]
    size: int


class ShuffleFailed(AttemptEvent, frozen=True, tag="shuffle.failed"):
    """A reducer failed to copy an output, after `waited` seconds, and may tell the AM."""

    source: str
    map: str
    reason: str
    failures: int
    reported: bool
    waited: float


class FetchFailureReported(AttemptEvent, frozen=True, tag="shuffle.reported"):
    """The AM counted a report by the reducer `by` against this map attempt."""

    by: str
    reports: int
    shuffling: int
