"""The Fair scheduler's delay scheduling."""

from actors.runtime.configuration import Configuration
from actors.runtime.configuration.properties.schedulers import FAIR
from actors.yarn.schedulers.application import Ask
from actors.yarn.schedulers.decisions import Locality
from actors.yarn.schedulers.resources import java_float

_LEVELS: tuple[Locality, ...] = ("NODE_LOCAL", "RACK_LOCAL", "OFF_SWITCH")


class LocalityThresholds:
    """An ask settles for one level less after enough offers, until it gets a nearer node."""

    def __init__(self, conf: Configuration) -> None:
        self._thresholds = [
            min(java_float(conf.get_float(f"{FAIR}locality.threshold.{level}")), 1)
            for level in ("node", "rack")
        ]
        self.enabled = min(self._thresholds) >= 0

    def is_counting(self, ask: Ask, nodes: int) -> bool:
        """Whether more offers could change the ask's answer, now or after its next grant."""
        relaxed = ask.allowed_locality == "OFF_SWITCH"
        return self.enabled and (not relaxed or ask.offers <= nodes * max(self._thresholds))

    def offer(self, ask: Ask, locality: Locality, nodes: int) -> bool:
        """Counts an offer, and says whether the ask takes it."""
        if not self.enabled:
            return True
        ask.offers += 1
        level = _LEVELS.index(ask.allowed_locality or "NODE_LOCAL")
        if ask.allowed_locality is None:  # The first offer relaxes nothing, whatever the threshold.
            ask.allowed_locality = "NODE_LOCAL"
        elif level < len(self._thresholds) and ask.offers > nodes * self._thresholds[level]:
            level += 1
            ask.allowed_locality, ask.offers = _LEVELS[level], 0
        return not ask.locations or _LEVELS.index(locality) <= level

    def taken(self, ask: Ask, locality: Locality) -> None:
        if ask.allowed_locality:
            ask.allowed_locality = min(ask.allowed_locality, locality, key=_LEVELS.index)
