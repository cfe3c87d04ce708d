import asyncio
import inspect

import pykka
import pytest

from actors.runtime.daemon import Daemon, handles
from actors.runtime.liveness import LivenessMonitor
from actors.runtime.routines import Signal
from actors.runtime.units import SECOND
from tests.actors.runtime.peers import ONCE, Echo, Raise, Server, SlowEcho, note, notes

# Pykka's private hooks


def test_the_hooks_that_pykka_leaves_open_are_the_ones_that_we_supply():
    hooks = {"_create_actor_inbox", "_create_future", "_start_actor_loop"}
    assert pykka.Actor.__abstractmethods__ == hooks
    assert not inspect.isabstract(Daemon)


def test_we_set_all_that_pykkas_own_constructor_would(client):
    assert vars(pykka.ThreadingActor()).keys() <= vars(client).keys()


def test_tell_goes_through_our_mailbox(client):
    received = []
    client.on_receive = received.append
    client.actor_ref.tell("first")
    assert received == ["first"]
    client.process.pause(1)
    client.actor_ref.tell("second")
    assert received == ["first"]
    assert not client.actor_inbox.empty()


def test_a_stopped_daemon_is_dead_to_pykka_too(client):
    client.stop()
    with pytest.raises(pykka.ActorDeadError):
        client.actor_ref.tell("anything")


def test_ask_is_refused_because_it_would_block(client):
    with pytest.raises(RuntimeError, match="blocking ask"):
        client.actor_ref.ask("anything")


def test_daemons_stay_out_of_the_registry(client):
    assert pykka.ActorRegistry.get_by_urn(client.actor_urn) is None


# Bugs are loud


async def test_a_bug_in_a_handler_stops_the_run(bench, client, server):
    outcome = bench.outcome(client, lambda: client.call("server", Raise(KeyError("bug")), ONCE))
    with pytest.raises(KeyError, match="bug"):
        await bench.run()
    assert outcome.time is None


async def test_a_bug_in_a_routine_stops_the_run(bench, client):
    client.soon(lambda: 1 / 0, SECOND)
    with pytest.raises(ZeroDivisionError):
        await bench.run()


async def test_a_bug_in_real_work_stops_the_run(bench, client):
    async def work():
        raise OSError("bug")

    bench.outcome(client, lambda: client.real(work))
    with pytest.raises(OSError, match="bug"):
        await bench.run()


async def test_a_message_without_a_handler_stops_the_run(bench, client, server):
    server.send("client", Echo())
    with pytest.raises(KeyError, match="Echo"):
        await bench.run()


# Handlers and routines


async def test_handlers_are_inherited_from_every_base(bench, client):
    class Quick(Daemon):
        @handles(SlowEcho)
        def at_once(self, message):
            return "at once"

    class Both(Quick, Server):
        pass

    bench.start("both", "node2", Both)
    echo = bench.outcome(client, lambda: client.call("both", Echo(), ONCE))
    quick = bench.outcome(client, lambda: client.call("both", SlowEcho(5), ONCE))
    await bench.run()
    assert (echo.value, quick.value) == ("hello", "at once")


async def test_real_work_takes_no_virtual_time(bench, client):
    outcome = bench.outcome(client, lambda: client.real(lambda: asyncio.sleep(0.001, 7)), start=2)
    await bench.run()
    assert (outcome.value, outcome.time) == (7, 2 * SECOND)


async def test_a_cancelled_routine_does_no_more(bench, client):
    ticks = client.every(SECOND, lambda: note(client, "tick"))
    client.soon(ticks.cancel, 2_500_000)
    await bench.run()
    assert notes(bench) == [("tick", 1), ("tick", 2)]


async def test_a_routine_can_cancel_itself(bench, client):
    ticks = client.every(SECOND, lambda: (note(client, "tick"), ticks.cancel()))
    await bench.run()
    assert notes(bench) == [("tick", 1)]
    assert not client.routines


async def test_a_signal_wakes_its_waiters_with_the_notifiers_cause(bench, client):
    signal, news = Signal(client), []
    patient = bench.outcome(client, lambda: signal.until(lambda: len(news) == 2))
    woken = bench.outcome(client, lambda: signal.wait(9 * SECOND))
    hasty = bench.outcome(client, lambda: signal.wait(SECOND))
    for seconds in (2, 3):
        client.soon(lambda: (news.append(note(client, "news")), signal.notify()), seconds * SECOND)
    await bench.run()
    ends = [(each.seconds, each.cause) for each in (hasty, woken, patient)]
    assert ends == [(1, ()), (2, (1,)), (3, (2,))]


async def test_stopping_a_daemon_spares_its_successor_at_the_address(bench, client, server):
    bench.start("server", "node3", Server)
    server.stop()
    outcome = bench.outcome(client, lambda: client.call("server", Echo(), ONCE))
    await bench.run()
    assert outcome.value == "hello"


async def test_liveness_expires_at_the_first_scan_strictly_after_the_limit(bench, client):
    expired = []

    def expire(key, heard):
        expired.append((key, heard / SECOND, bench.clock.now / SECOND))

    heard = dict.fromkeys(("silent", "pinged", "gone"), 0)
    monitor = LivenessMonitor(client, 6 * SECOND, 3 * SECOND, expire, heard.get)
    for key in heard:
        monitor.register(key)
    bench.at(5, lambda: (heard.update(pinged=5 * SECOND), monitor.unregister("gone")))
    bench.at(10, lambda: heard.update(silent=10 * SECOND))
    await bench.run()
    assert expired == [("silent", 0, 9), ("pinged", 5, 12)]
    assert "silent" not in monitor
