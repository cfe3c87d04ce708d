"""The `run`, `list` and `new` commands, as real processes."""

import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

from tests.lab import ROOT, TALES, YARNLAB, count_words, is_gone, read_counts, wait_until, yarnlab


def test_the_story_fits_a_screen(tmp_path):
    done = yarnlab("run", "straggler", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    story = [line for line in done.stdout.splitlines() if "% reduce" not in line]
    assert len(story) < 30
    for words in ("node1 slows down", "needs a backup", "succeeded first", "map 100% reduce 100%"):
        assert words in done.stdout
    assert "\x1b" not in done.stdout
    output = tmp_path / story[-2].removeprefix("Output: ")
    assert read_counts(output) == count_words(TALES)


def test_one_seed_gives_one_log(tmp_path):
    def log(name, *options, hash_seed="0"):
        out = tmp_path / name
        yarnlab(
            "run", "silent-node", "--out", out, *options, cwd=tmp_path, PYTHONHASHSEED=hash_seed
        )
        return (out / "events.jsonl").read_bytes()

    first = log("a", "--workers", 1)
    assert log("b/deeper", "--workers", 5, hash_seed="12345") == first
    assert log("c", "--seed", 2).splitlines()[1:] != first.splitlines()[1:]


def test_new_copies_a_scenario_that_runs_beside_a_users_own_modules(tmp_path):
    assert "wordcount " in yarnlab("list", cwd=tmp_path).stdout
    assert yarnlab("new", "pipeline", "my work", cwd=tmp_path).returncode == 0
    folder = tmp_path / "my work"
    assert not any(each.is_symlink() for each in folder.iterdir())
    for name in ("cluster", "actors"):
        (folder / f"{name}.py").write_text("raise SystemExit('the wrong module')")
    done = yarnlab("run", "scenario.yaml", "--json", cwd=folder)
    assert [job["state"] for job in json.loads(done.stdout)["jobs"]] == ["SUCCEEDED"] * 2
    again = yarnlab("new", "uber", "my work", cwd=tmp_path)
    assert (again.returncode, "already exists" in again.stderr) == (2, True)


def test_exit_statuses(tmp_path):
    (tmp_path / "s.yaml").write_text("jobs:\n  - example: sleep\n    map_tme: 2\n")
    typo = yarnlab("run", "s.yaml", cwd=tmp_path)
    assert typo.returncode == 2
    assert typo.stderr.startswith("yarnlab: s.yaml:3: ")
    assert "did you mean 'map_time'?" in typo.stderr
    assert not (tmp_path / "logs").exists()
    (tmp_path / "s.yaml").write_text("jobs: [{example: sleep}]\nexpect: {jobs: {job1: FAILED}}")
    assert yarnlab("run", "s.yaml", cwd=tmp_path).returncode == 1


def test_a_failing_programs_stderr_is_shown_as_text(tmp_path):
    (tmp_path / "in").write_text("a\n")
    (tmp_path / "m.sh").write_text("#!/bin/sh\nprintf '[bold]oops\\033[2J\\n' >&2; exit 7\n")
    (tmp_path / "s.yaml").write_text("jobs: [{input: in, mapper: m.sh, maps: 1}]")
    done = yarnlab("run", "s.yaml", "--out", "o", cwd=tmp_path)
    assert "| [bold]oops\\x1b[2J" in done.stdout
    assert "oops" in (tmp_path / "o/stderr/job1/m_000000_3.txt").read_text()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_leaves_nothing_behind(tmp_path, ending):
    scratch, started = tmp_path / "scratch", tmp_path / "started"
    scratch.mkdir()
    (tmp_path / "in").write_text("a\n")
    (tmp_path / "r.sh").write_text(f"#!/bin/sh\ntouch '{started}'\nsleep 300\n")
    (tmp_path / "s.yaml").write_text("jobs: [{input: in, mapper: cat, reducer: r.sh}]")
    process = subprocess.Popen(
        [*YARNLAB, "run", "s.yaml", "--out", "o"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(scratch)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    wait_until(started.exists)
    family = psutil.Process(process.pid).children(recursive=True)
    assert family
    assert any(scratch.iterdir())
    process.send_signal(ending)
    assert b"Traceback" not in process.communicate(timeout=120)[1]
    wait_until(lambda: all(map(is_gone, family)) and not any(scratch.iterdir()))
    assert not (tmp_path / "o/output").exists()


def test_a_built_wheel_runs_the_demo(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path / "dist"]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = (tmp_path / "dist").iterdir()
    site = tmp_path / "site"
    subprocess.run([sys.executable, "-m", "zipfile", "-e", wheel, site], check=True)
    assert (site / "cluster/bundled/straggler/tales.txt").read_bytes() == TALES.read_bytes()
    where = [sys.executable, "-P", "-c", "import cluster; print(cluster.__file__)"]
    env = os.environ | {"PYTHONPATH": str(site)}
    assert subprocess.check_output(where, env=env, text=True).startswith(str(site))
    assert yarnlab("run", "straggler", cwd=tmp_path, PYTHONPATH=str(site)).returncode == 0
