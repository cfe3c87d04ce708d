"""An answer: a title, and sentences under headings."""

from collections.abc import Iterator

from msgspec import Struct

from cluster.history.phrases import Tone
from cluster.scenario.errors import printable

MARGIN = " " * 10


class Sentence(Struct, frozen=True):
    t: float | None
    """None for a remark that belongs to no moment."""
    text: str
    tone: Tone = "plain"
    seq: int | None = None
    """The event that it tells of."""
    detail: str = ""
    """Further lines: the rest of a diagnostic, or a program's stderr."""

    def __str__(self) -> str:
        return f"  {self.text}" if self.t is None else f"{self.t:7.1f}s  {self.text}"


class Section(Struct, frozen=True):
    heading: str
    sentences: tuple[Sentence, ...]


class Explanation(Struct, frozen=True):
    title: str
    sections: tuple[Section, ...]
    faults: tuple[int, ...] = ()
    """The faults that it leads to, by their place in the scenario's list, from 1."""

    @property
    def sentences(self) -> list[Sentence]:
        return [*section.sentences for section in self.sections]

    def __str__(self) -> str:
        return "\n".join(map(printable, self._lines()))

    def __repr__(self) -> str:
        return str(self)

    def _lines(self) -> Iterator[str]:
        yield self.title
        for section in self.sections:
            yield from ("", section.heading)
            for sentence in section.sentences:
                yield str(sentence)
                yield from (f"{MARGIN}| {line}" for line in sentence.detail.splitlines())
