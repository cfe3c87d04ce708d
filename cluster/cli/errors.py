"""Exit statuses, and the one place where exceptions become them."""

import errno
import shutil
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

UNMET, BAD_INPUT, BUG = 1, 2, 3


@contextmanager
def exit_on_error() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if cause := _cause(error):
            _exit(BAD_INPUT, cause, *getattr(error, "__notes__", ()))
        traceback.print_exception(error)
        _exit(BUG, "this is a bug in yarnlab, not an effect of the scenario. Please report it.")


def _cause(error: Exception) -> str | None:
    """What is wrong with the user's input or machine, or None if yarnlab is at fault."""
    from cluster.history.reader import LogError
    from cluster.scenario import ScenarioError
    from cluster.scenario.errors import printable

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
    for message in messages:
        print(f"yarnlab: {message}", file=sys.stderr)
    sys.exit(status)
