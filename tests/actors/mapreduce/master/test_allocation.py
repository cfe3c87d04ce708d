"""When the AM asks for containers, and which tasks run inside it instead."""

from dataclasses import replace
from itertools import accumulate

import pytest

from actors.mapreduce.definition import Split
from actors.mapreduce.master.containers.ramp import Room
from actors.mapreduce.master.uber import is_uber
from actors.runtime.configuration import Configuration
from actors.runtime.units import MB
from actors.yarn.records import Resource

DEFAULTS = Configuration()
ONE_GB = Resource(1024, 1)
# Twenty containers in all, and the maps hold them.
FULL = Room(Resource(0, 0), ONE_GB, ONE_GB, False, 50, 20, 0, 0)


@pytest.mark.parametrize(
    ("changes", "map_progress", "more"),
    [
        ({}, 0.1, 2),
        ({}, 0.9, 10),  # capped at half
        ({"requested_reduces": 4}, 0.1, -2),
        ({"requested_maps": 1, "assigned_maps": 2, "headroom": Resource(18 * 1024, 0)}, 0.1, 17),
        ({"reduce_size": Resource(3072, 1)}, 0.5, 3),
        ({"reduce_size": Resource(1024, 4), "counts_vcores": True}, 0.5, 2),
    ],
)
def test_reducers_get_a_share_that_follows_the_maps(changes, map_progress, more):
    assert replace(FULL, **changes).reduces_to_request(DEFAULTS, map_progress) == more


@pytest.mark.parametrize(
    ("map_mb", "starved", "killed"), [(1024, 3, 3), (1024, 30, 5), (8192, 1, 8)]
)
def test_preemption_frees_one_map_at_least_and_half_the_room_at_most(map_mb, starved, killed):
    room = Room(Resource(0, 0), Resource(map_mb, 1), ONE_GB, False, starved, 0, 0, 10)
    assert room.reduces_to_preempt(DEFAULTS, starved) == killed


def sleep_job(config, **job):
    return {
        "cluster": {"nodes": 2},
        "config": {"mapreduce.map.speculative": False} | config,
        "jobs": [{"example": "sleep", "maps": 10, "reducers": 2} | job],
    }


@pytest.mark.parametrize(("slow_start", "maps_first"), [(0, 0), (0.05, 1), (0.3, 3), (1, 10)])
def test_reducers_wait_for_the_slow_start(lab, slow_start, maps_first):
    times = {f"m_00000{n}": 10 * (n + 1) for n in range(10)}
    config = {"mapreduce.job.reduce.slowstart.completedmaps": slow_start}
    run = lab.check(sleep_job(config, times=times))
    asked = run.find("reduces.ramped")[0]["seq"]
    done = run.values("seq", "{event: attempt.succeeded, type: map}")
    assert sum(seq < asked for seq in done) == maps_first


def test_a_running_limit_holds(lab):
    run = lab.check(sleep_job({"mapreduce.job.running.map.limit": 3}, map_time=10))
    running = peak = 0
    for event in run.find("{event: [attempt.started, attempt.succeeded], type: map}"):
        running += 1 if event["event"] == "attempt.started" else -1
        peak = max(peak, running)
    assert peak == 3


@pytest.mark.parametrize(
    ("config", "maps", "size", "uber"),
    [
        ({}, 9, 14 * MB, True),
        ({}, 10, MB, False),
        ({}, 2, 65 * MB, False),
        ({"mapreduce.job.reduces": 2}, 1, MB, False),
        ({"mapreduce.map.memory.mb": 2048}, 1, MB, False),
        ({"yarn.app.mapreduce.am.resource.mb": 512}, 1, MB, True),
        ({"mapreduce.reduce.cpu.vcores": 2}, 1, MB, False),
        ({"mapreduce.reduce.cpu.vcores": 2, "mapreduce.job.reduces": 0}, 1, MB, True),
        ({"mapreduce.job.ubertask.enable": False}, 1, MB, False),
    ],
)
def test_the_uber_decision(config, maps, size, uber):
    conf = Configuration({"mapreduce.job.ubertask.enable": True} | config)
    assert is_uber(conf, [Split(length=size)] * maps) == uber


