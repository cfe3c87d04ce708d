"""What a job's client does and learns."""

from actors.runtime.events.base import JobEvent


class JobStaged(JobEvent, frozen=True, tag="job.staged"):
    """The client computed the splits and put the job's files in `staging`."""

    splits: int
    staging: str


class JobSubmitted(JobEvent, frozen=True, tag="job.submitted"):
    """The client handed the job over. `id` is Hadoop's, and `output` is its folder in HDFS."""

    id: str
    user: str
    queue: str
    maps: int
    reduces: int
    output: str
    committer: int


class JobProgress(JobEvent, frozen=True, tag="job.progress"):
    """The client saw the percentages change."""

    map: int
    reduce: int


class JobEnded(JobEvent, frozen=True):
    reason: str
    counters: dict[str, int]


class JobSucceeded(JobEnded, frozen=True, tag="job.succeeded"):
    """The client learned that the job succeeded."""


class JobFailed(JobEnded, frozen=True, tag="job.failed"):
    """The client learned that the job failed, or could not submit it or find it again."""


class JobKilled(JobEnded, frozen=True, tag="job.killed"):
    """The client learned that the job was killed."""
