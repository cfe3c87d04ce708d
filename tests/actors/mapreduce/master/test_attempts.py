"""How attempts end, and what that costs their task and job."""

import pytest


def scenario(faults, *, expect="SUCCEEDED", config=None, nodes=6, **job):
    return {
        "cluster": {"nodes": nodes},
        "config": {"mapreduce.map.speculative": False} | (config or {}),
        "jobs": [{"name": "j", "example": "sleep", "maps": 4, "map_time": 30} | job],
        "faults": faults,
        "expect": {"jobs": {"j": expect}},
    }


def each_attempt_of(task, kind, **keys):
    when = {"event": "attempt.started", "task": task}
    return {"when": when, "times": "always", "delay": 5, kind: "$attempt"} | keys


@pytest.mark.parametrize("limit", [1, 2, 4])
def test_a_task_fails_the_job_at_its_last_attempt(lab, limit):
    faults = [each_attempt_of("m_000001", "fail")]
    run = lab.check(scenario(faults, expect="FAILED", config={"mapreduce.map.maxattempts": limit}))
    assert run.values("attempt", "attempt.failed") == [f"m_000001_{n}" for n in range(limit)]
    assert "failedMaps:1 failedReduces:0" in run.job.reason


def test_kills_cost_a_task_nothing(lab):
    run = lab.check(scenario([each_attempt_of("m_000001", "kill", times=6)]))
    assert run.job.counters["NUM_KILLED_MAPS"] == 6
    assert run.one("{event: attempt.succeeded, task: m_000001}")["attempt"] == "m_000001_6"


@pytest.mark.parametrize(("percent", "state"), [(24, "FAILED"), (25, "SUCCEEDED")])
def test_a_share_of_failed_maps_is_tolerated(lab, percent, state):
    config = {"mapreduce.map.failures.maxpercent": percent}
    run = lab.check(scenario([each_attempt_of("m_000001", "fail")], expect=state, config=config))
    assert run.job.counters.get("SHUFFLED_MAPS") == (3 if state == "SUCCEEDED" else None)


def test_a_crashed_process_fails_without_a_report(lab):
    run = lab.check(scenario([each_attempt_of("m_000001", "crash", times=1)]))
    states = run.values("state", "{event: attempt.state, attempt: m_000001_0}")
    assert states == ["UNASSIGNED", "ASSIGNED", "RUNNING", "FAILED"]
    assert "137" in run.one("attempt.failed")["reason"]


def test_a_hung_attempt_times_out_though_it_pings(lab):
    run = lab.check(scenario([each_attempt_of("m_000001", "hang", times=1, delay=20)]))
    timeout = run.one("attempt.timed_out")
    assert 600 < timeout["silent_for"] <= 630
    assert run.one("fault.injected")["seq"] in timeout["causes"]
    assert "task timeout set: 600s, taskTimedOut: true" in run.one("attempt.failed")["reason"]


def test_pings_keep_it_alive_when_hadoop_is_told_so(lab):
    faults = [each_attempt_of("m_000001", "hang", times=1, delay=20) | {"for": "20min"}]
    config = {"mapreduce.task.ping-for-liveliness-check.enabled": True}
    assert lab.check(scenario(faults, config=config)).find("attempt.failed") == []


def test_the_first_status_comes_at_the_second_tick(lab):
    run = lab.check(scenario([]))
    began = run.one("{event: attempt.phase, attempt: m_000000_0, phase: map}")["t"]
    first, second, *_ = run.find("{event: attempt.progress, attempt: m_000000_0}")
    assert (first["t"] - began, second["t"] - began) == pytest.approx((12, 18), abs=0.1)
    assert first["progress"] == pytest.approx(0.667 * 12 / 30, abs=0.01)


def test_too_much_memory_is_a_failure(lab):
    run = lab.check(scenario([each_attempt_of("m_000001", "bloat", times=1, memory="1.5GB")]))
    assert "beyond the 'PHYSICAL' memory limit" in run.one("attempt.failed")["reason"]
    lab.check(scenario([], expect="FAILED", map_memory="1100MB"))


