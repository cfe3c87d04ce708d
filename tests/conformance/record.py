"""Records real Hadoop: `python -m tests.conformance.record [CASE...]`.

It needs Linux, Java 25, Maven 3.10 and curl. The evidence of each run (logs, history, output) stays
in build/hadoop/trials/; what all the runs of a case agree on is written to recordings/.
"""

import argparse
import contextlib
import fnmatch
import itertools
import queue
import shutil
import tempfile
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.conformance import cases
from tests.conformance.distil import distil
from tests.conformance.hadoop import daemons, install, sandbox, trial
from tests.conformance.hadoop.translate import Case

TRIALS = install.HOME / "trials"
SERIAL = itertools.count()


def trial_folder(name, number):
    return TRIALS / name / str(number)


def is_done(name, number):
    return (trial_folder(name, number) / "load").exists()  # the last thing that a trial writes


def lane(hdfs, work, jvm_options):
    """Runs trials one by one, each alone on a YARN that is kept for as long as it suits."""
    with contextlib.ExitStack() as running:
        shape = None
        for name, number in iter(work.get, None):
            case = Case(cases.scenario_path(name))
            try:
                if shape != (shape := case.shape):
                    running.close()
                    folder = hdfs.folder.with_name(f"yarn{next(SERIAL)}")
                    yarn = running.enter_context(daemons.Yarn(folder, hdfs, *shape, jvm_options))
                yarn.start_nodes()
                trial.run(yarn, case, f"/trial{next(SERIAL)}", trial_folder(name, number))
                print(f"{name}: run {number} done", flush=True)
            except Exception:  # one bad run should not cost the others
                print(f"{name}: run {number} went wrong\n{traceback.format_exc()}", flush=True)
                shape = None


def run_trials(hdfs, trials, lanes, jvm_options):
    work = queue.Queue()
    for each in [*trials, *[None] * lanes]:
        work.put(each)
    with ThreadPoolExecutor(lanes) as pool:
        for future in [pool.submit(lane, hdfs, work, jvm_options) for _ in range(lanes)]:
            future.result()


def cheap_jvm(scratch):
    """Options for JVMs that start quickly. The first call runs a job to see what they load."""
    if not install.ARCHIVE.exists():
        options = [*install.CHEAP, f"-XX:DumpLoadedClassList={scratch}/%p.classes"]
        case = Case(cases.scenario_path("calibration/one-by-one"))
        with (
            daemons.Hdfs(scratch / "warm-hdfs", options) as hdfs,
            daemons.Yarn(scratch / "warm-yarn", hdfs, [8192], {}, options) as yarn,
        ):
            trial.run(yarn, case, "/warm", scratch / "warm")
        install.share_classes(scratch.glob("*.classes"))
    return [*install.CHEAP, *install.SHARED]


def record(trials, lanes):
    scratch = Path(tempfile.mkdtemp(prefix="cluster-", dir=install.HOME))
    cheap = cheap_jvm(scratch)
    timed = [each for each in trials if each[0].startswith(("calibration/", "timing/"))]
    others = [each for each in trials if each not in timed]
    with daemons.Hdfs(scratch / "hdfs", cheap) as hdfs:
        timed.sort(key=lambda each: each[1])  # in rounds, so that a busy spell spoils no case whole
        run_trials(hdfs, timed, 1, cheap)  # one at a time
        run_trials(hdfs, others, lanes, cheap)
    if all(is_done(*each) for each in trials):
        shutil.rmtree(scratch)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", nargs="*", default=["*"], help="a name or glob, as 'data/*'")
    parser.add_argument("--runs", type=int, default=3, help="runs of each case")
    parser.add_argument("--lanes", type=int, default=3, help="clusters at a time")
    parser.add_argument("--resume", action="store_true", help="keep the runs already made")
    options = parser.parse_args()
    known = cases.names("calibration", "timing", "data", "control")
    if unknown := [glob for glob in options.case if not fnmatch.filter(known, glob)]:
        parser.error(f"no case matches {unknown[0]}")
    names = list(dict.fromkeys(n for glob in options.case for n in fnmatch.filter(known, glob)))
    install.install()
    sandbox.enter()
    names.sort(key=lambda name: str(Case(cases.scenario_path(name)).shape))  # for fewer restarts

    trials = [(name, number) for name in names for number in range(1, options.runs + 1)]
    if options.resume:
        trials = [each for each in trials if not is_done(*each)]
    for each in trials:
        shutil.rmtree(trial_folder(*each), ignore_errors=True)
    if trials:
        record(trials, options.lanes)

    incomplete = []
    for name in names:
        runs = [(name, number) for number in range(1, options.runs + 1)]
        if all(is_done(*each) for each in runs):
            distil(name, [trial_folder(*each) for each in runs])
        else:
            incomplete.append(name)
    if incomplete:
        raise SystemExit(f"not recorded: {' '.join(incomplete)}; try again with --resume")


if __name__ == "__main__":
    main()
