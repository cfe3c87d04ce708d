"""Asks the scheduler and the data path what they would refuse, and finds the line to blame."""

import re

from actors.mapreduce.execution.check import check
from actors.mapreduce.framework import runs_locally
from actors.runtime.configuration import Configuration
from actors.yarn import schedulers
from cluster.scenario import limits
from cluster.scenario.document import Document
from cluster.scenario.errors import Mistake, Place, ScenarioError, under
from cluster.scenario.jobs import Job
from cluster.scenario.settings import ALLOCATION_FILE, Setting, Settings


def check_scheduler(conf: Configuration, settings: Settings, document: Document) -> None:
    try:
        schedulers.check(conf)
    except ValueError as error:
        cause, file = str(error), conf.get_str(ALLOCATION_FILE)
        if file and (in_file := re.match(rf"{re.escape(file)}:(\d+): ", cause)):
            raise ScenarioError(Place(file, int(in_file[1])), cause[in_file.end() :]) from None
        related = {name: each for name, each in settings.items() if "scheduler" in name}
        raise ScenarioError(_blame(cause, related) or document.place(()), cause) from None


def check_program(
    job: Job, index: int, inherited: Settings, own: Settings, document: Document
) -> None:
    try:
        if job.program:
            check(job.program, job.configuration)
    except ValueError as error:
        keys = {
            key: Setting(value, document.place(("jobs", index, key)))
            for key in ("mapper", "combiner", "reducer", "python")
            if (value := getattr(job.spec, key))
        }
        place = _blame(str(error), inherited | own | keys) or document.place(("jobs", index))
        raise ScenarioError(place, str(error)) from None


def _blame(cause: str, settings: Settings) -> Place | None:
    """The place of the setting whose name and value the message quotes most of."""

    def quoted(name: str) -> int:
        texts = (name, settings[name].value.strip(), *name.split(".")[2:])
        return sum(len(text) for text in texts if text in cause)

    name = max(settings, key=quoted, default=None)
    return settings[name].place if name and quoted(name) else None


def count_tasks(job: Job, earlier: int) -> int:
    """Its tasks and those of earlier jobs, which must stay within the limit."""
    tasks = earlier + job.estimate_tasks()
    if tasks > limits.TASKS:
        cause = f"makes about {tasks:,} tasks or blocks in all; the limit is {limits.TASKS:,}"
        raise Mistake(cause)
    return tasks


def check_queues(jobs: list[Job], conf: Configuration) -> None:
    """Each job has a queue to enter."""
    accepted: set[tuple[str, str]] = set()
    for index, job in enumerate(jobs):
        queue = job.configuration.get_str("mapreduce.job.queuename")
        user = job.configuration.get_str("mapreduce.job.user.name")
        on_yarn = not runs_locally(job.configuration)
        if on_yarn and (queue, user) not in accepted:
            with under("jobs", index, "queue"):
                schedulers.check_queue(conf, queue, user)
            accepted.add((queue, user))
