"""What carries over from a history, on made-up jobs whose answer is plain."""

import pytest

from cluster.scenario import from_text
from tests.cluster.traces.samples import TIMED_OUT, History, imported


def test_attempts_run_on_their_hosts_in_the_same_waves(lab, tmp_path):
    history = History(4, user="ana", queue="root.etl.nightly")
    history.attempt("m_000000_0", "a.example.com", 10, 40, rack="/dc/r1")
    history.attempt("m_000001_0", "a.example.com", 42, 62, rack="/dc/r1")
    history.attempt("m_000002_0", "b.example.com", 10, 30, rack="/dc/r2")
    history.attempt("m_000003_0", "b.example.com", 10, 35, rack="/dc/r2")
    scenario = from_text(imported(history.end(), tmp_path))
    run = lab.check(scenario)
    hosts = {node.name: (node.group, node.rack) for node in scenario.nodes}
    ends = sorted(run.find("attempt.succeeded"), key=lambda each: each["attempt"])
    a, b = ("a.example.com", "dc-r1"), ("b.example.com", "dc-r2")
    assert [hosts[each["node"]] for each in ends] == [a, a, b, b]
    assert [each["t"] for each in ends] == pytest.approx([40, 62, 30, 35], abs=2.5)
    submitted = run.one("job.submitted")
    assert (submitted["user"], submitted["queue"]) == ("ana", "root.etl.nightly")


@pytest.mark.parametrize(("records", "won"), [(100, 1), (1000, 0)])
def test_a_backup_beats_bad_luck_but_not_skew(lab, tmp_path, records, won):
    history = History(3)
    history.attempt("m_000000_0", "a", 10, 40, records=100)
    history.attempt("m_000001_0", "b", 10, 40, records=100)
    history.attempt("m_000002_0", "c", 10, 300, records=records)
    run = lab.check(imported(history.end(), tmp_path), overrides=["mapreduce.map.speculative=true"])
    assert (run.job.backups_launched, run.job.backups_won) == (1, won)


@pytest.mark.parametrize("error", [TIMED_OUT, "AttemptID:attempt_1 Timed out after 600 secs"])
def test_a_timeout_is_a_hang(lab, tmp_path, error):
    history = History(1)
    history.attempt("m_000000_0", "a", 10, 710, "FAILED", error)
    history.attempt("m_000000_1", "b", 712, 760)
    scenario = imported(history.end(), tmp_path)
    assert lab.check(scenario).job.duration == pytest.approx(760, abs=10)
    sooner = lab.check(scenario, overrides=["mapreduce.task.timeout=1min"])
    assert sooner.job.duration == pytest.approx(760 - 540, abs=10)


def test_more_failures_than_hadoop_allows_by_default_on_one_host(lab, tmp_path):
    history = History(1)
    for number in range(6):
        history.attempt(f"m_000000_{number}", "a", 10 + 10 * number, 18 + 10 * number, "FAILED")
    history.attempt("m_000000_6", "a", 70, 80)
    assert lab.check(imported(history.end(), tmp_path)).job.attempts_failed == 6


@pytest.mark.parametrize(("wait", "commit"), [(3600, 0), (10, 200)])
def test_a_long_wait_or_a_slow_commit_counts(lab, tmp_path, wait, commit):
    history = History(1)
    history.attempt("m_000000_0", "a", wait, wait + 20)
    run = lab.check(imported(history.end(after=commit), tmp_path))
    assert run.one("job.succeeded")["t"] == pytest.approx(wait + 20 + commit, abs=3)


def test_a_job_that_no_task_failed_fails_with_its_am(lab, tmp_path):
    history = History(1)
    history.attempt("m_000000_0", "a", 10, 20)
    run = lab.check(imported(history.end("JOB_FAILED"), tmp_path))
    assert (run.job.state, len(run.find("attempt.succeeded"))) == ("FAILED", 1)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "null",
            "rm",
            "node1",
            "spare",
            "m_000000",
            "*",
            "${user.name}",
            "../../x",
            "é" * 300,
            "",
        ),
        *("x\nfaults: [{crash: rm}]", "a\u2028b: c\x85d\x1b[2J", "'\"\\ #&!{", "\U0001f600"),
    ],
)
def test_text_stays_text(lab, tmp_path, text):
    history = History(1, name=text, user=text, queue=text, am=text)
    history.attempt("m_000000_0", text, 10, 20, "FAILED", error=text, rack=text)
    history.attempt("m_000000_1", text + "!", 22, 30, rack=text)
    written = imported(history.end(), tmp_path)
    assert written.replace("\n", "").isprintable()
    run = lab.check(written)
    assert run.values("kind", "fault.injected") == ["fail"]
    assert run.job.attempts_launched == 2


def test_a_host_whose_only_attempt_failed_at_its_launch(lab, tmp_path):
    history = History(1, 1)
    history.attempt("m_000000_0", "a", 10, 20)
    history.attempt("r_000000_0", "b", 22, 22, "FAILED", "Container launch failed")
    history.attempt("r_000000_1", "a", 24, 40)
    run = lab.check(imported(history.end(), tmp_path))
    assert run.one("attempt.failed")["attempt"] == "r_000000_0"
