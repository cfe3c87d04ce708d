"""The `replay`, `explain` and `diff` commands."""

import json
import time

import msgspec
import pytest
from typer.testing import CliRunner

import cluster
from cluster.cli import app
from cluster.cli.errors import exit_on_error
from tests.lab import yarnlab


@pytest.fixture(scope="module")
def race(workers, tmp_path_factory):
    return cluster.run("commit-race", out=tmp_path_factory.mktemp("race"), workers=workers)


def invoke(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def output(*arguments):
    done = invoke(*arguments)
    assert done.exit_code == 0, done.output
    return done.stdout


def test_the_story_and_the_summary_are_the_runs(race):
    story = output("replay", race.folder)
    assert "wins the commit" in story
    assert "PASS" in story
    assert output("replay", race.log.path, "--json").encode() == (
        msgspec.json.encode(race.summary) + b"\n"
    )


@pytest.mark.parametrize(
    ("filters", "pattern"),
    [
        (["--event", "attempt.state"], "attempt.state"),
        (["--event", "commit.*", "--task", "r_000001"], "{event: 'commit.*', task: r_000001}"),
        (["--event", "container.*", "--node", "node3"], "{event: 'container.*', node: node3}"),
        (
            ["--job", "words", "--event", "{event: 'task.*', type: map}"],
            "{event: 'task.*', type: map}",
        ),
        (["--from", "0"], "*"),
        (["--from", "10", "--to", "1min"], "{event: '*', t: {min: 10s, max: 60s}}"),
    ],
)
def test_a_filter_shows_every_matching_event(race, filters, pattern):
    lines = output("replay", race.folder, *filters).splitlines()
    assert [line.split()[1].rstrip(":") for line in lines] == [
        each["event"] for each in race.find(pattern)
    ]
    assert lines


def test_speed_spaces_the_lines_by_virtual_time(race, monkeypatch):
    naps = []
    monkeypatch.setattr(time, "sleep", naps.append)
    output("replay", race.folder, "--speed", 10)
    assert sum(naps) == pytest.approx(race.summary.jobs[0].duration / 10, abs=0.01)


def test_a_moment_shows_slots_and_the_output_tree(race):
    (granted,) = race.find("{event: commit.granted, task: r_000001}")
    page = output("replay", race.folder, "--at", granted["t"])
    assert f"{granted['attempt']} holds the commit slot of r_000001" in page
    assert "_temporary/" in page
    assert "_SUCCESS" not in page
    assert "_SUCCESS" in output("replay", race.folder, "--at", "1h")
    moment = json.loads(output("replay", race.folder, "--at", "80s", "--json"))
    assert sum(len(node["containers"]) for node in moment["nodes"]) == 3


def test_a_fault_that_is_over_is_not_in_force(workers, tmp_path):
    job = {"name": "nap", "example": "sleep", "maps": 3, "map_time": "5min"}
    job["place"] = {"am": "well", "*": "well"}
    faults = [
        {"at": "10s", "fail": "m_000000_0"},
        {"at": "11s", "crash": ["node1", "node2"]},
        {"at": "12s", "restart": "node1"},
        {"at": "13s", "crash": "m_000001_0"},
        {"at": "14s", "slow": "m_000002_0", "factor": 2},
    ]
    nodes = {"idle": {"count": 2}, "well": {"count": 3}}
    scenario = {"cluster": {"nodes": nodes}, "jobs": [job], "faults": faults, "stop_at": "30s"}
    cluster.run(scenario, out=tmp_path, workers=workers)
    moment = json.loads(output("replay", tmp_path, "--at", 30, "--json"))
    assert [each["targets"] for each in moment["faults"]] == [["node2"], ["nap/m_000002_0"]]
    assert "node1 crashes" not in output("replay", tmp_path, "--at", 30)


def test_a_fault_holds_an_attempt_that_was_given_up_but_runs_on(workers, tmp_path):
    result = cluster.run("late-committer", out=tmp_path, workers=workers)
    lifted = result.find("fault.lifted")[-1]
    moment = json.loads(output("replay", tmp_path, "--at", lifted["t"] - 0.001, "--json"))
    assert lifted["targets"] in [each["targets"] for each in moment["faults"]]


def test_a_moment_of_a_large_cluster_fits_a_page(workers, tmp_path):
    job = {"name": "nap", "example": "sleep", "maps": 100, "map_time": "1min"}
    faults = [{"at": "1s", "crash": "node299"}]
    scenario = {"cluster": {"nodes": 300}, "jobs": [job], "faults": faults, "stop_at": "9s"}
    cluster.run(scenario, out=tmp_path, workers=workers)
    page = output("replay", tmp_path, "--at", 9)
    assert len(page.splitlines()) < 60
    assert "\n  node299 " in page


@pytest.mark.parametrize("cut_before", [b'"commit.granted","causes"', b'{"seq":200,'])
def test_a_cut_off_log_opens_and_says_so(race, tmp_path, cut_before):
    whole = race.log.path.read_bytes()
    (tmp_path / "events.jsonl").write_bytes(whole[: whole.index(cut_before)])
    for status, command, *options in (
        (1, "replay"),
        (1, "replay", "--json"),
        (0, "replay", "--at", "1h"),
        (0, "replay", "--job", "words"),
        (0, "explain"),
        (0, "report"),
        (0, "diff", race.folder),
    ):
        done = invoke(command, tmp_path, *options)
        assert (done.exit_code, done.stderr.count("is cut off")) == (status, 1), (command, options)
    assert "A: (it has ended)" in done.stdout


def test_diff_names_the_setting_the_parting_and_the_outcome(race, workers, tmp_path):
    assert "have the same events" in output("diff", race.folder, race.log.path)
    cluster.run("commit-race", overrides=["faults.0.factor=1"], out=tmp_path, workers=workers)
    page = output("diff", race.folder, tmp_path)
    assert f"on line {race.find('fault.injected')[0]['seq'] + 1}" in page
    for words in ("faults.0.factor: 30 -> 1", "verdict: PASS -> FAIL", "words/r_000001_1: KILLED"):
        assert words in page


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["explain", "r_1"], "did you mean 'r_000001'"),
        (["replay", "--node", "nod1"], "did you mean 'node1'"),
        (["replay", "--task", "m3"], "did you mean 'm_000003'"),
        (["replay", "--event", "comit.done"], "did you mean 'commit.done'"),
    ],
)
def test_a_mistake_is_bad_input(race, capsys, arguments, words):
    with pytest.raises(SystemExit, match="2"), exit_on_error():
        invoke(arguments[0], race.folder, *arguments[1:])
    assert words in capsys.readouterr().err


def test_verify_exits_by_its_verdict(race, tmp_path):
    assert "Verified" in output("replay", race.folder, "--verify")
    edited = race.log.path.read_bytes().replace(b'granted","causes', b'reserved","causes', 1)
    (tmp_path / "events.jsonl").write_bytes(edited)
    done = yarnlab("replay", ".", "--verify", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (1, "")
    assert f"events.jsonl:{race.find('commit.granted')[0]['seq'] + 1}:" in done.stdout
