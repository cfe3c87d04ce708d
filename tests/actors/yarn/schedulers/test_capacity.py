import pytest

from actors.runtime.configuration import Configuration
from actors.runtime.units import MILLISECOND, SECOND
from actors.yarn.schedulers import (
    Allocated,
    ApplicationRejected,
    Preempted,
    PreemptionWarned,
    Reserved,
    Unreserved,
    check,
    check_queue,
)
from tests.actors.yarn.schedulers.rig import (
    Rig,
    apps,
    capacity,
    containers,
    counts,
    localities,
    queues,
)

NESTED = queues(a=40, b=60) | {
    "root.b.queues": "x, y",
    "root.b.x.capacity": 25,
    "root.b.y.capacity": 75,
}


class TestSetUp:
    def test_guarantees_multiply_down_the_tree(self):
        expected = {"root.a": 0.4, "root.b.x": 0.15, "root.b.y": 0.45}
        assert Rig(capacity(NESTED)).scheduler.guarantees() == pytest.approx(expected)

    def test_weights_become_fractions(self):
        rig = Rig(capacity(queues(a="1w", b="3w")))
        assert rig.scheduler.guarantees() == {"root.a": 0.25, "root.b": 0.75}

    @pytest.mark.parametrize(
        ("change", "message"),
        [
            ({"root.a.capacity": 30}, r"under root sum to 90, not 100 \(a 30, b 60\)"),
            ({"root.b.queues": "x,y,z", "root.b.z.capacity": 1}, "under root.b sum to 101"),
            ({"root.a.capacity": "2w"}, "mix percentages and weights"),
            ({"root.a.capacity": "[memory=1024]"}, "neither a percentage nor a weight"),
            ({"root.a.maximum-capacity": 30}, "less than the queue's capacity"),
            ({"root.a.maximum-capacity": 130}, "not a percentage from 0 to 100"),
            ({"root.queues": "a b"}, "part names with commas"),
            ({"root.queues": "a,a"}, "listed twice"),
            ({"root.a.state": "PAUSED"}, "RUNNING or STOPPED"),
            ({"root.a.ordering-policy": "lifo"}, "fifo or fair"),
            ({"resource-calculator": "Mine"}, "'Mine' is neither"),
        ],
    )
    def test_a_bad_set_up_is_named(self, change, message):
        with pytest.raises(ValueError, match=message):
            check(Configuration(capacity(NESTED | change)))

    def test_a_queue_is_found_by_its_short_or_full_name(self):
        conf = Configuration(capacity(NESTED))
        assert check_queue(conf, "x", "ann") == check_queue(conf, "root.b.x", "ann") == "root.b.x"
        with pytest.raises(
            ValueError, match=r"unknown queue: z \(leaf queues: root\.a, root\.b\.x"
        ):
            check_queue(conf, "z", "ann")

    @pytest.mark.parametrize(
        ("change", "queue", "message"),
        [
            ({}, "default", "_0001 submitted by user ann to unknown queue: default"),
            ({}, "b", "submitted by user : ann to non-leaf queue : b"),
            ({"root.a.queues": "x", "root.a.x.capacity": 100}, "x", "ambiguous queue: x"),
            ({"root.b.state": "STOPPED"}, "y", "Queue root.b.y is STOPPED"),
            ({"maximum-applications": 2}, "a", "Queue root.a already has 0 applications"),
        ],
    )
    def test_rejection(self, change, queue, message):
        with pytest.raises(ApplicationRejected, match=message):
            Rig(capacity(NESTED | change)).submit(1, queue)


class TestOrder:
    def test_the_least_served_queue_wins_and_a_tie_goes_to_the_larger(self):
        rig = Rig(capacity(queues(a=25, b=75)))
        rig.want(1, 9, "a")
        rig.want(2, 9, "b")
        assert apps(rig.run(8)) == [2, 1, 2, 2, 2, 1, 2, 2]

    def test_busy_nested_queues_end_at_their_guarantees(self):
        rig = Rig(capacity(NESTED), nodes=5, gb=4)
        for app, queue in enumerate("axy", 1):
            rig.want(app, 20, queue)
        assert counts(rig.run(5)) == {1: 8, 2: 3, 3: 9}

    def test_priority_then_submission_then_request_priority(self):
        rig = Rig(capacity())
        rig.want(1, 1)
        rig.ask(1, 1, priority=10)
        rig.want(2, 1)
        rig.submit(3, priority=5)
        rig.ask(3, 1)
        order = [(c.id.app, c.priority) for c in containers(rig.run(4))]
        assert order == [(3, 20), (1, 10), (1, 20), (2, 20)]

    def test_the_fair_ordering_policy_alternates(self):
        rig = Rig(capacity({"root.default.ordering-policy": "fair"}))
        rig.want(1, 9)
        rig.want(2, 9)
        assert apps(rig.run(4)) == [1, 2, 1, 2]

    def test_a_beat_stops_at_one_off_switch_grant_but_not_at_local_ones(self):
        rig = Rig(capacity({"per-node-heartbeat.maximum-container-assignments": 3}))
        rig.want(1, 2)
        assert [len(rig.beat()), len(rig.beat())] == [1, 1]
        rig.ask(1, 5, near=["n1"])
        assert [len(rig.beat()), len(rig.beat())] == [3, 2]


