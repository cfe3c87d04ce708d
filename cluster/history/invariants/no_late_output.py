"""Nothing is published or changed after the job ended."""

from actors.mapreduce.committer import PENDING
from actors.runtime.events import Record, hdfs, mapreduce
from cluster.history.fold import on
from cluster.history.invariants.base import Invariant
from cluster.history.state import ClusterState, Job
from cluster.wording import seconds


class NoLateOutput(Invariant):
    """A job has ended when its client knows. Readers skip `_temporary`, so litter there is free."""

    name = "no-late-output"

    def __init__(self, state: ClusterState) -> None:
        super().__init__(state)
        self._ended: dict[str, Job] = {}

    @on(mapreduce.JobEnded)
    def _close(self, record: Record) -> None:
        job = self.state.jobs[record["job"]]
        self._ended[job.output] = job

    @on(hdfs.FileCreated, hdfs.Renamed)
    def _publish(self, record: Record) -> None:
        self._check(record, "published", record.get("to") or record["path"])

    @on(hdfs.Deleted, hdfs.Renamed)
    def _remove(self, record: Record) -> None:
        self._check(record, "removed", record["path"])

    def _check(self, record: Record, deed: str, path: str) -> None:
        names = path.split("/", 4)
        job = self._ended.get("/".join(names[:3]))
        if job and job.end and names[3:4] != [PENDING]:
            late = seconds(record["t"] - job.end["t"])
            message = f"{record['by']} {deed} {path} {late} after {job.name} {job.state}."
            self.report((job.name, record["by"]), message, job.end["seq"], record["seq"])
