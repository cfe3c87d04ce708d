"""Random workloads, with nodes and applications that come and go."""

from collections import Counter
from random import Random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from actors.runtime.units import SECOND
from actors.yarn.records import Resource
from actors.yarn.schedulers import Allocated, Preempted, Reserved, Unreserved
from tests.actors.yarn.schedulers.rig import FIFO, Rig, capacity, fair, queues

NODES = ["n1", "n2", "n3", "n4"]
GB, VCORES = 6, 6
CAPACITY = queues(a=25, b=75) | {"root.a.maximum-capacity": 50, "node-locality-delay": 2}
DOMINANT = CAPACITY | {"resource-calculator": "DominantResourceCalculator"}
MONITOR = {
    "yarn.resourcemanager.scheduler.monitor.enable": True,
    "yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill": 2000,
    "yarn.scheduler.capacity.schedule-asynchronously.scheduling-interval-ms": 250,
}
ALLOCATIONS = """<defaultFairSharePreemptionTimeout>1</defaultFairSharePreemptionTimeout>
    <queue name="root"><schedulingPolicy>drf</schedulingPolicy>
      <queue name="a"><maxResources>50%</maxResources><maxRunningApps>1</maxRunningApps></queue>
      <queue name="b"><weight>3</weight><schedulingPolicy>drf</schedulingPolicy></queue>
    </queue>"""
FAIR = {
    "preemption": True,
    "waitTimeBeforeKill": 2000,
    "locality_threshold_node": 0.5,
    "locality_threshold_rack": 0.5,
}
SET_UPS = {
    "fifo": lambda folder: FIFO,
    "capacity": lambda folder: capacity(CAPACITY) | MONITOR,
    "async": lambda folder: capacity(CAPACITY, asynchronous=True) | MONITOR,
    "dominant": lambda folder: capacity(DOMINANT, asynchronous=True) | MONITOR,
    "fair": lambda folder: fair(folder, ALLOCATIONS, **FAIR),
}

app, node = st.integers(1, 4), st.sampled_from(NODES)
ask = st.fixed_dictionaries(
    {
        "count": st.integers(0, 12),
        "gb": st.integers(1, 3),
        "vcores": st.integers(1, 2),
        "priority": st.sampled_from([10, 20]),
        "near": st.lists(node, max_size=2),
        "only": st.sampled_from([(), (), (), ("n2", "n3")]),
    }
)
steps = st.lists(
    st.tuples(
        st.one_of(
            st.tuples(st.just("ask"), app, ask),
            st.tuples(st.just("ask"), app, ask),
            st.tuples(st.just("release"), st.integers(1, 4)),
            st.tuples(st.just("restart"), app),
            st.tuples(st.just("bounce"), node),
            st.tuples(st.just("blacklist"), app, node),
        ),
        st.integers(0, 4),
    ),
    min_size=5,
    max_size=20,
)


quick = settings(max_examples=20, deadline=None, derandomize=True, phases=[Phase.generate])