class TestLimits:
    @pytest.mark.parametrize(
        ("change", "granted", "why"),
        [
            ({"user-limit-factor": 1}, 5, "user limit of ann in queue root.a reached"),
            ({"root.a.user-limit-factor": 2}, 9, "user limit of ann in queue root.a reached"),
            ({"root.a.maximum-capacity": 50}, 8, "queue root.a is at its maximum capacity"),
            ({}, 16, "the cluster is full"),
        ],
    )
    def test_a_lone_user_of_a_4_gb_queue(self, change, granted, why):
        rig = Rig(capacity(queues(a=25, b=75) | change, asynchronous=True), nodes=2)
        rig.want(1, 30, "a")
        assert len(containers(rig.run(2))) == granted
        assert rig.scheduler.why_waiting(1) == why
        assert rig.scheduler.next_tick(rig.now) is None

    @pytest.mark.parametrize(("percent", "expected"), [(100, {1: 16}), (50, {1: 9, 2: 7})])
    def test_users_hold_each_other_to_the_minimum_percent(self, percent, expected):
        rig = Rig(capacity({"minimum-user-limit-percent": percent}), nodes=2)
        rig.want(1, 30)
        rig.want(2, 30, user="bob")
        assert counts(rig.run(10)) == expected

    @pytest.mark.parametrize(("nodes", "running"), [(1, 1), (4, 2), (7, 3)])
    def test_ams_get_a_tenth_rounded_up_but_one_always_runs(self, nodes, running):
        rig = Rig(capacity(), nodes=nodes)
        for app in range(1, 6):
            rig.submit(app, am_gb=2)
        assert apps(rig.run(5)) == list(range(1, running + 1))
        assert rig.scheduler.why_waiting(5) == "AM limit of queue root.default reached"
        rig.scheduler.remove_application(1)
        assert apps(rig.run(5)) == [running + 1]

    @pytest.mark.parametrize("blacklist", [[], ["n1"]])
    def test_a_blocked_queue_keeps_its_room_even_on_a_node_that_it_shuns(self, blacklist):
        rig = Rig(capacity(queues(a=50, b=50) | {"root.a.maximum-capacity": 50}))
        rig.want(1, 2, "a", gb=3)
        rig.run(1)
        rig.scheduler.update_blacklist(1, blacklist)
        rig.want(2, 9, "b")
        assert counts(rig.run(9)) == {2: 4}

    def test_headroom_is_the_least_of_three(self):
        rig = Rig(capacity(queues(a=25, b=75) | {"root.a.user-limit-factor": 1}), nodes=2)
        rig.want(1, 1, "a")
        rig.run(1)
        assert rig.scheduler.headroom(1).memory_mb == 3072
        rig.want(2, 13, "b")
        rig.run(7)
        assert rig.scheduler.headroom(1).memory_mb == 2048

    @pytest.mark.parametrize(("calculator", "granted"), [("Default", 8), ("Dominant", 2)])
    def test_only_the_dominant_calculator_counts_vcores(self, calculator, granted):
        rig = Rig(capacity({"resource-calculator": f"{calculator}ResourceCalculator"}))
        rig.want(1, 9, vcores=4)
        assert len(containers(rig.run(9))) == granted
        assert rig.scheduler.counts_vcores == (calculator == "Dominant")


class TestLocality:
    @pytest.mark.parametrize(
        ("change", "node", "pending", "offers", "locality"),
        [
            ({}, "n1", 20, 1, "NODE_LOCAL"),
            ({"node-locality-delay": 3}, "n2", 20, 4, "RACK_LOCAL"),
            ({}, "n2", 100, 11, "RACK_LOCAL"),  # The delay of 40 is capped by 10 nodes.
            ({}, "n6", 20, 5, "OFF_SWITCH"),  # 20 x 2 locations / 10 nodes.
            ({}, "n2", 1, 1, "OFF_SWITCH"),  # Few asks go off-switch before rack-local.
            ({"node-locality-delay": 3, "rack-locality-additional-delay": 4}, "n6", 1, 8,
             "OFF_SWITCH"),
        ],
    )  # fmt: skip
    def test_offers_until_the_first_grant(self, change, node, pending, offers, locality):
        rig = Rig(capacity(change), nodes=10, per_rack=5)
        rig.want(1, pending, near=["n1"])
        assert [rig.beat(node) for _ in range(offers - 1)] == [[]] * (offers - 1)
        assert localities(rig.beat(node))[0] == locality

    def test_only_a_local_grant_starts_the_delay_again(self):
        rig = Rig(capacity({"node-locality-delay": 2}), nodes=10, per_rack=5)
        rig.want(1, 20, near=["n1"])
        assert [len(rig.beat("n2")) for _ in range(5)] == [0, 0, 1, 0, 1]
        assert [len(rig.beat("n6")) for _ in range(4)] == [0, 0, 1, 1]


