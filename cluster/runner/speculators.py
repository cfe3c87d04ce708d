"""A user's own speculator: the one piece of a user's code that runs in the emulator."""

import runpy
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from actors.mapreduce.execution import scripts
from actors.mapreduce.speculation import SPECULATORS, Backup, Speculator, Stage, TaskView
from cluster.scenario import Job, ScenarioError
from cluster.scenario.errors import Place, closest


def load_speculator(job: Job) -> type[Speculator]:
    if job.speculator_file is None:
        return SPECULATORS[job.speculator]
    place = Place(_written_name(job))
    if scripts.is_utf16(scripts.first_line(job.speculator_file)):
        raise ScenarioError(place, scripts.SAVED_AS_UTF16)
    names = runpy.run_path(str(job.speculator_file), run_name="speculator")
    found = names.get(job.speculator)
    if found is None:
        raise ScenarioError(place, f"defines no {job.speculator}", closest(job.speculator, names))
    if not (isinstance(found, type) and issubclass(found, Speculator)) or found.__abstractmethods__:
        cause = f"{job.speculator} must subclass cluster.Speculator and define judge(task, stage)"
        raise ScenarioError(place, cause)
    judge = found.judge

    def checked(self: Speculator, task: TaskView, stage: Stage) -> Backup | str:
        verdict = judge(self, task, stage)
        if not isinstance(verdict, Backup | str):
            raise ScenarioError(place, f"judge must return a Backup or a string, not {verdict!r}")
        return verdict

    return type(found.__name__, (found,), {"judge": checked})


@contextmanager
def blaming_speculators(jobs: Iterable[Job]) -> Iterator[None]:
    """Turns an exception from a user's speculator into bad input, at its line."""
    files = {str(job.speculator_file): _written_name(job) for job in jobs if job.speculator_file}
    try:
        yield
    except Exception as error:
        frames: list[tuple[str, int | None]] = [
            (frame.f_code.co_filename, line)
            for frame, line in traceback.walk_tb(error.__traceback__)
        ]
        if isinstance(error, SyntaxError):
            frames.append((error.filename or "", error.lineno))
        for file, line in reversed(frames):
            if file in files:
                cause = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
                raise ScenarioError(Place(files[file], line), cause) from error
        raise


def _written_name(job: Job) -> str:
    return job.spec.speculator.rpartition(":")[0]
