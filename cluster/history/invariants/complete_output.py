"""A job that succeeded published all of every successful task, and reducers read each map once."""

import re
from collections import defaultdict
from functools import cache

from actors.mapreduce.ids import MAP, REDUCE, task_id, task_number, task_of
from actors.runtime.events import Record, mapreduce
from cluster.history.fold import on
from cluster.history.invariants.base import Invariant
from cluster.history.state import ClusterState, Job
from cluster.wording import some

_MAP = re.compile(r"m_[0-9]{1,7}(_[0-9]+)?")


class CompleteOutput(Invariant):
    name = "complete-output"

    def __init__(self, state: ClusterState) -> None:
        super().__init__(state)
        # By job and reduce attempt. There are maps times reducers of these facts: one bit each.
        self._read: dict[tuple[str, str], int] = defaultdict(int)
        self._read_again: dict[tuple[str, str], tuple[str, int]] = {}
        self._number = cache(_map_number)

    @on(mapreduce.ShuffleFetched)
    def _fetch(self, record: Record) -> None:
        reducer = record["job"], record["attempt"]
        read = self._read[reducer]
        for attempt in record["maps"]:
            before, read = read, read | 1 << self._number(attempt)
            if read == before:
                self._read_again.setdefault(reducer, (task_of(attempt), record["seq"]))
        self._read[reducer] = read

    @on(mapreduce.JobSucceeded)
    def _check(self, record: Record) -> None:
        job = self.state.jobs[record["job"]]
        self._check_tasks(job, record["seq"])
        self._check_files(job, record["seq"])
        self._check_reads(job, record["seq"])

    def _check_tasks(self, job: Job, end: int) -> None:
        # A map that the reducers have read may be killed, and begin again, during job commit.
        tasks = [task for task in job.tasks.values() if task.type == REDUCE or not job.reduces]
        ended = ("SUCCEEDED", "FAILED", "KILLED")
        if unfinished := [task for task in tasks if task.state not in ended]:
            message = f"{job.name} succeeded before {some(task.id for task in unfinished)} ended."
            self.report((job.name, "tasks"), message, unfinished[0].seq, end)

    def _check_files(self, job: Job, end: int) -> None:
        published: dict[str, set[str]] = defaultdict(set)
        writers: dict[str, set[str]] = defaultdict(set)
        for name, file in self.state.files.published(job).items():
            published[task_of(file.attempt)].add(name)
            writers[task_of(file.attempt)].add(file.attempt)
        for task in job.tasks.values():
            # A late committer may have replaced the winner's files with a whole set of its own.
            if task.winner and not any(
                published[task.id].issuperset(job.attempts[attempt].files)
                for attempt in (task.winner, *writers[task.id])
            ):
                missing = sorted(set(job.attempts[task.winner].files) - published[task.id])
                message = f"{job.name} succeeded without {some(missing)} of {task.winner}."
                self.report((job.name, task.id), message, task.seq, end)

    def _check_reads(self, job: Job, end: int) -> None:
        needed = (1 << job.maps) - 1
        for master in job.masters.values():
            for task in master.tasks.values():
                if task.type == MAP and task.state == "FAILED":  # a tolerated failure
                    needed &= ~(1 << _map_number(task.id))
        for task in job.tasks.values():
            if task.type != REDUCE or not task.winner:
                continue
            reducer, opening = (job.name, task.winner), f"{job.name} succeeded, but {task.winner}"
            if unread := needed & ~self._read[reducer]:
                bits = enumerate(reversed(f"{unread:b}"))
                maps = (task_id(MAP, n) for n, bit in bits if bit == "1")
                self.report(reducer, f"{opening} never read {some(maps)}.", task.seq, end)
            if again := self._read_again.get(reducer):
                self.report(reducer, f"{opening} read {again[0]} twice.", again[1], end)


def _map_number(name: str) -> int:
    if not _MAP.fullmatch(name):
        raise KeyError(name)  # which the reader blames on the line
    return task_number(name)
