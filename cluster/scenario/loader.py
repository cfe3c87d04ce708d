"""The ways in: a file or bundled name, YAML text, or Python data."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict, Unpack

from cluster.scenario.bundled import SCENARIO_FILE, bundled_scenarios
from cluster.scenario.document import Document, read_text
from cluster.scenario.errors import Place, ScenarioError, closest
from cluster.scenario.files import exists, locate, missing
from cluster.scenario.language.pattern import Pattern
from cluster.scenario.overrides import Overrides, apply_overrides, apply_variant
from cluster.scenario.resolver import resolve
from cluster.scenario.scenario import Scenario
from cluster.scenario.yaml_reader import read_yaml

type StrPath = str | os.PathLike[str]


class Changes(TypedDict, total=False):
    """Applied in this order: the variant, the overrides, the seed."""

    variant: str | None
    overrides: Overrides
    seed: int | None


def load(source: StrPath, **changes: Unpack[Changes]) -> Scenario:
    """Loads a file, a folder that holds scenario.yaml, or a bundled scenario by its name."""
    path = find_scenario(source)
    document = Document.from_text(read_text(path, str(path)), str(path))
    folder = path.parent.resolve()
    if document.tree.get("name") is None:
        stem = folder.name if path.name == SCENARIO_FILE else path.stem
        document.tree["name"] = "-".join(re.findall(r"\w+", stem[:24])) or None
    return _build(document, folder, **changes)


def from_text(text: str, folder: StrPath = ".", **changes: Unpack[Changes]) -> Scenario:
    return _build(Document.from_text(text, "<scenario>"), Path(folder).resolve(), **changes)


def from_data(
    data: Mapping[str, Any], folder: StrPath = ".", **changes: Unpack[Changes]
) -> Scenario:
    return _build(Document.from_data(data, "<scenario>"), Path(folder).resolve(), **changes)


def parse_pattern(text: str) -> Pattern:
    """A filter from the command line: an event's name, a glob, or a pattern in braces."""
    tree = read_yaml(text, "<pattern>")[0] if text.lstrip().startswith(("{", "[")) else text
    with Document({}, "<pattern>").blaming():
        pattern = Pattern.parse(tree)
        pattern.check_references(None)
    return pattern


def find_scenario(source: StrPath) -> Path:
    """A scenario's file. The user's own file or folder wins over a bundled name."""
    written = os.fspath(source)
    given = locate(Path(), written)
    for path in (given / SCENARIO_FILE, given):
        if exists(Path(), str(path)) and not path.is_dir():
            return path
    bundled = bundled_scenarios()
    if written in bundled:
        return bundled[written] / SCENARIO_FILE
    if exists(Path(), written):
        raise ScenarioError(Place(written), f"is a folder with no {SCENARIO_FILE} in it")
    suggestion = closest(written, bundled) or missing(Path(), written).suggestion
    raise ScenarioError(Place(written), "no such file or bundled scenario", suggestion)


def _build(
    document: Document,
    folder: Path,
    variant: str | None = None,
    overrides: Overrides = (),
    seed: int | None = None,
) -> Scenario:
    if variant is not None:
        apply_variant(document, variant)
    apply_overrides(document, overrides)
    if seed is not None:
        document.tree["seed"] = str(seed)
        document.note_origin(("seed",), Place("--seed"))
    with document.blaming():
        return resolve(document, folder, variant)
