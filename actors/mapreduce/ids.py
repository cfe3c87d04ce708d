"""Names: the log's short ids, Hadoop's full ones, and daemons' addresses."""

from functools import lru_cache
from typing import Final, Literal, NamedTuple

from actors.yarn.records import CLUSTER_TIMESTAMP

TaskType = Literal["map", "reduce"]
MAP: Final = "map"
REDUCE: Final = "reduce"
TASK_TYPES: tuple[TaskType, ...] = (MAP, REDUCE)

ATTEMPTS_PER_AM = 1000


class Who(NamedTuple):
    """The fields that open every event about an attempt."""

    job: str
    task: str
    attempt: str
    type: TaskType
    node: str

    @property
    def address(self) -> str:
        return f"{self.job}/{self.attempt}"


def task_id(kind: TaskType, number: int) -> str:
    return f"{kind[0]}_{number:06}"


def task_of(attempt: str) -> str:
    return attempt.rpartition("_")[0]


def task_number(task_or_attempt: str) -> int:
    return int(task_or_attempt.split("_")[1])


def hadoop_id(prefix: Literal["job", "task", "attempt"], app: int, short: str = "") -> str:
    """For example `attempt_1700000000000_0001_m_000003_0`."""
    return f"{prefix}_{CLUSTER_TIMESTAMP}_{app:04}{'_' if short else ''}{short}"


def client_address(job: str) -> str:
    return f"{job}/client"


@lru_cache(1024)  # One string for all of an AM's tasks stays in the CPU's cache.
def master_address(job: str, number: int) -> str:
    return f"{job}/am{number}"
