"""Keeps Python's cycle collector from going over a large cluster again and again."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 4_000_000


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Of runs that overlap, the first sets the threshold and puts it back."""
    usual = gc.get_threshold()
    if not 0 < usual[0] < _OBJECTS_BETWEEN_COLLECTIONS:
        yield
        return
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
