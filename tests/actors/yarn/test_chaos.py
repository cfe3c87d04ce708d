"""Whatever is lost, held, repeated or restarted, YARN ends with its books in order."""

import asyncio
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actors.runtime.messages import KINDS
from actors.runtime.units import SECOND
from actors.yarn import protocol
from tests.actors.yarn.toy import RECOVERY, SCHEDULER_CLASS, WORK_PRESERVING, Cluster

YARN_KINDS = [kind for kind in KINDS if kind.startswith(("client", "node", "am", "container"))]
SCHEDULERS = ["FifoScheduler", "CapacityScheduler", "FairScheduler"]
IMPATIENT = {
    "yarn.resourcemanager.connect.retry-interval.ms": "2s",
    "ipc.client.rpc-timeout.ms": "4s",
    "ipc.client.connect.timeout": "4s",
}
QUICK = IMPATIENT | {
    "yarn.nm.liveness-monitor.expiry-interval-ms": "12s",
    "yarn.am.liveness-monitor.expiry-interval-ms": "18s",
    "yarn.resourcemanager.rm.container-allocation.expiry-interval-ms": "12s",
    "yarn.client.nodemanager-connect.max-wait-ms": "10s",
}


@pytest.mark.parametrize("kind", YARN_KINDS)
@pytest.mark.parametrize("action", ["drop", "hold", "duplicate"])
async def test_a_bad_network_only_delays_an_application(action, kind):
    cluster = Cluster(IMPATIENT)
    toy = cluster.submit(workers=3, seconds=3)
    cluster.rule(action, kinds={kind}, end=20, probability=0.6)
    await cluster.run(100)
    assert cluster.states("app.state")[-1] == "FINISHED"
    assert [status.exit_status for status in toy.completed] == [0, 0, 0]
    assert len(cluster.events("container.started")) == 4
    assert cluster.leftovers() == []


def inject(cluster, what, node, kind, seconds):
    """Begin a fault now, and undo it after `seconds`."""
    world, fault = cluster.world, cluster.fault()
    end = cluster.clock.now / SECOND + seconds
    machine = cluster.machines[node]
    match what:
        case "drop" | "hold" | "duplicate":
            cluster.rule(what, kinds={kind}, end=end, probability=0.7)
        case "partition":
            cluster.rule("drop", node, None, end=end)
            cluster.rule("drop", None, node, end=end)
        case "crash":
            machine.crash(fault)
            cluster.at(end, lambda: machine.up or cluster.restart(node))
        case "restart rm":
            cluster.restart("rm")
        case "pause" | "pause rm":
            for process in list(world.machines["rm" if "rm" in what else node].processes):
                process.pause(fault)
                cluster.at(end, lambda process=process: process.resume(fault))
        case "crash containers":
            for process in list(machine.processes):
                if not process.name.endswith("/nm"):
                    process.crash(fault)
        case "unhealthy":
            machine.health_report = "ERROR"
            cluster.at(end, lambda: setattr(machine, "health_report", ""))
        case message:
            cluster.ask(message, at=0)


FAULT = st.tuples(
    st.sampled_from(
        [
            *("drop", "hold", "duplicate", "partition", "crash", "restart rm", "pause"),
            *("pause rm", "crash containers", "unhealthy"),
            *(protocol.Decommission("node3"), protocol.KillApplication(1)),
        ]
    ),
    st.sampled_from(["node1", "node2", "node3"]),
    st.sampled_from(YARN_KINDS),
    st.sampled_from([0.001, 2, 7, 30]),
)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(
    scheduler=st.sampled_from(SCHEDULERS),
    recovery=st.booleans(),
    preserving=st.booleans(),
    seed=st.integers(1, 1000),
    faults=st.dictionaries(st.integers(8, 100), FAULT, min_size=1, max_size=5),
)
def test_random_faults_leave_the_books_in_order(scheduler, recovery, preserving, seed, faults):
    """Each fault strikes right after the event that bears its number."""
    values = {SCHEDULER_CLASS: scheduler, RECOVERY: recovery, WORK_PRESERVING: preserving}
    cluster = Cluster(QUICK | values, seed=seed)
    cluster.submit(workers=6, seconds=6, am_on=())
    cluster.submit(workers=3, seconds=4, am_on=(), name="other", at=3)
    pending = dict(faults)
    cluster.world.log.listen(
        lambda record: record["seq"] in pending and inject(cluster, *pending.pop(record["seq"]))
    )
    asyncio.run(cluster.run(300))

    assert cluster.leftovers() == []
    used, sizes, states = Counter(), {}, {}
    for record in cluster.events():
        match record["event"]:
            case "rm.started":
                used.clear()
                states.clear()
            case "app.state":
                states[record["job"]] = record["state"]
            case "container.allocated":
                sizes[record["container"]] = record["memory_mb"]
                used[record["node"]] += record["memory_mb"]
                assert used[record["node"]] <= 4096
            case "container.completed":
                used[record["node"]] -= sizes[record["container"]]
    assert set(states.values()) <= {"FINISHED", "FAILED", "KILLED"}
    cluster.world.close()
