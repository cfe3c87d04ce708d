from actors.runtime.units import SECOND
from tests.actors.runtime.bench import Bench
from tests.actors.runtime.peers import ONCE, Echo, Server, note, on_note


async def test_a_line_starts_with_the_common_fields(bench, client):
    client.soon(lambda: note(client, "a"), 1_500_000)
    await bench.run()
    assert bench.file.getvalue() == (
        b'{}\n{"seq":1,"t":1.5,"actor":"client","event":"hdfs.deleted","causes":[],'
        b'"path":"a","by":"client"}\n'
    )


async def test_causes_follow_a_call_there_and_back(bench, client, server):
    async def ask():
        note(client, "before")
        await client.call("server", Echo(), ONCE)
        await client.sleep(SECOND)
        note(client, "after")

    client.spawn(ask())
    client.soon(lambda: note(client, "unrelated"), SECOND // 2)
    await bench.run()
    causes = [(event["path"], event["causes"]) for event in bench.events()]
    assert causes == [("before", []), ("hello", [1]), ("unrelated", []), ("after", [2])]


async def test_further_causes_are_merged_and_sorted(bench, client):
    client.soon(lambda: note(client, "c", note(client, "a"), note(client, "b")))
    await bench.run()
    assert bench.events()[2]["causes"] == [1, 2]


async def test_periodic_work_starts_without_a_cause(bench, client):
    client.every(SECOND, lambda: note(client, "tick"))
    await bench.run(2.5)
    assert [(event["t"], event["causes"]) for event in bench.events()] == [(1, []), (2, [])]


async def test_listeners_see_events_in_order_even_when_one_of_them_logs(bench, client):
    seen = []
    on_note(bench, "a", bench.fault)
    bench.world.log.listen(lambda record: seen.append(record["seq"]))
    client.soon(lambda: (note(client, "a"), note(client, "b")))
    await bench.run()
    assert seen == [1, 2, 3]
    assert bench.events()[2]["causes"] == [1]


async def test_only_faults_since_the_given_time_are_attached(bench, client, server):
    old, new = bench.fault(), bench.fault()
    bench.at(1, lambda: server.process.pause(old))
    bench.at(2, lambda: server.process.resume(old))
    bench.at(4, lambda: server.process.crash(new))
    client.soon(lambda: note(client, "recent", about="server", since=3 * SECOND), 9 * SECOND)
    client.soon(lambda: note(client, "ever", about="server"), 9 * SECOND)
    await bench.run()
    assert [event["causes"] for event in bench.events("hdfs.deleted")] == [[new], [old, new]]


async def test_a_slowdown_is_blamed_for_as_long_as_it_slows_work(bench, client, server):
    fault, cpu = bench.fault(), bench.machines["node2"].cpu
    cpu.slow(fault, 100)
    bench.outcome(server, lambda: server.work(SECOND))
    bench.at(20, lambda: cpu.restore(fault))
    for now, since in [(10, 5), (30, 15), (30, 25)]:
        since *= SECOND
        client.soon(lambda since=since: note(client, "", about="server", since=since), now * SECOND)
    await bench.run()
    assert [event["causes"] for event in bench.events("hdfs.deleted")] == [[fault], [fault], []]


async def test_a_wait_is_logged_when_it_changes_and_causes_nothing(bench, client):
    def wait():
        for on in ("", "rm", "rm", ""):
            client.waits("job", "am", on)
        note(client, "next")

    client.soon(wait)
    await bench.run()
    assert [event["on"] for event in bench.events("actor.waiting")] == ["rm", ""]
    assert bench.events()[-1]["causes"] == []


async def test_trace_logs_each_letter():
    bench = Bench(trace=True)
    client = bench.start("client", "node1")
    bench.start("server", "node2", Server)
    bench.outcome(client, lambda: client.call("server", Echo(), ONCE))
    await bench.run()
    letters = [(e["actor"], e["to"], e["message"]) for e in bench.events("message.delivered")]
    assert letters == [("client", "server", "Echo"), ("server", "client", "Echo reply")]


def test_random_streams_depend_on_seed_and_purpose_alone():
    world = Bench().world
    first = world.random("a", 1).random()
    assert world.random("a", 2).random() != first
    assert world.random("a", 1).random() == first
    assert Bench(seed=2).world.random("a", 1).random() != first
