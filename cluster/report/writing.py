"""Puts a report in a new file."""

from itertools import chain, count
from pathlib import Path

from cluster.history.reader import Log
from cluster.report.html import report_page
from cluster.report.perfetto import trace
from cluster.runner.saving import refuse_existing, save

FORMATS = {"html": ("report", ".html", report_page), "perfetto": ("trace", ".json", trace)}


def write_report(log: Log, out: Path | None = None, kind: str = "html") -> Path:
    """Writes to `out`, or else to the first free name beside the log, and returns the path."""
    if kind not in FORMATS:
        raise ValueError(f"unknown format {kind!r}; known: {', '.join(FORMATS)}")
    stem, suffix, make = FORMATS[kind]
    if out is None:
        stems = chain([stem], (f"{stem}-{number}" for number in count(2)))
        paths = (log.path.with_name(each + suffix) for each in stems)
        out = next(path for path in paths if not path.exists())
    refuse_existing(out)  # before the work, which can take a while
    save(out, make(log))
    return out
