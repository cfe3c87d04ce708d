"""`sweep`: its grid, rows, statistics and charts."""

import csv
import json
import shlex
from random import Random
from xml.etree import ElementTree

import pytest

import cluster
from cluster.experiments.sweeping.grid import read_axes
from cluster.experiments.sweeping.statistics import quantile
from tests.cluster.experiments.kit import SLEEP, small_job
from tests.lab import yarnlab

UNEVEN = {"jobs": [SLEEP["jobs"][0] | {"map_time": {"uniform": [2, 9]}}]}
VARY = {"jobs.nap.reduce_time": [1, 11], "cluster.scheduler": ["fifo", "fair"]}


def read(folder):
    with (folder / "results.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def test_a_row_is_the_run_that_its_command_gives(tmp_path):
    (tmp_path / "nap.yaml").write_text(json.dumps(UNEVEN))
    vary = ["--vary", "jobs.nap.reduce_time=1s,{uniform: [20, 30]}", "--set", "jobs.nap.maps=3"]
    done = yarnlab(
        "sweep", "nap.yaml", *vary, "--seeds", 2, "--seed", 7, "--out", "s", cwd=tmp_path
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "median" in done.stdout
    rows = read(tmp_path / "s")
    assert [row["seed"] for row in rows] == ["7", "7", "8", "8"]
    assert rows[1]["duration"] != rows[3]["duration"]
    alone = yarnlab(*shlex.split(rows[3]["command"])[1:], "--json", cwd=tmp_path / "s")
    (job,) = json.loads(alone.stdout)["jobs"]
    assert (job["duration"], job["attempts_launched"]) == (float(rows[3]["duration"]), 4)


def test_an_interrupted_sweep_keeps_its_rows_and_resumes(tmp_path, here, processes):
    def interrupt(_stage, done, _total):
        if done == 3:
            raise KeyboardInterrupt

    whole = cluster.sweep(UNEVEN, VARY, 2, out=tmp_path / "whole", executor=processes)
    out = tmp_path / "cut"
    with pytest.raises(KeyboardInterrupt, match="3 rows are kept"):
        cluster.sweep(UNEVEN, VARY, 1, out=out, executor=here, progress=interrupt)
    with (out / "results.csv").open("a") as file:
        file.write("4,11,fa")
    resumed = cluster.sweep(UNEVEN, VARY, 2, out=out, executor=here)
    assert (resumed.resumed, resumed.rows) == (3, whole.rows)
    for name in ("results.csv", "charts.html"):
        assert (out / name).read_bytes() == (whole.folder / name).read_bytes()
    short, _, long, _ = (cell.median().value for cell in whole.cells)
    assert long - short == pytest.approx(10, abs=1.1)


def test_nothing_else_is_overwritten(tmp_path, here):
    def refused(words, scenario, vary=()):
        before = {each: each.read_bytes() for each in out.iterdir()}
        with pytest.raises(cluster.ScenarioError, match=words):
            cluster.sweep(scenario, vary, 2, out=out, executor=here)
        assert {each: each.read_bytes() for each in out.iterdir()} == before

    scenario, out = small_job(tmp_path), tmp_path
    refused("already exists", scenario)
    out = cluster.sweep(scenario, seeds=1, out=tmp_path / "out", executor=here).folder
    refused("another grid", scenario, ["jobs.job.reducers=1,2"])
    results = out / "results.csv"
    ours = results.read_bytes()
    stray_quote = b'"' + ours * 1000
    for edited in (ours.replace(b"\r\n", b"\n"), b"my,own\r\nnotes,here\r\n", stray_quote):
        results.write_bytes(edited)
        refused("was changed", scenario)
    (tmp_path / "in.txt").write_text("other words\n")
    refused("or input", scenario)


def test_a_users_text_stays_text(tmp_path, here):
    values = ["=1+1", "</svg><script>alert(1)</script>", "-1", 'a "b",\r\n$(c)']
    for _ in range(2):
        done = cluster.sweep(SLEEP, {"my.note": values}, 1, out=tmp_path, executor=here)
    assert done.resumed == 4
    rows = read(tmp_path)
    assert [row["my.note"] for row in rows] == ["'=1+1", *values[1:]]
    assert [shlex.split(row["command"])[-1] for row in rows] == [f"my.note={v}" for v in values]
    page = (tmp_path / "charts.html").read_text()
    assert "<script" not in page
    assert "src=" not in page
    assert "=1+1" in "".join(ElementTree.parse(tmp_path / "duration.svg").getroot().itertext())


def test_variants_can_be_varied(tmp_path, here):
    variants = {name: {"set": {"jobs.nap.maps": n}} for name, n in (("few", 1), ("many", 5))}
    scenario = SLEEP | {"variants": variants}
    done = cluster.sweep(scenario, ["variant=few,many"], 1, out=tmp_path, executor=here)
    assert [row.attempts for row in done.rows] == [2, 6]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("k=a, b", ["a", "b"]),
        ("k='a,b',\"c\"", ["a,b", "c"]),
        ("k=[],[{a: 1, b: 2}]", ["[]", "[{a: 1, b: 2}]"]),
        ("k=x=1,it's", ["x=1", "it's"]),
    ],
)
def test_values_are_split_as_people_mean_them(text, values):
    assert read_axes([text], 1) == {"k": values}


@pytest.mark.parametrize(
    ("vary", "words"),
    [
        (["jobs.nap.maps"], "expected KEY=A,B"),
        (["jobs.nap.maps=1,,2"], "no empty value"),
        (["jobs.nap.maps=1,1"], "all differ"),
        (["seed=1,2"], "--seeds"),
        (["mapred.task.timeout=1", "mapreduce.task.timeout=2"], "given twice"),
        (["jobs.nap.maps=1,many"], "--vary jobs.nap.maps=many: .*whole number"),
        (["reducers=1,2"], r"jobs.\*.reducers"),
        ({key: range(200) for key in "ab"}, "40,000 points"),
    ],
)
def test_a_bad_grid_is_refused_before_anything_is_written(vary, words, tmp_path):
    with pytest.raises(cluster.ScenarioError, match=words):
        cluster.sweep(SLEEP, vary, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_intervals_are_those_of_the_textbook():
    assert quantile(range(1, 11), 0.5) == (5.5, 2, 9)
    assert quantile(range(1, 101), 0.5) == (50.5, 40, 61)
    assert quantile(range(5), 0.5) == (2, None, None)
    assert quantile(range(6), 0.5) == (2.5, 0, 5)
    assert quantile(range(35), 0.9).high is None
    assert quantile(range(36), 0.9).high == 35
    assert quantile([4], 0.9) == (4, None, None)


@pytest.mark.parametrize("share", [0.5, 0.9])
def test_intervals_hold_the_truth_19_times_in_20(share):
    random = Random(1)
    estimates = [quantile([random.random() for _ in range(50)], share) for _ in range(400)]
    assert 0.93 < sum(each.low <= share <= each.high for each in estimates) / 400 < 0.995
