"""Disks move 1000 B/s and links 100 B/s. node1 to node3 are in one rack, the rest in another."""

from collections import Counter
from random import Random

import pytest

from actors.runtime.flows import Flow
from actors.runtime.messages import Refused, TimedOut
from actors.runtime.units import SECOND
from tests.actors.runtime.bench import Bench


def peer(bench, node):
    return bench.world.network.hosts.get(node) or bench.start(node, node).process


def fetch(bench, size, source, reader="node1", *, start=0):
    """A process on `reader` streams from one on `source`, and gives up after 10 s of silence."""
    peer(bench, source)
    daemon = bench.start(f"reader{len(bench.world.processes)}", reader)
    transfer = daemon.transfer(size, [source, daemon.name], "shuffle", 10 * SECOND)
    outcome = bench.outcome(daemon, lambda: transfer, start=start)
    outcome.transfer, outcome.process = transfer, daemon.process
    return outcome


def ending(outcome):
    return type(outcome.error), outcome.seconds


# Speeds and shares


async def test_a_change_of_speed_applies_to_work_under_way(bench, client):
    cpu, work, seen = bench.machines["node1"].cpu, client.work(10 * SECOND), []
    outcome = bench.outcome(client, lambda: work)
    bench.at(2, lambda: cpu.slow(1, 4))
    bench.at(6, lambda: client.process.pace.slow(2, 2))
    bench.at(14, lambda: (seen.append(work.fraction), cpu.restore(1)))
    bench.at(16, lambda: client.process.pace.restore(2))
    await bench.run()
    # 2 s done by 2, then 1 s by 6, 1 s by 14 and 1 s by 16; 5 s are left.
    assert (seen, outcome.time) == ([pytest.approx(0.4)], 21 * SECOND)


async def test_no_work_takes_no_time(bench, client):
    outcome = bench.outcome(client, lambda: client.work(0))
    await bench.run()
    assert outcome.time == 0


async def test_a_disk_is_shared_equally(bench, client):
    short = bench.outcome(client, lambda: client.use_disk(1000), start=1)
    long = bench.outcome(client, lambda: client.use_disk(4000))
    await bench.run()
    assert (short.seconds, long.seconds) == (3, 5)


async def test_a_local_transfer_uses_the_disk_alone(bench):
    outcome = fetch(bench, 2000, "node1")
    await bench.run()
    assert outcome.seconds == 2


async def test_a_link_is_shared_in_one_direction_only(bench):
    short, long = fetch(bench, 100, "node2"), fetch(bench, 300, "node3")
    outward = fetch(bench, 100, "node1", "node2")
    await bench.run()
    assert (short.seconds, long.seconds, outward.seconds) == (2, 4, 1)


async def test_an_uplink_is_shared_by_the_rack():
    bench = Bench(uplink=50)
    across = [fetch(bench, 100, "node4", "node1"), fetch(bench, 100, "node5", "node2")]
    within = fetch(bench, 100, "node1", "node3")
    await bench.run()
    assert [each.seconds for each in (*across, within)] == [4, 4, 1]


async def test_a_pipeline_moves_at_its_slowest_hop(bench, client):
    path = ["client", *(peer(bench, node).name for node in ("node1", "node4", "node5"))]
    bench.machines["node5"].disk.slow(1, 20)
    outcome = bench.outcome(client, lambda: client.transfer(200, path, "hdfs", SECOND))
    await bench.run()
    assert outcome.seconds == 4


async def test_a_killed_reader_gives_up_its_share(bench):
    killed, other = fetch(bench, 900, "node2"), fetch(bench, 300, "node3")
    bench.at(2, lambda: killed.process.crash(bench.fault()))
    await bench.run()
    assert (killed.seconds, other.seconds) == (None, 4)


@pytest.mark.parametrize("frozen", ["reader", "source"])
async def test_a_stalled_transfer_takes_no_share(bench, frozen):
    stalled, other = fetch(bench, 300, "node2"), fetch(bench, 500, "node3")
    process, fault = stalled.process if frozen == "reader" else peer(bench, "node2"), bench.fault()
    bench.at(2, lambda: process.pause(fault))
    bench.at(5, lambda: process.resume(fault))
    await bench.run()
    # 100 B each by 2; the other has 400 B by 5 and ends at 7, when the first has 200 B.
    assert (other.seconds, stalled.seconds) == (7, 8)


# Breaks


@pytest.mark.parametrize(("whole_machine", "end"), [(False, (Refused, 2)), (True, (TimedOut, 12))])
async def test_a_source_that_dies_breaks_the_stream(bench, whole_machine, end):
    outcome, source, fault = fetch(bench, 500, "node2"), peer(bench, "node2"), bench.fault()
    bench.at(2, lambda: (source.machine if whole_machine else source).crash(fault))
    await bench.run()
    assert ending(outcome) == end
    assert (outcome.transfer.culprit, outcome.cause) == (source, (fault,))
    assert outcome.transfer.fraction == pytest.approx(0.4)


