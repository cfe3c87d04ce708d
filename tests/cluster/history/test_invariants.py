"""Each invariant catches a planted bug, and is quiet on the same scenario without it."""

import pytest

from actors.mapreduce.committer import VERSION, FileOutputCommitter
from actors.mapreduce.master import app_master, recovery
from actors.mapreduce.master.communicator import RMCommunicator
from actors.mapreduce.master.job import Job
from actors.mapreduce.master.listener import Listener
from actors.mapreduce.master.task import Task
from actors.mapreduce.shuffle.scheduler import ShuffleScheduler
from actors.runtime.events import mapreduce as events
from actors.runtime.units import FOREVER
from actors.yarn.records import Resource
from actors.yarn.schedulers.nodes import ClusterNodeTracker
from cluster.scenario import load

NAP = {"name": "nap", "example": "sleep", "maps": 3, "reducers": 1, "map_time": "10s"}
WORDS = {"name": "words", "example": "wordcount", "input": "tales.txt", "reducers": 2}
V1, V2 = {VERSION: 1}, {VERSION: 2}
RECOVERY = {"yarn.resourcemanager.recovery.enabled": True}


def scenario(job, *faults, config=None, **keys):
    return {"jobs": [job], "faults": list(faults), "config": config or {}} | keys


def an_am_that_grants_to_everyone(patch):
    patch.setattr(Task, "give_slot", lambda *_: None)
    patch.setattr(Listener, "_objection_to_commit", lambda *_: "")


def v1_that_merges_like_v2(patch):
    async def commit_task(self, attempt, on_rename):
        await self._merge(
            await self._dfs.status(self.attempt_path(attempt)), self._output, on_rename
        )

    patch.setattr(FileOutputCommitter, "commit_task", commit_task)


def a_task_commit_that_moves_nothing(patch):
    async def commit_task(*_):
        pass

    patch.setattr(FileOutputCommitter, "commit_task", commit_task)


def a_reducer_that_stops_one_short(patch):
    finished = property(lambda self: len(self.done) >= self.total - 1)
    patch.setattr(ShuffleScheduler, "finished", finished)


def a_reducer_that_copies_twice(patch):
    copy = events.ShuffleFetched

    def twice(*fields):
        return copy(*fields[:-2], fields[-2] * 2, fields[-1] * 2)

    patch.setattr("actors.mapreduce.shuffle.copier.ShuffleFetched", twice)


def a_job_that_commits_before_its_last_task(patch):
    def is_complete(self, *kinds):
        return all(len(self.completed[kind]) >= len(self.tasks[kind]) - 1 for kind in kinds)

    patch.setattr(Job, "_is_complete", is_complete)


def an_am_that_does_not_wait_for_its_commit(patch):
    commit = FileOutputCommitter.commit_job

    async def commit_job(self, on_step):
        self._dfs._daemon.spawn(commit(self, on_step))

    patch.setattr(FileOutputCommitter, "commit_job", commit_job)


def an_am_that_ignores_the_markers(patch):
    patch.setattr(recovery, "MARKERS", ())


def v1_that_repeats_job_commit(patch):
    patch.setattr(FileOutputCommitter, "job_commit_is_repeatable", True)


def a_scheduler_that_overrates(memory, vcores):
    def plant(patch):
        add = ClusterNodeTracker.add

        def overrate(self, name, rack, real):
            return add(self, name, rack, Resource(real[0] * memory, real[1] * vcores))

        patch.setattr(ClusterNodeTracker, "add", overrate)

    return plant


def an_am_that_never_leaves(patch):
    async def unregister(self, _report):
        self.start()
        return True

    patch.setattr(RMCommunicator, "unregister", unregister)
    patch.setattr(app_master, "LINGER", FOREVER)


def a_killed_attempt_that_is_not_replaced(patch):
    patch.setattr(Task, "_add_attempt", only_first(Task._add_attempt))


def only_first(add):
    return lambda self, why, **options: why == "first" and add(self, why, **options)


DRF = {
    "yarn.scheduler.capacity.resource-calculator": (
        "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"
    )
}

