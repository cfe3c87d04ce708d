"""From `--vary` to the scenarios of a grid."""

import json
import math
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from msgspec import structs

from actors.runtime.configuration.deprecated import CURRENT_NAMES
from cluster.experiments.trial import Trial
from cluster.history.header import Header
from cluster.scenario import Scenario, ScenarioError, from_data
from cluster.scenario.errors import Place

type Vary = Iterable[str] | Mapping[str, Sequence[Any]]
"""`KEY=A,B` texts, or a mapping of such keys to lists of values."""
type Axes = dict[str, list[str]]

SCENARIO_COPY = "scenario.yaml"
VARIANT = "variant"
MOST_POINTS, MOST_RUNS = 10_000, 1_000_000

_TOKEN = re.compile(r""""[^"]*"|'[^']*'|.""", re.DOTALL)
_DEPTHS = {"[": 1, "{": 1, "]": -1, "}": -1}


@dataclass(frozen=True)
class Point:
    values: dict[str, str]
    scenario: Scenario
    header: Header

    def trial(self, seed: int) -> Trial:
        spec = self.scenario.spec.model_copy(update={"seed": seed})
        header = structs.replace(self.header, seed=seed)
        return Trial(replace(self.scenario, spec=spec), header)

    def command(self, seed: int) -> str:
        """Runs it alone, from the sweep's folder."""
        words = ["yarnlab", "run", SCENARIO_COPY, "--seed", str(seed)]
        for key, value in self.values.items():
            words += ["--variant", value] if key == VARIANT else ["--set", f"{key}={value}"]
        return shlex.join(words)


def read_axes(vary: Vary, seeds: int) -> Axes:
    if isinstance(vary, Mapping):
        pairs = [(key, _texts(values)) for key, values in vary.items()]
    else:
        pairs = [_parse(text) for text in ([vary] if isinstance(vary, str) else vary)]
    names = [CURRENT_NAMES.get(key, key) for key, _ in pairs]
    for (key, values), name in zip(pairs, names, strict=True):
        place = Place(f"--vary {key}")
        if key == "seed":
            raise ScenarioError(place, "seeds vary by themselves; use --seeds N, and --seed N")
        if names.count(name) > 1:
            raise ScenarioError(place, "is given twice; list all its values once, as KEY=A,B")
        if not values or len(set(values)) < len(values):
            raise ScenarioError(place, "needs a list of values that all differ")
    points = math.prod(len(values) for _, values in pairs)
    if seeds < 1:
        raise ScenarioError(Place("--seeds"), "must be 1 or more")
    if points > MOST_POINTS or points * seeds > MOST_RUNS:
        limits = f"{MOST_POINTS:,} points and {MOST_RUNS:,} runs"
        raise ScenarioError(
            Place("--vary"), f"{points:,} points by {seeds:,} seeds is past {limits}"
        )
    return dict(pairs)


def expand(data: Mapping[str, Any], axes: Axes) -> Iterator[tuple[dict[str, str], Scenario]]:
    """Loads every point, so that a bad value is refused before anything runs."""
    for combination in product(*axes.values()):
        values = dict(zip(axes, combination, strict=True))
        overrides = {key: value for key, value in values.items() if key != VARIANT}
        try:
            yield values, from_data(data, variant=values.get(VARIANT), overrides=overrides)
        except ScenarioError as error:
            place = Place("--vary " + " ".join(f"{key}={value}" for key, value in values.items()))
            raise ScenarioError(place, error.cause, error.suggestion) from None


def _texts(values: Any) -> list[str]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        values = [values]
    return [
        json.dumps(each)
        if each is None or isinstance(each, bool | dict | list | tuple)
        else str(each)
        for each in values
    ]


def _parse(text: str) -> tuple[str, list[str]]:
    """Commas inside brackets, braces or quotes separate nothing."""
    key, equals, rest = text.partition("=")
    values, depth = [""], 0
    for token in _TOKEN.findall(rest):
        depth += _DEPTHS.get(token, 0)
        if token == "," and depth <= 0:
            values.append("")
        else:
            values[-1] += token
    values = [value.strip() for value in values]
    if not (equals and key.strip() and all(values)):
        raise ScenarioError(Place(f"--vary {text}"), "expected KEY=A,B with no empty value")
    return key.strip(), [_unquote(value) for value in values]


def _unquote(value: str) -> str:
    return value[1:-1] if len(value) > 1 and _TOKEN.fullmatch(value) else value
