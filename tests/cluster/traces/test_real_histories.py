"""Every history that real Hadoop wrote for a conformance case, imported and replayed."""

import gzip
import re

import pytest

from cluster import import_trace
from tests.cluster.traces.samples import HISTORIES
from tests.conformance.hadoop.history import records

ENDINGS = {"FINISHED": "succeeded", "FAILED": "failed", "KILLED": "killed", "ERROR": "failed"}


def recorded(file):
    """The job's facts, read without the importer. An attempt's last word counts.

    One whose end is missing was still being killed when the history was closed.
    """
    events, outcomes, starts = {}, {}, {}
    for kind, event in records(gzip.decompress(file.read_bytes())):
        events[kind] = event
        if "_ATTEMPT_" in kind:
            attempt = re.search(r"[mr]_\d{6}_\d+$", event["attemptId"])[0]
            if kind.endswith("STARTED") or attempt in outcomes:
                outcomes[attempt] = ENDINGS.get(kind.rpartition("_")[2], "killed")
            if kind.endswith("STARTED"):
                starts[attempt] = event["startTime"]
    (ending,) = (word for word in ENDINGS if f"JOB_{word}" in events)
    submitted = events["JOB_SUBMITTED"]["submitTime"]
    took = events[f"JOB_{ending}"]["finishTime"] - submitted
    starts = {attempt: (time - submitted) / 1000 for attempt, time in starts.items()}
    tasks = events["JOB_INITED"]["totalMaps"], events["JOB_INITED"]["totalReduces"]
    return tasks, outcomes, starts, f"job.{ENDINGS[ending]}", took / 1000


@pytest.mark.parametrize("file", sorted(HISTORIES.glob("*.gz")), ids=lambda file: file.name)
def test_the_replay_has_the_tasks_attempts_and_length_of_the_original(lab, file):
    tasks, outcomes, starts, ending, took = recorded(file)
    run = lab.check(import_trace(file))
    submitted = run.one("job.submitted")
    assert (submitted["maps"], submitted["reduces"]) == tasks
    ends = run.find("{event: [attempt.succeeded, attempt.failed, attempt.killed], node: 'node*'}")
    assert {each["attempt"]: each["event"].partition(".")[2] for each in ends} == outcomes
    # When a backup starts depends on progress reports, which a history does not hold.
    backups = run.values("attempt", "{event: attempt.scheduled, why: backup}")
    sooner = sum(
        starts[each] - run.one(f"{{event: attempt.launched, attempt: {each}}}")["t"]
        for each in backups
        if outcomes.get(each) == "succeeded"
    )
    assert run.one(ending)["t"] + sooner == pytest.approx(took, rel=0.1, abs=5)


def test_a_longer_timeout_lengthens_the_job_by_as_much(lab):
    scenario = import_trace(HISTORIES / "task-timeout.jhist.gz")
    original = lab.check(scenario)
    patient = lab.check(scenario, overrides=["mapreduce.task.timeout=125s"])
    assert original.one("attempt.timed_out")["attempt"] == "m_000000_0"
    assert patient.job.duration - original.job.duration == pytest.approx(100, abs=5)


@pytest.mark.parametrize(
    ("name", "kind"), [("speculated-map", "map"), ("speculated-reducer", "reduce")]
)
def test_without_speculation_the_straggler_holds_the_job_up(lab, name, kind):
    scenario = import_trace(HISTORIES / f"{name}.jhist.gz")
    original = lab.check(scenario)
    without = lab.check(scenario, overrides=[f"mapreduce.{kind}.speculative=false"])
    assert (original.job.backups_won, without.job.backups_launched) == (1, 0)
    assert without.job.duration > original.job.duration + 15


def test_speculation_would_have_helped_a_job_that_ran_without(lab):
    scenario = import_trace(HISTORIES / "no-speculation.jhist.gz")
    original = lab.check(scenario)
    helped = lab.check(scenario, overrides=["mapreduce.map.speculative=true"])
    assert (original.job.backups_launched, helped.job.backups_won) == (0, 1)
    assert helped.job.duration < original.job.duration
