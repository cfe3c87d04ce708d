"""Short ids of tasks, attempts and AMs, and tables keyed by them."""

import fnmatch
import re
from collections.abc import Mapping

from actors.mapreduce.ids import task_of
from cluster.scenario.errors import Mistake

AM = re.compile(r"am([1-9][0-9]{0,3})?")
TASK = re.compile(r"[mr]_[0-9]{6}")
TASK_OR_ATTEMPT = re.compile(r"[mr]_[0-9]{6}(_(0|[1-9][0-9]{0,8}))?")
TASK_GLOB = re.compile(r"(?=.*[*?\[])[mr*?\[][mr_0-9*?\[\]!-]*")
_LOOSE = re.compile(r"(?:.*_)?([mr])(?:ap|educe)?_?([0-9]{1,6})(_[0-9]+)?")


def is_task_glob(text: str) -> bool:
    """Whether it is a task's id, an attempt's id, or a glob over them."""
    return bool(TASK_OR_ATTEMPT.fullmatch(text) or TASK_GLOB.fullmatch(text))


def intended_id(text: str) -> str | None:
    """The short id that `m_3_0`, or Hadoop's full id, stands for."""
    loose = _LOOSE.fullmatch(text[:100])
    return loose and f"{loose[1]}_{int(loose[2]):06}{loose[3] or ''}"


def check_task_glob(text: str) -> str:
    if not is_task_glob(text):
        raise Mistake(
            f"{text[:60]!r} is not a task (m_000003), an attempt (r_000000_1) or a glob (m_*)",
            suggestion=intended_id(text),
        )
    return text


class IdTable[T]:
    """Values by id or glob. An attempt's own id wins, then its task's, then the first glob."""

    def __init__(self, values: Mapping[str, T]) -> None:
        self._values = values
        self._globs = [(key, value) for key, value in values.items() if TASK_GLOB.fullmatch(key)]

    def get(self, attempt: str) -> T | None:
        """The value for an attempt such as `m_000003_0`, or an AM attempt such as `am1`."""
        if attempt.startswith("am"):
            return self._values.get(attempt, self._values.get("am"))
        task = task_of(attempt)
        for key in (attempt, task):
            if key in self._values:
                return self._values[key]
        for glob, value in self._globs:
            if fnmatch.fnmatchcase(attempt, glob) or fnmatch.fnmatchcase(task, glob):
                return value
        return None
