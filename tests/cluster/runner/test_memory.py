import gc

from actors.mapreduce.child.yarn_child import YarnChild
from cluster import run
from cluster.runner.memory import collecting_seldom


def test_the_threshold_comes_back_after_runs_that_overlap():
    usual = gc.get_threshold()
    first, second = collecting_seldom(), collecting_seldom()
    first.__enter__()
    second.__enter__()
    assert gc.get_threshold() > usual
    first.__exit__(None, None, None)
    second.__exit__(None, None, None)
    assert gc.get_threshold() == usual


def test_a_finished_attempt_is_freed_without_a_collection(tmp_path):
    counts = {}

    def count(record):
        if record["event"] in ("attempt.phase", "job.succeeded"):
            counts[record["event"]] = sum(type(each) is YarnChild for each in gc.get_objects())

    gc.collect()
    job = {"example": "sleep", "maps": 3, "reducers": 0, "map_time": 10}
    run({"jobs": [job]}, out=tmp_path, listeners=[count])
    assert counts == {"attempt.phase": 3, "job.succeeded": 0}
