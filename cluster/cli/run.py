"""`yarnlab run`."""

from typing import Annotated

import typer

from actors.runtime.guard import GUARD_SECONDS
from cluster.cli import options
from cluster.cli.errors import UNMET
lazy from actors.runtime.workers import Workers
lazy from cluster.cli.console import Terminal
lazy from cluster.scenario import load


def run(
    scenario: options.ScenarioName,
    seed: options.Seed = None,
    variant: options.Variant = None,
    settings: options.Settings = None,
    out: options.RunFolder = None,
    json: options.Json = False,
    trace: Annotated[bool, typer.Option("--trace", help="Log every message too.")] = False,
    workers: options.WorkerCount = None,
    task_timeout: options.TaskTimeout = GUARD_SECONDS,
) -> None:
    """Run a scenario. It runs the programs that it names, with your rights."""
    with Workers(workers, task_timeout) as pool:
        pool.warm()  # its imports overlap ours
        loaded = load(scenario, seed=seed, variant=variant, overrides=settings or ())
        terminal = Terminal(json=json)
        result = terminal.watch(loaded, out=out, trace=trace, workers=pool)
    terminal.conclude(result.summary, result.folder)
    raise typer.Exit(0 if result.ok else UNMET)
