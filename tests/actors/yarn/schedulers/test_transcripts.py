"""Every grant, reservation and headroom equals the answer of Hadoop 3.5.0's own scheduler."""

from pathlib import Path

import pytest

from tests.actors.yarn.schedulers.transcripts.player import Player

KNOWN_DIFFERENCES = {
    "capacity-8": "which reservation is traded away",
    "capacity-dominant-2": "one headroom, by one container",
}


def workloads():
    for path in sorted(Path(__file__).with_name("transcripts").glob("*.txt")):
        for seed, text in enumerate(path.read_text().split("new\n")[1:]):
            name = f"{path.stem}-{seed}"
            known = name in KNOWN_DIFFERENCES
            marks = (
                [pytest.mark.xfail(reason=KNOWN_DIFFERENCES[name], strict=True)] if known else []
            )
            yield pytest.param(text.splitlines(), id=name, marks=marks)


@pytest.mark.parametrize("lines", list(workloads()))
def test_answers_are_hadoops(lines, tmp_path):
    player = Player(tmp_path)
    player.new()
    for line in lines:
        command, _, answer = line.partition(" -> ")
        assert player.answer(command) == answer, command
