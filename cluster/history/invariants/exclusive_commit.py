"""A task's published files all come from one attempt."""

from actors.mapreduce.ids import task_of
from actors.runtime.events import Record, mapreduce
from cluster.history.fold import on
from cluster.history.invariants.base import Invariant
from cluster.wording import some


class ExclusiveCommit(Invariant):
    """Judged when the job ends: until then, a retry may be replacing files one by one."""

    name = "exclusive-commit"

    @on(mapreduce.JobEnded)
    def _check(self, record: Record) -> None:
        job = self.state.jobs[record["job"]]
        files = self.state.files.published(job)
        tasks: dict[str, dict[str, list[str]]] = {}
        for name, file in files.items():
            if attempt := file.attempt:
                tasks.setdefault(task_of(attempt), {}).setdefault(attempt, []).append(name)
        for task, writers in tasks.items():
            if len(writers) > 1:
                shares = (f"{each} wrote {some(names)}" for each, names in sorted(writers.items()))
                self.report(
                    (job.name, task),
                    f"The output of {job.name} mixes attempts of {task}: {'; '.join(shares)}.",
                    *(files[names[0]].seq for names in writers.values()),
                    record["seq"],
                )
