"""Triggers, targets and the end of a run."""

import pytest

from cluster.scenario import Matcher


def scenario(*faults, **rest):
    job = {"name": "j", "example": "sleep", "maps": 4, "reducers": 0, "map_time": 20}
    job["place"] = {"am": "node6", "m_000000_0": "node1", "*": "node2"}
    config = {"mapreduce.map.speculative": False}
    return {"config": config, "jobs": [job], "faults": list(faults)} | rest


def runtime(run, attempt="m_000000_0"):
    began = run.one(f"{{event: attempt.phase, attempt: {attempt}}}")["t"]
    return run.one(f"{{event: attempt.succeeded, attempt: {attempt}}}")["t"] - began


MAPPING = {"event": "attempt.phase", "attempt": "m_000000_0"}


@pytest.mark.parametrize(
    ("fault", "seconds"),
    [
        ({"slow": "$node", "factor": 3}, 60),
        ({"slow": "$node", "factor": 3, "only": "disk"}, 20),
        ({"slow": "$attempt", "factor": 2, "delay": 10}, 30),
        ({"slow": "rack1", "factor": 2, "for": 10}, 25),
        ({"pause": "$node", "for": 7}, 27),
        ({"hang": "$attempt", "delay": 5, "for": 100}, 120),
        ({"hold": "task.done", "from": "$attempt", "for": 33}, 33),
        ({"partition": "$node", "from": "am", "for": 50}, 50),
        ({"duplicate": "*"}, 20),
    ],
)
def test_a_fault_costs_the_time_that_it_should(lab, fault, seconds):
    assert runtime(lab.check(scenario({"when": MAPPING} | fault))) == pytest.approx(
        seconds, abs=1.1
    )


def test_with_no_delay_a_fault_comes_before_the_actors_next_step(lab):
    run = lab.check(scenario({"when": "job_commit.started", "crash": "am"}))
    started = run.find("job_commit.started")[0]
    assert run.find("fault.injected")[0]["seq"] == started["seq"] + 1
    assert not [each for each in run.events[started["seq"] :] if each["actor"] == "j/am1"]


def test_nth_and_times_count_matches(lab):
    run = lab.check(scenario({"when": "attempt.started", "nth": 2, "times": 2, "fail": "$attempt"}))
    started = run.values("attempt", "attempt.started")
    assert sorted(run.values("attempt", "attempt.failed")) == sorted(started[1:3])


def test_a_fault_that_never_strikes_fails_the_scenario(lab):
    late = {"at": "1h", "crash": "m_000000_0"}
    assert "never struck" in lab.run(scenario(late)).complaints()[0]
    assert lab.run(scenario(late | {"optional": True})).summary.ok


def test_a_fault_leaves_the_past_alone(lab):
    def past(run):
        return [each for each in run.events if each["t"] < 15]

    assert past(lab.run(scenario({"at": 15, "crash": "node1"}))) == past(lab.run(scenario()))


def test_a_restarted_node_loses_its_containers_and_rejoins(lab):
    run = lab.check(scenario({"at": 15, "crash": "node1", "for": 10}))
    assert run.values("t", "{event: node.registered, node: node1}")[1] == pytest.approx(25, abs=1)
    assert run.find("{event: attempt.succeeded, attempt: m_000000_1}")


def test_stop_at_ends_a_run_early(lab):
    run = lab.check(scenario(stop_at=12, expect={"jobs": {"j": "RUNNING"}}))
    assert (run.summary.ended, run.summary.virtual_seconds) == ("stop_at", 12)


def test_a_long_task_is_not_a_stall_but_a_hang_with_no_timeout_is(lab):
    never = {"mapreduce.task.timeout": 0, "mapreduce.task.stuck.timeout-ms": 0}
    data = scenario()
    data["config"] |= never | {"mapreduce.task.progress-report.interval": "10h"}
    data["jobs"][0]["times"] = {"m_000000": "45min"}
    assert lab.check(data).summary.ended == "finished"
    run = lab.run(data | {"faults": [{"when": MAPPING, "hang": "$attempt"}]})
    assert run.summary.ended == "stalled"
    assert [each.invariant for each in run.summary.violations] == ["liveness"]


def test_a_task_that_is_always_killed_is_found_to_get_nowhere(lab):
    when = {"event": "attempt.started", "task": "m_000000"}
    run = lab.run(scenario({"when": when, "times": "always", "kill": "$attempt"}))
    (violation,) = run.summary.violations
    assert (run.summary.ended, violation.invariant) == ("stalled", "liveness")
    assert "m_000000" in violation.message
    assert "killed 200 times" in violation.message


def test_a_bug_in_a_daemon_stops_the_run(lab, monkeypatch):
    monkeypatch.setattr("actors.mapreduce.master.task.Task._complete", lambda self: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        lab.run(scenario())


@pytest.mark.parametrize("field", ["attempt", "task"])
def test_an_until_is_tested_only_against_its_own_subject(lab, monkeypatch, field):
    tested, match = [], Matcher.__call__

    def spy(matcher, record):
        if record["event"] == "attempt.succeeded":
            tested.append(record["attempt"])
        return match(matcher, record)

    monkeypatch.setattr(Matcher, "__call__", spy)
    run = lab.run(f"""
        jobs: [{{example: sleep, maps: 8, reducers: 0}}]
        faults:
          - when: attempt.started
            times: always
            slow: $node
            factor: 1.1
            until: {{event: attempt.succeeded, {field}: ${field}}}
    """)
    assert len(tested) == len(set(tested)) == 8
    assert len(run.find("fault.lifted")) == 8