@pytest.mark.parametrize(("nodes", "ignored"), [(3, True), (4, False)])
def test_three_failures_blacklist_a_node_unless_it_is_a_third_of_the_cluster(lab, nodes, ignored):
    first = {"event": "attempt.started", "attempt": "m_00000[012]_0"}
    faults = [{"when": first, "times": 3, "fail": "$attempt"}]
    place = {"m_00000[012]_0": "node2"}
    run = lab.check(scenario(faults, nodes=nodes, place=place, reducers=20, map_time=5))
    listing = run.one("node.blacklisted")
    assert (listing["node"], listing["ignored"]) == ("node2", ignored)
    assert bool(run.find("{event: attempt.assigned, type: reduce, node: node2}")) == ignored


def test_a_retried_map_outranks_reducers(lab):
    run = lab.check(scenario([each_attempt_of("m_000001", "fail", times=1)]))
    container = run.one("{event: attempt.assigned, attempt: m_000001_1}")["container"]
    priorities = {each["container"]: each["priority"] for each in run.find("container.allocated")}
    assert priorities[container] == 5


def test_a_killed_job_takes_its_attempts_with_it(lab):
    run = lab.check(scenario([{"at": 20, "kill": "j"}], expect="KILLED"))
    assert run.values("state", "job.state")[-3:] == ["KILL_WAIT", "KILL_ABORT", "KILLED"]
    assert len(run.find("attempt.killed")) == 5
    assert run.find("job_commit.aborted")


def test_a_container_above_the_maximum_kills_the_job(lab):
    run = lab.check(scenario([], expect="KILLED", config={"mapreduce.map.memory.mb": 9000}))
    assert "MAP capability is more than the supported max container" in run.job.reason


def test_an_attempt_on_a_dead_node_is_stopped_in_vain_for_560_seconds(lab):
    place = {"m_000000_0": "node1", "am": "node2", "*": "node3"}
    run = lab.check(scenario([{"at": 15, "crash": "node1"}], place=place))
    assert run.one("attempt.stop_failed")["waited"] == pytest.approx(560, abs=1)
    # The task timeout, after 600s to 630s, comes before the RM's scan at 800s.
    assert "task timeout set" in run.one("attempt.failed")["reason"]


def test_a_crawling_read_or_write_is_still_progress(lab):
    job = {"example": "sort", "input": "tales.txt", "data_scale": 100, "place": {"m_*": "node1"}}
    run = lab.check({"cluster": {"disk": "8KB/s"}, "jobs": [job]})
    assert run.job.duration > 4 * 600
    assert run.find("attempt.timed_out") == []


def test_a_placement_gives_way_to_the_blacklist(lab):
    run = lab.check(
        scenario([each_attempt_of("m_000001", "fail", times=3)], place={"m_*": "node2"})
    )
    assert run.one("{event: attempt.succeeded, task: m_000001}")["node"] != "node2"


def test_a_jobs_counters_wrap_as_longs(lab, tmp_path):
    (tmp_path / "job.py").write_text(
        "def mapper(offset, line, context):\n    context.count('my', 'sum', 2**62 + 1)\n"
    )
    for name in "ab":
        (tmp_path / name).write_text("x\n")
    run = lab.check("jobs: [{python: job.py, input: [a, b], reducers: 0}]", folder=tmp_path)
    assert run.job.counters["my.sum"] == -(2**63) + 2


def test_fetch_failures_stop_a_map_that_has_not_exited(lab):
    done = {"event": "attempt.succeeded", "attempt": "m_000000_0"}
    config = {
        "mapreduce.task.exit.timeout": "1h",
        "mapreduce.reduce.shuffle.max-fetch-failures-notifications": 1,
        "mapreduce.reduce.shuffle.maxfetchfailures": 1,
    }
    faults = [
        {"when": done, "pause": "$attempt"},
        {"when": done, "delay": 0.1, "lose_output": "$attempt"},
    ]
    job = {"name": "j", "example": "wordcount", "input": "tales.txt"}
    run = lab.check({"config": config, "jobs": [job], "faults": faults})
    failed = run.one("{event: attempt.state, attempt: m_000000_0, state: FAILED}")
    assert failed["was"] == "SUCCESS_FINISHING_CONTAINER"
    container = run.one("{event: attempt.assigned, attempt: m_000000_0}")["container"]
    completed = run.one(f"{{event: container.completed, container: {container}}}")
    assert completed["t"] - failed["t"] < 2
