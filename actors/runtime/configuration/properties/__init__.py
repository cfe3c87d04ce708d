"""The table of every property that has an effect here."""

import re
from functools import lru_cache

from actors.runtime.configuration.properties import datapath, hdfs, mapreduce, schedulers, yarn
from actors.runtime.configuration.property import Property

SECTIONS: dict[str, tuple[Property, ...]] = {
    "MapReduce": mapreduce.PROPERTIES,
    "Data path": datapath.PROPERTIES,
    "YARN": yarn.PROPERTIES,
    "Schedulers": schedulers.PROPERTIES,
    "HDFS": hdfs.PROPERTIES,
}
PROPERTIES = tuple(*rows for rows in SECTIONS.values())

_BY_NAME = {row.name: row for row in PROPERTIES}
_FAMILIES = [
    (row.name.partition("<")[0], re.sub(r"<\w+>", ".+", re.escape(row.name)), row)
    for row in PROPERTIES
    if "<" in row.name
]


@lru_cache(maxsize=1024)
def find(name: str) -> Property | None:
    """The row for a current name, which may be a member of a family."""
    if name in _BY_NAME:
        return _BY_NAME[name]
    for prefix, pattern, row in _FAMILIES:
        if name.startswith(prefix) and re.fullmatch(pattern, name):
            return row
    return None