@pytest.mark.parametrize(
    ("mode", "maps_run"),
    [
        ({"mapreduce.job.ubertask.enable": True}, 2),
        ({"mapreduce.framework.name": "local"}, 3),
        ({"mapreduce.framework.name": "local", "mapreduce.map.failures.maxpercent": 50}, 3),
    ],
)
def test_tasks_beside_the_am_take_turns_and_are_never_retried(lab, mode, maps_run):
    data = sleep_job(mode, maps=3, reducers=1, map_time=5)
    order = lab.check(data).values("event", "{event: [attempt.started, attempt.succeeded]}")
    assert order == ["attempt.started", "attempt.succeeded"] * 4
    data["faults"] = [{"when": "attempt.started", "nth": 2, "fail": "$attempt"}]
    data["expect"] = {"jobs": {"job1": "FAILED"}}
    started = lab.check(data).values("attempt", "attempt.started")
    assert started == [f"m_00000{number}_0" for number in range(maps_run)]


def test_an_uber_tasks_memory_is_its_ams(lab):
    data = sleep_job({"mapreduce.job.ubertask.enable": True}, maps=1, reducers=0, map_time=20)
    assert "MB_MILLIS_MAPS" not in lab.check(data).job.counters
    data["jobs"][0]["map_memory"] = "8GB"
    run = lab.check(data | {"expect": {"jobs": {"job1": "FAILED"}}})
    assert ["-104" in reason for reason in run.values("reason", "am.failed")] == [True, True]


def test_an_uber_am_that_is_told_to_stop_starts_no_more_tasks(lab):
    data = sleep_job({"mapreduce.job.ubertask.enable": True}, maps=3, reducers=0, map_time=20)
    run = lab.check(data | {"faults": [{"at": 10, "crash": "am", "signal": "TERM"}]})
    assert run.values("attempt", "{event: attempt.started, attempt: '*_0'}") == ["m_000000_0"]


def test_an_uber_task_pauses_with_its_am(lab):
    data = sleep_job({"mapreduce.job.ubertask.enable": True}, maps=1, reducers=0, map_time=20)
    run = lab.check(
        data | {"faults": [{"when": "attempt.phase", "delay": 5, "pause": "am", "for": 100}]}
    )
    took = run.one("attempt.succeeded")["t"] - run.one("attempt.phase")["t"]
    assert took == pytest.approx(120, abs=1)


def test_a_limit_on_running_maps_holds_when_the_rm_grants_too_many(lab):
    config = {"mapreduce.job.running.map.limit": 5, "mapreduce.map.speculative": False}
    job = {"example": "sleep", "maps": 40, "reducers": 0, "map_time": {"uniform": [10, 30]}}
    run = lab.check({"config": config, "jobs": [job]})
    events = run.values("event", "{event: [attempt.assigned, attempt.succeeded]}")
    assert max(accumulate(1 if each == "attempt.assigned" else -1 for each in events)) == 5


@pytest.mark.parametrize(("share", "maps", "needed"), [(0.3, 50, 16), (0.05, 40, 2), (0.5, 4, 2)])
def test_slow_start_is_worked_out_in_single_precision(lab, share, maps, needed):
    times = {f"m_{number:06d}": 5 * number for number in range(maps)}
    config = {"mapreduce.job.reduce.slowstart.completedmaps": share}
    config["mapreduce.map.speculative"] = False
    job = {"example": "sleep", "maps": maps, "reducers": 1, "times": times}
    run = lab.check({"cluster": {"nodes": 10}, "config": config, "jobs": [job]})
    asked = run.find("reduces.ramped")[0]["t"]
    assert sum(each["t"] < asked for each in run.find("attempt.succeeded")) == needed


def test_a_local_reducer_waits_for_a_killed_maps_replacement(lab):
    data = sleep_job({"mapreduce.framework.name": "local"}, maps=1, reducers=1, map_time=30)
    run = lab.check(data | {"faults": [{"at": 15, "kill": "m_000000_0"}]})
    assert run.values("attempt", "attempt.succeeded") == ["m_000000_1", "r_000000_0"]
