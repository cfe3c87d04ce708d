"""Runs one benchmark's contenders, checks what they wrote, and prints and saves their figures."""

import json
import os
import shutil
import statistics
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from tests.benchmarks.meter import Reading, metered

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
HOME = ROOT / "build" / "bench"
RESULTS = HOME / "results.jsonl"
BIN = Path(sys.executable).parent
YARNLAB = BIN / "yarnlab"
CORES = len(os.sched_getaffinity(0))
SLOW = 15  # seconds; what takes longer is run once
HEADING = (
    f"{'':42}{'runs':>5}{'median s':>10}{'range':>15}{'CPU s':>8}"
    f"{'all MB':>8}{'largest':>8}{'load':>6}{'others':>7}"
)


@dataclass
class Figures:
    """Median times and peak memory, over a contender's runs."""

    name: str
    readings: list[Reading]

    @property
    def seconds(self):
        return statistics.median(each.seconds for each in self.readings)

    def peak(self, field):
        return max(getattr(each, field) for each in self.readings)

    def __str__(self):
        times = [each.seconds for each in self.readings]
        cpu = statistics.median(each.cpu_seconds for each in self.readings)
        return (
            f"  {self.name:40}{len(times):5}{self.seconds:10.2f}"
            f"{f'{min(times):.2f}-{max(times):.2f}':>15}{cpu:8.1f}"
            f"{self.peak('tree_mb'):8.0f}{self.peak('largest_mb'):8.0f}"
            f"{self.peak('load'):6.1f}{self.peak('foreign_cores'):7.2f}"
        )


class Bench:
    """What a benchmark is given. `folder` is for its inputs, and `cwd` holds the latest run."""

    def __init__(self, name, folder, options):
        self.name, self.folder, self.options = name, folder, options
        self.cwd = folder / "run"
        self.misses = []

    def scaled(self, size):
        return max(1, round(size * self.options.scale))

    def run(self, name, check, *jobs, runs=None, **keys):
        """Times `yarnlab run` on a scenario of these jobs and other keys."""
        scenario = self.folder / "scenario.yaml"
        scenario.write_text(json.dumps({"jobs": jobs, **keys}))
        command = [YARNLAB, "run", scenario, "--out", "out", "--json"]
        return self.time(name, command, check, runs=runs)

    def time(self, name, command, check=None, *, runs=None, statuses=(0,)):
        """Times a whole command. `check` is given the folder that it ran in."""

        def run(cwd):
            with (cwd / "stdout").open("wb") as out, (cwd / "stderr").open("wb") as errors:
                streams = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": errors}
                words, variables = list(map(str, command)), environment(cwd)
                with metered() as reading:
                    status = subprocess.call(words, cwd=cwd, env=variables, **streams)
            if status not in statuses:
                raise RuntimeError(f"{name} ended with status {status}: see {cwd}")
            return reading

        return self.repeat(name, run, check, runs=runs)

    def repeat(self, name, run, check=None, *, runs=None):
        figures = Figures(name, [])
        for _ in range(runs or self.options.runs):
            shutil.rmtree(self.cwd, ignore_errors=True)
            (self.cwd / "tmp").mkdir(parents=True)
            os.sync()  # or this run would pay for writing the last one's files
            figures.readings.append(run(self.cwd))
            if check:
                check(self.cwd)
            if not runs and figures.seconds > SLOW:
                break
        self._save(asdict(figures))
        print(figures, flush=True)
        return figures

    def recall(self, name):
        """Figures that an earlier invocation saved, unless `--again` was given."""
        if self.options.again or not RESULTS.exists():
            return None
        for row in map(json.loads, reversed(RESULTS.read_text().splitlines())):
            if (row["benchmark"], row.get("name")) == (self.name, name):
                figures = Figures(name, [Reading(**each) for each in row["readings"]])
                print(f"{figures}  (saved earlier)", flush=True)
                return figures
        return None

    def summary(self):
        """What the latest command printed with `--json`."""
        return json.loads((self.cwd / "stdout").read_text())

    def target(self, what, value, *, at_least=None, at_most=None):
        met = value <= at_most if at_least is None else value >= at_least
        bound = f"at most {at_most:,.4g}" if at_least is None else f"at least {at_least:,.4g}"
        line = f"{what}: {value:,.2f} (target: {bound})"
        self._save({"target": line, "met": met})
        print(f"    {'met   ' if met else 'MISSED'} {line}", flush=True)
        if not met:
            self.misses.append(f"{self.name}: {line}")

    def note(self, line):
        self._save({"note": line})
        print(f"           {line}", flush=True)

    def outrun(self, ours, peers, *, at_least):
        best = min(peers, key=lambda peer: peer.seconds)
        self.target(f"times as fast as {best.name}", best.seconds / ours.seconds, at_least=at_least)

    def _save(self, row):
        with RESULTS.open("a") as results:
            print(
                json.dumps({"benchmark": self.name, "scale": self.options.scale, **row}),
                file=results,
            )


def environment(cwd):
    """The same for all: no PYTHON* settings, and one real interpreter first on the PATH."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    return kept | {"PATH": f"{BIN}:{kept['PATH']}", "TMPDIR": str(cwd / "tmp"), "LANG": "C.UTF-8"}
