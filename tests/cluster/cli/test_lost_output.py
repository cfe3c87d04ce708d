"""Standard output that takes nothing, whether that shows during a command or only at its end."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.lab import ROOT, YARNLAB

SAMPLE = ROOT / "logs" / "sample"
COMMANDS = {
    "flushed at once": ["--help"],
    "within the buffer": ["replay", SAMPLE, "--json"],
    "past the buffer": ["replay", SAMPLE, "--event", "*"],
}

each_command = pytest.mark.parametrize("words", COMMANDS.values(), ids=COMMANDS)


def outcome(words, stdout):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    done = subprocess.run(
        [*YARNLAB, *words], stdout=stdout, stderr=subprocess.PIPE, text=True, env=env
    )
    return done.returncode, done.stderr


@each_command
def test_a_closed_pipe_ends_the_command_quietly(words):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        assert outcome(words, pipe) == (141, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@each_command
def test_a_full_disk_is_named(words):
    with Path("/dev/full").open("wb") as full:
        status, stderr = outcome(words, full)
    assert status == 2
    [line] = stderr.splitlines()
    assert line.startswith("yarnlab: No space left on device")


def test_bad_input_keeps_its_status_if_nobody_reads_the_message():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        assert subprocess.run([*YARNLAB, "run", "missing.yaml"], stderr=pipe).returncode == 2
