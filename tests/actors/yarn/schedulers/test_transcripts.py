"""Every grant, reservation and headroom equals the answer of Hadoop 3.5.0's own scheduler."""

from pathlib import Path

import pytest

from tests.actors.yarn.schedulers.transcripts.player import Player, workloads

WORKLOADS = [
    pytest.param(lines, id=f"{path.stem}-{name}")
    for path in sorted(Path(__file__).with_name("transcripts").glob("*.txt"))
    for name, lines in workloads(path).items()
]


@pytest.mark.parametrize("lines", WORKLOADS)
def test_answers_are_hadoops(lines, tmp_path):
    assert Player(tmp_path).first_difference(lines) is None
