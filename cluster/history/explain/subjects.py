"""From an id as a person types it to the thing that it names."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from cluster.history.explain.facts import Facts
from cluster.history.state import Job
from cluster.scenario import ScenarioError
from cluster.scenario.errors import Place, closest
from cluster.scenario.ids import intended_id
from cluster.wording import some

_HADOOP_ID = re.compile(r"(job|application|task|attempt|appattempt)_(\d+_\d+)(?:_(\w{1,30}))?")


class UnknownId(ScenarioError):
    """An id that names nothing in the run, or more than one thing."""

    def __init__(self, text: str, cause: str, suggestion: str | None = None) -> None:
        super().__init__(Place(text[:100]), cause, suggestion)


class Subject(NamedTuple):
    kind: Literal["job", "task", "attempt", "am", "node"]
    job: str
    name: str


def _split(text: str, jobs: Iterable[Job]) -> tuple[str, str]:
    """The job, if the id says, and the short id."""
    full = _HADOOP_ID.fullmatch(text)
    if full and (job := next((each.name for each in jobs if each.id == f"job_{full[2]}"), "")):
        if full[1] == "appattempt":
            return job, f"am{(full[3] or '').lstrip('0')}"
        return job, full[3] or ""
    job, _, name = text.rpartition("/")
    return job, name


def find(facts: Facts, text: str) -> Subject:
    jobs, nodes = facts.state.jobs, facts.state.nodes
    if text in jobs:
        return Subject("job", text, "")
    if text in nodes:
        return Subject("node", "", text)
    job, name = _split(text, jobs.values())
    if job and job not in jobs:
        meant = closest(job, jobs)
        raise UnknownId(text, "no such job in this run", meant and f"{meant}/{name}")
    scope = [jobs[job]] if job else list(jobs.values())
    found = [subject for each in scope if (subject := _within(facts, each, name))]
    if len(found) > 1:
        choices = some(f"{each.job}/{name}" for each in found)
        raise UnknownId(text, f"several jobs have one; choose from {choices}")
    if not found:
        raise UnknownId(text, "names nothing in this run", _suggest(facts, scope, name))
    return found[0]


def _within(facts: Facts, job: Job, name: str) -> Subject | None:
    if name in job.attempts:
        return Subject("attempt", job.name, name)
    if (job.name, name) in facts.attempts_of:
        return Subject("task", job.name, name)
    if name == "am" and job.masters:
        name = f"am{max(job.masters)}"
    if re.fullmatch(r"am\d+", name) and facts.trails.about(job.name, name):
        return Subject("am", job.name, name)
    return None if name else Subject("job", job.name, "")


def _suggest(facts: Facts, scope: list[Job], name: str) -> str | None:
    several = len(facts.state.jobs) > 1
    if meant := intended_id(name):
        # The attempt itself, or else its task's last, or else the last task of its type.
        for prefix in (meant, meant[:8], meant[0]):
            for job in scope:
                ids = job.attempts if meant[8:] else [each.task for each in job.attempts.values()]
                if last := max((each for each in ids if each.startswith(prefix)), default=None):
                    return f"{job.name}/{last}" if several else last
    masters = (f"am{number}" for job in scope for number in job.masters)
    return closest(name, [*facts.state.jobs, *facts.state.nodes, *masters], cutoff=0.5)
