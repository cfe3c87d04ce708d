import pytest

from cluster.scenario import from_text
from cluster.traces.sls import NODE_MB
from cluster.traces.trace import Trace
from tests.cluster.traces.samples import imported, sls, sls_job, sls_task


def test_jobs_keep_their_queues_users_times_and_hosts(lab, tmp_path):
    timed = {"container.host": "/r2/b", "container.start.ms": 7000, "container.end.ms": "27000"}
    trace = sls(
        sls_job(sls_task(30, 2, host="/r1/a"), timed, id="etl", queue_name="prod", start_ms=5000),
        sls_job(sls_task(10), sls_task(8, type="reduce"), user="bo", start_ms=65000, count=2),
    )
    scenario = from_text(imported(trace, tmp_path))
    run = lab.check(scenario)
    jobs = sorted(run.find("job.submitted"), key=lambda each: each["job"])
    assert [(each["job"], each["user"], each["queue"], each["maps"]) for each in jobs] == [
        ("etl", "default", "root.prod", 3),
        ("job", "bo", "root.default", 1),
        ("job-2", "bo", "root.default", 1),
    ]
    assert [each["t"] for each in jobs] == pytest.approx([0, 60, 60], abs=0.5)
    hosts = {node.name: f"/{node.rack}/{node.group}" for node in scenario.nodes}

    def attempt(job, name):
        start, end = (
            run.one(f"{{event: attempt.{event}, job: {job}, attempt: {name}}}")
            for event in ("launched", "succeeded")
        )
        return hosts[end["node"]], round(end["t"] - start["t"])

    assert attempt("etl", "m_000001_0") == ("/r1/a", 30)
    assert attempt("etl", "m_000002_0") == ("/r2/b", 20)
    assert attempt("job", "r_000000_0")[1] == 8


def test_the_header_sizes_the_cluster_and_alike_tasks_stay_short(tmp_path):
    trace = sls({"num.nodes": 5, "num.racks": 2}, sls_job(sls_task(30, 5000)))
    text = imported(trace, tmp_path)
    scenario = from_text(text)
    assert [node.rack for node in scenario.nodes] == ["rack0"] * 3 + ["rack1"] * 2
    assert {node.memory_mb for node in scenario.nodes} == {10240}
    assert scenario.jobs[0].spec.maps == 5000
    assert len(text.splitlines()) < 25


def test_a_large_container_in_one_job_fits_and_leaves_the_others_alone(lab, tmp_path):
    large = sls_job(sls_task(5, host="a", **{"memory-mb": 20000}), id="large")
    run = lab.check(imported(sls(large, sls_job(sls_task(5), id="small")), tmp_path))
    counters = {job.name: job.counters for job in run.summary.jobs}
    sizes = {name: each["MB_MILLIS_MAPS"] // each["MILLIS_MAPS"] for name, each in counters.items()}
    assert sizes == {"large": 20480, "small": 1024}


def test_a_byte_order_mark_and_crlf_change_nothing(tmp_path):
    trace = sls(sls_job(sls_task(5)))
    assert imported("\ufeff\n" + trace.replace("\n", "\r\n"), tmp_path) == imported(trace, tmp_path)


def test_an_accent_survives_however_it_is_composed(tmp_path):
    assert 'user: "zoë"' in imported(sls(sls_job(sls_task(5), user="zoe\u0308")), tmp_path)


def test_every_job_may_repeat_the_header(tmp_path, monkeypatch):
    made = []

    class Racks(dict):
        def __setitem__(self, node, rack):
            made.append(node)
            super().__setitem__(node, rack)

    monkeypatch.setattr("cluster.traces.sls.Trace", lambda *_: Trace("", [], Racks(), NODE_MB))
    header, job = {"num.nodes": 50}, sls_job(sls_task(5))
    repeated = imported(sls(*[header] * 20, job), tmp_path)
    assert len(made) == 50
    assert repeated == imported(sls(header, job), tmp_path)
