"""The ways in which an allocation file may write an amount of resources."""

import re
from typing import NamedTuple

from actors.yarn.records import Resource
from actors.yarn.schedulers.resources import UNBOUNDED

_NUMBER = r"(?P<number>\d+(?:\.\d*)?)"
_FORMS = (
    rf"(?P<name>memory-mb|vcores)\s*=\s*{_NUMBER}\s*(?P<unit>%|mi|gi)?",
    rf"{_NUMBER}\s*(?P<unit>%)\s*(?P<name>memory|cpu)",
    rf"{_NUMBER}\s*(?P<unit>)(?P<name>mb|vcores)",
)


class Part(NamedTuple):
    number: float
    is_percentage: bool = False

    def of(self, total: int) -> int:
        return int(total * self.number / 100 if self.is_percentage else self.number)


class Amount(NamedTuple):
    """Memory and vcores, each either fixed or a percentage of the cluster."""

    memory: Part
    vcores: Part

    def of(self, cluster: Resource) -> Resource:
        return Resource(self.memory.of(cluster.memory_mb), self.vcores.of(cluster.vcores))


NOTHING = Amount(Part(0), Part(0))
EVERYTHING = Amount(Part(UNBOUNDED.memory_mb), Part(UNBOUNDED.vcores))


def parse_amount(text: str, missing: Amount) -> Amount:
    """Only the `name=value` form may leave a resource out, which then comes from `missing`."""
    lower = text.lower()
    if match := re.fullmatch(rf"{_NUMBER}\s*%", lower):
        return Amount(*[Part(float(match["number"]), True)] * 2)
    for form in _FORMS:
        if re.fullmatch(r"[\s,]*", re.sub(form, "", lower)):
            parts = dict(map(_part, re.finditer(form, lower)))
            is_mixed = len({part.is_percentage for part in parts.values()}) > 1
            if (len(parts) == 2 or "=" in lower) and not is_mixed:
                return missing._replace(**parts)
    raise ValueError(
        f"{text!r} is no amount like '4096 mb, 4 vcores', 'memory-mb=4096, vcores=4' or '50%'"
    )


def _part(match: re.Match[str]) -> tuple[str, Part]:
    resource = "vcores" if match["name"] in ("vcores", "cpu") else "memory"
    number = float(match["number"]) * (1024 if match["unit"] == "gi" else 1)
    return resource, Part(number, match["unit"] == "%")
