"""Past a stated limit, the command refuses before it has used much memory or time."""

import gzip
import json
import os
import resource
import subprocess

import pytest

from cluster.scenario import limits
from tests.lab import YARNLAB

MB = 1 << 20
JOB = "jobs: [{example: sleep}]\n"
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
HISTORY = b'Avro-Json\n{"type": "string"}\n'


def numbered(line, count):
    return "".join(line.replace("#", str(number)) for number in range(count))


def capped(*arguments, cwd, megabytes):
    """The cap on time is of CPU time, and many times the need, so load cannot trip it."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * MB,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    command = [*YARNLAB, *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, preexec_fn=cap)


def write_sparse(path, size):
    with path.open("wb") as file:
        file.truncate(size)


SCENARIOS = {
    "size": (lambda: JOB + "config_files: huge", "huge: is larger than 16 MB"),
    "nesting": (lambda: JOB + "x: " + "[" * (8 * MB), "s.yaml:2: is nested more than 32 deep"),
    "values": (
        lambda: JOB + "x: " + "[" * 30 + "1," * limits.VALUES,
        "s.yaml:2: has more than 2,000,000 values",
    ),
    "aliased values": (lambda: LAUGHS, "s.yaml:16: aliases expand to more than 200,000 values"),
    "aliased text": (
        lambda: JOB + f"description: &a {'x' * MB}\nconfig:\n" + numbered("  a#: *a\n", 9000),
        "s.yaml:132: aliases expand to more than 128 MB",
    ),
    "variables": (
        lambda: (
            f"config: {{a: {'x' * MB}}}\njobs:\n"
            + "- {example: sleep, config: {b: 'x${a}'}}\n" * 9000
        ),
        "s.yaml:131: b: ${...} variables expand to over 128 MB in all",
    ),
    "nodes": (
        lambda: JOB + "cluster: {racks: 50000, nodes_per_rack: 50000}",
        "s.yaml:2: cluster: a cluster has from 1 to 50,000 nodes, not 2,500,000,000",
    ),
    "jobs": (
        lambda: "jobs:\n" + "- {example: sleep}\n" * 500_000,
        "s.yaml:10002: jobs: has more than 10,000 items",
    ),
    "faults": (
        lambda: JOB + "faults:\n" + "- {crash: node1}\n" * 500_000,
        "s.yaml:10003: faults: has more than 10,000 items",
    ),
    "tasks": (
        lambda: "jobs:\n" + "- {example: sleep, maps: 900000}\n" * 2 + "- {mapper: a, input: gone}",
        "s.yaml:3: jobs.1: makes about 1,800,002 tasks or blocks in all; the limit is 1,000,000",
    ),
    "blocks": (
        lambda: "config: {dfs.blocksize: 1KB}\njobs: [{example: sort, input: huge}]",
        "s.yaml:2: jobs.0: makes about 4,194,306 tasks or blocks in all; the limit is 1,000,000",
    ),
    "time": (
        lambda: "jobs: [{example: sleep, map_time: 31d}]",
        "s.yaml:1: jobs.0.map_time: must be from 0 to 30 days, not '31d'",
    ),
}


@pytest.mark.parametrize(("text", "message"), SCENARIOS.values(), ids=SCENARIOS)
def test_a_scenario(tmp_path, text, message):
    write_sparse(tmp_path / "huge", 4096 * MB)
    (tmp_path / "s.yaml").write_text(text())
    done = capped("run", "s.yaml", cwd=tmp_path, megabytes=300)
    assert (done.returncode, done.stderr) == (2, f"yarnlab: {message}\n")
    assert not (tmp_path / "logs").exists()


def endless(head, filler):
    """Ten gigabytes, once it is unzipped."""
    return gzip.compress(head) + gzip.compress(filler * (10 * MB)) * 1000


def many_tasks():
    tasks = [{"count": 10**9, "container.duration.ms": 5}]
    return json.dumps({"job.start.ms": 0, "job.tasks": tasks}).encode()


TRACES = {
    "record": (lambda: endless(HISTORY, b"x"), "trace:3: is longer than 16 MB"),
    "records": (
        lambda: endless(HISTORY, b"\n"),
        "trace: is too large; a history has at most 4 GB and 5,000,000 records",
    ),
    "size": (lambda: endless(b"{", b" "), "trace: an SLS trace has at most 256 MB"),
    "tasks": (many_tasks, "trace:1: a trace has at most 10,000 jobs and 500,000 tasks"),
}


@pytest.mark.parametrize(("content", "message"), TRACES.values(), ids=TRACES)
def test_a_trace(tmp_path, content, message):
    (tmp_path / "trace").write_bytes(content())
    done = capped("import", "trace", cwd=tmp_path, megabytes=1000)
    assert (done.returncode, done.stderr) == (2, f"yarnlab: {message}\n")


def test_a_history_is_refused_by_its_size_alone(tmp_path):
    (tmp_path / "trace").write_bytes(HISTORY)
    os.truncate(tmp_path / "trace", 4097 * MB)
    done = capped("import", "trace", cwd=tmp_path, megabytes=1000)
    assert (done.returncode, done.stderr) == (2, f"yarnlab: {TRACES['records'][1]}\n")


@pytest.mark.parametrize(
    ("job", "source"),
    [
        ("{example: sort, input: line.gz}", "hdfs://namenode/input/line.gz"),
        ("{mapper: cat /dev/zero, input: s.yaml}", "the mapper's output"),
    ],
    ids=["read", "written"],
)
def test_a_line_without_end(tmp_path, job, source):
    (tmp_path / "line.gz").write_bytes(endless(b"", b"x"))
    (tmp_path / "s.yaml").write_text(f"config: {{mapreduce.map.maxattempts: 1}}\njobs: [{job}]")
    done = capped("run", "s.yaml", cwd=tmp_path, megabytes=1000)
    assert done.returncode == 1
    assert f"A line of {source} is longer than 32 MB" in done.stdout
