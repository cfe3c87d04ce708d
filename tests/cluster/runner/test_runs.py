"""Whole runs, for what shows only when all the parts work together."""

import cluster


def test_a_listener_cannot_change_the_log(tmp_path):
    scenario = {"jobs": [{"example": "sleep", "maps": 1, "map_time": 5}]}
    plain = cluster.run(scenario, out=tmp_path / "plain")
    listeners = [lambda record: record["causes"].clear(), dict.clear]
    meddled = cluster.run(scenario, out=tmp_path / "meddled", listeners=listeners)
    assert list(meddled) == list(plain)


def test_a_broken_archive_fails_even_an_example(lab, tmp_path):
    (tmp_path / "bad.zip").write_text("junk")
    (tmp_path / "in.txt").write_text("word\n")
    job = {"example": "wordcount", "input": "in.txt", "archives": ["bad.zip"]}
    run = lab.run({"jobs": [job]}, tmp_path)
    assert run.job.state == "FAILED"
    assert "Cannot unpack the archive bad.zip" in run.values("reason", "attempt.failed")[0]
