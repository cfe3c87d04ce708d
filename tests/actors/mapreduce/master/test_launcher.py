"""What calls to NodeManagers cost a job, when those do not answer."""

import pytest

SILENCE = 19 * 20 + 18 * 10
"""Nineteen connections that time out, and the pauses between them."""
NO_BACKUPS = {"mapreduce.map.speculative": False}


def scenario(faults, config=NO_BACKUPS, **job):
    place = {"am": "node1", "m_000000_0": "node2", "m_*": "node3"}
    usual = {"name": "j", "example": "sleep", "maps": 1, "reducers": 0, "map_time": 30}
    return {"config": config, "jobs": [usual | {"place": place} | job], "faults": faults}


def test_a_committed_job_ends_only_once_the_loser_is_given_up(lab):
    run = lab.check(scenario([{"at": 20, "crash": "node2"}], {}, maps=4))
    won = run.one("{event: attempt.succeeded, attempt: m_000000_1}")["t"]
    assert run.one("job_commit.done")["t"] < won + 1
    assert run.one("am.unregistered")["t"] == pytest.approx(won + SILENCE, abs=1)
    assert run.one("attempt.stop_failed")["seq"] in run.one("job.succeeded")["causes"]


def test_a_container_that_was_never_launched_is_not_stopped(lab):
    assigned = {"event": "attempt.assigned", "attempt": "m_000000_0"}
    faults = [{"when": assigned, "crash": "node2"}, {"at": 30, "kill": "m_000000_0"}]
    run = lab.check(scenario(faults))
    crashed = run.one("{event: fault.injected, kind: crash}")["t"]
    assert run.one("attempt.killed")["t"] == pytest.approx(crashed + SILENCE, abs=1)
    assert run.find("attempt.stop_failed") == []


@pytest.mark.parametrize(
    ("target", "waited", "timeout"),
    [
        ("node2/nm", 60, "yarn.rpc.nm-command-timeout"),
        ("node2", SILENCE, "yarn.client.nodemanager-connect.max-wait-ms"),
    ],
)
def test_only_a_call_that_does_not_connect_is_tried_again(lab, target, waited, timeout):
    faults = [{"at": 10, "pause": target, "for": "1h"}, {"at": 15, "kill": "m_000000_0"}]
    failure = lab.check(scenario(faults)).one("attempt.stop_failed")
    assert (failure["waited"], failure["property"]) == (pytest.approx(waited, abs=0.1), timeout)


@pytest.mark.parametrize(("threads", "held_up"), [(4, True), (5, False)])
def test_stops_that_fill_the_pool_hold_up_a_launch(lab, threads, held_up):
    pool = {"yarn.app.mapreduce.am.containerlauncher.threadpool-initial-size": threads}
    place = {"am": "node1", "m_000004_1": "node3", "m_*_0": "node2", "m_*": "node3"}
    place |= {"m_000004_0": "node3"}
    kills = [{"at": 20 + n, "kill": f"m_00000{n}_0"} for n in range(4)]
    faults = [{"at": 10, "crash": "node2"}, *kills, {"at": 25, "fail": "m_000004_0"}]
    run = lab.check(scenario(faults, NO_BACKUPS | pool, maps=5, place=place))
    launched = run.one("{event: attempt.launched, attempt: m_000004_1}")["t"]
    assert launched == pytest.approx(20 + SILENCE if held_up else 27, abs=2)


def test_an_am_that_dies_in_the_wait_does_not_decide_the_job(lab):
    faults = [
        {"at": 20, "crash": "node2"},
        {"at": 22, "fail": "m_000001_0"},
        {"at": 150, "crash": "am"},
        {"when": "am.unregistered", "crash": "am"},
    ]
    run = lab.check(scenario(faults, {"mapreduce.map.maxattempts": 1}, maps=2))
    assert run.values("state", "{event: job.state, state: [FAILED, SUCCEEDED]}") == [
        "FAILED",
        "SUCCEEDED",
    ]
    assert run.job.state == "SUCCEEDED"


def test_a_map_that_runs_again_in_the_wait_adds_no_progress(lab):
    done = {"event": "attempt.succeeded", "attempt": "m_000000_0"}
    faults = [
        {"when": done, "drop": "node.heartbeat", "from": "node2"},
        {"at": 10, "drop": "container.stop", "to": "node2"},
    ]
    expiry = {"yarn.nm.liveness-monitor.expiry-interval-ms": 60_000}
    run = lab.check(scenario(faults, expiry, maps=4, reducers=1))
    assert run.find("{event: attempt.started, attempt: m_000000_1}")
    assert max(run.values("map", "job.progress")) == 100


def test_a_long_command_timeout_is_no_stall(lab):
    faults = [{"at": 20, "pause": "node2/nm"}, {"at": 21, "kill": "m_000000_0"}]
    run = lab.check(scenario(faults, NO_BACKUPS | {"yarn.rpc.nm-command-timeout": "4h"}))
    assert run.one("attempt.stop_failed")["waited"] == pytest.approx(4 * 3600, abs=1)
