"""Small helpers for sentences."""

from collections.abc import Iterable


def some(names: Iterable[str], limit: int = 3) -> str:
    """`a, b and c`, or `a, b, c and 4 more`."""
    shown = list(names)
    if len(shown) > limit + 1:
        shown[limit:] = [f"{len(shown) - limit} more"]
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def seconds(time: float) -> str:
    return f"{time:,.3f}".rstrip("0").rstrip(".") + " s"


def headline(reason: str) -> str:
    """The first line of a diagnostic."""
    return reason.strip().partition("\n")[0]
