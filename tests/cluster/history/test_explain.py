"""Explanations lead to the faults that mattered, and to no others."""

from itertools import count, pairwise

import pytest
from hypothesis import HealthCheck, Phase, given, seed, settings

import cluster
from cluster.history.explain import Explainer, UnknownId
from tests.cluster.chaos import scenarios

SLEEP = {"name": "nap", "example": "sleep", "maps": 3, "reducers": 1, "map_time": "20s"}
PLACED = {"nodes": {"sick": {"count": 1}, "idle": {"count": 1}, "well": {"count": 3}}}
ON_SICK = SLEEP | {"place": {"m_000000_0": "sick", "am": "well", "*": "well"}}


@pytest.fixture(scope="module")
def run(workers, tmp_path_factory):
    folder, numbers = tmp_path_factory.mktemp("runs"), count()
    return lambda source, **options: cluster.run(
        source, out=folder / str(next(numbers)), workers=workers, **options
    )


def seconds_of(kind, path):
    return sum(each.seconds for each in path if each.kind == kind)


def check_path(explainer, job):
    path = explainer.critical_path(job.name)
    assert all(before.end == after.start for before, after in pairwise(path))
    assert sum(each.seconds for each in path) == pytest.approx(job.duration, abs=1e-4)
    return path


@pytest.mark.parametrize(
    ("name", "variant", "words"),
    [
        ("am-dies-in-commit", None, "It ended so because of a fault: words/am1 crashes"),
        ("two-live-ams", None, "yarn.nm.liveness-monitor.expiry-interval-ms="),
        ("mixed-attempts", None, "Broken invariant exclusive-commit"),
        ("late-committer", None, "mapreduce.task.timeout="),
        ("blame-the-healthy", None, "mapreduce.reduce.shuffle.connect.timeout="),
        ("reducers-starve-map", None, "unconditional-preempt.delay.sec=300"),
        ("reducers-starve-map", "never-preempt", "is stalled"),
        ("finished-maps-rerun", None, "The RM gives up on"),
        ("limping-link", None, "network only"),
        ("silent-node", None, "the RM waits for heartbeats"),
        ("untimely-kill", None, "an operator kills"),
        ("task-retry", "exhausted", "mapreduce.map.maxattempts=4"),
    ],
)
def test_each_incident_leads_to_its_faults(run, name, variant, words):
    result = run(name, variant=variant)
    explainer = Explainer(result.log)
    explanation = explainer.explain()
    assert set(explanation.faults) == {each["fault"] for each in result.find("fault.injected")}
    assert words in str(explanation)
    check_path(explainer, result.summary.jobs[0])


@pytest.fixture(scope="module")
def crashed(run):
    faults = [
        {"at": "7s", "slow": "idle", "factor": 50},
        {"at": "8s", "duplicate": "task.status"},
        {"at": "9s", "crash": "idle"},
        {"at": "10s", "crash": "sick"},
    ]
    config = {"mapreduce.map.speculative": False, "mapreduce.task.timeout": 60_000}
    return run({"cluster": PLACED, "config": config, "jobs": [ON_SICK], "faults": faults})


def test_a_timeout_leads_to_its_fault_and_to_no_bystander(crashed):
    for subject in (None, "nap", "m_000000", "m_000000_0", "m_000000_1"):
        assert crashed.explain(subject).faults == (4,)
    assert crashed.explain("m_000001_0").faults == ()
    assert "[mapreduce.task.timeout=60000]" in str(crashed.explain("m_000000_0"))
    assert crashed.explain("m_000000").title == "m_000000 ran twice"
    assert "Speculation is off" in str(crashed.explain("m_000000"))


def test_detection_runs_from_the_fault_to_the_retry(crashed):
    path = check_path(Explainer(crashed.log), crashed.summary.jobs[0])
    (retry,) = crashed.find("{event: attempt.scheduled, why: retry}")
    assert seconds_of("detection", path) == pytest.approx(retry["t"] - 10)
    assert 20 < seconds_of("rework", path) < 25


def test_ids_may_be_short_or_full(crashed):
    app = crashed.find("job.submitted")[0]["id"].removeprefix("job_")
    for short, *others in [
        ("m_000000_0", "nap/m_000000_0", f"attempt_{app}_m_000000_0"),
        ("m_000000", f"task_{app}_m_000000"),
        ("am1", "am", "nap/am1", f"appattempt_{app}_000001"),
        ("nap", f"job_{app}", f"application_{app}"),
    ]:
        assert {crashed.explain(each) for each in others} == {crashed.explain(short)}
    assert crashed.explain("node1").faults == (4,)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("m_1", "m_000001"), ("m_000000_7", "m_000000_1"), ("nod1", "node1"), ("nop/am1", "nap/am1")],
)
def test_a_wrong_id_gets_a_suggestion(crashed, typed, meant):
    with pytest.raises(UnknownId, match=f"did you mean '{meant}'"):
        crashed.explain(typed)


def test_an_id_that_two_jobs_have_is_refused(run):
    result = run({"jobs": [SLEEP, SLEEP | {"name": "doze"}]})
    with pytest.raises(UnknownId, match="nap/m_000000 and doze/m_000000"):
        result.explain("m_000000")
    assert "too few tasks" in str(result.explain("doze/m_000000"))
    assert {"nap", "doze"} <= {each.heading.split()[0] for each in result.explain().sections}


