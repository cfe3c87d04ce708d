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
