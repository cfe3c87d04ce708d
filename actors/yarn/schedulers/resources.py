"""Arithmetic on resources, and Hadoop's two ways to compare them."""

from array import array
from math import ceil

from actors.yarn.records import Resource

NONE = Resource(0, 0)
UNBOUNDED = Resource(1 << 62, 1 << 62)

# Skips NamedTuple's constructor, which is written in Python and would dominate each grant.
_new = tuple.__new__


def plus(a: Resource, b: Resource, times: int = 1) -> Resource:
    return _new(Resource, (a[0] + b[0] * times, a[1] + b[1] * times))


def minus(a: Resource, b: Resource) -> Resource:
    return _new(Resource, (a[0] - b[0], a[1] - b[1]))


def scaled(a: Resource, factor: float) -> Resource:
    """Rounds down, but not for a product that only floating point keeps from being whole."""
    return Resource(int(a[0] * factor + 1e-6), int(a[1] * factor + 1e-6))


def scaled_up(a: Resource, factor: float) -> Resource:
    """The same, rounding up."""
    return Resource(ceil(a[0] * factor - 1e-6), ceil(a[1] * factor - 1e-6))


def java_float(number: float) -> float:
    """Rounds to single precision, for where that decides Hadoop's answer."""
    return array("f", (number,))[0]


def least(a: Resource, b: Resource) -> Resource:
    return _new(Resource, (a[0] if a[0] < b[0] else b[0], a[1] if a[1] < b[1] else b[1]))


def most(a: Resource, b: Resource) -> Resource:
    return _new(Resource, (a[0] if a[0] > b[0] else b[0], a[1] if a[1] > b[1] else b[1]))


def excess(a: Resource, b: Resource) -> Resource:
    """How far `a` is above `b`, and never negative."""
    return most(minus(a, b), NONE)


def round_up(a: Resource, step: Resource) -> Resource:
    return Resource(a[0] + -a[0] % step[0], a[1] + -a[1] % step[1])


def round_down(a: Resource, step: Resource) -> Resource:
    return Resource(a[0] - a[0] % step[0], a[1] - a[1] % step[1])


def describe(a: Resource) -> str:
    return f"<memory:{a.memory_mb}, vCores:{a.vcores}>"


class DefaultResourceCalculator:
    """Sees only memory."""

    counts_vcores = False

    def fits(self, a: Resource, room: Resource) -> bool:
        return a[0] <= room[0]

    def size(self, a: Resource, cluster: Resource) -> tuple[float, float]:
        """A key that orders resources."""
        return a[0], 0

    def ratio(self, a: Resource, whole: Resource) -> float:
        return a[0] / (whole[0] or 1)

    def smaller(self, a: Resource, b: Resource, cluster: Resource) -> Resource:
        """One of the two as a whole, where `least` mixes them."""
        return a if self.size(a, cluster) <= self.size(b, cluster) else b

    def larger(self, a: Resource, b: Resource, cluster: Resource) -> Resource:
        return a if self.size(a, cluster) >= self.size(b, cluster) else b


class DominantResourceCalculator(DefaultResourceCalculator):
    """Judges a resource by the larger of its two shares of the cluster, then by the smaller."""

    counts_vcores = True

    def fits(self, a: Resource, room: Resource) -> bool:
        return a[0] <= room[0] and a[1] <= room[1]

    def size(self, a: Resource, cluster: Resource) -> tuple[float, float]:
        memory, vcores = a[0] / (cluster[0] or 1), a[1] / (cluster[1] or 1)
        return (memory, vcores) if memory > vcores else (vcores, memory)

    def ratio(self, a: Resource, whole: Resource) -> float:
        return self.size(a, whole)[0]


ResourceCalculator = DefaultResourceCalculator
MEMORY = DefaultResourceCalculator()
DOMINANT = DominantResourceCalculator()
