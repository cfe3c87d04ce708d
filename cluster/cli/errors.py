"""Exit statuses, and the one place where exceptions become them."""

import errno
import os
import shutil
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

lazy from cluster.history.reader import LogError
lazy from cluster.scenario import ScenarioError
lazy from cluster.scenario.errors import printable

UNMET, BAD_INPUT, BUG = 1, 2, 3
CLOSED_PIPE = 141
"""As a shell reports a death by SIGPIPE."""


@contextmanager
def exit_on_error() -> Iterator[None]:
    try:
        with _flushing_stdout():
            yield
    except BrokenPipeError:
        sys.exit(CLOSED_PIPE)
    except Exception as error:
        if cause := _cause(error):
            _exit(BAD_INPUT, cause, *getattr(error, "__notes__", ()))
        traceback.print_exception(error)
        _exit(BUG, "this is a bug in yarnlab, not an effect of the scenario. Please report it.")


@contextmanager
def _flushing_stdout() -> Iterator[None]:
    """Left to Python's own exit, a failure to write would show as a traceback."""
    try:
        yield
    except SystemExit as leaving:
        if isinstance(leaving.__context__, BrokenPipeError):  # which Typer and Rich call status 1
            raise leaving.__context__ from None
        raise
    finally:
        try:
            print(end="", flush=True)
        except OSError:
            _discard(sys.stdout)
            raise


def _discard(stream: TextIO) -> None:
    """So that Python does not try again, as it exits, to write what is left."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _cause(error: Exception) -> str | None:
    """What is wrong with the user's input or machine, or None if yarnlab is at fault."""
    match error:
        case ScenarioError() | LogError():
            return str(error)
        case shutil.Error(args=[[(_, _, str(first_failure)), *_]]):  # of copying a folder
            return printable(first_failure)
        case OSError(strerror=str(cause), filename=file) if file:
            return f"{file}: {cause}"
        case OSError(errno=errno.ENOSPC | errno.EDQUOT, strerror=cause):  # a write names no file
            return f"{cause}, either where the results go or for scratch files under TMPDIR"
        case OSError(strerror=cause):
            return cause
    return None


def _exit(status: int, *messages: str) -> None:
    try:
        for message in messages:
            print(f"yarnlab: {message}", file=sys.stderr)
    except OSError:
        _discard(sys.stderr)
    sys.exit(status)
