"""What a scheduler knows of one application: its asks and its containers."""

from operator import attrgetter

from actors.yarn.records import ANY, Container, ContainerId, Resource
from actors.yarn.schedulers.decisions import Locality
from actors.yarn.schedulers.line import Rank
from actors.yarn.schedulers.resources import NONE, plus

AM_CONTAINER = 1
_COUNT, _RANK = attrgetter("count"), attrgetter("rank")


class Ask:
    """The containers wanted at one priority, on any node or `only` on some."""

    def __init__(self, priority: int, only: tuple[str, ...], for_am: bool, rank: Rank) -> None:
        self.rank = rank
        self.priority = priority
        self.only = only
        self.for_am = for_am
        self.capability = NONE
        self.count = 0
        self.locations: dict[str, int] = {}
        """Counts by node and rack. A zero that the AM sent stays until it sends one for ANY."""
        self.offers = 0
        """Hadoop's scheduling opportunities, on which delay scheduling counts."""
        self.allowed_locality: Locality | None = None
        self.reserved_nodes: dict[str, None] = {}
        self.reserved_at = 0
        """When a reservation was last made or ended."""
        self.re_reservations = 0
        """Offers of its reserved nodes since then."""
        self.starves_at = 0
        """How many of those entitle it to one more reservation."""
        self._only = frozenset(only)

    def allows(self, node: str) -> bool:
        return not self._only or node in self._only

    def locality(self, node: str, rack: str) -> Locality:
        """The best that a container on this node would be."""
        if not self.locations.get(rack):
            return "OFF_SWITCH"
        return "NODE_LOCAL" if self.locations.get(node) else "RACK_LOCAL"

    def count_grant(self, node: str, rack: str, locality: Locality) -> None:
        self.count -= 1
        if locality == "OFF_SWITCH":
            return
        for location in (node, rack) if locality == "NODE_LOCAL" else (rack,):
            self.locations[location] -= 1
            if not self.locations[location]:
                del self.locations[location]


class Application[Q]:
    def __init__(self, number: int, queue: Q, user: str, priority: int) -> None:
        self.number = number
        self.queue = queue
        self.user = user
        self.priority = priority
        self.containers: dict[ContainerId, Container] = {}
        self.used = NONE
        self.reserved = NONE
        self.am = NONE
        """What it counts toward its queue's AM limit."""
        self.reset(None)

    def reset(self, attempt: int | None) -> None:
        self.attempt = attempt
        self.asks: dict[tuple[int, tuple[str, ...]], Ask] = {}
        self.wanted: list[Ask] = []
        """The asks that are still unmet, most urgent first."""
        self._asks_by_node: dict[str, list[Ask]] = {}
        """Under ANY, those that name no node."""
        self.blacklist: set[str] = set()
        self.last_container = AM_CONTAINER
        self.runnable = True
        """False while a limit on AMs or on running applications holds it back."""

    def add_ask(self, priority: int, only: tuple[str, ...], for_am: bool = False) -> Ask:
        # At one priority a strict ask goes first, since it has fewer nodes to choose from.
        ask = Ask(priority, only, for_am, rank=(priority, not only, len(self.asks)))
        self.asks[-1 if for_am else priority, only] = ask  # The AM's own may be at 0 too.
        for node in only or (ANY,):
            self._asks_by_node.setdefault(node, []).append(ask)
        return ask

    def sort_asks(self) -> None:
        self.wanted = sorted(filter(_COUNT, self.asks.values()), key=_RANK)

    def asks_for(self, node: str) -> list[Ask]:
        """The unmet asks that allow the node, most urgent first."""
        asks = (*self._asks_by_node.get(node, ()), *self._asks_by_node.get(ANY, ()))
        return sorted(filter(_COUNT, asks), key=_RANK)

    @property
    def pending(self) -> Resource:
        total = NONE
        for ask in self.wanted:
            total = plus(total, ask.capability, ask.count)
        return total
