"""Weighted max-min fairness: how a parent's share is divided among its children."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from actors.yarn.records import Resource

_BISECTIONS = 80


class Claim(NamedTuple):
    weight: float
    minimum: Resource
    maximum: Resource


def divide(total: Resource, claims: Sequence[Claim]) -> list[Resource]:
    """Gives each claim R times its weight, kept within its bounds, for the least R that uses
    up the total. Memory and vcores are divided apart.
    """
    alike = Counter(claims)
    memory, vcores = (_divide(total[which], alike, which) for which in (0, 1))
    return [Resource(memory[claim], vcores[claim]) for claim in claims]


def _divide(total: int, claims: Counter[Claim], which: int) -> dict[Claim, int]:
    bounds = [(c.weight, c.minimum[which], c.maximum[which]) for c in claims]

    def shares(ratio: float) -> list[int]:
        return [min(max(int(weight * ratio), low), high) for weight, low, high in bounds]

    lightest = min((claim.weight for claim in claims if claim.weight), default=1)
    too_low, enough = 0.0, (total + 1) / lightest
    for _ in range(_BISECTIONS):
        middle = (too_low + enough) / 2
        used = sum(map(int.__mul__, shares(middle), claims.values(), strict=True))
        if used < total:
            too_low = middle
        else:
            enough = middle
        if used == total:
            break
    return dict(zip(claims, shares(enough), strict=True))
