"""How a job divides its room between maps and reducers: the arithmetic alone."""

from dataclasses import dataclass
from math import ceil, floor, trunc

from actors.runtime.configuration import Configuration
from actors.yarn.records import Resource

type Amount = tuple[float, ...]


@dataclass(frozen=True)
class Room:
    """The AM's books after a heartbeat. Vcores count only if the scheduler counts them."""

    headroom: Resource
    map_size: Resource
    reduce_size: Resource
    counts_vcores: bool
    requested_maps: int
    assigned_maps: int
    requested_reduces: int
    assigned_reduces: int

    def reduces_to_request(self, conf: Configuration, map_progress: float) -> int:
        """How many more reducers to ask for while maps still wait; negative to withdraw some."""
        limit = self._limit()
        cap = conf.get_float("yarn.app.mapreduce.am.job.reduce.rampup.limit")
        share = tuple(floor(each * min(map_progress, cap)) for each in limit)
        maps = self.requested_maps + self.assigned_maps
        if floor(self._fits(_less(limit, share, 1), self.map_size)) >= maps:
            share = tuple(map(int, _less(limit, self.map_size, maps)))
        reduces = self.requested_reduces + self.assigned_reduces
        return trunc(self._fits(_less(share, self.reduce_size, reduces), self.reduce_size))

    def slots(self, size: Resource) -> int:
        return floor(self._fits(self._limit(), size))

    def has_room_for_a_map(self) -> bool:
        free = _less(self.headroom, self.reduce_size, self.requested_reduces)
        return self._fits(free, self.map_size) >= 1

    def reduces_to_preempt(self, conf: Configuration, starved_maps: int) -> int:
        cap = conf.get_float("yarn.app.mapreduce.am.job.reduce.preemption.limit")
        for_one_map = self._takes(self.map_size, 1)
        allowed = self._takes(self._limit(), cap)
        return min(max(for_one_map, allowed), self._takes(self.map_size, starved_maps))

    def _limit(self) -> Amount:
        with_maps = _less(self.headroom, self.map_size, -self.assigned_maps)
        return _less(with_maps, self.reduce_size, -self.assigned_reduces)

    def _fits(self, amount: Amount, size: Resource) -> float:
        return min(self._ratios(amount, size))

    def _takes(self, amount: Amount, times: float) -> int:
        """How many reducers must go to free `times` the amount."""
        return ceil(times * max(self._ratios(amount, self.reduce_size)))

    def _ratios(self, amount: Amount, size: Resource) -> list[float]:
        return [amount[index] / size[index] for index in range(1 + self.counts_vcores)]


def _less(amount: Amount, size: Amount, times: int) -> Amount:
    return tuple(whole - times * part for whole, part in zip(amount, size, strict=True))
