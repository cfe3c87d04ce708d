"""Explores the bundled jobs for bugs in yarnlab: python -m tests.cluster.experiments.hunt"""

import argparse
import sys
from math import ceil

import cluster
from cluster.experiments.executors import LocalExecutor
from cluster.experiments.trial import Trial
from cluster.history.header import Header
from cluster.scenario import bundled_scenarios, load

FEWEST = 50


def shares(scenarios, total, executor):
    """A job with twice the events gets half the schedules, or a few would take all the time."""
    outcomes = executor.map(Trial(each, Header.of(each)) for each in scenarios)
    weights = [1 / outcome.summary.events for outcome in outcomes]
    return [max(FEWEST, ceil(total * weight / sum(weights))) for weight in weights]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(bundled_scenarios()))
    parser.add_argument("--schedules", type=int, default=20_000, help="in all")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    scenarios = [
        load(name, seed=arguments.seed, overrides=["faults=[]"]) for name in arguments.names
    ]
    tried = bugs = 0
    with LocalExecutor() as executor:
        counts = shares(scenarios, arguments.schedules, executor)
        for scenario, count in zip(scenarios, counts, strict=True):
            findings = cluster.explore(scenario, count, keep_going=True, executor=executor)
            tried += findings.runs
            bugs += sum(find.is_bug for find in findings.finds)
            print(findings.folder, findings.runs, dict(findings.tally), flush=True)
    print(f"{tried:,} schedules, {bugs} bugs in yarnlab")
    sys.exit(bugs > 0)


if __name__ == "__main__":
    main()
