"""Times yarnlab and its peers side by side: `python -m tests.benchmarks [NAME...]`.

It needs Linux, Java 25 and Maven 3.10. Figures are added to build/bench/results.jsonl as they come.
The exit status is 1 if a target is missed, a command fails or an output is wrong.
"""

import argparse
import inspect
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.benchmarks import emulation, growth, peers, robustness, throughput
from tests.benchmarks.bench import HEADING, HOME, YARNLAB, Bench, environment
from tests.conformance.hadoop import install, sandbox

BENCHMARKS = {
    benchmark.__name__.replace("_", "-"): benchmark
    for benchmark in (
        *(throughput.streaming, throughput.wordcount, throughput.sort),
        *(emulation.node_crash, emulation.explore, emulation.explore_scripts),
        *(emulation.large_cluster, emulation.start_up),
        *(robustness.same_output, robustness.memory),
        *(growth.python_job, growth.key_fields, growth.compression, growth.small_files),
        *(growth.wide_shuffle, growth.fair, growth.fair_backlog, growth.logs),
    )
}


def parse():
    listing = "\n".join(f"  {name:16}{about(name)}" for name in BENCHMARKS)
    parser = argparse.ArgumentParser(
        prog="python -m tests.benchmarks",
        description=__doc__,
        epilog=f"benchmarks:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", default=list(BENCHMARKS), metavar="NAME")
    parser.add_argument("--runs", type=int, default=3, help="runs of each quick command")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    parser.add_argument("--again", action="store_true", help="measure the real node-crash again")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in BENCHMARKS]:
        parser.error(f"no benchmark is called {unknown[0]}; choose from {', '.join(BENCHMARKS)}")
    if options.runs < 1 or options.scale <= 0:
        parser.error("--runs and --scale must be above 0")
    return options


def about(name):
    return inspect.getdoc(BENCHMARKS[name]).splitlines()[0]


def warm_up():
    """Has Python compile yarnlab, which a user pays for only once."""
    with tempfile.TemporaryDirectory(dir=HOME) as name:
        command, cwd = [YARNLAB, "run", "straggler"], Path(name)
        subprocess.run(command, cwd=cwd, env=environment(cwd), check=True, capture_output=True)


def run(name, options):
    """Returns what fell short. The files of a benchmark that failed are kept."""
    print(f"\n{name}: {about(name)}\n{HEADING}", flush=True)
    bench = Bench(name, Path(tempfile.mkdtemp(prefix=f"{name}-", dir=HOME)), options)
    try:
        BENCHMARKS[name](bench)
    except (RuntimeError, TimeoutError) as error:
        print(f"    FAILED {error}", flush=True)
        return [*bench.misses, f"{name}: {error}"]
    shutil.rmtree(bench.folder)
    return bench.misses


def main():
    options = parse()
    HOME.mkdir(parents=True, exist_ok=True)
    install.install()
    peers.install_python_peers()
    sandbox.enter()
    warm_up()
    if misses := [miss for name in options.names for miss in run(name, options)]:
        raise SystemExit("\nFell short:\n" + "\n".join(f"  {miss}" for miss in misses))


if __name__ == "__main__":
    main()
