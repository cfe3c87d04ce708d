"""What is wrong with a scenario, and where."""

import difflib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from cluster.wording import some

type KeyPath = tuple[str | int, ...]
"""The keys and list indexes that lead to a value."""


class Place(NamedTuple):
    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"


class ScenarioError(ValueError):
    """Bad input. Its text is one line, fit to show as it is."""

    def __init__(self, place: Place, cause: str, suggestion: str | None = None) -> None:
        super().__init__(place, cause, suggestion)
        self.place = place
        self.file, self.line = place
        self.cause = cause
        self.suggestion = suggestion

    def __str__(self) -> str:
        return printable(f"{self.place}: {_with_suggestion(self.cause, self.suggestion)}")


class Mistake(ValueError):
    """A fault in a value, before its file and line are known. `path` leads to the value."""

    def __init__(self, cause: str, *path: str | int, suggestion: str | None = None) -> None:
        super().__init__(_with_suggestion(cause, suggestion))
        self.cause = cause
        self.path: KeyPath = path
        self.suggestion = suggestion


@contextmanager
def under(*path: str | int) -> Iterator[None]:
    """Blames the value at `path` for a ValueError."""
    try:
        yield
    except Mistake as mistake:
        mistake.path = path + mistake.path
        raise
    except ScenarioError:
        raise
    except ValueError as error:
        raise Mistake(str(error), *path) from None


def closest(word: str, known: Collection[str], cutoff: float = 0.6) -> str | None:
    lowered = {each.lower(): each for each in known}
    matches = difflib.get_close_matches(word[:200].lower(), lowered, n=1, cutoff=cutoff)
    return lowered[matches[0]] if matches else None


def unknown(what: str, word: str, known: Collection[str], *path: str | int) -> Mistake:
    """The mistake for a name that is not among `known`: it suggests one, or else lists them."""
    cause = f"unknown {what} {word[:100]!r}"
    suggestion = closest(word, known)
    if known and suggestion is None:
        cause += f"; known: {some(known, 16)}"
    return Mistake(cause, *path, suggestion=suggestion)


def printable(text: str) -> str:
    """Keeps a user's control characters from reaching a terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def _with_suggestion(cause: str, suggestion: str | None) -> str:
    return cause if suggestion is None else f"{cause}; did you mean {suggestion!r}?"
