"""Writes the event reference from the event types: `python -m cluster.history.reference PAGE`."""

import inspect
import sys
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import fields

from actors.runtime.events import EVENT_TYPES, Event, hdfs, mapreduce, run, yarn

MARKER = "<!-- The rest of this page is generated from the event types. -->\n"

_SECTIONS = {"The run": run, "MapReduce": mapreduce, "YARN": yarn, "HDFS": hdfs}
_SHARED = mapreduce.AttemptEvent.__struct_fields__


def refreshed(page: str) -> str:
    """The page, with all that follows the marker written anew."""
    return page[: page.index(MARKER)] + MARKER + "".join(_lines())


def _lines() -> Iterator[str]:
    for title, module in _SECTIONS.items():
        yield f"\n### {title}\n\n| Event | Fields | Meaning |\n| --- | --- | --- |\n"
        for name, kind in sorted(EVENT_TYPES.items()):
            if kind.__module__.startswith(module.__name__):
                meaning = " ".join(str(kind.__doc__).split())
                yield f"| `{name}` | {', '.join(_fields(kind))} | {meaning} |\n"


def _fields(kind: type[Event]) -> Iterator[str]:
    own = fields(kind)
    if issubclass(kind, mapreduce.AttemptEvent):
        own = own[len(_SHARED) :]
        yield "*attempt's*"
    for field in own:
        shown = inspect.formatannotation(field.type)
        yield f"`{field.name}`" if field.type is str else f"`{field.name}: {shown}`"


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(refreshed(path.read_text(encoding="utf-8")), encoding="utf-8")
