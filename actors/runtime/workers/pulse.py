"""How running work shows the wall-clock guard that it is getting somewhere."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager

_beats = 0
_probes: list[Callable[[], object]] = []


def beat() -> None:
    """Some input was read or some output written."""
    global _beats
    _beats += 1


def beating[T](items: Iterable[T]) -> Iterator[T]:
    """Passes items on, with a beat for each."""
    for item in items:
        beat()
        yield item


@contextmanager
def watching(probe: Callable[[], object]) -> Iterator[None]:
    """Count any change in `probe()` as a beat: for loops too tight to call `beat`."""
    _probes.append(probe)
    try:
        yield
    finally:
        _probes.remove(probe)


def busy() -> AbstractContextManager[None]:
    """Count all the time as progress: for a long step that is sure to end."""
    return watching(time.monotonic)


def reading() -> object:
    """A value that differs from the last one if there has been progress since."""
    return _beats, [probe() for probe in tuple(_probes)]
