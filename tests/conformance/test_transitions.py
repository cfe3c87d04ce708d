"""The AM's tables against those of Hadoop's own classes."""

import pytest

from actors.mapreduce.master.attempt_table import ATTEMPT_TABLE
from actors.mapreduce.master.job_table import JOB_TABLE
from actors.mapreduce.master.task_table import TASK_TABLE
from tests.conformance.transitions import recorded

TABLES = {"JobImpl": JOB_TABLE, "TaskImpl": TASK_TABLE, "TaskAttemptImpl": ATTEMPT_TABLE}
ALWAYS_SUCCEED_HERE = ("INIT", "RECOVER")
# Races in which Hadoop's AM reports an invalid event, and ours carries on. See docs/fidelity.md.
FORGIVEN = {
    "JobImpl": {
        "MAP_TASK_RESCHEDULED": {"KILL_ABORT", "KILLED"},
        "TASK_COMPLETED": {"KILL_ABORT", "KILLED"},
        "FAIL_WAIT_TIMEDOUT": {"FAILED", "KILLED"},
    },
    "TaskImpl": {"ATTEMPT_FAILED": {"KILLED"}},
    "TaskAttemptImpl": {
        "SCHEDULE": {"KILLED"},
        "CONTAINER_LAUNCHED": {"FAIL_FINISHING_CONTAINER"},
        "CONTAINER_LAUNCH_FAILED": {"FAIL_FINISHING_CONTAINER"},
        "COMMIT_PENDING": {"SUCCESS_CONTAINER_CLEANUP", "SUCCEEDED"},
        "DONE": {"SUCCESS_CONTAINER_CLEANUP", "SUCCEEDED"},
        "TOO_MANY_FETCH_FAILURE": {
            *("FAIL_FINISHING_CONTAINER", "FAIL_CONTAINER_CLEANUP", "FAIL_TASK_CLEANUP"),
            *("KILL_CONTAINER_CLEANUP", "KILL_TASK_CLEANUP"),
        },
    },
}

pytestmark = pytest.mark.parametrize("name", TABLES)


def shared(name):
    """The pairs that both tables have, each with our row and Hadoop's arc."""
    arcs = recorded(name)
    return [(*pair, row, arcs[pair]) for pair, row in TABLES[name].rows.items() if pair in arcs]


def test_a_row_leads_wherever_hadoops_does(name):
    unreached = {
        (state, trigger): missing
        for state, trigger, row, arc in shared(name)
        if (missing := arc.targets - set(row.targets or [state]))
        and trigger not in ALWAYS_SUCCEED_HERE
    }
    assert unreached == {}


def test_a_trigger_is_ignored_only_where_hadoop_ignores_it(name):
    ignored = [(*pair, arc) for *pair, row, arc in shared(name) if not (row.action or row.targets)]
    assert ignored
    assert [each for each in ignored if each[-1].acts] == []


def test_the_rows_that_hadoop_lacks_are_known(name):
    known = {(state, trigger) for trigger, states in FORGIVEN[name].items() for state in states}
    assert set(TABLES[name].rows) - set(recorded(name)) == known
