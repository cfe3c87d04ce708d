"""`yarnlab explore`."""

import shlex
from collections import Counter
from collections.abc import Callable
from json import dumps
from typing import Annotated

from typer import Exit, Option

from actors.runtime.guard import GUARD_SECONDS
from cluster.cli import options
from cluster.cli.errors import BUG, UNMET
from cluster.cli.experiments import Dask, columns, showing_progress, starting_workers
lazy from cluster.cli.console import Terminal
lazy from cluster.experiments import exploring
lazy from cluster.experiments.exploring import Find
lazy from cluster.experiments.exploring.coverage import Coverage
lazy from cluster.experiments.exploring.explore import REPORT
lazy from cluster.scenario import to_yaml

STEPS_LISTED = 10


def explore(
    scenario: options.ScenarioName,
    runs: Annotated[int, Option(min=1, metavar="N", help="The most schedules to try.")] = 500,
    out: options.RunFolder = None,
    keep_going: Annotated[
        bool, Option("--keep-going", help="Try them all, and shrink the first find of each kind.")
    ] = False,
    seed: options.Seed = None,
    variant: options.Variant = None,
    settings: options.Settings = None,
    json: options.Json = False,
    workers: options.WorkerCount = None,
    dask: Dask = None,
    task_timeout: options.TaskTimeout = GUARD_SECONDS,
) -> None:
    """Search for faults that break a job, and write the smallest as found.yaml."""
    with (
        starting_workers(workers, dask, task_timeout) as given,
        showing_progress(quiet=json) as progress,
    ):
        given |= {"out": out, "seed": seed, "variant": variant, "overrides": settings or ()}
        given["progress"] = progress
        findings = exploring.explore(scenario, runs, keep_going=keep_going, **given)
    if json:
        print(dumps(findings.data()))
    else:
        say = Terminal().say
        for note in findings.notes:
            say(note, "yellow")
        _tell_coverage(say, findings.coverage)
        say(f"The full lists are in {findings.folder / REPORT}\n", "dim")
        for find in findings.finds:
            _tell_find(say, find, explain=find is findings.find or find.is_bug)
        found = ", ".join(f"{count:,} {name}" for name, count in findings.tally.items())
        verdict = f"Schedules tried: {findings.runs:,}. Found: {found or 'nothing'}."
        say(verdict, "bold red" if found else "bold green")
    if findings.finds:
        raise Exit(BUG if any(find.is_bug for find in findings.finds) else UNMET)


def _tell_coverage(say: Callable[..., None], coverage: Coverage) -> None:
    if not coverage.transitions:
        return
    seen = Counter(each.machine for each in coverage.transitions)
    usual = Counter(each.machine for each in coverage.fault_free)
    lines = [[machine, str(seen[machine]), str(usual[machine])] for machine in sorted(seen)]
    say(columns([["State machine", "transitions seen", "with no faults"], *lines]) + "\n")
    steps = sorted(coverage.faults.items(), key=lambda pair: (-pair[1].total(), pair[0]))
    lines = [[step, str(kinds.total()), str(len(kinds))] for step, kinds in steps[:STEPS_LISTED]]
    if rest := steps[STEPS_LISTED:]:
        others = sum((kinds for _, kinds in rest), Counter[str]())
        lines.append([f"{len(rest)} more", str(others.total()), str(len(others))])
    say(columns([["Step", "faults that struck", "kinds"], *lines]))


def _tell_find(say: Callable[..., None], find: Find, *, explain: bool) -> None:
    origin = f"Schedule {find.run}" if find.run else "The scenario as it is written"
    if find.is_bug:
        say(f"{origin} led to a bug in yarnlab. Please report it, with {find.path}.", "bold")
    else:
        say(f"{origin} led to {find.flaw.name}: {find.flaw.message}", "bold")
    say("\n" + to_yaml({"faults": list(find.faults)}), "magenta")
    if explain:
        say(find.explanation + "\n")
    say(f"To see it again: yarnlab run {shlex.quote(str(find.path))}\n")
