"""yarnlab against the recordings of real Hadoop. No Java is needed."""

import itertools
import re

import pytest

from actors.runtime.costs import Costs
from actors.runtime.units import SECOND
from tests.conformance import cases, emulated, timing


def repeated(job, part, varies):
    return {name: value for name, value in job[part].items() if f"{part}/{name}" not in varies}


def as_far_as_known(ours, real):
    """Reasons come from the history, which is closed before the last containers are stopped."""
    unknown = ["killed: unknown"]
    late = [name for name in ours if real.get(name) == unknown]
    return ours | {
        name: [re.sub(": .*", ": unknown", each) for each in ours[name]] for name in late
    }


def are_peers(first, second):
    """Two maps, or two reducers, of one job: which is ahead is luck, even three times running."""
    (job, one, _), (other_job, other, _) = first.split(), second.split()
    return job == other_job and one[:2] == other[:2] in ("m_", "r_") and one[:8] != other[:8]


def orderings(order):
    return {pair for pair in itertools.combinations(order, 2) if not are_peers(*pair)}


@pytest.mark.parametrize("name", cases.names("data", "control"))
def test_yarnlab_does_what_hadoop_did(name, workers, tmp_path):
    recording = cases.recording(name)
    result, jobs, order = emulated.observe(name, workers=workers, out=tmp_path)

    for job, real in recording["jobs"].items():
        assert jobs[job]["state"] == real["state"]
        attempts = repeated(jobs[job], "attempts", real["varies"])
        assert as_far_as_known(attempts, real["attempts"]) == real["attempts"]
        assert repeated(jobs[job], "files", real["varies"]) == real["files"]
        if real["state"] == "SUCCEEDED":  # a history has the totals of no other job
            assert repeated(jobs[job], "counters", real["varies"]) == real["counters"]

    orders = [text.split(", ") for text in recording["orders"]]
    assert set.intersection(*map(set, orders)) <= set(order) <= set.union(*map(set, orders))
    assert set.intersection(*map(orderings, orders)) - orderings(order) == set()
    assert result.ok, result.summary


@pytest.mark.parametrize("case", ["job-end-waits", "kill-waits-for-am", "nm-paused"])
def test_a_wait_that_decides_a_jobs_length_is_as_long_as_on_hadoop(case, workers, tmp_path):
    name = f"control/{case}"
    _, jobs, _ = emulated.observe(name, workers=workers, out=tmp_path)
    real = min(cases.recording(name)["jobs"]["job"]["seconds"])
    assert jobs["job"]["seconds"] == pytest.approx(real, abs=25)


def test_default_costs_are_those_measured():
    for cost, seconds in timing.measured_costs().items():
        assert getattr(Costs(), cost) / SECOND == pytest.approx(seconds, abs=0.05), cost


def test_held_out_jobs_take_about_as_long_as_on_hadoop(workers):
    assert timing.median_error(timing.durations(workers)) < 0.15
