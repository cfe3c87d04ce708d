"""Containers: localisation, limits, kills and expiry."""

import pytest

from actors.hdfs.client import DFSClient
from actors.hdfs.records import Content
from actors.runtime.costs import Costs
from actors.runtime.units import SECOND
from actors.yarn import protocol
from actors.yarn.protocol import LocalResource
from tests.actors.yarn.toy import SCHEDULER_CLASS, Cluster

JAR = LocalResource("/job.jar", 100)
WORKER = "0001_01_000002"
GRACE = "yarn.nodemanager.sleep-delay-before-sigkill.ms"


async def test_a_file_is_downloaded_once_for_each_node_and_application():
    cluster = Cluster(hdfs=True)
    hdfs = DFSClient(cluster.client, cluster.conf)
    cluster.outcome(cluster.client, lambda: hdfs.create(JAR.path, Content(JAR.size)))
    cluster.submit(at=10, workers=7, files=(JAR,), workers_on=("node2", "node3"))
    cluster.submit(at=30, name="next", files=(JAR,), workers_on=("node2",))
    await cluster.run(60)
    downloads = cluster.events("container.localized")
    expected = [("next", "node2"), ("toy", "node2"), ("toy", "node3")]
    assert sorted((each["job"], each["node"]) for each in downloads) == expected
    for download in downloads:
        for started in cluster.find(
            "container.started", job=download["job"], node=download["node"]
        ):
            assert started["t"] - download["t"] == pytest.approx(Costs().container_launch / SECOND)


async def test_a_missing_file_fails_the_container():
    cluster = Cluster(hdfs=True)
    toy = cluster.submit(files=(JAR,))
    await cluster.run(6)
    assert {status.exit_status for status in toy.completed} == {-1000}
    assert "/job.jar" in toy.completed[0].diagnostics
    assert len(cluster.events("container.started")) == 1


async def test_a_service_is_told_once_of_an_applications_start_and_end():
    cluster = Cluster()
    cluster.submit(workers_on=("node2",))
    await cluster.run(30)
    assert cluster.world.network.daemons["node2/echo"].heard == [
        protocol.InitializeApplication("toy", b"secret"),
        protocol.StopApplication("toy"),
    ]


async def test_a_containers_end_is_reported_out_of_band():
    cluster = Cluster()
    cluster.submit(workers=1, seconds=3.3)
    await cluster.run(20)
    exited = cluster.one("container.exited", container=WORKER)
    completed = cluster.one("container.completed", container=WORKER)
    assert completed["t"] - exited["t"] == pytest.approx(0.00025)
    assert completed["causes"] == [exited["seq"]]


@pytest.mark.parametrize(("memory_mb", "polls"), [(1536, 2), (2048, 2), (2049, 1)])
async def test_a_new_process_may_use_twice_its_memory_for_one_poll(memory_mb, polls):
    cluster = Cluster()
    cluster.submit(workers=1, memory_mb=memory_mb)
    await cluster.run(15)
    started = cluster.one("container.started", container=WORKER)["t"]
    exited = cluster.one("container.exited", container=WORKER)
    assert (exited["t"], exited["exit_status"]) == ((started // 3 + polls) * 3, -104)
    excess = (memory_mb - 1024) << 20
    assert f"is running {excess}B beyond the 'PHYSICAL' memory limit" in exited["reason"]


@pytest.mark.parametrize(("memory_mb", "checked"), [(1024, True), (4000, False)])
async def test_memory_within_the_limit_or_unchecked_kills_nothing(memory_mb, checked):
    cluster = Cluster({"yarn.nodemanager.pmem-check-enabled": checked})
    toy = cluster.submit(workers=1, memory_mb=memory_mb)
    await cluster.run(20)
    assert [status.exit_status for status in toy.completed] == [0]


@pytest.mark.parametrize(
    ("config", "stubborn", "delay", "code"),
    [({}, False, 0, 143), ({}, True, 0.25, 137), ({GRACE: 0}, False, 0, 137)],
    ids=["obeyed", "ignored", "no grace"],
)
async def test_sigkill_follows_sigterm(config, stubborn, delay, code):
    cluster = Cluster(config)
    cluster.submit(workers=1, memory_mb=3000, stubborn=stubborn)
    await cluster.run(10)
    exited = cluster.one("container.exited", container=WORKER)
    assert exited["t"] - cluster.one("container.over_limit", container=WORKER)["t"] == delay
    assert exited["reason"].endswith(f"exit code {code}.")


async def test_a_container_that_outlives_sigterm_keeps_its_own_exit_code():
    cluster = Cluster({GRACE: "1min"})
    cluster.submit(workers=1, memory_mb=3000, stubborn=True)
    await cluster.run(20)
    assert cluster.find("container.over_limit", container=WORKER)
    assert cluster.one("container.exited", container=WORKER)["exit_status"] == 0


async def test_a_container_that_is_never_launched_expires():
    cluster = Cluster()
    toy = cluster.submit(workers=1, launches=False)
    await cluster.run(805)
    completed = cluster.one("container.completed")
    assert (completed["t"], completed["state"]) == (800, "EXPIRED")
    assert [status.exit_status for status in toy.completed] == [-100]


async def test_a_grant_that_ends_before_the_am_sees_it_is_made_again():
    cluster = Cluster()
    toy = cluster.submit(workers=1, workers_on=("node2",))
    cluster.on("container.allocated", lambda: cluster.restart("node2"), node="node2")
    assert (await cluster.report(30)).state == "FINISHED"
    assert len(cluster.find("container.allocated", node="node2")) == 2
    assert [status.exit_status for status in toy.completed] == [0]


async def test_a_starved_queue_gets_containers_by_preemption():
    capacity = "yarn.scheduler.capacity.root"
    cluster = Cluster(
        {
            SCHEDULER_CLASS: "CapacityScheduler",
            "yarn.resourcemanager.scheduler.monitor.enable": True,
            f"{capacity}.queues": "a,b",
            f"{capacity}.a.capacity": 50,
            f"{capacity}.a.user-limit-factor": 2,
            f"{capacity}.b.capacity": 50,
        }
    )
    greedy = cluster.submit(queue="a", workers=11, seconds=500)
    cluster.submit(queue="b", name="late", at=30, am_on=())
    assert (await cluster.report(200, app=2)).state == "FINISHED"
    assert {status.exit_status for status in greedy.completed} == {-102}
    preempted = cluster.events("container.preempted")[0]
    warned = cluster.find("container.warned", container=preempted["container"])[0]
    assert 15 <= preempted["t"] - warned["t"] <= 18
    exited = cluster.one("container.exited", container=preempted["container"])
    assert "container.preempted" in cluster.ancestors([exited["seq"]])
