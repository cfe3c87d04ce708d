"""What the RM tells an application about its nodes, and when it lets one go."""

import pytest

DRAIN_TIMEOUT = "yarn.resourcemanager.nodemanager-graceful-decommission-timeout-secs"
RERUN = "{event: attempt.killed, attempt: m_000000_0, reason: '*unusable node*'}"


def scenario(faults, place, config=None, **job):
    usual = {"name": "j", "example": "sleep", "maps": 2, "reducers": 1, "map_time": 10}
    late = {"mapreduce.map.speculative": False, "mapreduce.job.reduce.slowstart.completedmaps": 1}
    return {
        "cluster": {"racks": 1, "nodes_per_rack": 4},
        "config": late | (config or {}),
        "jobs": [usual | {"times": {"m_000001": 100}, "place": place} | job],
        "faults": faults,
    }


def test_a_new_am_hears_of_a_node_that_was_lost_before_it_started(lab):
    place = {"am1": "node1", "m_000000_0": "node1", "m_*": "node2"}
    run = lab.check(scenario([{"at": 40, "crash": "node1"}], place))
    registered = run.one("{event: am.registered, am: 2}")["t"]
    assert run.one(RERUN)["t"] == pytest.approx(registered + 1, abs=0.1)
    assert run.find("shuffle.failed") == []


def test_a_node_that_returns_does_not_erase_the_news_of_its_going(lab):
    faults = [
        {"at": 30, "pause": "am", "for": 30},
        {"at": 35, "crash": "node2/nm", "signal": "TERM", "for": 10},
    ]
    run = lab.check(scenario(faults, {"am": "node1", "m_000000_0": "node2", "m_*": "node3"}))
    assert run.one(RERUN)["t"] == pytest.approx(60, abs=1.1)


def test_a_node_that_is_healthy_again_does(lab):
    faults = [{"at": 30, "pause": "am", "for": 30}, {"at": 35, "unhealthy": "node2", "for": 10}]
    run = lab.check(scenario(faults, {"am": "node1", "m_000000_0": "node2", "m_*": "node3"}))
    assert run.find(RERUN) == []


@pytest.mark.parametrize(
    ("crash", "state", "when"), [(100, "DECOMMISSIONED", 160), (20, "LOST", 800)]
)
def test_a_drain_times_out_on_a_silent_node_that_had_begun_it(lab, crash, state, when):
    faults = [{"at": 25, "decommission": "node2"}, {"at": crash, "crash": "node2"}]
    place = {"am": "node1", "m_000001_0": "node2"}
    run = lab.check(scenario(faults, place, {DRAIN_TIMEOUT: 120}))
    end = run.one("{event: node.state, was: DECOMMISSIONING}")
    assert (end["state"], end["t"]) == (state, pytest.approx(when, abs=0.1))


def test_a_drain_waits_for_a_job_that_ran_there_before_a_restart(lab):
    faults = [{"at": 20, "crash": "node2/nm", "for": 5}, {"at": 40, "decommission": "node2"}]
    place = {"am": "node1", "m_000001_0": "node2", "m_*": "node3"}
    run = lab.check(
        scenario(faults, place) | {"stop_at": 100} | {"expect": {"jobs": {"j": "RUNNING"}}}
    )
    assert run.values("state", "{event: node.state, node: node2}")[-1] == "DECOMMISSIONING"


def test_an_am_that_expires_does_not_blacklist_its_node(lab):
    config = {"yarn.resourcemanager.am-scheduling.node-blacklisting-enabled": True}
    source = scenario([{"at": 20, "pause": "am1"}], {"am": "node1"}, config)
    run = lab.check(source | {"cluster": {"nodes": 6}})
    assert run.values("node", "am.started") == ["node1", "node1"]
