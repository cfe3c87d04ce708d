import pytest

from actors.runtime.configuration import Configuration
from actors.yarn.records import Resource
from actors.yarn.schedulers import (
    ApplicationRejected,
    Preempted,
    PreemptionWarned,
    Reserved,
    check,
)
from actors.yarn.schedulers.fair.amounts import NOTHING, parse_amount
from tests.actors.yarn.schedulers.rig import FAIR, Rig, apps, containers, counts, fair, localities


def queue(name, *children, **settings):
    body = "".join(f"<{tag}>{value}</{tag}>" for tag, value in settings.items())
    return f'<queue name="{name}">{body}{"".join(children)}</queue>'


class TestShares:
    @pytest.mark.parametrize(
        ("body", "expected"),
        [
            (queue("a") + queue("b"), (8, 8)),
            (queue("a", weight=3) + queue("b"), (12, 4)),
            (queue("a", weight="1.5e0") + queue("b", weight="5e-1"), (12, 4)),
            (queue("a", minResources="11264 mb, 0 vcores") + queue("b"), (11, 5)),
            (queue("a", maxResources="3072 mb, 8 vcores") + queue("b"), (3, 13)),
            (queue("a", weight=0, minResources="2048 mb, 0 vcores") + queue("b"), (2, 14)),
        ],
    )
    def test_two_busy_queues_end_at_their_shares(self, tmp_path, body, expected):
        rig = Rig(fair(tmp_path, body), nodes=2)
        rig.want(1, 30, "a")
        rig.want(2, 30, "b")
        assert counts(rig.run(10)) == dict(enumerate(expected, 1))
        assert list(rig.scheduler.guarantees().values()) == [gb / 16 for gb in expected]

    def test_shares_are_divided_level_by_level(self, tmp_path):
        rig = Rig(fair(tmp_path, queue("a") + queue("b", queue("x"), queue("y"))), nodes=2)
        for app, name in enumerate(["a", "b.x", "root.b.y"], 1):
            rig.want(app, 30, name)
        assert counts(rig.run(8)) == {1: 8, 2: 4, 3: 4}

    def test_an_idle_queue_has_no_share_and_headroom_follows_the_update(self, tmp_path):
        rig = Rig(fair(tmp_path, queue("a") + queue("b")), nodes=2)
        rig.want(1, 2, "a")
        rig.run(1)
        assert rig.scheduler.headroom(1) == (14 * 1024, 14)
        rig.submit(2, "b")
        assert rig.scheduler.headroom(1) == (14 * 1024, 14)
        rig.run(1)
        assert rig.scheduler.headroom(1) == (6 * 1024, 14)

    @pytest.mark.parametrize(("policy", "order"), [("fair", [1, 2, 1, 2]), ("fifo", [1, 1, 1, 2])])
    def test_order_within_a_queue(self, tmp_path, policy, order):
        rig = Rig(fair(tmp_path, queue("a", schedulingPolicy=policy)))
        rig.want(1, 3, "a")
        rig.want(2, 3, "a")
        assert apps(rig.run(4)) == order

    def test_drf_evens_out_dominant_shares(self, tmp_path):
        """The example of Ghodsi and others, "Dominant Resource Fairness" (2011)."""
        policy = "<defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>"
        rig = Rig(fair(tmp_path, policy), gb=18, vcores=9)
        rig.want(1, 9, gb=4, vcores=1)
        rig.want(2, 9, gb=1, vcores=3)
        assert counts(rig.run(9)) == {1: 3, 2: 2}