def test_a_stall_leads_to_a_fault_that_no_timeout_noticed(run):
    config = {"mapreduce.map.speculative": False, "mapreduce.task.timeout": 0}
    faults = [{"at": "9s", "crash": "idle"}, {"at": "10s", "hang": "m_000000_0"}]
    result = run(
        {
            "cluster": PLACED,
            "config": config,
            "jobs": [ON_SICK],
            "faults": faults,
            "stop_at": "1min",
        }
    )
    assert result.explain().faults == result.explain("m_000000_0").faults == (2,)


def test_a_failed_job_commit_leads_to_the_abort_of_an_am_that_was_given_up(run):
    config = {"mapreduce.fileoutputcommitter.algorithm.version": 1}
    job = SLEEP | {"reducers": 3, "map_time": 8, "reduce_time": 1}
    result = run(
        {
            "seed": 750,
            "cluster": {"nodes": 3, "memory": "4GB", "scheduler": "fair"},
            "config": config,
            "jobs": [job | {"place": {"am1": "node1"}}],
            "faults": [{"crash": "node1/nm", "at": 3, "for": 4}],
        }
    )
    assert result.find("job_commit.failed")
    assert "It ended so because of a fault: node1/nm crashes" in str(result.explain())


def test_the_winner_of_a_commit_race(run):
    text = str(run("commit-race").explain("r_000001_0"))
    assert "reached the AM first, although r_000001_1 asked earlier" in text
    assert "task.commit messages are held" in text


def test_a_programs_own_failure_is_not_laid_on_a_fault(run, tmp_path):
    (tmp_path / "in.txt").write_text("a\n")
    job = {"name": "bad", "input": "in.txt", "reducers": 0}
    job["mapper"] = r"""sh -c 'printf "[red]oops\033[2J" >&2; exit 3'"""
    fault = {"when": {"event": "attempt.started"}, "slow": "$node", "factor": 2}
    result = run({"base": str(tmp_path), "jobs": [job], "faults": [fault]})
    assert "No injected fault led to its failure." in str(result.explain("m_000000_0"))
    text = str(result.explain())
    assert "No injected fault led to this." in text
    assert r"[red]oops\x1b[2J" in text


def test_whatever_strikes_every_failure_leads_to_a_fault(run, pytestconfig):
    @seed(6)
    @settings(
        max_examples=pytestconfig.getoption("examples") // 3,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(scenarios({"example": "sleep", "maps": 3}))
    def check(data):
        result = run(data)
        explainer, (job,) = Explainer(result.log), result.summary.jobs
        check_path(explainer, job)
        assert explainer.explain().faults or job.state == "SUCCEEDED"
        for name, attempt in explainer.state.jobs[job.name].attempts.items():
            assert explainer.explain(name).faults or attempt.outcome != "FAILED"
            assert explainer.explain(attempt.task).title.startswith(attempt.task)

    check()


def test_a_counter_past_64_bits(run, tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text("line\n")
    (tmp_path / "m.sh").write_text(f"cat; echo reporter:counter:g,big,{2**63 - 1} >&2")
    job = {"name": "big", "input": "*.txt", "mapper": "sh m.sh", "reducers": 0}
    result = run({"base": str(tmp_path), "jobs": [job]})
    assert result.explain().title.startswith("big SUCCEEDED")


def test_a_property_that_this_version_does_not_know_is_cited_without_a_value(run, tmp_path):
    faults = [{"when": "attempt.started", "hang": "$attempt"}]
    config = {"mapreduce.map.speculative": False}
    log = run({"jobs": [SLEEP], "faults": faults, "config": config}).log.path.read_bytes()
    (tmp_path / "events.jsonl").write_bytes(log.replace(b"mapreduce.task.timeout", b"new.timeout"))
    assert "[new.timeout]" in str(cluster.replay(tmp_path).explain())


CRASH = {"at": 15, "crash": "sick"}
FAILURE = {"at": 16, "fail": "m_000001_0"}


@pytest.mark.parametrize(
    ("faults", "config", "seconds"),
    [
        ([CRASH], {}, 560),
        ([CRASH, {"when": "job_commit.done", "delay": 60, "crash": "am"}], {}, 60),
        ([CRASH, FAILURE], {"mapreduce.map.maxattempts": 1}, 500),
    ],
    ids=["to its end", "until the AM dies", "of a failed job"],
)
def test_a_wait_to_stop_containers_is_a_stretch_of_its_own(run, faults, config, seconds):
    result = run({"cluster": PLACED, "config": config, "jobs": [ON_SICK], "faults": faults})
    path = check_path(Explainer(result.log), result.summary.jobs[0])
    [wait] = [each for each in path if "tries to stop its containers on node1" in each.text]
    assert (wait.kind, wait.seconds) == ("detection", pytest.approx(seconds, abs=5))
    assert result.find("fault.injected")[0]["seq"] in wait.seqs


def test_a_wait_to_be_launched_names_its_fault(run):
    assigned = {"event": "attempt.assigned", "attempt": "m_000000_0"}
    faults = [{"when": assigned, "pause": "sick/nm", "for": 50}]
    config = {"mapreduce.map.speculative": False}
    result = run({"cluster": PLACED, "config": config, "jobs": [ON_SICK], "faults": faults})
    path = check_path(Explainer(result.log), result.summary.jobs[0])
    [wait] = [each for each in path if "waits to be launched" in each.text]
    assert wait.seconds == pytest.approx(50, abs=0.1)
    assert wait.seqs == (result.find("fault.injected")[0]["seq"],)
