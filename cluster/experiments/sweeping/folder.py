"""A sweep's folder: new, or one in which the very same sweep was begun."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import msgspec

from cluster.experiments.sweeping.grid import SCENARIO_COPY, Axes, Point
from cluster.runner.folder import claim_folder
from cluster.runner.saving import save
from cluster.scenario import ScenarioError
from cluster.scenario.errors import Place

PLAN = "sweep.json"


def claim(name: str, wanted: Path | None, copy: str, axes: Axes, points: Sequence[Point]) -> Path:
    """`copy` is the scenario, for the rows' commands to run."""
    # Headers hold the scenario, the first seed, yarnlab's version and digests of every file.
    digest = hashlib.sha256(msgspec.json.encode([point.header for point in points])).hexdigest()
    plan = json.dumps({"vary": axes, "digest": digest}, indent=1) + "\n"
    if wanted is None or not (wanted / PLAN).is_file():
        folder = claim_folder(f"{name}-sweep", wanted)
        save(folder / SCENARIO_COPY, copy)
        save(folder / PLAN, plan)
        return folder
    if (wanted / PLAN).read_bytes() != plan.encode():
        cause = "holds a sweep of another grid, seed, scenario or input; name a new folder"
        raise ScenarioError(Place(str(wanted)), cause)
    return wanted


def redraw(path: Path, text: str) -> None:
    """Only for the charts, which follow from the rows."""
    path.unlink(missing_ok=True)
    save(path, text)