class TestHeartbeat:
    @pytest.mark.parametrize(
        ("settings", "grants"),
        [
            ({}, 1),
            ({"assignmultiple": True}, 5),
            ({"assignmultiple": True, "dynamic_max_assign": False}, 8),
            ({"assignmultiple": True, "dynamic_max_assign": False, "max_assign": 3}, 3),
        ],
    )
    def test_grants_on_one_beat(self, tmp_path, settings, grants):
        rig = Rig(fair(tmp_path, **settings))
        rig.want(1, 20)
        assert len(rig.beat()) == grants

    def test_there_is_no_locality_delay_by_default(self):
        rig = Rig(FAIR, nodes=4, per_rack=2)
        rig.want(1, 9, near=["n1"])
        assert localities(rig.beat("n4")) == ["OFF_SWITCH"]

    def test_thresholds_relax_by_levels_and_a_local_grant_tightens(self, tmp_path):
        settings = fair(tmp_path, locality_threshold_node=0.5, locality_threshold_rack=0.25)
        rig = Rig(settings, nodes=4, per_rack=2)
        rig.want(1, 9, near=["n1"])
        assert [len(rig.beat("n4")) for _ in range(5)] == [0, 0, 0, 0, 1]
        assert localities(rig.beat("n1") + rig.beat("n2")) == ["NODE_LOCAL"]

    @pytest.mark.parametrize(("gb", "reservations"), [(2, 2), (1, 0)])
    def test_a_starved_app_reserves_a_twentieth_of_the_nodes(self, gb, reservations):
        rig = Rig(FAIR, nodes=21)
        rig.want(1, 22, gb=8)
        assert len(rig.run(2)) == 21  # At its share, so it reserves nothing.
        rig.want(2, 9, gb=gb, user="bob")
        rig.run(3)
        assert len(rig.times(Reserved)) == reservations


class TestLimits:
    @pytest.mark.parametrize(("share", "running"), [(0.5, 2), (0.1, 0), (-1, 4)])
    def test_am_share_spares_not_even_the_first(self, tmp_path, share, running):
        rig = Rig(fair(tmp_path, queue("a", maxAMShare=share)))
        for app in range(1, 6):
            rig.submit(app, "a", am_gb=2)
        assert len(containers(rig.run(6))) == running
        why = "reserved node" if share == -1 else "AM share of queue root.a reached"
        assert rig.scheduler.why_waiting(5).endswith(why)

    @pytest.mark.parametrize(
        ("body", "who"),
        [
            (queue("a", queue("x"), maxRunningApps=2), "queue root.a"),
            ("<queueMaxAppsDefault>2</queueMaxAppsDefault>", "queue root.a.x"),
            ("<userMaxAppsDefault>2</userMaxAppsDefault>", "user ann"),
            ('<user name="ann"><maxRunningApps>2</maxRunningApps></user>', "user ann"),
        ],
    )
    def test_running_applications(self, tmp_path, body, who):
        rig = Rig(fair(tmp_path, body))
        for app in range(1, 5):
            rig.submit(app, "a.x", am_gb=1)
        assert apps(rig.run(5)) == [1, 2]
        assert rig.scheduler.why_waiting(3) == f"{who} is at its limit of running applications"
        rig.scheduler.remove_application(2)
        assert apps(rig.run(5)) == [3]


def policy(*rules):
    return f"<queuePlacementPolicy>{''.join(rules)}</queuePlacementPolicy>"


def rule(name, inside="", **attributes):
    more = "".join(f' {key}="{value}"' for key, value in attributes.items())
    return f'<rule name="{name}"{more}>{inside}</rule>'


