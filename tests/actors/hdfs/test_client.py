"""A block takes 1 s over a link and 0.1 s from the local disk."""

import pytest

from actors.hdfs.protocol import BlockMissing
from actors.hdfs.records import Content


def neighbours(hdfs, node):
    rack = hdfs.world.rack_of
    return [other for other in hdfs.nodes if other != node and rack(other) == rack(node)]


# Reading


@pytest.mark.parametrize(
    ("offset", "length", "seconds"),
    [(0, None, 2.5), (50, 100, 1), (200, 999, 0.5), (100, 0, 0), (250, None, 0)],
)
async def test_a_read_takes_the_time_of_its_range(hdfs, offset, length, seconds):
    hdfs.load(size=250)
    fs = hdfs.client("master")
    outcome = fs.do(lambda: fs.read("/f", offset, length))
    await hdfs.run(9)
    assert (outcome.value, outcome.seconds) == (Content(250), seconds)


async def test_a_local_replica_is_read_from_disk_at_the_jobs_scale(hdfs):
    fs = hdfs.client(hdfs.load()[2], scale=30)
    outcome = fs.do(lambda: fs.read("/f"))
    await hdfs.run(9)
    assert outcome.seconds == 3


async def test_replicas_are_tried_nearest_first(hdfs):
    far, near, local = hdfs.load()
    hdfs.kill_data_nodes(local, near)
    fs = hdfs.client(local)
    outcome = fs.do(lambda: fs.read("/f"))
    await hdfs.run(9)
    assert hdfs.column("hdfs.replica_failed", "node") == [local, near]
    assert far not in neighbours(hdfs, local)
    assert (outcome.error, outcome.seconds) == (None, 1)


async def test_a_broken_read_goes_on_from_where_it_was(hdfs):
    near = hdfs.load()[0]
    fs = hdfs.client(neighbours(hdfs, near)[0])
    outcome = fs.do(lambda: fs.read("/f"))
    hdfs.at(0.7, lambda: hdfs.crash(near))
    await hdfs.run(199)
    assert outcome.seconds == 121  # A node that breaks off gets a second try.
    assert hdfs.column("hdfs.replica_failed", "node") == [near, near]
    assert hdfs.column("fault.injected", "seq") == hdfs.events("hdfs.replica_failed")[0]["causes"]


async def test_a_silent_node_costs_a_read_one_timeout_however_many_blocks_it_has(hdfs):
    hdfs.load(size=500, replication=6)
    hdfs.crash("node1", "node2", "node3")
    fs = hdfs.client("master")
    outcome = fs.do(lambda: fs.read("/f"))
    await hdfs.run(600)
    assert outcome.seconds == 3 * 60 + 5


async def test_a_block_is_missing_after_four_rounds(hdfs):
    (node,) = hdfs.load(replication=1)
    hdfs.kill_data_nodes(node)
    fs = hdfs.client("master")
    outcome = fs.do(lambda: fs.read("/f"))
    await hdfs.run(99)
    first, second, third, fourth = hdfs.column("hdfs.replica_failed", "t")
    assert 0 < second - first < 3 < third - second < 9
    assert 6 < fourth - third < 15
    assert type(outcome.error) is BlockMissing
    assert "Could not obtain block: blk_1073741825 file=/f" in str(outcome.error)


async def test_a_later_round_finds_a_restarted_data_node(hdfs):
    (node,) = hdfs.load(replication=1)
    hdfs.kill_data_nodes(node)
    hdfs.at(8, lambda: hdfs.restart(node))
    fs = hdfs.client("master")
    outcome = fs.do(lambda: fs.read("/f"))
    await hdfs.run(99)
    assert outcome.value == Content(100)


# Writing


@pytest.mark.parametrize(("replication", "seconds"), [(1, 0.3), (3, 3)])
async def test_a_write_moves_at_the_speed_of_its_pipeline(hdfs, replication, seconds):
    fs = hdfs.client("node5")
    outcome = fs.do(lambda: fs.create("/f", Content(300), replication=replication))
    await hdfs.run(9)
    assert outcome.seconds == seconds
    assert hdfs.column("hdfs.created", "replicas")[0][0] == "node5"


async def test_a_writer_waits_once_for_a_silent_node_and_then_avoids_it(hdfs):
    hdfs.crash("node6")
    fs = hdfs.client()
    outcome = fs.do(lambda: fs.create("/f", Content(200), replication=6))
    await hdfs.run(200)
    assert outcome.seconds == 60 + 6 * 5 + 2
    assert hdfs.column("hdfs.replica_failed", "node") == ["node6"]
    assert sorted(hdfs.column("hdfs.created", "replicas")[0]) == hdfs.nodes[:5]


async def test_a_writer_gives_up_after_four_pipelines(hdfs):
    hdfs.kill_data_nodes(*hdfs.nodes)
    fs = hdfs.client()
    outcome = fs.do(lambda: fs.create("/f", Content(1)))
    await hdfs.run(9)
    assert str(outcome.error) == "java.io.IOException: Unable to create new block."
    assert (len(hdfs.events("hdfs.replica_failed")), hdfs.names()) == (4, [])


async def test_nothing_can_be_written_once_every_data_node_is_dead(hdfs):
    hdfs.crash(*hdfs.nodes)
    fs = hdfs.client("master")
    outcome = fs.do(lambda: fs.create("/f", Content(1)), start=950)
    await hdfs.run()
    assert "0 of the 1 minReplication nodes. There are 0 datanode(s)" in str(outcome.error)
