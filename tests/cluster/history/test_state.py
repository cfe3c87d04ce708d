"""What the log tells equals what the actors themselves hold."""

import pytest

import cluster
from actors.mapreduce.master.app_master import MRAppMaster
from actors.runtime.units import SECOND
from actors.yarn.protocol import RM
from actors.yarn.resourcemanager.messages import SCHEDULER
from cluster.history.state import ClusterState, state_at
from cluster.history.summary import summarize
from cluster.runner.boot import Cluster
from cluster.scenario import bundled_scenarios


def look_inside(booted):
    daemons = booted.world.network.daemons
    output = booted.name_node._namespace.find("/output")
    files = output.files() if output else ()
    view = {"files": {name: (file.writer, file.content.digest) for name, file in files}}
    if RM in daemons:
        view["nodes"] = {name: node.state for name, node in daemons[RM]._nodes.items()}
        view["containers"] = {
            str(container.id): (container.node, container.resource.memory_mb)
            for node in daemons[SCHEDULER]._policy.nodes.by_name.values()
            for container in node.containers.values()
        }
        view["used"] = sum(memory for _, memory in view["containers"].values())
    for master in daemons.values():
        if isinstance(master, MRAppMaster) and master.job.attempts:
            tasks = [task for each in master.job.tasks.values() for task in each]
            view[master.job_name, master.number] = (
                master.job.state,
                {
                    task.id: (task.state, id_of(task.winner), id_of(task.slot_holder))
                    for task in tasks
                },
                {
                    each.id: (each.state, each.who.node, round(each.progress, 4))
                    for task in tasks
                    for each in task.attempts
                },
            )
    return view


def id_of(attempt):
    return attempt.id if attempt else ""


def rebuilt(state):
    files = state.files.listing("/output")
    view = {
        "files": {name: (file.writer, file.digest) for name, file in files.items()},
        "nodes": {name: node.state for name, node in state.nodes.items() if node.state != "NEW"},
        "containers": {
            name: (each.node, each.memory_mb) for name, each in state.containers.items()
        },
        "used": sum(queue.used_mb for queue in state.queues.values()),
    }
    assert view["used"] == sum(node.used_mb for node in state.nodes.values())
    for job in state.jobs.values():
        for number, master in job.masters.items():
            view[job.name, number] = (
                master.state,
                {task.id: (task.state, task.winner, task.slot) for task in master.tasks.values()},
                {
                    each.id: (each.state, each.node, each.progress)
                    for each in job.attempts.values()
                    if each.am == number
                },
            )
    return view


@pytest.mark.parametrize("name", bundled_scenarios())
def test_rebuilt_state_equals_the_actors_own(name, monkeypatch, tmp_path, workers):
    samples, events, boot = {}, [], Cluster.boot

    def sample(booted):
        """Between two turns, so that no actor is halfway through a step."""
        samples[len(events)] = look_inside(booted)
        clock = booted.world.clock
        clock.after(SECOND + clock.now // 4, lambda: sample(booted))

    def boot_and_watch(booted):
        boot(booted)
        booted.world.clock.after(SECOND, lambda: sample(booted))

    monkeypatch.setattr(Cluster, "boot", boot_and_watch)
    result = cluster.run(name, out=tmp_path, workers=workers, listeners=[events.append])
    assert any(isinstance(key, tuple) for view in samples.values() for key in view)

    state = ClusterState(result.log.header)
    for record in result.log:
        state.feed(record)
        if inside := samples.pop(state.seq, None):
            told = rebuilt(state)
            assert {key: told[key] for key in inside} == inside, f"at {state.t}"
    assert not samples
    assert summarize(result.log) == result.summary


def test_state_at_a_time_includes_that_moments_events(tmp_path, workers):
    job = {"name": "nap", "example": "sleep", "maps": 1, "reducers": 0, "map_time": "10s"}
    faults = [{"at": "1s", "slow": "node1", "factor": 2, "for": "2s"}]
    result = cluster.run({"jobs": [job], "faults": faults}, out=tmp_path, workers=workers)
    (done,) = result.find("attempt.succeeded")
    before, after = (
        state_at(result.log, t).jobs["nap"].attempts["m_000000_0"]
        for t in (done["t"] - 1e-6, done["t"])
    )
    assert (before.outcome, before.ended, before.phase) == ("", None, "map")
    assert (after.outcome, after.ended) == ("SUCCEEDED", done["t"])
    assert [len(state_at(result.log, t).faults) for t in (0.5, 2, 4)] == [0, 1, 0]


def test_of_two_strikes_on_one_target_the_right_one_is_lifted(tmp_path, workers):
    times = {"m_000000": "60s", "m_000001": "10s"}
    job = {"name": "nap", "example": "sleep", "maps": 2, "reducers": 0, "times": times}
    end = {"event": "attempt.succeeded", "attempt": "$attempt"}
    fault = {"when": "attempt.scheduled", "times": 2, "slow": "node1", "factor": 1, "until": end}
    result = cluster.run({"jobs": [job], "faults": [fault]}, out=tmp_path, workers=workers)
    first, _ = result.find("fault.injected")
    assert state_at(result.log, 30).faults == [first]
