"""Pipes to other processes."""

import contextlib
import fcntl
import sys

DEFAULT_PIPE_BYTES = 64 << 10


def enlarge_pipe(descriptor: int, size: int) -> int:
    """Returns the size that it has, which not every system lets a process choose."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            return fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, size)
    return DEFAULT_PIPE_BYTES
