import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from actors.runtime.clock import Clock


async def test_actions_run_in_time_order_and_ties_in_scheduling_order():
    clock, seen = Clock(), []
    for delay, name in [(5, "c"), (1, "b"), (5, "a"), (0, "d")]:
        clock.after(delay, lambda name=name: seen.append((clock.now, name)))
    await clock.run()
    assert seen == [(0, "d"), (1, "b"), (5, "c"), (5, "a")]


DELAYS = st.sampled_from([0, 100, 150, 250, 500, 3_750, 4_000, 5_000, 10_000, 40_000])


@given(st.lists(st.lists(DELAYS, max_size=5), max_size=8), DELAYS)
async def test_the_order_holds_across_pages_and_for_actions_that_actions_schedule(chains, latency):
    clock, scheduled, seen = Clock(latency), [], []

    def schedule(delays):
        if delays:
            number = len(scheduled)
            scheduled.append((clock.now + delays[0], number))
            clock.after(delays[0], lambda: (seen.append((clock.now, number)), schedule(delays[1:])))

    for chain in chains:
        schedule(chain)
    await clock.run()
    assert seen == sorted(scheduled)


async def test_stop_leaves_the_rest_undone():
    clock, seen = Clock(), []
    clock.after(3, clock.stop)
    clock.after(3, lambda: seen.append("late"))
    await clock.run()
    assert (clock.now, seen) == (3, [])


async def test_nothing_moves_during_a_hold():
    clock, seen = Clock(), []

    async def real_work():
        await asyncio.sleep(0)
        seen.append(("real", clock.now))

    clock.after(2, lambda: clock.hold(real_work))
    clock.after(2, lambda: seen.append(("next", clock.now)))
    await clock.run()
    assert seen == [("real", 2), ("next", 2)]


@pytest.mark.parametrize("delay", [0, 1])
async def test_an_endless_run_can_be_cancelled(delay):
    clock = Clock()

    def tick():
        clock.after(delay, tick)

    tick()
    task = asyncio.create_task(clock.run())
    await asyncio.sleep(0)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task


def test_time_cannot_run_backwards():
    with pytest.raises(ValueError, match="past"):
        Clock().after(-1, print)
