"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

ScenarioName = Annotated[
    str, Argument(metavar="SCENARIO", help="A YAML file, its folder, or a bundled name.")
]
RunPath = Annotated[Path, Argument(metavar="RUN", help="A run's folder, or its events.jsonl.")]
Seed = Annotated[int | None, Option(metavar="N", help="Use this seed, not the scenario's.")]
Variant = Annotated[str | None, Option(metavar="NAME", help="Run one of the scenario's variants.")]
Settings = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="KEY=VALUE",
        help="Set a Hadoop property, or a path such as jobs.words.reducers. Repeatable.",
    ),
]
RunFolder = Annotated[
    Path | None,
    Option(metavar="DIR", help="A new or empty folder for the run; by default, one under logs/."),
]
Json = Annotated[bool, Option("--json", help="Print the summary alone, as JSON.")]
WorkerCount = Annotated[
    int | None,
    Option("--workers", min=1, metavar="N", help="Worker processes; by default, one a core."),
]
TaskTimeout = Annotated[
    float,
    Option(
        min=0.1,
        metavar="SECONDS",
        help="Fail a program that reads and writes nothing for this much real time.",
    ),
]
