"""Local processes and Dask: the same results, and nothing left behind."""

import json
import os
import signal
import socket
import subprocess
import sys

import psutil
import pytest

import cluster
from cluster.experiments.executors import luggage
from tests.cluster.experiments.kit import SLEEP, small_job
from tests.lab import is_gone, wait_until


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_script_needs_no_main_guard_and_leaves_no_orphan(number, tmp_path):
    scenario, scratch = small_job(tmp_path), tmp_path / "scratch"
    scenario["jobs"][0]["mapper"] = f"sh -c 'touch {tmp_path}/running; sleep 600'"
    scratch.mkdir()
    (tmp_path / "script.py").write_text(
        "import signal, cluster\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "print('begun')\n"
        f"cluster.sweep({json.dumps(scenario)}, workers=1)\n"
    )
    with subprocess.Popen(
        [sys.executable, "-u", "script.py"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(scratch)},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as script:
        try:
            wait_until((tmp_path / "running").exists)
            family = psutil.Process(script.pid).children(recursive=True)
        finally:
            script.send_signal(number)
        assert script.stdout.read() == b"begun\n"
    assert len(family) >= 5
    wait_until(lambda: all(map(is_gone, family)))
    assert list(scratch.iterdir()) == []


def test_a_fault_in_a_users_speculator_comes_back_as_bad_input(tmp_path, processes):
    (tmp_path / "mine.py").write_text("\n1 / 0\n")
    scenario = {"base": str(tmp_path), "jobs": [SLEEP["jobs"][0] | {"speculator": "mine.py:Mine"}]}
    with pytest.raises(cluster.ScenarioError, match=r"mine\.py:2: ZeroDivisionError"):
        cluster.sweep(scenario, seeds=1, out=tmp_path / "out", executor=processes)


def scattered_scenario(folder):
    """Names a file in every way that a scenario can."""
    files = {
        "data/a.txt": "x\ny\n",
        "far.txt": "x\n",
        "home/lib/suffix": "!",
        "home/helper.py": "def shout(word): return word.upper() + open('lib/suffix').read()",
        "home/job.py": "import helper\ndef mapper(key, value): yield helper.shout(value), 1",
        "home/fair.xml": "<allocations><queue name='default'/></allocations>",
        "home/mine.py": "from actors.mapreduce.speculation import SPECULATORS\n"
        "Mine = SPECULATORS['late']",
        "home/secret": "not named, so not sent",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    job = {"input": ["../data", str(folder / "far.txt")], "python": "job.py", "files": "lib"}
    return {
        "base": str(folder / "home"),
        "cluster": {"nodes": 2, "scheduler": "fair"},
        "config": {"yarn.scheduler.fair.allocation.file": "fair.xml"},
        "jobs": [job | {"speculator": "mine.py:Mine", "map_time": {"uniform": [1, 5]}}],
    }


def test_only_named_files_are_sent(tmp_path):
    scenario = cluster.scenario.from_data(scattered_scenario(tmp_path))
    assert "secret" not in [item.path.name for item in luggage.pack([scenario])]


@pytest.fixture
def dask_cluster(tmp_path):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",  # the scheduler's HTTP port, which cannot be turned off
        scheduler_kwargs={"dashboard": False},
        local_directory=str(tmp_path / "dask"),
    ) as local:
        yield local


def test_dask_needs_no_shared_disk_and_outlives_a_worker(tmp_path, here, dask_cluster):
    def meddle(_stage, done, _total):
        if done == 1:
            (tmp_path / "files").rename(tmp_path / "gone")
            os.kill(victim, signal.SIGKILL)

    scenario = scattered_scenario(tmp_path / "files")
    local = cluster.sweep(scenario, seeds=10, out=tmp_path / "local", executor=here)
    assert {row.outcome for row in local.rows} == {"SUCCEEDED"}
    victim, address = dask_cluster.workers[0].pid, dask_cluster.scheduler_address
    remote = cluster.sweep(scenario, seeds=10, out=tmp_path / "far", dask=address, progress=meddle)
    assert remote.rows == local.rows
    survivor = psutil.Process(dask_cluster.workers[1].pid)
    wait_until(lambda: not survivor.children())


def test_a_scheduler_that_is_not_there_is_bad_input(tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("cluster.experiments.executors.dask.CONNECT_SECONDS", 0.2)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unanswered.getsockname()[1]}"
        with pytest.raises(cluster.ScenarioError, match="--dask: cannot reach"):
            cluster.sweep(SLEEP, dask=address, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()
