"""AMs and RMs that die, and what the next one knows."""

import pytest

WORDS = {"name": "j", "example": "wordcount", "input": "tales.txt", "reducers": 2}
AFTER_THE_MAPS = {"when": {"event": "attempt.phase", "phase": "reduce"}, "delay": 3}


def scenario(faults, *, expect="SUCCEEDED", **config):
    return {
        "config": {"dfs.blocksize": "16KB"} | config,
        "jobs": [WORDS | {"reduce_time": 20}],
        "faults": faults,
        "expect": {"jobs": {"j": expect}},
    }


@pytest.fixture(scope="module")
def right_files(lab):
    return [(file.name, file.digest) for file in lab.check(scenario([])).job.files]


@pytest.mark.parametrize("committer", [1, 2])
def test_a_second_am_keeps_finished_tasks(lab, right_files, committer):
    config = {"mapreduce.fileoutputcommitter.algorithm.version": committer}
    run = lab.check(scenario([AFTER_THE_MAPS | {"crash": "am"}], **config))
    assert run.values("task", "attempt.recovered") == [f"m_00000{n}" for n in range(4)]
    assert sorted(run.values("attempt", "commit.done")) == ["r_000000_1000", "r_000001_1000"]
    assert [(file.name, file.digest) for file in run.job.files] == right_files
    assert run.job.counters["MAP_INPUT_RECORDS"] == 1200


def test_without_recovery_it_starts_again(lab):
    config = {"yarn.app.mapreduce.am.job.recovery.enable": False}
    run = lab.check(scenario([AFTER_THE_MAPS | {"crash": "am"}], **config))
    assert len(run.find("{event: attempt.succeeded, attempt: m_*_1000}")) == 4


def test_two_dead_ams_fail_the_job(lab):
    faults = [{"when": "am.registered", "times": 2, "crash": "am"}]
    assert "failed 2 times" in lab.check(scenario(faults, expect="FAILED")).job.reason


def test_an_rm_without_recovery_forgets_the_job(lab):
    run = lab.check(scenario([AFTER_THE_MAPS | {"restart": "rm"}], expect="FAILED"))
    assert run.find("job_commit.started") == []
    assert "forgotten" in run.job.reason


def test_work_survives_a_work_preserving_restart(lab, right_files):
    config = {"yarn.resourcemanager.recovery.enabled": True}
    run = lab.check(scenario([AFTER_THE_MAPS | {"crash": "rm", "for": 5}], **config))
    assert run.values("am", "am.registered") == [1, 1]
    assert run.find("attempt.killed") == run.find("attempt.failed") == []
    assert [(file.name, file.digest) for file in run.job.files] == right_files


def test_a_job_fails_clearly_when_no_replica_is_left(lab):
    data = scenario([{"when": "am.registered", "crash": "store"}], expect="FAILED")
    data["cluster"] = {"nodes": {"store": 5, "work": 1}}
    data["config"] |= {"dfs.blocksize": "4KB", "dfs.client.socket-timeout": "2s"}
    data["jobs"] = [WORDS | {"place": {"am": "work", "*": "work"}}]
    reasons = lab.check(data).values("reason", "attempt.failed")
    assert reasons
    assert all("Could not obtain block" in reason for reason in reasons)


@pytest.mark.parametrize(("tries", "state"), [(1, "FAILED"), (2, "SUCCEEDED")])
def test_v2_may_try_its_job_commit_again(lab, tries, state):
    cut = {"when": "job_commit.started", "drop": "hdfs", "from": "am", "for": 150}
    config = {"mapreduce.fileoutputcommitter.failures.attempts": tries}
    assert lab.check(scenario([cut], expect=state, **config)).job.state == state


def test_an_am_that_sleeps_through_its_replacement_finds_its_commit_window_shut(lab):
    run = lab.check(scenario([{"when": "job_commit.started", "pause": "$node", "for": "20min"}]))
    assert set(run.values("am", "job_commit.step")) == {2}


def uber(*faults, **config):
    job = {"example": "sleep", "maps": 2, "reducers": 1, "map_time": 5, "reduce_time": 5}
    config |= {"mapreduce.job.ubertask.enable": True}
    return {"config": config, "jobs": [job], "faults": list(faults)}


@pytest.mark.parametrize(("recovery", "state"), [(True, "FAILED"), (False, "SUCCEEDED")])
def test_an_uber_am_runs_a_reducer_only_after_running_every_map_itself(lab, recovery, state):
    crash = {"when": "attempt.succeeded", "delay": 1, "crash": "am"}
    run = lab.run(uber(crash, **{"yarn.app.mapreduce.am.job.recovery.enable": recovery}))
    assert run.job.state == state


def test_an_uber_reducer_does_not_wait_for_a_map_that_is_killed_after_it_succeeded(lab):
    run = lab.run(
        uber({"when": {"event": "attempt.started", "type": "reduce"}, "kill": "m_000000"})
    )
    assert run.one("{event: attempt.succeeded, type: reduce}")
    assert run.summary.ended == "finished"


def test_a_recovered_task_brings_its_losers_counters_but_not_its_locality(lab):
    job = {"example": "sleep", "maps": 3, "map_time": 20, "reduce_time": 100}
    jobs = [job | {"times": {"m_000002_0": 300}}]
    counters = lab.check({"jobs": jobs, "faults": [{"at": 90, "crash": "am"}]}).job.counters
    assert (counters["TOTAL_LAUNCHED_MAPS"], counters["NUM_KILLED_MAPS"]) == (4, 1)
    assert "OTHER_LOCAL_MAPS" not in counters
