"""`yarnlab replay`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from cluster.cli import options
from cluster.cli.errors import UNMET
lazy from actors.runtime.configuration.quantities import parse_duration
lazy from actors.runtime.units import SECOND
lazy from cluster import api
lazy from cluster.cli import pages
lazy from cluster.cli.console import Terminal
lazy from cluster.cli.logs import reading
lazy from cluster.history.selection import Filters
lazy from cluster.history.summary import summarize


def _seconds(text: str) -> float:
    try:
        return parse_duration(text, SECOND) / SECOND
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


def replay(
    run: options.RunPath,
    job: Annotated[str | None, Option(metavar="NAME", help="Every event of this job.")] = None,
    task: Annotated[
        str | None, Option(metavar="ID", help="Every event of this task or attempt, or a glob.")
    ] = None,
    node: Annotated[str | None, Option(metavar="NAME", help="Every event on this node.")] = None,
    event: Annotated[
        list[str] | None,
        Option(metavar="PATTERN", help="An event's name, a glob, or a {pattern}. Repeatable."),
    ] = None,
    since: Annotated[
        float | None, Option("--from", parser=_seconds, metavar="TIME", help="Events from then on.")
    ] = None,
    until: Annotated[
        float | None, Option("--to", parser=_seconds, metavar="TIME", help="Events until then.")
    ] = None,
    speed: Annotated[
        float | None,
        Option(min=0.001, metavar="N", help="Watch it unfold, at N virtual seconds a second."),
    ] = None,
    at: Annotated[
        float | None,
        Option(parser=_seconds, metavar="TIME", help="Show the cluster at a moment, as in 90s."),
    ] = None,
    verify: Annotated[
        bool,
        Option(
            "--verify",
            help="Run the log's scenario again and name the first difference. This runs the "
            "programs that the log names, with your rights: use it only on a log that you trust.",
        ),
    ] = False,
    files: Annotated[
        Path | None,
        Option(metavar="DIR", help="For --verify: the folder with the programs and inputs."),
    ] = None,
    json: options.Json = False,
) -> None:
    """Tell a run's story from its log. Only --verify runs anything."""
    filters = Filters(job, task, node, event or (), since, until)
    story = filters != Filters() or speed is not None
    if story + (at is not None) + verify > 1 or (story and json):
        raise typer.BadParameter(
            "--at, --verify and the filters exclude each other; --json takes no filter or --speed"
        )
    if files and not verify:
        raise typer.BadParameter("--files needs --verify")
    if verify:
        verdict = api.verify(run, files)
        Terminal(stderr=json).say(verdict.message, "green" if verdict.ok else "red")
        if not (verdict.ok and json):
            raise typer.Exit(0 if verdict.ok else UNMET)
    ok = True
    with reading(run) as log:
        if at is not None:
            pages.show_moment(log, at, json=json)
        elif json:
            Terminal(json=True).conclude(summary := summarize(log))
            ok = verify or summary.ok
        elif filters != Filters():
            pages.Player(log, speed).tell_matching(filters)
        else:
            ok = pages.Player(log, speed).tell_story().ok
    raise typer.Exit(0 if ok else UNMET)
