"""What the page is given to draw, against the state that the log rebuilds."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cluster
from cluster.history.state import ClusterState
from cluster.report.recording import Recording
from cluster.report.scene import Director, Limits
from cluster.report.series import thin
from cluster.report.timeline import Bar, into_lanes, quiet_stretches

quick = settings(max_examples=60, derandomize=True, deadline=None)


def direct(result, **limits):
    director = Director(Recording(result.log), Limits(**limits))
    director.add_details()
    return director


def bars_in(scene):
    return {bar.name: bar for lane in scene.lanes for bar in lane.bars}


def value_at(series, t, otherwise=0):
    return next((value for at, value in reversed(series) if at <= t), otherwise)


def paths_in(folder, path):
    yield path
    for name, inner in folder.items():
        yield from paths_in(inner if isinstance(inner, dict) else {}, f"{path}/{name}")


@pytest.mark.parametrize("name", ["mixed-attempts", "two-live-ams", "node-crash"])
def test_every_moment_equals_the_replayed_state(sample, name):
    log, scene = sample(name).log, direct(sample(name)).scene
    state, records = ClusterState(log.header), list(log)
    (view,), (job,) = scene.jobs, state.jobs.values()
    for record, following in zip(records, [*records[1:], {"t": None}], strict=True):
        state.feed(record)
        if (t := record["t"]) == following["t"]:
            continue
        held = [e for e in view.output if e.start <= t and (e.end is None or t < e.end)]
        folder = state.files.folder(job.output)
        assert {e.path for e in held} == set([] if folder is None else paths_in(folder, job.output))
        assert {e.path: (e.size, e.writer) for e in held if e.size is not None} == {
            f"{job.output}/{path}": (file.size, file.writer.rpartition("/")[2])
            for path, file in state.files.listing(job.output).items()
        }
        for lane in scene.lanes:
            node = state.nodes[lane.node]
            assert value_at(lane.used_mb, t) == node.used_mb
            assert value_at(lane.states, t, "NEW") == node.state
        assert value_at(scene.queues[0].used_mb, t) == sum(q.used_mb for q in state.queues.values())
        assert value_at(view.maps, t) == job.map_percent


def test_a_backup_is_tied_to_its_straggler(sample):
    scene = direct(sample("straggler")).scene
    slow, backup = bars_in(scene)["m_000003_0"], bars_in(scene)["m_000003_1"]
    assert (backup.why, backup.after, backup.outcome) == ("backup", slow.name, "SUCCEEDED")
    assert slow.outcome == "KILLED"
    assert [(each.kind, each.target, each.end) for each in scene.faults] == [
        ("slow", slow.node, None)
    ]
    assert backup.start < scene.opening < backup.end
    assert scene.folds == []


def test_a_finished_map_is_condemned_when_its_node_is_lost(sample):
    result = sample("node-crash")
    scene, (lost,) = direct(result).scene, result.find("node.lost")
    killed = [bar for bar in bars_in(scene).values() if bar.outcome == "KILLED"]
    assert killed
    for bar in killed:
        assert bar.end < scene.faults[0].start < lost["t"] <= bar.condemned
    ((start, end),) = scene.folds
    assert scene.faults[0].start < start < start + 500 < end < lost["t"]


def test_the_handshake_shows_a_request_overtaken(sample):
    diagram = next(iter(direct(sample("commit-race")).scene.handshakes.values()))
    first, second = sorted(
        (each for each in diagram.messages if each.name == "commitPending"), key=lambda m: m.sent
    )
    assert first.sent < second.sent < second.arrived < first.arrived
    assert "may not commit" in diagram.steps[first.arrived].text
    winner = diagram.lifelines[second.sender]
    names = [
        (each.name, diagram.lifelines[each.sender])
        for each in diagram.messages
        if each.name != "commitPending"
    ]
    assert names == [("canCommit: yes", "am1"), ("rename", winner), ("done", winner)]
    assert any("are held" in step.text for step in diagram.steps if step.lifeline is None)


def test_many_faults_do_not_crowd_a_task_out_of_its_handshake(workers, tmp_path):
    job = {"name": "nap", "example": "sleep", "maps": 1, "reducers": 0, "map_time": "2min"}
    faults = [{"at": 20 + second, "pause": "am", "for": "1ms"} for second in range(60)]
    result = cluster.run({"jobs": [job], "faults": faults}, out=tmp_path, workers=workers)
    diagram = direct(result).scene.handshakes["nap/m_000000"]
    assert diagram.steps[0].text.startswith("m_000000_0 starts")
    assert "Of 60 faults, the last 16 are shown." in diagram.note


def test_past_its_limits_it_keeps_the_trouble_and_says_what_is_left_out(sample):
    assert direct(sample("straggler")).left_out == []
    director = direct(sample("straggler"), bars=4, lines=1, entries=3, points=4)
    assert {"am1", "m_000003_0", "m_000003_1"} < set(bars_in(director.scene))
    assert len(bars_in(director.scene)) == 4
    assert len(director.scene.explanations) == 2
    assert len(director.scene.jobs[0].output) == 3
    said = " ".join(director.left_out)
    for words in ("Of 8 attempts and AMs, 4", "3 of the 4", "output files", "sampled"):
        assert words in said


@quick
@given(st.lists(st.tuples(st.integers(0, 20), st.integers(1, 9)), min_size=1, max_size=20))
def test_rows_never_overlap_and_are_as_few_as_can_be(spans):
    bars = [Bar("j", "a", "t", "n", start, start + length, []) for start, length in spans]
    into_lanes([], bars)
    for a, b in combinations(bars, 2):
        assert a.row != b.row or a.end <= b.start or b.end <= a.start
    busiest = max(sum(bar.start <= t < bar.end for bar in bars) for t in range(30))
    assert max(bar.row for bar in bars) + 1 == busiest


@quick
@given(st.lists(st.integers(0, 99), min_size=1, max_size=200), st.integers(4, 30))
def test_thinning_keeps_the_peak_and_the_end(values, most):
    series = list(enumerate(values))
    kept = thin(series, most)
    assert len(kept) <= most
    assert kept == sorted(set(kept) & set(series))
    assert (kept[-1], max(value for _, value in kept)) == (series[-1], max(values))


@pytest.mark.parametrize(
    ("moments", "count"),
    [
        ([0], 0),
        ([0, 1, 50, 51], 0),
        ([0, 10, 610, 620], 1),
        ([0, 10, 610, 620, 1220, 1230], 2),
        (list(range(0, 3000, 100)), 0),
    ],
)
def test_only_gaps_that_crowd_out_the_rest_are_folded(moments, count):
    folds = quiet_stretches(moments)
    assert len(folds) == count
    assert not [t for t in moments for start, end in folds if start <= t <= end]
