"""`yarnlab streaming`."""

import os
from typing import Annotated

import typer

from actors.runtime.guard import GUARD_SECONDS
from cluster.cli import options
from cluster.cli.errors import UNMET
lazy from actors.runtime.workers import Workers
lazy from cluster.cli.console import Terminal
lazy from cluster.runner.folder import move_whole
lazy from cluster.scenario import ScenarioError
lazy from cluster.scenario.errors import Place
lazy from cluster.scenario.streaming import from_command_line

SETTINGS = {"allow_extra_args": True, "ignore_unknown_options": True}


def streaming(
    context: typer.Context,
    scenario: Annotated[
        str | None, typer.Option(metavar="FILE", help="A scenario whose cluster and faults to use.")
    ] = None,
    seed: options.Seed = None,
    out: options.RunFolder = None,
    json: options.Json = False,
    workers: options.WorkerCount = None,
    task_timeout: options.TaskTimeout = GUARD_SECONDS,
) -> None:
    """Run a job from the command line of `hadoop jar hadoop-streaming.jar`.

    \b
    yarnlab streaming -D mapreduce.job.reduces=4 -files map.py,reduce.py \\
        -input books -output counts -mapper map.py -reducer reduce.py
    """
    with Workers(workers, task_timeout) as pool:
        pool.warm()  # its imports overlap ours
        loaded, output = from_command_line(context.args, scenario, seed)
        if os.path.lexists(output):
            raise ScenarioError(Place("-output"), f"Output directory {output} already exists")
        output.parent.mkdir(parents=True, exist_ok=True)
        terminal = Terminal(json=json)
        result = terminal.watch(loaded, out=out, workers=pool)
    succeeded = result.summary.jobs[0].state == "SUCCEEDED"
    if succeeded:
        move_whole(result.output(), output)
    terminal.conclude(result.summary, result.folder, output if succeeded else None)
    raise typer.Exit(0 if result.ok else UNMET)
