"""Has Linux move a large run's memory to huge pages, in which the CPU finds addresses sooner.

Python maps its memory a megabyte at a time, too little for Linux to do this unasked.
"""

import ctypes
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_POLICY = Path("/sys/kernel/mm/transparent_hugepage/enabled")
_ANONYMOUS = re.compile(rb"^(\w+)-(\w+) rw-p \S+ \S+ 0 +(?:\[heap\])?$", re.MULTILINE)
_MADV_COLLAPSE = 25
_SECONDS_BETWEEN_MOVES = 2


@contextmanager
def using_huge_pages() -> Iterator[None]:
    done = threading.Event()

    def keep_moving() -> None:
        while not done.wait(_SECONDS_BETWEEN_MOVES):
            move_to_huge_pages()

    threading.Thread(target=keep_moving, name="huge pages", daemon=True).start()
    try:
        yield
    finally:
        done.set()


def move_to_huge_pages() -> None:
    """Only advice: it changes no byte, and nothing at all where Linux lacks or forbids them."""
    with suppress(OSError):
        if "[never]" not in _POLICY.read_text():
            for edges in _ANONYMOUS.findall(Path("/proc/self/maps").read_bytes()):
                start, end = (int(edge, 16) for edge in edges)
                region = ctypes.c_void_p(start), ctypes.c_size_t(end - start)
                ctypes.CDLL(None).madvise(*region, _MADV_COLLAPSE)
