"""The RM's records of an application and its attempts, and Hadoop's rules for retrying."""

from dataclasses import dataclass, field

from actors.runtime.configuration import Configuration
from actors.runtime.events import Causes
from actors.yarn.protocol import ApplicationReport, ExitStatus, SubmitApplication
from actors.yarn.records import Container, application_name, attempt_name
from actors.yarn.resourcemanager.states import APP_ENDED
from actors.yarn.resourcemanager.store import SavedApplication

_NOT_THE_APPS_FAULT = (
    ExitStatus.PREEMPTED,
    ExitStatus.ABORTED,
    ExitStatus.DISKS_FAILED,
    ExitStatus.KILLED_BY_RESOURCEMANAGER,
)
_NOT_THE_NODES_FAULT = (None, ExitStatus.SUCCESS, *range(-107, -99))


@dataclass(slots=True, eq=False)
class RMApp:
    submission: SubmitApplication
    state: str = "NEW"
    cause: Causes = ()
    queue: str = ""
    final_status: str = "UNDEFINED"
    diagnostics: str = ""
    attempt: RMAppAttempt | None = None
    attempts: int = 0
    """How many attempts have been given a container."""
    failures: int = 0
    """How many failed attempts count against the limit."""
    failed_nodes: dict[str, None] = field(default_factory=dict)
    nodes: dict[str, None] = field(default_factory=dict)
    """Where it has run, and so must be cleaned up."""

    @property
    def id(self) -> int:
        return self.submission.app

    @property
    def job(self) -> str:
        return self.submission.master.job

    def report(self) -> ApplicationReport:
        state = "FINISHED" if self.state == "FINISHING" else self.state
        master = self.attempt.address if self.attempt and state == "RUNNING" else None
        return ApplicationReport(state, self.final_status, self.diagnostics, master, self.cause)

    def saved(self) -> SavedApplication:
        report = self.report()
        master = self.attempt.master if self.attempt else None
        outcome = report if report.state in APP_ENDED else None
        return SavedApplication(
            self.submission, self.queue, self.attempts, self.failures, master, outcome
        )

    def record_failure(self, node: str, exit_status: int | None) -> bool:
        """Returns whether it counts against the limit. An AM that never exited has no status."""
        if exit_status not in _NOT_THE_NODES_FAULT:
            self.failed_nodes[node] = None
        counted = exit_status not in _NOT_THE_APPS_FAULT
        self.failures += counted
        return counted

    def why_no_retry(self, conf: Configuration, last_failure: str) -> str | None:
        """The application's diagnostics if it has run out of attempts."""
        cap = conf.get_int("yarn.resourcemanager.am.global.max-attempts")
        asked = self.submission.max_attempts
        if asked <= 0:
            asked = conf.get_int("yarn.resourcemanager.am.max-attempts")
        limit = min(asked, cap)
        # A limit of one forbids a second AM, whoever was at fault.
        if limit > 1 and self.failures < limit:
            return None
        limits = "" if limit == cap else f" (global limit ={cap}; local limit is ={limit})"
        return (
            f"Application {application_name(self.id)} failed {limit} times{limits} "
            f"due to {last_failure}. Failing the application."
        )


@dataclass(slots=True, eq=False)
class RMAppAttempt:
    app: RMApp
    number: int
    master: Container | None = None
    state: str = "NEW"
    address: str | None = None
    """Set when its AM registers with this RM."""
    disowned: bool = False
    """Recovered without its work: its AM is refused, and its end awaited."""

    def __str__(self) -> str:
        return attempt_name(self.app.id, self.number)
