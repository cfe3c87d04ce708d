"""Loads a Python job as if it had the process to itself, and blames it for what it raises."""

import faulthandler
import gc
import os
import random
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from actors.mapreduce.execution.contract import PythonProgram
from actors.mapreduce.execution.task import Task
from actors.mapreduce.records.errors import TaskFailure

_MODULE = "__job__"
_OURS = tuple(str(Path(__file__).parents[1] / folder) for folder in ("execution", "records"))


class _NotTheirs(BaseException):
    """Carries an error of ours up through the job's frames, past its `except Exception`."""

    def __init__(self, error: Exception) -> None:
        self.error = error


def shielded[T](source: Iterable[T]) -> Iterator[T]:
    """Marks a job's input, so that a full disk or a bug of ours is not blamed on the job."""
    try:
        yield from source
    except Exception as error:
        raise _NotTheirs(error) from None


class UserCode:
    """The job's module. Loading a user's changes the process for good."""

    def __init__(self, program: PythonProgram, task: Task) -> None:
        self._program = program
        source = Path(program.path).read_bytes()
        self._module = ModuleType(_MODULE)
        self._module.__file__ = program.path
        if not program.bundled:
            _take_over_process(program, task)
        sys.modules[_MODULE] = self._module  # so that instances of its classes can be pickled
        with self.blamed("module", lambda: 0.0):
            exec(_compiled(source, program.path), vars(self._module))

    def get(self, name: str) -> Any:
        return vars(self._module).get(name)

    def close(self) -> None:
        """Lets go of its globals, which flushes the files that it left open."""
        vars(self._module).clear()
        if not self._program.bundled:
            gc.collect()

    @contextmanager
    def blamed(self, role: str, progress: Callable[[], float] = lambda: 1.0) -> Iterator[None]:
        try:
            yield
        except _NotTheirs as carrier:
            raise carrier.error from None
        except TaskFailure, GeneratorExit:
            raise
        except BaseException as error:
            raise TaskFailure(self._report(error, role), min(1.0, progress())) from None

    def _report(self, error: BaseException, role: str) -> str:
        """Prints the traceback, less our frames, and sums it up."""
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [frame for frame in report.stack if not _is_ours(frame.filename)]
        os.write(2, "".join(report.format()).encode(errors="replace"))
        what = "".join(traceback.format_exception_only(error)).strip()
        name = self._program.name
        for frame in reversed(report.stack):
            if frame.filename == self._program.path:
                return f"{name}, line {frame.lineno}, in {frame.name}: {what}"
        if role in ("mapper", "combiner", "reducer"):
            return (
                f"{name}: {what}. The {role} must take two arguments and yield (key, value) pairs."
            )
        return f"{name}, in {role}: {what}"


@cache
def _compiled(source: bytes, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)


def _is_ours(filename: str) -> bool:
    return filename.startswith(_OURS) or filename.endswith("contextlib.py")


def _take_over_process(program: PythonProgram, task: Task) -> None:
    os.chdir(task.work_dir)
    os.environ.update(task.environment(task.conf.explicit))
    sys.stdout = sys.stderr  # one stream, written line by line, so that a crash loses nothing
    faulthandler.enable(2, all_threads=False, c_stack=False)
    random.seed(f"{task.setting.seed} {task.setting.properties['mapreduce.task.attempt.id']}")
    sys.argv = [program.name]
    sys.dont_write_bytecode = True  # the job's folder is the user's
    sys.path[:0] = [str(task.work_dir), str(Path(program.path).parent)]
    # The name is free for a module of the job's own: all of ours are loaded already.
    for name in [name for name in sys.modules if name.partition(".")[0] == "actors"]:
        del sys.modules[name]
