"""Feeds triggers to the job, its tasks and their attempts, one at a time and in order."""

from collections import deque
from typing import Any

from actors.mapreduce.master.attempt import Attempt
from actors.mapreduce.master.attempt_table import ATTEMPT_TABLE
from actors.mapreduce.master.job import Job
from actors.mapreduce.master.job_table import JOB_TABLE
from actors.mapreduce.master.task import Task
from actors.mapreduce.master.task_table import TASK_TABLE
from actors.runtime.daemon import Daemon
from actors.runtime.events import Causes
from actors.runtime.statemachine import Table

type Entity = Job | Task | Attempt

_TABLES: dict[type, Table[Any, Any]] = {Job: JOB_TABLE, Task: TASK_TABLE, Attempt: ATTEMPT_TABLE}


class Dispatcher:
    """All that one trigger sets off is settled before the AM opens its next message."""

    def __init__(self, daemon: Daemon) -> None:
        self._log = daemon.world.log
        self._queue: deque[tuple[Entity, str, tuple[object, ...], Causes]] = deque()

    def __call__(self, entity: Entity, trigger: str, *news: object) -> None:
        log, queue = self._log, self._queue
        cause = log.cause
        queue.append((entity, trigger, news, cause))
        if len(queue) > 1:
            return
        while queue:
            entity, trigger, news, log.cause = queue[0]
            was = entity.state
            entity.state = _TABLES[type(entity)].step(was, trigger, entity, *news)
            if entity.state is not was:
                entity.log_transition(was, trigger)
            queue.popleft()
        log.cause = cause