async def test_a_dead_source_stays_dead_when_a_slowdown_is_lifted(bench):
    source = peer(bench, "node2")
    source.pace.slow(1, 2)
    source.crash(bench.fault())
    source.pace.restore(1)
    outcome = fetch(bench, 100, "node2")
    await bench.run()
    assert ending(outcome) == (Refused, 0)


async def test_each_stall_has_a_timeout_of_its_own(bench):
    outcome = fetch(bench, 500, "node2")
    bench.rule("drop", "node2", start=1, end=9)
    bench.rule("hold", "node1", start=10, end=18)
    await bench.run()
    assert (outcome.error, outcome.seconds) == (None, 21)


async def test_a_long_partition_breaks_the_stream(bench):
    outcome = fetch(bench, 500, "node2")
    rule = bench.rule("drop", "node1", "node2", start=1)
    await bench.run()
    assert (ending(outcome), outcome.cause) == ((TimedOut, 11), (rule.fault,))
    assert outcome.transfer.culprit.name == "node2"


@pytest.mark.parametrize(("healed", "end"), [(4, (Refused, 4)), (99, (TimedOut, 11))])
async def test_a_reset_cannot_cross_a_partition(bench, healed, end):
    outcome = fetch(bench, 500, "node2")
    bench.rule("drop", "node2", start=1, end=healed)
    bench.at(2, lambda: peer(bench, "node2").crash(bench.fault()))
    await bench.run()
    assert ending(outcome) == end


async def test_other_kinds_and_duplicates_leave_a_stream_alone(bench):
    bench.rule("drop", kinds=frozenset({"hdfs"}))
    bench.rule("duplicate")
    outcome = fetch(bench, 100, "node2")
    await bench.run()
    assert (outcome.error, outcome.seconds) == (None, 1)


async def test_a_paused_reader_does_not_time_itself_out(bench):
    outcome, fault = fetch(bench, 200, "node2"), bench.fault()
    bench.at(1, lambda: outcome.process.pause(fault))
    bench.at(50, lambda: outcome.process.resume(fault))
    await bench.run()
    assert (outcome.error, outcome.seconds) == (None, 51)


# Against a model


def links(source, reader):
    """What a fetch crosses, with capacities, when uplinks move 150 B/s."""
    crossed = {("disk", source): 1000}
    if source != reader:
        crossed |= {("out", source): 100, ("in", reader): 100}
    if (source > 3) != (reader > 3):
        crossed["uplink", source > 3] = 150
    return crossed


def model(fetches):
    """When each fetch ends, if every rate is worked out afresh after each ending."""
    left = {number: size for number, (size, _, _) in enumerate(fetches)}
    paths = [links(source, reader) for _, source, reader in fetches]
    now, ends = 0, {}
    while left:
        users = Counter(link for number in left for link in paths[number])
        rates = {n: min(speed / users[link] for link, speed in paths[n].items()) for n in left}
        step, first = min((left[number] / rates[number], number) for number in left)
        ends[first] = now = now + step
        left = {n: size - step * rates[n] for n, size in left.items() if n != first}
    return [ends[number] for number in sorted(ends)]


@pytest.mark.parametrize("seed", range(10))
async def test_crossing_transfers_end_when_the_model_says(seed):
    random, bench = Random(seed), Bench(uplink=150)
    fetches = [(random.randint(1, 900), *random.choices(range(1, 7), k=2)) for _ in range(15)]
    outcomes = [fetch(bench, size, f"node{one}", f"node{other}") for size, one, other in fetches]
    await bench.run()
    assert [each.time / SECOND for each in outcomes] == pytest.approx(model(fetches), abs=1e-4)


async def test_a_crowd_that_comes_and_goes_together_is_retimed_a_few_times_each(bench, monkeypatch):
    retimed, retime = Counter(), Flow._retime
    monkeypatch.setattr(Flow, "_retime", lambda flow: (retimed.update([flow]), retime(flow)))
    outcomes = [fetch(bench, 25, "node2") for _ in range(100)]
    await bench.run()
    assert {outcome.time for outcome in outcomes} == {25 * SECOND}
    assert max(retimed.values()) < 10


async def test_a_crowd_that_leaves_retimes_those_who_stay_a_few_times_each(bench, monkeypatch):
    retimed, retime = Counter(), Flow._retime
    monkeypatch.setattr(Flow, "_retime", lambda flow: (retimed.update([flow]), retime(flow)))
    outcomes = [fetch(bench, size, "node2") for size in (10, 30) for _ in range(50)]
    await bench.run()
    assert {outcome.time for outcome in outcomes} == {10 * SECOND, 20 * SECOND}
    assert max(retimed.values()) < 10
