"""A large run's log is written by a second process, which nobody should be able to tell."""

import os
import resource
import signal
import subprocess
from contextlib import closing

import psutil
import pytest

import cluster
from actors.runtime.clock import Clock
from actors.runtime.eventlog import EventLog
from actors.runtime.events.run import Waiting
from actors.runtime.workers import cores
from cluster.history.header import Header
from cluster.runner.scribes import RemoteScribe, Scribe
from cluster.scenario import from_data
from tests.lab import YARNLAB, is_gone, wait_until

LARGE = "cluster: {nodes: 100}\njobs: [{example: sleep, maps: 50000, reducers: 0, map_time: 60}]"

on_two_cores = pytest.mark.skipif(cores() < 2, reason="with one core, a run writes its own log")


@pytest.mark.parametrize("name", ["straggler", "node-crash"])
def test_both_scribes_give_one_log_and_one_summary(tmp_path, monkeypatch, workers, name):
    here = cluster.run(name, out=tmp_path / "here", workers=workers)
    monkeypatch.setattr("cluster.api.scribe_for", lambda _, *where: RemoteScribe(*where))
    there = cluster.run(name, out=tmp_path / "there", workers=workers)
    assert there.log.path.read_bytes() == here.log.path.read_bytes()
    assert there.summary == here.summary


@pytest.mark.parametrize("kind", [Scribe, RemoteScribe])
def test_an_event_that_cannot_be_written_loses_none_before_it(tmp_path, kind):
    header = Header.of(from_data({"jobs": [{"example": "sleep"}]}))
    with closing(kind(tmp_path / "log", header)) as scribe:
        log = EventLog(Clock(), scribe.write)
        for why in ("good", "bad \udc80"):
            log.emit("client", Waiting("job1", "am", "rm", why), ())
        with pytest.raises(UnicodeEncodeError):
            log.flush()
    assert [event["why"] for event in cluster.replay(tmp_path / "log")] == ["good"]


def start_large_run(folder, prepare):
    (folder / "s.yaml").write_text(LARGE)
    return psutil.Popen(
        [*YARNLAB, "run", "s.yaml", "--out", "o"],
        cwd=folder,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=prepare,
    )


def busy_scribe(folder):
    run = start_large_run(folder, lambda: signal.signal(signal.SIGINT, signal.default_int_handler))
    log = folder / "o/events.jsonl"
    wait_until(lambda: log.exists() and log.stat().st_size > 500_000)
    (scribe,) = (each for each in run.children() if "scribes" in " ".join(each.cmdline()))
    return run, scribe


@on_two_cores
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_a_log_that_opens_and_no_scribe(tmp_path, ending):
    run, scribe = busy_scribe(tmp_path)
    run.send_signal(ending)
    assert "Traceback" not in run.communicate(timeout=120)[1]
    wait_until(lambda: is_gone(scribe))
    summary = cluster.replay(tmp_path / "o").summary
    assert (summary.ended, summary.events > 1000) == ("cut_off", True)


@on_two_cores
def test_a_killed_scribe_stops_the_run(tmp_path):
    run, scribe = busy_scribe(tmp_path)
    scribe.kill()
    _, error = run.communicate(timeout=120)
    assert (run.returncode, error) == (2, "yarnlab: The process that writes the log was killed\n")


def test_a_disk_that_takes_no_more_stops_the_run(tmp_path):
    limit = (500_000, 500_000)
    run = start_large_run(tmp_path, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
    _, error = run.communicate(timeout=120)
    assert (run.returncode, error) == (2, "yarnlab: File too large\n")
