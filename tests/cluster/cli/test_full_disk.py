"""A disk that is really full: a small tmpfs, in a mount namespace of the test's own."""

import os
import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.lab import ROOT, TALES, YARNLAB, yarnlab

INPUT = TALES.read_bytes() * 4
SCENARIOS = {
    "cat.yaml": "jobs: [{name: copy, input: data, mapper: cat}]",
    "cache.yaml": "jobs: [{name: copy, input: data, mapper: cat, files: data}]",
    "folder.yaml": "jobs: [{name: copy, input: cat.yaml, mapper: cat, files: data}]",
    "sleep.yaml": "jobs: [{example: sleep}]",
}
# The disk goes with the namespace, so what is left on it is copied out.
ON_A_SMALL_DISK = """
mount -t tmpfs -o size=$1 tmpfs small || exit
[ $2 = True ] && head -c $1 /dev/zero > small/ballast
shift 2
"$@"
status=$?
cp -r small left
exit $status
"""
STREAMING = "streaming -input data -mapper cat"


@pytest.fixture(scope="module", autouse=True)
def namespaces(tmp_path_factory):
    probe = ["unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", tmp_path_factory.mktemp("probe")]
    if not shutil.which("unshare") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("mount namespaces are not allowed here")


@pytest.fixture
def folder(tmp_path):
    for name in ("data", "small", "scratch"):
        (tmp_path / name).mkdir()
    (tmp_path / "data/in").write_bytes(INPUT)
    for name, text in SCENARIOS.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def run_out_of_space(folder, size, command, scratch="scratch", *, filled=False):
    """Checks what must hold of every command, and returns its standard error."""
    shell = ["unshare", "-rm", "sh", "-c", ON_A_SMALL_DISK, "sh"]
    done = subprocess.run(
        [*shell, size, str(filled), *YARNLAB, *command.split()],
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder / scratch)},
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert done.returncode == 2, done.stderr
    assert "No space left on device" in done.stderr
    assert "Traceback" not in done.stderr
    assert (folder / "data/in").read_bytes() == INPUT
    deadline = time.monotonic() + 60  # a worker's own pool ends a moment after the command
    while orphans := list(processes_in(folder)):
        assert time.monotonic() < deadline, orphans
        time.sleep(0.05)
    assert [*folder.glob("scratch/*"), *folder.rglob(".partial-*")] == []
    return done.stderr


def processes_in(folder):
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with suppress(OSError):
            if link.readlink().is_relative_to(folder):
                yield link.parent.name


@pytest.mark.parametrize(
    "command",
    [
        "run cat.yaml --out result",
        "run cache.yaml --out result",
        f"{STREAMING} -output result",
        "explore cat.yaml --runs 1 --out result",
        "explore folder.yaml --runs 1 --out result",
        "sweep folder.yaml --seeds 1 --out result",
    ],
)
def test_scratch_fills(folder, command):
    run_out_of_space(folder, "64k", command, scratch="small")
    for name in ("part-*", "_SUCCESS", "explore.json", "found.yaml"):
        assert list(folder.rglob(name)) == []


def test_a_sweep_that_ran_out_of_scratch_resumes(folder):
    command = "sweep cat.yaml --seeds 1 --out result"
    message = run_out_of_space(folder, "64k", command, scratch="small")
    assert "TMPDIR" in message
    assert "To resume, sweep again into result" in message
    assert yarnlab(*command.split(), cwd=folder).returncode == 0
    assert (folder / "result/results.csv").read_text().count("SUCCEEDED") == 1


def test_a_log_that_does_not_fit_reads_as_cut_off(folder):
    run_out_of_space(folder, "12k", "run sleep.yaml --out small/run")
    replayed = yarnlab("replay", "left/run", "--json", cwd=folder)
    assert replayed.returncode == 1
    assert "cut_off" in replayed.stdout


def test_output_that_does_not_fit_never_appears(folder):
    message = run_out_of_space(folder, "128k", "run cat.yaml --out small/run")
    assert message == "yarnlab: small/run/output/copy: No space left on device\n"
    assert list((folder / "left/run/output").iterdir()) == []


def test_streaming_keeps_output_that_it_cannot_deliver(folder):
    message = run_out_of_space(folder, "128k", f"{STREAMING} -output small/result --out run")
    assert "small/result: No space" in message
    assert "kept in run/output/streamjob" in message
    assert list((folder / "left").iterdir()) == []
    kept = (folder / "run/output/streamjob/part-00000").read_bytes()
    assert kept.count(b"\n") == INPUT.count(b"\n")


@pytest.mark.parametrize(
    ("command", "unwritten"),
    [
        ("report run --out small/report.html", "report.html"),
        ("sweep sleep.yaml --seeds 1 --out small/grid", "grid/charts.html"),
    ],
)
def test_a_page_that_does_not_fit_never_appears(folder, command, unwritten):
    (folder / "run").symlink_to(ROOT / "logs/sample")
    run_out_of_space(folder, "12k", command)
    assert not (folder / "left" / unwritten).exists()


@pytest.mark.parametrize(
    "command",
    ["explore sleep.yaml --runs 1", "explore mixed-attempts --runs 1", "run cat.yaml"],
)
def test_no_file_is_left_empty(folder, command):
    run_out_of_space(folder, "4k", f"{command} --out small/result", filled=True)
    empty = [each.name for each in folder.glob("left/result/*") if not each.stat().st_size]
    assert set(empty) <= {"events.jsonl"}


@pytest.mark.parametrize("target", ["small/mine", "small"])
def test_a_new_scenario_that_does_not_fit_never_appears(folder, target):
    message = run_out_of_space(folder, "12k", f"new wordcount {target}")
    assert list((folder / "left").iterdir()) == []
    assert message == f"yarnlab: {target}: No space left on device\n"


def test_a_find_that_does_not_fit_has_no_verdict(folder):
    run_out_of_space(folder, "12k", "explore mixed-attempts --runs 1 --out small/find")
    assert (folder / "left/find/found.yaml").exists()
    assert not (folder / "left/find/explore.json").exists()
