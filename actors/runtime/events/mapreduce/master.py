"""The MRAppMaster: its life, its decisions about the whole job, and job commit."""

from actors.runtime.events.base import JobEvent


class AMEvent(JobEvent, frozen=True):
    am: int
    node: str


class AMStarted(AMEvent, frozen=True, tag="am.started"):
    """An MRAppMaster began. `mode` is `yarn`, `uber` or `local`."""

    mode: str


class AMRegistered(AMEvent, frozen=True, tag="am.registered"):
    """The RM accepted the AM."""


class AMRecovered(AMEvent, frozen=True, tag="am.recovered"):
    """A later AM read the commit `markers` and the history, which held `tasks` finished tasks."""

    markers: list[str]
    tasks: int


class AMUnregistered(AMEvent, frozen=True, tag="am.unregistered"):
    """The AM told the RM the job's final `state`."""

    state: str


class AMStopped(AMEvent, frozen=True, tag="am.stopped"):
    """The AM left in an orderly way."""

    reason: str


class JobState(JobEvent, frozen=True, tag="job.state"):
    """The job's state in AM number `am` changed."""

    am: int
    was: str
    state: str
    trigger: str


class JobCommitStarted(AMEvent, frozen=True, tag="job_commit.started"):
    """The AM wrote COMMIT_STARTED."""


class JobCommitStep(AMEvent, frozen=True, tag="job_commit.step"):
    """Job commit took a `step`: `rename` (to `path`), `cleanup` or `success` (wrote _SUCCESS)."""

    step: str
    path: str


class JobCommitDone(AMEvent, frozen=True, tag="job_commit.done"):
    """The AM wrote COMMIT_SUCCESS."""


class JobCommitFailed(AMEvent, frozen=True, tag="job_commit.failed"):
    """Job commit raised an error."""

    reason: str


class JobAborted(AMEvent, frozen=True, tag="job_commit.aborted"):
    """The AM ran abortJob, which removes `_temporary`."""

    reason: str


class NodeBlacklisted(JobEvent, frozen=True, tag="node.blacklisted"):
    """The AM stopped using a node. The list is `ignored` once it covers too much of the cluster."""

    node: str
    failures: int
    ignored: bool


class ReducesRamped(JobEvent, frozen=True, tag="reduces.ramped"):
    """The AM asked for `change` more reduce containers; if negative, it withdrew requests."""

    change: int
    reason: str


class SpeculationDeclined(JobEvent, frozen=True, tag="speculation.declined"):
    """The reason changed why a task, or with no `task` a whole type, gets no backup."""

    type: str
    task: str
    reason: str
