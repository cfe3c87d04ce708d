"""An XML file whose errors name their line, which ElementTree's own parser does not keep."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from actors.runtime.units import MB

MAX_FILE_BYTES = 16 * MB


class Document:
    """Every failure is a `ValueError` with the file, line and cause."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._lines: dict[Element, int] = {}
        self.root = self._parse(self._read())

    def error(self, element: Element, cause: object) -> ValueError:
        return ValueError(f"{self._path}:{self._lines[element]}: <{element.tag}>: {cause}")

    @contextmanager
    def at(self, element: Element) -> Iterator[None]:
        """Blames the element for a `ValueError`."""
        try:
            yield
        except ValueError as cause:
            raise self.error(element, cause) from None

    def value[T](self, element: Element, parse: Callable[[str], T]) -> T:
        if len(element):
            raise self.misplaced(element[0])
        with self.at(element):
            return parse((element.text or "").strip())

    def misplaced(self, element: Element) -> ValueError:
        return self.error(element, "no such element belongs here")

    def _read(self) -> bytes:
        try:
            with Path(self._path).open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            raise ValueError(f"{self._path}: {error.strerror}") from None
        if len(data) > MAX_FILE_BYTES:
            raise ValueError(f"{self._path}: the file is larger than {MAX_FILE_BYTES // MB} MB")
        return data

    def _parse(self, data: bytes) -> Element:
        parser, builder = expat.ParserCreate(), TreeBuilder()

        def start(tag: str, attributes: dict[str, str]) -> None:
            self._lines[builder.start(tag, attributes)] = parser.CurrentLineNumber

        def refuse_entity(*_: object) -> None:
            raise ValueError("entity declarations are not supported")

        parser.StartElementHandler = start
        parser.EndElementHandler = builder.end
        parser.CharacterDataHandler = builder.data
        parser.EntityDeclHandler = refuse_entity
        try:
            parser.Parse(data, True)
        except (expat.ExpatError, ValueError, LookupError) as error:
            cause = expat.ErrorString(error.code) if isinstance(error, expat.ExpatError) else error
            raise ValueError(f"{self._path}:{parser.CurrentLineNumber}: {cause}") from None
        return builder.close()