class TestPlacement:
    @pytest.mark.parametrize(
        ("body", "settings", "asked", "placed"),
        [
            ("", {}, "default", "root.ann_dot_lee"),
            ("", {}, "etl", "root.etl"),
            ("", {"user-as-default-queue": False}, "default", "root.default"),
            ("", {"allow-undeclared-pools": False}, "etl", "root.default"),
            (policy('<rule name="specified" create="false"/>', '<rule name="default" queue="q"/>'),
             {}, "etl", "root.q"),
            (policy('<rule name="nestedUserQueue"><rule name="default" queue="users"/></rule>'),
             {}, "etl", "root.users.ann_dot_lee"),
            (policy(rule("user", rule("default", queue="p"))), {}, "etl", "root.p.ann_dot_lee"),
            (queue("a") + policy(rule("nestedUserQueue", rule("specified")), rule("default")),
             {}, "a", "root.default"),
            (queue("ann_dot_lee") + policy(rule("secondaryGroupExistingQueue"), rule("default")),
             {}, "etl", "root.ann_dot_lee"),
            (policy(rule("secondaryGroupExistingQueue"), rule("default", queue="")),
             {}, "etl", "root.default"),
        ],
    )  # fmt: skip
    def test_the_first_matching_rule_places(self, tmp_path, body, settings, asked, placed):
        assert Rig(fair(tmp_path, body, **settings)).submit(1, asked, "ann.lee") == placed

    @pytest.mark.parametrize(
        ("body", "asked", "message"),
        [
            (queue("a", queue("x")), "a", "root.a is not a leaf queue"),
            (queue("a"), "a.x", "root.a.x is not a leaf queue"),
            (queue("a", "<reservation/>"), "a", "root.a is not a leaf queue"),
            ("", ".a", "illegal queue name"),
            (policy('<rule name="reject"/>'), "a", "rejected by placement rules"),
        ],
    )
    def test_rejection(self, tmp_path, body, asked, message):
        with pytest.raises(ApplicationRejected, match=message):
            Rig(fair(tmp_path, body)).submit(1, asked)

    def test_a_queue_made_on_demand_does_not_count_as_declared(self, tmp_path):
        rig = Rig(fair(tmp_path, policy(rule("specified", create="false"), rule("user"))))
        assert rig.submit(1, user="ann") == "root.ann"
        assert rig.submit(2, "ann", user="bob") == "root.bob"


class TestAllocationFile:
    @pytest.mark.parametrize(
        ("text", "amount"),
        [
            ("10000 mb,0vcores", (10000, 0)),
            ("4 VCores, 2048 MB", (2048, 4)),
            ("vcores=2, memory-mb=512", (512, 2)),
            ("memory-mb=25%", (2048, 0)),
            ("50%", (4096, 4)),
            ("25% cpu, 50.0% memory", (4096, 2)),
        ],
    )
    def test_amounts(self, text, amount):
        assert parse_amount(text, NOTHING).of(Resource(8192, 8)) == amount

    @pytest.mark.parametrize(
        ("body", "message"),
        [
            ('<queue name="a">', "3: mismatched tag"),
            ('<queue name="a">\n<weight>heavy</weight></queue>', "3: <weight>: 'heavy' is not a"),
            (queue("a", wieght=2), "2: <wieght>: no such element"),
            (queue("a", minResources="4096 mb"), "2: <minResources>: '4096 mb' is no amount"),
            (queue("a", maxAMShare=-0.5), "2: <maxAMShare>: '-0.5' is not a number from 0"),
            (queue("a", minResources="50%"), "2: <minResources>: Hadoop ignores a percentage"),
            (queue("a", maxResources="memory-mb=50%, vcores=4"), "2: <maxResources>: .* no amount"),
            (queue("a", weight="2<x/>"), "2: <x>: no such element"),
            (queue("a", schedulingPolicy="drf"), "2: <queue>: root.a can use drf only if root"),
            (queue("a", queue("x"), maxAMShare=0.2), "2: <queue>: maxAMShare is for leaf"),
            (queue("root") + queue("a"), "2: <queue>: root must hold all queues"),
            ('<pool name=""/>', "2: <pool>: a queue needs a name"),
            ('<user name="ann"><maxApps>1</maxApps></user>', "2: <maxApps>: no such element"),
            ("<user/>", "2: <user>: a user needs a name"),
            (policy(), "2: <queuePlacementPolicy>: it needs a last rule"),
            (policy(rule("specified")), "2: <queuePlacementPolicy>: it needs a last rule"),
            (policy(rule("user"), rule("default")), "2: <rule>: no application gets past user"),
            (policy(rule("default", rule("user"))), "2: <rule>: user cannot stand inside default"),
            (policy(rule("user", rule("reject"))), "2: <rule>: reject cannot stand inside user"),
            (policy(rule("nestedUserQueue")), "2: <rule>: nestedUserQueue needs a rule inside"),
            (queue("a.b"), "2: <queue>: a queue needs a name, without a dot"),
            (queue("a", queue("x"), schedulingPolicy="fifo"), "2: <queue>: fifo is for leaf"),
            (policy('<rule name="dice"/>'), "2: <rule>: 'dice' is not one of"),
            ('<queue name="q">' * 2000 + "</queue>" * 2000, "2: <queue>: queues are nested more"),
        ],
        ids=lambda text: text[:30],
    )
    def test_an_error_names_its_line(self, tmp_path, body, message):
        with pytest.raises(ValueError, match=f"fair-scheduler.xml:{message}"):
            check(Configuration(fair(tmp_path, body)))

    def test_a_missing_file_is_named(self, tmp_path):
        with pytest.raises(ValueError, match=r"gone\.xml: No such file"):
            check(Configuration(fair(tmp_path, allocation_file=tmp_path / "gone.xml")))

    @pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
    def test_a_file_as_a_cluster_manager_writes_it(self, tmp_path, encoding):
        settings = fair(tmp_path)
        root = queue("root", queue("a", weight=" 3.0\r\n"), queue("b"), aclSubmitApps="*")
        text = f'<?xml version="1.0"?>\r\n<!-- ours -->\r\n<allocations>{root}</allocations>'
        (tmp_path / "fair-scheduler.xml").write_bytes(text.encode(encoding))
        assert Rig(settings).scheduler.guarantees() == {"root.a": 0.75, "root.b": 0.25}


