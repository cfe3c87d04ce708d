"""`cluster.explore`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from actors.runtime.guard import GUARD_SECONDS
from actors.runtime.workers import Workers
from cluster import api
from cluster.experiments import common
from cluster.experiments.exploring.bench import Bench
from cluster.experiments.exploring.coverage import Coverage
from cluster.experiments.exploring.finds import Find, write_find
from cluster.experiments.exploring.search import Search
from cluster.runner.folder import claim_folder
from cluster.runner.saving import save

REPORT = "explore.json"


@dataclass(frozen=True)
class Findings:
    folder: Path
    runs: int
    """The schedules that were judged, without those of shrinking."""
    finds: tuple[Find, ...]
    """The lowest-numbered first."""
    tally: dict[str, int]
    """How many schedules had each flaw as their gravest."""
    coverage: Coverage
    notes: tuple[str, ...]

    @property
    def find(self) -> Find | None:
        return self.finds[0] if self.finds else None

    def data(self) -> dict[str, Any]:
        finds = [
            {
                "run": find.run,
                "flaw": find.flaw.name,
                "message": find.flaw.message,
                "faults": find.faults,
                "scenario": str(find.path.relative_to(self.folder)),
            }
            for find in self.finds
        ]
        outline = {"runs": self.runs, "finds": finds, "tally": self.tally, "notes": self.notes}
        return outline | {"coverage": self.coverage.data()}


def explore(
    source: api.Source,
    runs: int = 500,
    *,
    keep_going: bool = False,
    **options: Unpack[common.Options],
) -> Findings:
    """Try up to `runs` schedules of faults, and shrink the first that breaks something.

    With `keep_going`, try them all, and shrink the first of each way to break.
    """
    scenario = common.load(source, options)
    out = options.get("out")
    finds: list[Find] = []
    with (
        common.open_executor([scenario], options) as executor,
        Workers(guard_seconds=options.get("task_timeout", GUARD_SECONDS)) as workers,
    ):
        folder = claim_folder(f"{scenario.name}-explore", None if out is None else Path(out))
        bench = Bench(scenario, executor)
        search = Search(bench, common.progress_of(options))
        search.run(runs, keep_going=keep_going)
        for lead in search.leads:
            workers.warm()
            place = folder / f"find-{len(finds) + 1}" if finds else folder
            finds.append(write_find(search.shrink(lead), bench, search.judge, workers, place))
    notes = (*scenario.notices, *search.judge.notes)
    findings = Findings(folder, search.runs, tuple(finds), search.tally, search.coverage, notes)
    save(folder / REPORT, json.dumps(findings.data(), indent=1) + "\n")
    return findings
