"""`yarnlab list` and `yarnlab new`."""

import shlex
import shutil
import textwrap
from pathlib import Path
from typing import Annotated

import typer

lazy from cluster.runner.folder import copy_whole
lazy from cluster.scenario import ScenarioError, bundled_scenarios
lazy from cluster.scenario.bundled import describe
lazy from cluster.scenario.errors import Place, closest


def list_scenarios() -> None:
    """List the bundled scenarios."""
    scenarios = bundled_scenarios()
    margin = max(map(len, scenarios)) + 2
    width = max(shutil.get_terminal_size((120, 24)).columns, margin + 30)
    for name, folder in scenarios.items():
        text = textwrap.fill(
            describe(folder),
            width,
            initial_indent=name.ljust(margin),
            subsequent_indent=" " * margin,
        )
        print(text)


def new(
    name: Annotated[str, typer.Argument(help="A bundled scenario; see `yarnlab list`.")],
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="A new or empty folder; by default, NAME."),
    ] = None,
) -> None:
    """Copy a bundled scenario out, with its programs and data, to edit."""
    scenarios = bundled_scenarios()
    if name not in scenarios:
        raise ScenarioError(Place(name), "no such bundled scenario", closest(name, scenarios))
    folder = folder or Path(name)
    copy_whole(scenarios[name], folder)
    print(f"Edit {folder / 'scenario.yaml'}, then: yarnlab run {shlex.quote(str(folder))}")