class TestPreemption:
    def contest(self, tmp_path, a=(), b=(), preemption=True, **settings):
        """Queue a holds all 16 GB when b asks, just after 10 s."""
        body = queue("a", **dict(a)) + queue("b", **dict(b))
        rig = Rig(fair(tmp_path, body, preemption=preemption, **settings), nodes=2)
        rig.submit(1, "a", am_gb=1)
        rig.ask(1, 30)
        rig.run(10)
        rig.want(2, 30, "b")
        return rig

    def test_half_the_fair_share_is_restored_after_the_timeout_and_the_wait(self, tmp_path):
        rig = self.contest(tmp_path, b={"fairSharePreemptionTimeout": 5})
        decisions = rig.run(90)
        assert (rig.times(PreemptionWarned), rig.times(Preempted)) == ([14.5] * 4, [29.5] * 4)
        assert counts(decisions) == {2: 4}
        assert rig.scheduler.next_tick(rig.now) is None

    def test_a_minimum_share_is_restored_and_the_am_is_spared(self, tmp_path):
        owed = {"minSharePreemptionTimeout": 0, "minResources": "15360 mb, 0 vcores"}
        taken = containers(self.contest(tmp_path, b=owed).run(60), Preempted)
        assert sorted(c.id.number for c in taken) == list(range(2, 17))

    def test_no_victim_falls_below_its_fair_share(self, tmp_path):
        owed = {"minSharePreemptionTimeout": 0, "minResources": "12288 mb, 0 vcores"}
        rig = self.contest(tmp_path, a={"minResources": "10240 mb, 0 vcores"}, b=owed)
        assert counts(rig.run(90), Preempted) == {1: 6}

    def test_what_keeps_it_from_happening(self, tmp_path):
        owed = {"fairSharePreemptionTimeout": 5}
        never_busy = {"preemption_cluster-utilization-threshold": 1}
        assert self.contest(tmp_path).run(60) == []
        assert self.contest(tmp_path, b=owed, preemption=False).run(60) == []
        assert self.contest(tmp_path, b=owed, **never_busy).run(60) == []
        assert self.contest(tmp_path, a={"allowPreemptionFrom": "false"}, b=owed).run(60) == []
