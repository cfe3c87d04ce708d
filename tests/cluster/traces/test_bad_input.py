"""Any file gives a scenario or a ScenarioError that says where."""

import gzip
import json
import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cluster import ScenarioError, import_trace
from cluster.traces import limits
from tests.cluster.traces.samples import History, imported, real, sls, sls_job, sls_task
from tests.lab import yarnlab

BINARY, JSON = real("node-lost-finished"), real("speculated-map")
LINES = JSON.splitlines(keepends=True)
JOB = sls_job(sls_task(5))


def with_field(kind):
    schema = {"type": "record", "name": "Event", "fields": [{"name": "x", "type": kind}]}
    return b"Avro-Binary\n" + json.dumps(schema).encode() + b"\n\xfe\xff\xff\xff\xff\xff\x01"


def with_stranger():
    history = History(1)
    history.attempt("m_000001_0", "a", 1, 2)
    return history.end()


def with_many_masters():
    history = History(20_000)
    for _ in range(50):
        history.add("AM_STARTED")
    return history.end("JOB_FAILED")


REFUSALS = {
    "empty": (b"", "trace: holds no job"),
    "xml": (b"<configuration/>", "trace:1: is neither a job history"),
    "utf-16": (sls(JOB).encode("utf-16"), "trace:1: .*UTF-8"),
    "cut gzip": (gzip.compress(BINARY)[:-99], "trace: is a damaged or truncated gzip"),
    "cut schema": (BINARY[:500], "trace:2: is not the Avro schema"),
    "cut record": (BINARY[:-9], r"trace: record \d+: is damaged or truncated"),
    "cut line": (b"".join(LINES[:3])[:-9], "trace:3: is damaged or truncated"),
    "no ending": (JSON[: JSON.index(b'{"type":"JOB_FINISHED')], r"trace:\d+: .*before its job"),
    "wrong type": (JSON.replace(b'"totalMaps":2', b'"totalMaps":"x"'), r"trace:\d+: .*totalMaps"),
    "huge job": (JSON.replace(b'"totalMaps":2', b'"totalMaps":999999999'), "<= 500000"),
    "unknown task": (with_stranger(), "record 4: MAP_ATTEMPT_STARTED names .*m_000001_0"),
    "endless array": (with_field({"type": "array", "items": "null"}), "trace:2: "),
    "endless record": (with_field("Event"), "trace:2: "),
    "huge string": (with_field("string"), "record 1: is damaged"),
    "cut json": (sls(JOB)[:-3], r"trace:\d+: not JSON: ends too soon"),
    "commas": (sls(JOB) + ",\n" + sls(JOB), "trace:9: .*no commas"),
    "deep json": ('{"a":' * 100_000, "trace:1: is nested too deep"),
    "no duration": (sls(JOB, sls_job({})), r"trace:10: .*duration.*job.tasks\[0\]"),
    "stream": (sls(JOB | {"am.type": "stream"}), "only mapreduce"),
    "synth": (sls({"workloads": []}), "trace:1: is a SYNTH workload"),
    "rumen": (sls({"jobID": "job_1"}), "trace:1: is a Rumen trace"),
    "many tasks": (sls(sls_job(sls_task(5, 10**12))), "trace:1: .*500,000 tasks"),
    "many jobs": (sls(JOB | {"job.count": 10_001}), "trace:1: .*10,000 jobs"),
    "many lost attempts": (with_many_masters(), "trace: does not fit .* 1,000,000 attempts"),
    "half a character": (sls(JOB | {"\ud800": 1}), "trace:1: .*surrogate"),
    "long task": (sls(sls_job(sls_task(10**8))), "trace: does not fit .*30 days"),
}


@pytest.mark.parametrize(("content", "message"), REFUSALS.values(), ids=REFUSALS)
def test_a_refusal_names_the_place_and_the_cause(tmp_path, content, message):
    with pytest.raises(ScenarioError, match=message):
        imported(content, tmp_path)


@pytest.mark.parametrize("content", [BINARY, JSON, sls(JOB).encode()], ids=["avro", "json", "sls"])
def test_size_counts_after_gunzip(tmp_path, monkeypatch, content):
    monkeypatch.setattr(limits, "HISTORY_BYTES", 100)
    monkeypatch.setattr(limits, "SLS_BYTES", 100)
    with pytest.raises(ScenarioError, match="at most"):
        imported(gzip.compress(content), tmp_path)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_too_large_a_trace_is_refused_without_being_held(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "SLS_BYTES", 8 << 20)
    (tmp_path / "trace").write_bytes(pack(sls(JOB).encode().ljust(limits.SLS_BYTES + 1)))
    tracemalloc.start()
    try:
        with pytest.raises(ScenarioError, match="at most 8 MB"):
            import_trace(tmp_path / "trace")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 1 << 20
    monkeypatch.setattr(limits, "SLS_BYTES", limits.SLS_BYTES + 1)
    assert "jobs:" in import_trace(tmp_path / "trace")


def test_records_may_straddle_windows(tmp_path, monkeypatch):
    whole = imported(BINARY, tmp_path)
    monkeypatch.setattr(limits, "RECORD_BYTES", 8000)
    assert imported(BINARY, tmp_path) == whole


def test_the_command_prints_a_scenario_or_one_line(tmp_path):
    (tmp_path / "good").write_text(sls(sls_job(sls_task(5), user="zoë")))
    good = yarnlab("import", "good", cwd=tmp_path, PYTHONIOENCODING="ascii")
    assert (good.returncode, good.stdout) == (0, import_trace(tmp_path / "good"))
    bad = yarnlab("import", "gone", cwd=tmp_path)
    assert (bad.returncode, bad.stdout) == (2, "")
    assert bad.stderr == "yarnlab: gone: cannot be read: No such file or directory\n"


fuzz = settings(
    max_examples=100, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=3,
)


def import_or_refuse(content, folder):
    """The importer loads what it writes, so all that is left to find is another exception."""
    with suppress(ScenarioError):
        assert "example: sleep" in imported(content, folder)


@fuzz
@given(st.sampled_from([BINARY, JSON, sls(JOB, JOB).encode()]), st.randoms(), st.binary(max_size=6))
def test_damaged_bytes(tmp_path, content, random, noise):
    start = random.randrange(len(content))
    import_or_refuse(content[:start] + noise + content[start + random.randrange(7) :], tmp_path)


@fuzz
@given(st.randoms(), VALUES)
def test_events_that_are_lost_repeated_swapped_or_altered(tmp_path, random, value):
    events = [json.loads(line) for line in LINES[2:] if line.strip()]
    for _ in range(random.randrange(3)):
        start = random.randrange(len(events))
        events[start : start + random.randrange(2)] = random.sample(events, random.randrange(2))
    (fields,) = random.choice(events)["event"].values()
    fields[random.choice(list(fields))] = value
    import_or_refuse(b"".join(LINES[:2]) + "\n".join(map(json.dumps, events)).encode(), tmp_path)


@fuzz
@given(st.randoms(), VALUES)
def test_sls_values_of_any_kind(tmp_path, random, value):
    header = {"num.nodes": 2, "num.racks": 1}
    task = sls_task(5, host="/r/a", type="map", **{"memory-mb": 1024})
    job = sls_job(task, id="a", user="b", queue_name="c")
    victim = random.choice([header, task, job])
    victim[random.choice(list(victim))] = value
    import_or_refuse(sls(header, job), tmp_path)
