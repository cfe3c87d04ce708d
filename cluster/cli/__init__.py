"""The `yarnlab` command. Its modules import the heavy parts lazily, so that it starts quickly."""

import atexit
import gc
import signal

import typer

from cluster.cli import (
    catalogue,
    diff,
    explain,
    explore,
    import_,
    replay,
    report,
    run,
    streaming,
    sweep,
)
from cluster.cli.errors import exit_on_error
from cluster.runner.memory import collecting_seldom

app = typer.Typer(
    help="Hadoop MapReduce on YARN, emulated: real data, injected faults, a virtual clock.",
    epilog="Start with: yarnlab run straggler",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(run.run)
app.command("list")(catalogue.list_scenarios)
app.command()(catalogue.new)
app.command()(report.report)
app.command(context_settings=streaming.SETTINGS)(streaming.streaming)
app.command()(replay.replay)
app.command()(explain.explain)
app.command()(diff.diff)
app.command()(sweep.sweep)
app.command()(explore.explore)
app.command("import")(import_.import_)


def main() -> None:
    # So that being told to stop cleans up, as Ctrl-C does.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: signal.raise_signal(signal.SIGINT))
    atexit.register(gc.freeze)  # or Python takes the whole cluster apart, object by object
    with collecting_seldom(), exit_on_error():
        app(prog_name="yarnlab")
