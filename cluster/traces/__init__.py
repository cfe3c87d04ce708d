"""A real job history or an SLS trace, to a scenario. docs/import.md tells what carries over."""

import gzip
import os
import zlib
from codecs import BOM_UTF8
from contextlib import ExitStack
from io import BufferedReader
from pathlib import Path

from cluster.scenario import ScenarioError, from_text
from cluster.scenario.errors import Place
from cluster.traces.jhist import read_history
from cluster.traces.jhist_records import FORMS, check_size, read_records
from cluster.traces.sls import read_sls
from cluster.traces.trace import Trace
from cluster.traces.translation import translate
from cluster.traces.writer import write_yaml

__all__ = ["import_trace"]

_GZIP = b"\x1f\x8b"
_LONGEST_FORM = 64


def import_trace(path: str | os.PathLike[str]) -> str:
    """The YAML of a scenario that replays a `.jhist` or an SLS trace. Raises ScenarioError."""
    file = os.fspath(path)
    text = write_yaml(translate(_read(file)))
    try:
        from_text(text)
    except ScenarioError as error:
        raise ScenarioError(Place(file), f"does not fit in a scenario: {error.cause}") from None
    return text


def _read(file: str) -> Trace:
    try:
        with ExitStack() as stack:
            stream: BufferedReader | gzip.GzipFile = stack.enter_context(Path(file).open("rb"))
            if stream.peek(len(_GZIP)).startswith(_GZIP):
                stream = stack.enter_context(gzip.GzipFile(fileobj=stream))
            head = stream.readline(_LONGEST_FORM).removeprefix(BOM_UTF8)
            if head.strip() in FORMS:
                check_size(Path(file).stat().st_size, 0, file)
                return read_history(read_records(head.strip(), stream, file), file)
            return read_sls(head, stream, file)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ScenarioError(Place(file), f"is a damaged or truncated gzip file: {error}") from None
    except OSError as error:
        raise ScenarioError(Place(file), f"cannot be read: {error.strerror}") from None
