"""Benchmarks in which the emulator is the work: faults, searches, large clusters and start-up."""

from collections import Counter

from tests.benchmarks import outputs, real_cluster
from tests.benchmarks.bench import BIN, HERE, ROOT, YARNLAB

SCENARIOS = HERE / "scenarios"
TALES = ROOT / "scenarios" / "common" / "tales.txt"


def counts_tales():
    words = Counter(word.encode() for word in TALES.read_text().split())
    return outputs.holds(outputs.counted(words.items()))


def node_crash(bench):
    """The bundled node-crash, with default timeouts. Hadoop's 16 minutes are spent only once."""
    check = counts_tales()
    if not (real := bench.recall("Hadoop on YARN")):
        with real_cluster.started(SCENARIOS / "node-crash.yaml", bench.folder) as run:
            real = bench.repeat("Hadoop on YARN", run, check, runs=1)
    ours = bench.time("yarnlab", [YARNLAB, "run", "node-crash", "--out", "out"], check)
    bench.outrun(ours, [real], at_least=500)


def explore(bench):
    """500 fault schedules of a job of 8 maps and 2 reducers, against one clean run on Hadoop."""
    schedules = schedules_in_hadoops_time(bench, SCENARIOS / "explore.yaml")
    bench.target("schedules in Hadoop's time", schedules, at_least=500)


def explore_scripts(bench):
    """The same with Streaming scripts in Python, where starting Python is most of the cost."""
    schedules = schedules_in_hadoops_time(bench, SCENARIOS / "explore-scripts.yaml")
    bench.note(f"schedules in Hadoop's time: {schedules:,.0f}")


def schedules_in_hadoops_time(bench, scenario):
    runs = bench.scaled(500)

    def check(_):
        if (tried := bench.summary()["runs"]) != runs:
            raise RuntimeError(f"explore tried {tried} schedules, not {runs}")

    options = ["--runs", runs, "--keep-going", "--out", "out", "--json"]
    command = [YARNLAB, "explore", scenario, *options]
    ours = bench.time(f"yarnlab, {runs} schedules", command, check, statuses=(0, 1))
    with real_cluster.started(scenario, bench.folder) as run:
        real = bench.repeat("Hadoop on YARN, one run", run, counts_tales(), runs=2)
    return runs * real.seconds / ours.seconds


def large_cluster(bench):
    """10,000 nodes beating each second, and 100,000 tasks in 10 virtual minutes, on Capacity."""
    nodes, jobs = bench.scaled(10_000), bench.scaled(100)
    sleep = {"example": "sleep", "maps": 1000, "reducers": 0, "map_time": {"uniform": [30, 90]}}
    work = [sleep | {"submit_at": 500 * number / jobs} for number in range(jobs)]
    cluster = {"racks": max(1, nodes // 40), "nodes": nodes, "scheduler": "capacity"}
    ours = bench.run("yarnlab", None, *work, cluster=cluster)
    virtual = bench.summary()["virtual_seconds"]
    bench.target(f"times real time, over {virtual:.0f} s", virtual / ours.seconds, at_least=5)
    bench.target("MB in all processes", ours.peak("tree_mb"), at_most=2048)


def start_up(bench):
    """The smallest commands, against the import of the one library that no run can do without."""
    runs = 3 * bench.options.runs
    floor = bench.time(
        "import aiohttp.web", [BIN / "python", "-c", "import aiohttp.web"], runs=runs
    )
    for words, limit in (["run", "straggler"], 6), (["--help"], 2):
        ours = bench.time(f"yarnlab {' '.join(words)}", [YARNLAB, *words], runs=runs)
        bench.target("times as long as the import", ours.seconds / floor.seconds, at_most=limit)
