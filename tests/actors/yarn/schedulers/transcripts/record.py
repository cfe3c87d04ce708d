"""Runs random workloads through Hadoop's own schedulers and writes down their answers.

python -m tests.actors.yarn.schedulers.transcripts.record HADOOP_JARS_FOLDER OUT [SEEDS [FIRST]]

It also answers the named workloads of rules.txt afresh, and prints how far yarnlab agrees.
"""

import subprocess
import sys
import tempfile
from collections import Counter
from itertools import chain
from pathlib import Path
from random import Random

from tests.actors.yarn.schedulers.transcripts.player import Player, workloads

SCHEDULERS = "org.apache.hadoop.yarn.server.resourcemanager.scheduler."
CALCULATORS = "org.apache.hadoop.yarn.util.resource."
CLASS = "yarn.resourcemanager.scheduler.class"
LEAVES = ["root.a", "root.b.x", "root.b.y"]


def fifo(rng):
    yield f"set {CLASS} {SCHEDULERS}fifo.FifoScheduler"


def capacity(rng, calculator="Default"):
    a, x = rng.choice([25, 40, 50, 75]), rng.choice([25, 50])
    settings = {
        "schedule-asynchronously.enable": "false",
        "resource-calculator": f"{CALCULATORS}{calculator}ResourceCalculator",
        "root.queues": "a,b",
        "root.a.capacity": a,
        "root.b.capacity": 100 - a,
        "root.b.maximum-capacity": rng.choice([75, 100]),
        "root.b.queues": "x,y",
        "root.b.x.capacity": x,
        "root.b.y.capacity": 100 - x,
        "maximum-am-resource-percent": rng.choice([0.1, 0.25, 0.5]),
        "node-locality-delay": rng.choice([2, 40]),
        "rack-locality-additional-delay": rng.choice([-1, -1, 1]),
        "per-node-heartbeat.maximum-offswitch-assignments": rng.choice([1, 3]),
    }
    for leaf in LEAVES:
        settings[f"{leaf}.user-limit-factor"] = rng.choice([1, 2, -1])
        settings[f"{leaf}.minimum-user-limit-percent"] = rng.choice([25, 50, 100])
    for name, value in settings.items():
        yield f"set yarn.scheduler.capacity.{name} {value}"


def fair(rng, policy="fair"):
    def limits():
        choices = [
            f"<weight>{rng.choice([0.5, 2, 3])}</weight>",
            f"<minResources>{rng.choice([4096, 8192])} mb, 2 vcores</minResources>",
            f"<maxResources>{rng.choice([12288, 16384])} mb, 12 vcores</maxResources>",
            f"<maxRunningApps>{rng.randint(1, 3)}</maxRunningApps>",
        ]
        return "".join(choice for choice in choices if rng.random() < 0.35)

    yield f"set {CLASS} {SCHEDULERS}fair.FairScheduler"
    yield f"set yarn.scheduler.fair.assignmultiple {rng.choice(['true', 'false'])}"
    for level in ("node", "rack") if rng.random() < 0.5 else ():
        yield f"set yarn.scheduler.fair.locality.threshold.{level} 0.5"
    yield (
        f"allocations <defaultQueueSchedulingPolicy>{policy}</defaultQueueSchedulingPolicy>"
        f'<queue name="a">{limits()}</queue><queue name="b">{limits()}'
        f'<queue name="x">{limits()}</queue><queue name="y">{limits()}</queue></queue>'
    )


SET_UPS = {
    "fifo": fifo,
    "capacity": capacity,
    "capacity-dominant": lambda rng: capacity(rng, "Dominant"),
    "fair": fair,
    "fair-drf": lambda rng: fair(rng, "drf"),
}


def workload(rng, with_vcores, with_places):
    racks = {f"n{i}": f"/r{i % 2}" for i in range(1, rng.randint(3, 6) + 1)}
    yield from (f"node {node} {rack} 8192 8" for node, rack in racks.items())
    sizes, live = {}, []
    mixed = rng.random() < 0.5
    for _ in range(20):
        if not live or rng.random() < 0.3:
            live.append(len(sizes) + 1)
            sizes[live[-1]] = rng.choice([1024, 2048, 3072]) if mixed else 1024
            yield f"submit {live[-1]} {rng.choice(LEAVES)} {rng.choice(['ann', 'bob'])} 2048"
        app, count = rng.choice(live), rng.randint(1, 12)
        counts = Counter({"*": count})
        priority = rng.choice([10, 20, 20])
        near_data = with_places and priority == 20 and app % 2
        for node in rng.choices(list(racks), k=count) if near_data else ():
            counts.update([node, racks[node]])
        places = " ".join(f"{place}={n}" for place, n in counts.items())
        yield f"ask {app} {priority} {sizes[app]} {1 + app % 3 if with_vcores else 1} {places}"
        yield from ("beat", f"headroom {app}")
        if rng.random() < 0.4:
            yield f"release {rng.randint(1, 5)}"
        if rng.random() < 0.1:
            yield f"finish {live.pop(0)}"


def commands(name, seeds):
    for seed in seeds:
        rng = Random(f"{name} {seed}")
        yield "new"
        yield from SET_UPS[name](rng)
        # Hadoop's FIFO scheduler throws when a node's count is above its rack's.
        yield from workload(rng, name not in ("fifo", "capacity"), with_places=name != "fifo")


def ask_hadoop(lines, jars):
    source = Path(__file__).with_name("Transcribe.java")
    with tempfile.TemporaryDirectory() as scratch:
        return subprocess.run(
            ["java", "-XX:TieredStopAtLevel=1", "-cp", f"{jars.resolve()}/*", source],
            input="\n".join(lines), stdout=subprocess.PIPE, text=True, cwd=scratch, check=True,
        ).stdout.splitlines()  # fmt: skip


def agrees(lines):
    with tempfile.TemporaryDirectory() as scratch:
        return Player(Path(scratch)).first_difference(lines) is None


def main(jars, out, count="12", first="0"):
    seeds = range(int(first), int(first) + int(count))
    scripts = {name: list(commands(name, seeds)) for name in SET_UPS}
    rules = Path(__file__).with_name("rules.txt").read_text().splitlines()
    scripts["rules"] = [line.partition(" -> ")[0] for line in rules]
    answers = iter(ask_hadoop(chain(*scripts.values()), Path(jars)))
    for name, lines in scripts.items():
        path = Path(out, f"{name}.txt")
        text = (f"{line} -> {next(answers)}".removesuffix(" -> ") + "\n" for line in lines)
        path.write_text("".join(text))
        recorded = workloads(path)
        differing = [key for key in recorded if not agrees(recorded[key])]
        print(f"{name}: {len(recorded) - len(differing)} of {len(recorded)} agree", *differing)


if __name__ == "__main__":
    main(*sys.argv[1:])
