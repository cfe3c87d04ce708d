"""The log as it is kept: JSON Lines, of which the first is the header."""

from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO

import msgspec
import structlog
from structlog.typing import EventDict

_encode_lines = msgspec.json.Encoder().encode_lines


def _render(_file: object, _method: str, entry: EventDict) -> bytes:
    return _encode_lines(entry["lines"])


class LogFile(structlog.BoundLoggerBase):
    """Wraps the file itself, as structlog's stock loggers flush every line."""

    def __init__(self, file: BinaryIO, header: Mapping[str, Any]) -> None:
        super().__init__(file, [_render], {})
        self.write([header])

    def write(self, lines: Sequence[Mapping[str, Any]]) -> None:
        (text,), _ = self._process_event("write", None, {"lines": lines})
        self._logger.write(text)