class Books:
    """Follows the decisions, apart from the scheduler's own accounts, and checks each."""

    def __init__(self, set_up):
        self.rig = Rig(set_up, len(NODES), GB, VCORES, per_rack=2)
        self.rig.now = 1  # So that no step ties with a scan.
        self.scheduler = self.rig.scheduler
        self.held, self.reserved, self.banned = {}, {}, {}
        self.wanted = Counter()
        self.attempts = Counter(range(1, 5))
        for app in self.attempts:
            self.rig.submit(app, "ab"[app % 2], user=f"user{app // 3}")

    def play(self, steps):
        for (name, *arguments), seconds in steps:
            getattr(self, name)(*arguments)
            self.run(seconds)

    def ask(self, app, ask):
        self.rig.ask(app, **ask)
        self.wanted[app, ask["priority"], ask["only"]] = ask["count"]

    def release(self, count):
        for container_id in list(self.held)[:count]:
            assert self.scheduler.release(container_id) == self.held.pop(container_id)[0]

    def restart(self, app):
        self._forget(self.scheduler.remove_attempt(app), lambda c: c.id.app == app)
        self.attempts[app] += 1
        self.scheduler.add_attempt(app, self.attempts[app])
        self.wanted = Counter({key: n for key, n in self.wanted.items() if key[0] != app})
        self.banned.pop(app, None)

    def bounce(self, node):
        self._forget(self.scheduler.remove_node(node), lambda c: c.node == node)
        size = Resource(GB * 1024, VCORES)
        self.scheduler.add_node(node, self.rig.racks[node], size, self.rig.now)

    def blacklist(self, app, node):
        self.scheduler.update_blacklist(app, removals=NODES)
        self.scheduler.update_blacklist(app, additions=[node])
        self.banned[app] = node

    def run(self, seconds):
        for decision in self.rig.run(seconds):
            match decision:
                case Allocated(container=container, queue=queue):
                    self._check_grant(container, queue)
                case Preempted(container=container):
                    del self.held[container.id]
                case Reserved(app=app, node=node):
                    assert node not in self.reserved
                    self.reserved[node] = app
                case Unreserved(app=app, node=node):
                    assert self.reserved.pop(node) == app

    def _check_grant(self, container, queue):
        app, node = container.id.app, container.node
        assert container.id not in self.held
        assert node != self.banned.get(app)
        assert node in (container.only or NODES)
        self.wanted[app, container.priority, container.only] -= 1
        assert self.wanted[app, container.priority, container.only] >= 0
        self.held[container.id] = container, queue
        on_node = [c.resource for c, _ in self.held.values() if c.node == node]
        assert sum(size.memory_mb for size in on_node) <= GB * 1024
        assert sum(size.vcores for size in on_node) <= VCORES
        in_a = sum(c.resource.memory_mb for c, name in self.held.values() if name == "root.a")
        assert in_a <= len(NODES) * GB * 1024 / 2

    def _forget(self, ended, belongs):
        assert {c.id for c in ended} == {c.id for c, _ in self.held.values() if belongs(c)}
        for container in ended:
            del self.held[container.id]


@pytest.fixture(params=SET_UPS, scope="module")
def set_up(request, tmp_path_factory):
    return SET_UPS[request.param](tmp_path_factory.mktemp("allocations"))


@quick
@given(steps)
def test_limits_hold_and_every_ask_is_met_in_the_end(set_up, steps):
    books = Books(set_up)
    books.play(steps)
    for _ in range(60):
        books.release(len(books.held))
        for app in books.attempts:
            if not any(count for key, count in books.wanted.items() if key[0] == app):
                books.scheduler.remove_attempt(app)  # Makes way under maxRunningApps.
        if not +books.wanted:
            break
        books.run(4)
    assert not +books.wanted
    books.run(40)
    assert not books.reserved
    assert books.scheduler.next_tick(books.rig.now) is None


class Insomniac:
    """Wakes every scan, and forgets every refusal, before each heartbeat and tick."""

    def __init__(self, scheduler):
        self._scheduler = scheduler

    def __getattr__(self, name):
        if name in ("heartbeat", "tick"):
            self._scheduler._stir()
        return getattr(self._scheduler, name)

    def next_tick(self, now):
        beat = SECOND // 4
        return min(self._scheduler.next_tick(now) or now + beat, now - now % beat + beat)


class FirstNode(Random):
    """Sweeps that change nothing draw a start too, so the two runs must not depend on draws."""

    def randrange(self, stop):
        return 0


@quick
@given(steps)
def test_sleeping_changes_no_decision(set_up, steps):
    logs = []
    for sleeps in True, False:
        books = Books(set_up)
        books.scheduler._rng = FirstNode()
        if not sleeps:
            books.rig.scheduler = Insomniac(books.scheduler)
        books.play(steps)
        books.run(10)
        logs.append(books.rig.log)
    assert logs[0] == logs[1]
