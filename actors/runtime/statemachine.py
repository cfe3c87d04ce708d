"""State machines as tables."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any


class InvalidTransition(Exception):
    """A trigger arrived in a state where its table says that it cannot: a bug in yarnlab."""


class Row[State: Hashable, Trigger: Hashable]:
    """In any of `states`, any of `triggers` runs `action` and leads to one of `targets`.

    With several targets, the action returns the one to take. With none, the state stays.
    """

    def __init__(
        self,
        states: Iterable[State],
        triggers: Iterable[Trigger],
        targets: Iterable[State] = (),
        action: Callable[..., State | None] | None = None,
    ) -> None:
        self.states = tuple(states)
        self.triggers = tuple(triggers)
        self.targets = tuple(targets)
        self.action = action


class Table[State: Hashable, Trigger: Hashable]:
    """Rows, and for each pair without one, the reason why it cannot occur."""

    def __init__(
        self,
        *rows: Row[State, Trigger],
        impossible: Mapping[str, tuple[Iterable[State], Iterable[Trigger]]] | None = None,
    ) -> None:
        self.rows: dict[tuple[State, Trigger], Row[State, Trigger]] = {}
        for row in rows:
            for pair in ((state, trigger) for state in row.states for trigger in row.triggers):
                if self.rows.setdefault(pair, row) is not row:
                    raise ValueError(f"two rows for {pair}")
        self.impossible = {
            (state, trigger): reason
            for reason, (states, triggers) in (impossible or {}).items()
            for state in states
            for trigger in triggers
        }

    def step(self, state: State, trigger: Trigger, *arguments: Any) -> State:
        """Run the row's action on `arguments` and return the next state."""
        row = self.rows.get((state, trigger))
        if row is None:
            raise InvalidTransition(f"{trigger} in state {state}")
        chosen = row.action(*arguments) if row.action else None
        if len(row.targets) < 2:
            return row.targets[0] if row.targets else state
        if chosen is None or chosen not in row.targets:
            raise InvalidTransition(f"{trigger} in state {state} led to {chosen}")
        return chosen
