"""Who waits for a container, in the order in which they are served."""

from bisect import bisect_left, insort
from collections.abc import Callable, Hashable, Iterator
from heapq import merge

type Rank = tuple[float | str, ...]


class Line[T]:
    """Members sorted by rank, lowest first. No two may have the same rank.

    Members that one obstacle would block together share a group, so that a thousand blocked
    applications cost one test.
    """

    def __init__(self) -> None:
        self.members: dict[T, tuple[Rank, Hashable]] = {}
        self.groups: dict[Hashable, list[tuple[Rank, T]]] = {}
        self._entries: list[tuple[Rank, T]] = []

    def place(self, member: T, rank: Rank, group: Hashable = None) -> None:
        if self.members.get(member) == (rank, group):
            return
        self.discard(member)
        self.members[member] = rank, group
        insort(self._entries, (rank, member))
        insort(self.groups.setdefault(group, []), (rank, member))

    def discard(self, member: T) -> None:
        if member not in self.members:
            return
        rank, group = self.members.pop(member)
        for entries in self._entries, self.groups[group]:
            del entries[bisect_left(entries, (rank,))]
        if not self.groups[group]:
            del self.groups[group]

    def __iter__(self) -> Iterator[T]:
        return (member for _, member in self._entries)

    def leaders(self) -> list[T]:
        """The first member of each group."""
        return [entries[0][1] for entries in self.groups.values()]

    def admitted(self, admits: Callable[[T], bool]) -> Iterator[T]:
        """The members, in order, of each group whose first member `admits` accepts."""
        if not self._entries:
            return
        first = self._entries[0][1]
        refused = None
        if admits(first):
            yield first  # Usually the only one wanted, so the merge is rarely paid for.
        else:
            refused = first
        groups = [
            entries
            for entries in self.groups.values()
            if (leader := entries[0][1]) is not refused and admits(leader)
        ]
        for _, member in merge(*groups):
            if member is not first:
                yield member
