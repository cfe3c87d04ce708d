"""Every grant, reservation and headroom equals the answer of Hadoop 3.5.0's own scheduler."""

import re
from pathlib import Path

import pytest

from tests.actors.yarn.schedulers.transcripts.player import Player


def workloads():
    for path in sorted(Path(__file__).with_name("transcripts").glob("*.txt")):
        for seed, text in enumerate(re.split(r"(?m)^new\b", path.read_text())[1:]):
            name, *lines = text.splitlines()
            yield pytest.param(lines, id=f"{path.stem}-{name.strip() or seed}")


@pytest.mark.parametrize("lines", list(workloads()))
def test_answers_are_hadoops(lines, tmp_path):
    player = Player(tmp_path)
    player.new()
    for line in lines:
        command, _, answer = line.partition(" -> ")
        assert player.answer(command) == answer, command