# The invariant, what its message says, the bug, and a scenario that brings it out.
PLANTED = [
    ("single-grant", "had that right", an_am_that_grants_to_everyone, "commit-race"),
    ("exclusive-commit", "mixes attempts", v1_that_merges_like_v2, ("mixed-attempts", "v1")),
    (
        "complete-output",
        "without part-r-00000 of r_000000_0",
        a_task_commit_that_moves_nothing,
        scenario(WORDS),
    ),
    (
        "complete-output",
        "r_000000_0 never read m_000002",
        a_reducer_that_stops_one_short,
        scenario(NAP | {"times": {"m_000002": "60s"}}, config={"mapreduce.map.speculative": False}),
    ),
    ("complete-output", "twice", a_reducer_that_copies_twice, scenario(NAP)),
    ("complete-output", "succeeded before", a_job_that_commits_before_its_last_task, scenario(NAP)),
    (
        "no-late-output",
        "words/am1 published /output/words/part-r-00000",
        an_am_that_does_not_wait_for_its_commit,
        scenario(WORDS, config=V1, cluster={"rename_time": "3s"}),
    ),
    (
        "single-job-commit",
        "by AM 1, and again by AM 2",
        an_am_that_ignores_the_markers,
        scenario(NAP, {"when": "job_commit.done", "crash": "am"}, config=V2),
    ),
    (
        "single-job-commit",
        "v1 cannot",
        v1_that_repeats_job_commit,
        scenario(NAP, {"when": "job_commit.step", "crash": "am"}, config=V1),
    ),
    (
        "capacity",
        "MB of its 3072",
        a_scheduler_that_overrates(2, 1),
        scenario(NAP, cluster={"nodes": 1, "memory": "3GB"}),
    ),
    (
        "capacity",
        "3 vcores of its 2",
        a_scheduler_that_overrates(1, 2),
        scenario(NAP, config=DRF, cluster={"nodes": 1, "vcores": 2}),
    ),
    (
        "capacity",
        "never took back",
        an_am_that_never_leaves,
        scenario(NAP),
    ),
    (
        "liveness",
        "r_000000_0 waits for m_000001",
        a_killed_attempt_that_is_not_replaced,
        scenario(NAP, {"when": {"event": "attempt.started", "task": "m_*1"}, "kill": "$attempt"}),
    ),
]


@pytest.mark.parametrize(
    ("invariant", "words", "plant", "source"), PLANTED, ids=[row[1] for row in PLANTED]
)
def test_a_planted_bug_is_caught(invariant, words, plant, source, lab, monkeypatch):
    if not isinstance(source, dict):
        name, variant = (source, None) if isinstance(source, str) else source
        source = load(name, variant=variant)
    assert lab.run(source).summary.violations == ()
    plant(monkeypatch)
    run = lab.run(source)
    found = [each for each in run.summary.violations if words in each.message]
    assert found, run.summary.violations
    assert found[0].invariant == invariant
    assert len(found[0].seqs) > 1
    assert not run.summary.ok


def at(event, **fault):
    return {"when": {"event": event}} | fault


FAIL_A_TASK = {"when": {"event": "attempt.started", "task": "*_000001"}, "times": "always"}
TOLERANT = {"mapreduce.map.failures.maxpercent": 50, "mapreduce.reduce.failures.maxpercent": 50}
SPLIT = {"dfs.blocksize": "16KB"}
APP_KILLED = {"event": "app.state", "state": "KILLED"}

KEPT = {
    "tolerated failures": scenario(
        WORDS, FAIL_A_TASK | {"fail": "$attempt"}, config=TOLERANT | SPLIT
    ),
    "a v2 retry replaces files": scenario(WORDS, at("commit.renamed", crash="$attempt"), config=V2),
    "a grant outlives its attempt": scenario(WORDS, at("commit.granted", kill="$attempt")),
    "recovered reducers": scenario(
        WORDS | {"times": {"r_000001": "40s"}}, at("commit.done", delay="5s", crash="am"), config=V1
    ),
    "an RM that recovers": scenario(NAP, at("attempt.started", restart="rm"), config=RECOVERY),
    "an RM that forgets": scenario(NAP, at("attempt.started", restart="rm")),
    "an RM that stays dead": scenario(NAP, at("am.unregistered", crash="rm")),
    "an RM that stays paused": scenario(NAP, at("am.unregistered", pause="rm")),
    "an RM that dies with full books": scenario(
        NAP, at("container.started", kill="nap"), {"when": APP_KILLED, "crash": "rm"}
    ),
    "a finished AM's node is lost": scenario(NAP, at("am.unregistered", crash="$node")),
    "a finished map's node is lost": scenario(NAP, at("attempt.succeeded", crash="$node")),
    "a job killed in commit": scenario(WORDS, at("commit.renamed", kill="words"), config=V2),
    "stop_at": scenario(NAP, at("attempt.started", hang="$attempt"), stop_at="60s"),
    "vcores that nobody counts": scenario(NAP, cluster={"nodes": 1, "vcores": 1}),
    "uber": scenario(
        NAP, at("attempt.succeeded", crash="am"), config={"mapreduce.job.ubertask.enable": True}
    ),
    "local": scenario(WORDS, config={"mapreduce.framework.name": "local"} | SPLIT),
}


@pytest.mark.parametrize("case", KEPT)
def test_no_alarm_where_hadoop_keeps_its_promise(case, lab):
    summary = lab.run(KEPT[case]).summary
    assert summary.violations == ()
    assert [each for each in summary.unmet if "never struck" in each] == []
