"""A scenario that is checked and ready to run."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from actors.runtime.configuration import Configuration
from actors.runtime.costs import Costs
from cluster.scenario.jobs import Job
from cluster.scenario.language.spec import Spec
from cluster.scenario.targets import Names
from cluster.scenario.topology import Node

_LARGE = 3_000
"""Nodes and tasks."""


@dataclass(frozen=True)
class Scenario:
    spec: Spec
    """As written, with the seed, the variant and the overrides applied."""
    folder: Path
    """Where it was loaded from; `from_data(resolved(), folder)` gives it again."""
    base: Path
    """Where its paths start: `folder`, unless it has a `base` key."""
    variant: str | None
    configuration: Configuration
    """The daemons' own; each job has another."""
    config_files: dict[str, Path]
    """The XML files that were read, by the names that the scenario gives them."""
    nodes: tuple[Node, ...]
    jobs: tuple[Job, ...]
    names: Names
    notices: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def seed(self) -> int:
        return self.spec.seed

    @property
    def costs(self) -> Costs:
        return Costs(**{each.name: getattr(self.spec.cluster, each.name) for each in fields(Costs)})

    @property
    def is_large(self) -> bool:
        """Whether it runs for long enough to repay a speed-up that takes time to set going."""
        return len(self.nodes) + sum(job.estimate_tasks() for job in self.jobs) >= _LARGE

    def resolved(self) -> dict[str, Any]:
        """JSON data for the same run, without variants. Its paths are as the user wrote them."""
        data = self.spec.data()
        data.pop("variants", None)
        return {"name": self.name, "seed": self.seed} | data