class TestReservations:
    @pytest.fixture
    def rig(self):
        """Three nodes with 3 GB free each, and an ask for one of 4 GB."""
        rig = Rig(capacity(), nodes=3)
        rig.want(1, 3, gb=5)
        rig.held = containers(rig.run(1))
        rig.want(2, 1, gb=4)
        assert rig.run(1) == [Reserved(2, "n1", (4096, 1), 20)]
        return rig

    def test_a_reserved_node_serves_only_its_reservation(self, rig):
        rig.ask(1, 1)
        assert rig.beat("n1") == []
        rig.scheduler.release(rig.held[0].id)
        ended, granted = rig.beat("n1")
        assert (ended, granted.container.id.app) == (Unreserved(2, "n1"), 2)

    def test_a_reservation_is_traded_for_room_elsewhere(self, rig):
        rig.scheduler.release(rig.held[2].id)
        ended, granted = rig.beat("n3")
        assert (ended, granted.container.node) == (Unreserved(2, "n1"), "n3")

    def test_a_starving_ask_reserves_more(self, rig):
        rig.run(5)  # Half the maximum allocation earns one more every second beat.
        assert rig.times(Reserved) == [1, 3]

    def test_an_unwanted_reservation_ends_on_the_next_beat_and_uses_it_up(self, rig):
        rig.ask(2, 0, gb=4)
        rig.ask(1, 1)
        assert rig.beat("n1") == [Unreserved(2, "n1")]


class TestAsynchronous:
    def test_a_sweep_grants_once_on_each_node_and_wakes_on_its_beat(self):
        rig = Rig({}, nodes=3)
        rig.wait(12 * MILLISECOND)
        rig.want(1, 7)
        assert rig.beat() == []
        rig.wait(SECOND)
        assert rig.times(Allocated) == [0.015] * 3 + [0.02] * 3 + [0.025]
        assert rig.ticks == 3

    def test_the_start_is_random_and_repeats(self):
        def first_node(seed):
            rig = Rig({}, nodes=3, seed=seed)
            rig.want(1, 1)
            return containers(rig.run(1))[0].node

        nodes = [first_node(seed) for seed in range(20)]
        assert set(nodes) == {"n1", "n2", "n3"}
        assert nodes == [first_node(seed) for seed in range(20)]

    def test_a_starving_ask_counts_sweeps_and_sleeps_through_them(self):
        rig = Rig({}, nodes=3)
        rig.want(1, 3, gb=5)
        rig.run(1)
        rig.want(2, 1, gb=4)
        rig.run(1)
        first, second = rig.times(Reserved)
        assert second - first == pytest.approx(0.010)  # Two sweeps for half the maximum allocation.
        assert rig.scheduler.next_tick(rig.now) is None

    def test_a_node_silent_for_over_two_beats_is_passed_over_until_it_speaks(self):
        rig = Rig({})
        rig.wait(2 * SECOND)
        rig.want(1, 1)
        assert len(rig.wait(1)) == 1
        rig.ask(1, 1)
        assert rig.wait(SECOND) == []
        assert rig.scheduler.next_tick(rig.now) is None
        assert len(rig.run(1)) == 1


class TestPreemption:
    def contest(self, change=(), wanted=40, enable=True):
        """Queue a has borrowed all 80 GB when b, which is owed half, asks at 8 s."""
        monitor = {"yarn.resourcemanager.scheduler.monitor.enable": enable}
        rig = Rig(capacity(queues(a=50, b=50) | dict(change)) | monitor, nodes=10)
        rig.submit(1, "a", am_gb=1)
        rig.ask(1, 79)
        rig.run(8)
        rig.want(2, wanted, "b")
        return rig

    def test_a_round_takes_a_fifth_of_at_most_a_tenth_newest_first(self):
        rig = self.contest()
        warned = containers(rig.run(2), PreemptionWarned)
        assert [c.id.number for c in warned] == [80, 79]  # 1.6 GB, in whole containers.
        assert containers(rig.run(16), Preempted) == warned
        assert (rig.times(PreemptionWarned), rig.times(Preempted)) == ([9, 9], [24, 24])

    def test_it_stops_a_tenth_over_the_guarantee_and_then_sleeps(self):
        rig = self.contest()
        decisions = rig.run(700)
        assert counts(decisions, Preempted) == {1: 80 - 44}
        assert counts(decisions) == {2: 80 - 44}
        assert rig.scheduler.next_tick(rig.now) is None

    def test_no_more_is_taken_than_is_wanted(self):
        assert counts(self.contest(wanted=3).run(200), Preempted) == {1: 3}

    def test_a_warning_lapses_with_the_need(self):
        rig = self.contest()
        rig.run(5)
        rig.ask(2, 0)
        assert rig.run(60) == []

    def test_nothing_is_taken_by_default_or_from_a_spared_queue(self):
        assert self.contest(enable=False).run(60) == []
        assert self.contest({"root.disable_preemption": True}).run(60) == []
