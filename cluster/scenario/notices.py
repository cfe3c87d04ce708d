"""Tells users of Hadoop properties that they set in vain."""

from collections.abc import Iterable

from actors.runtime.configuration.deprecated import CURRENT_NAMES
from actors.runtime.configuration.properties import PROPERTIES, find
from cluster.scenario.errors import Place, closest, printable
from cluster.scenario.settings import Settings
from cluster.wording import some

_HADOOP = ("mapreduce.", "mapred.", "yarn.", "dfs.", "fs.", "io.", "ipc.", "hadoop.", "stream.")
_DAEMONS_ONLY = (
    "yarn.scheduler.",
    "yarn.nodemanager.",
    "yarn.nm.",
    "yarn.am.",
    "yarn.resourcemanager.nodemanager",
    "yarn.resourcemanager.recovery.",
    "yarn.resourcemanager.scheduler.",
    "dfs.namenode.",
)
# Real properties that look like misspellings of ones in the table.
_LOOKALIKES = {
    "mapreduce.job.speculative.slowtaskthreshold",
    "mapreduce.shuffle.max.connections",
    "yarn.nodemanager.vmem-check-enabled",
    *CURRENT_NAMES.values(),
}
_MOST_SUGGESTIONS = 200


def notices(cluster: Settings, jobs: Iterable[Settings]) -> tuple[str, ...]:
    """One line for each likely slip, and one that names all the other idle properties."""
    places = {name: setting.place for name, setting in cluster.items()}
    misplaced: dict[str, Place] = {}
    for job in jobs:
        for name, setting in job.items():
            places.setdefault(name, setting.place)
            if name.startswith(_DAEMONS_ONLY) and find(name):
                misplaced.setdefault(name, setting.place)
    lines = [
        f"{place}: {name} has no effect in a job; set it in the scenario's own `config`"
        for name, place in misplaced.items()
    ]
    idle = []
    for count, name in enumerate(name for name in places if not find(name)):
        if count < _MOST_SUGGESTIONS and (meant := _intended(name)):
            lines.append(f"{places[name]}: {name} has no effect here; did you mean {meant}?")
        elif name.startswith(_HADOOP):
            idle.append(name)
    if idle:
        lines.append(f"Hadoop properties with no effect here: {some(idle, 200)}")
    return tuple(map(printable, lines))


def _intended(name: str) -> str | None:
    if name in _LOOKALIKES:
        return None
    known = [row.name for row in PROPERTIES if "<" not in row.name] + list(CURRENT_NAMES)
    # A family's rows are tried with the middle of the name, such as a queue's path.
    for row in PROPERTIES:
        prefix, family, rest = row.name.partition("<")
        if family and name.startswith(prefix):
            suffix = rest.rpartition(">")[2]
            known.append(name.rsplit(".", suffix.count("."))[0] + suffix)
    return closest(name, [each for each in known if find(CURRENT_NAMES.get(each, each))], 0.92)
