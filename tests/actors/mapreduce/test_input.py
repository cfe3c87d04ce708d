"""Where tasks read from, and what a dead DataNode costs them."""

import pytest

NODES = [f"node{number}" for number in range(1, 7)]
ONE_MAP = {"name": "j", "example": "wordcount", "input": "tales.txt", "reducers": 0}
SMALL_BLOCKS = {"dfs.replication": 1, "dfs.blocksize": 16 * 1024}


def homes(lab, config):
    """By map, the one node on which it is local."""
    found = {}
    for node in NODES:
        jobs = [ONE_MAP | {"place": {"m_*": node}}]
        run = lab.check({"config": config, "jobs": jobs})
        local = run.find("{event: attempt.assigned, locality: node}")
        found |= {each["task"]: each["node"] for each in local}
    return found


@pytest.mark.parametrize(("delay", "timeouts"), [(0, 1), (10, 2)], ids=["at once", "in mid-block"])
def test_a_map_remembers_a_silent_data_node(lab, delay, timeouts):
    [replicas] = lab.check({"jobs": [ONE_MAP]}).values(
        "replicas", "{event: hdfs.created, by: input}"
    )
    reader = next(node for node in NODES if node not in replicas)
    job = ONE_MAP | {"data_scale": 2000, "map_time": 20, "place": {"am": reader, "m_*": reader}}
    source = {"config": {"mapreduce.map.speculative": False}, "jobs": [job]}
    for node in replicas:  # The map reads one of them.
        faults = [{"when": "attempt.started", "delay": delay, "crash": node}]
        run = lab.check(source | {"faults": faults})
        if failures := run.find("{event: hdfs.replica_failed, path: '/input/*'}"):
            break
    assert len(failures) == timeouts


def test_a_map_reads_into_the_next_block(lab):
    blocks = homes(lab, SMALL_BLOCKS)
    first, second = blocks["m_000000"], blocks["m_000001"]
    assert first != second
    job = ONE_MAP | {"place": {"am": first, "m_*": first}}
    faults = [{"when": "attempt.started", "crash": second}]
    run = lab.run({"config": SMALL_BLOCKS, "jobs": [job], "faults": faults, "stop_at": 80})
    assert run.one("{event: hdfs.replica_failed, actor: j/m_000000_0}")["node"] == second


def test_a_failed_download_fails_every_container_that_waits_for_it(lab):
    job = {"example": "sleep", "maps": 3, "reducers": 0, "place": {"am": "node1", "m_*": "node2"}}
    faults = [{"at": 2, "for": 400, "drop": "hdfs", "from": "node2"}]
    run = lab.check({"jobs": [job], "faults": faults})
    times = run.values("t", "{event: attempt.failed, attempt: '*_0'}")
    assert times == pytest.approx([times[0]] * 3, abs=1.1)


def test_a_split_of_the_new_api_prefers_its_first_block(lab):
    blocks = homes(lab, SMALL_BLOCKS)
    assert blocks["m_000000"] not in (blocks["m_000001"], blocks["m_000002"])
    whole = SMALL_BLOCKS | {"mapreduce.input.fileinputformat.split.minsize": "1MB"}
    assert homes(lab, whole) == {"m_000000": blocks["m_000000"]}
