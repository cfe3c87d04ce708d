"""When the real machine, not the emulated one, lets a run down."""

import os
import resource
import subprocess

import pytest

from tests.lab import TALES, YARNLAB, count_words, read_counts, yarnlab


@pytest.mark.parametrize("limit", [2_000, 40_000, 90_000])
def test_a_disk_that_takes_no_more_leaves_no_output(tmp_path, limit):
    """A limit on file size stands in for a full disk: it strikes the log, a spill or a part."""
    (tmp_path / "in").write_bytes(TALES.read_bytes() * 2)
    done = subprocess.run(
        [*YARNLAB, "streaming", "-input", "in", "-output", "out", "-mapper", "cat"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},  # the limit would cut byte code short
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert done.returncode == 2
    assert "File too large" in done.stderr
    assert "Traceback" not in done.stderr
    assert sorted(each.name for each in tmp_path.iterdir()) == ["in", "logs"]
    assert not list(tmp_path.glob("logs/*/output/*"))
    assert (tmp_path / "in").read_bytes() == TALES.read_bytes() * 2


def test_a_killed_worker_fails_one_attempt(tmp_path):
    (tmp_path / "m.sh").write_text(
        "#!/bin/sh\n"
        "case $mapreduce_task_attempt_id in *_m_000000_0) kill -9 $PPID;; esac\n"
        "tr ' ' '\\n' | sed 's/.*/LongValueSum:&\t1/'\n"
    )
    flags = ["-input", TALES, "-output", "out", "-mapper", "m.sh", "-reducer", "aggregate"]
    done = yarnlab("streaming", *flags, cwd=tmp_path)
    assert (done.returncode, done.stdout.count("FAILED on")) == (0, 1)
    assert read_counts(tmp_path / "out") == count_words(TALES)


@pytest.mark.parametrize("command", ["run", "sweep --seeds 1", "explore --runs 1"])
def test_a_tmpdir_that_tasks_cannot_be_told_of_is_refused(tmp_path, command):
    scratch = tmp_path / os.fsdecode(b"caf\xe9")
    scratch.mkdir()
    done = yarnlab(*command.split(), "wordcount", cwd=tmp_path, TMPDIR=str(scratch))
    assert done.returncode == 2
    assert "yarnlab: TMPDIR: the name " in done.stderr
    assert "caf\\xe9 is not UTF-8" in done.stderr
    assert not list(tmp_path.glob("logs/*/*.jsonl"))
