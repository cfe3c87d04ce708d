"""What a task's reports tell its AM, and when."""

import pytest


def sleep(**job):
    return [{"name": "j", "example": "sleep", "maps": 1, "reducers": 1, "map_time": 1} | job]


def test_a_change_of_phase_repeats_the_last_figure(lab):
    run = lab.check({"jobs": sleep(reduce_time=30)})
    began = run.one("{event: attempt.phase, type: reduce, phase: reduce}")["t"]
    first = run.find("{event: attempt.progress, type: reduce}")[0]
    assert first["t"] - began == pytest.approx(12, abs=0.1)
    assert first["progress"] == pytest.approx(2 / 3 + 12 / 30 / 3, abs=0.01)


@pytest.mark.parametrize(("interval", "state"), [(None, "FAILED"), ("3s", "SUCCEEDED")])
def test_a_timeout_of_zero_leaves_a_long_map_without_a_report(lab, interval, state):
    config = {"mapreduce.task.timeout": 0, "mapreduce.task.progress-report.interval": interval}
    config = {name: value for name, value in config.items() if value is not None}
    jobs = sleep(map_time="15min")
    run = lab.check({"config": config, "jobs": jobs, "expect": {"jobs": {"j": state}}})
    stuck = run.find("{event: attempt.timed_out, property: mapreduce.task.stuck.timeout-ms}")
    assert len(stuck) == (4 if state == "FAILED" else 0)


def test_a_shuffle_counts_as_progress_even_if_its_polls_are_lost(lab):
    faults = [{"at": 0, "for": "15min", "drop": "task.events"}]
    run = lab.check({"jobs": sleep(reduce_time=1), "faults": faults})
    assert run.one("{event: attempt.succeeded, type: reduce}")["attempt"] == "r_000000_0"


def test_every_failure_between_two_reports_counts(lab, tmp_path):
    for number in range(8):
        (tmp_path / f"{number}.txt").write_text("word\n")
    config = {"mapreduce.task.timeout": "1h", "mapreduce.job.reduce.slowstart.completedmaps": 1}
    done = {"event": "attempt.succeeded", "attempt": "m_000007_0"}
    jobs = [{"example": "wordcount", "input": "*.txt"}]
    faults = [{"when": done, "corrupt_output": "$attempt"}]
    run = lab.check({"config": config, "jobs": jobs, "faults": faults}, folder=tmp_path)
    first_status = run.one("{event: attempt.phase, type: reduce, phase: shuffle}")["t"] + 2 * 36
    heard = run.values("t", "shuffle.reported")
    assert heard[:3] == pytest.approx([first_status] * 3, abs=0.1)
