"""Shows what is read from a log: a page of text, or the story as it unfolds."""

import sys
import time

import msgspec

from actors.runtime.events import Record
from cluster.cli.console import STYLES, Terminal
from cluster.history.explain.explanation import Explanation
from cluster.history.moment import describe_moment, moment_data
from cluster.history.phrases import PHRASES
from cluster.history.reader import Log
from cluster.history.selection import Filters, Selection
from cluster.history.state import state_at
from cluster.history.story import Line, Narrator
from cluster.history.summary import Summarizer, Summary


def show_page(page: Explanation) -> None:
    terminal = Terminal()
    terminal.say(page.title, "bold")
    for section in page.sections:
        terminal.say(f"\n{section.heading}", "bold")
        for sentence in section.sentences:
            terminal.say(str(sentence), STYLES[sentence.tone])
            terminal.quote(sentence.detail)


def show_moment(log: Log, t: float, *, json: bool) -> None:
    state = state_at(log, t)
    if json:
        print(msgspec.json.encode(moment_data(state, t)).decode())
    else:
        show_page(describe_moment(state, t))


class Player:
    """Tells a log's story; at `speed` virtual seconds a second, or else at once."""

    def __init__(self, log: Log, speed: float | None) -> None:
        self._log = log
        self._speed = speed
        self._terminal = Terminal(brief=False)
        self._narrator = Narrator()
        self._last: float | None = None

    def tell_story(self) -> Summary:
        header = self._log.header
        summarizer = Summarizer(header)

        def feed(record: Record) -> None:
            summarizer.feed(record)
            if line := self._narrator.tell(record):
                self._show(line)

        self._terminal.announce(header.name, header.seed, header.variant)
        self._terminal.say("")
        self._log.play(feed)
        self._terminal.conclude(summary := summarizer.summary())
        return summary

    def tell_matching(self, filters: Filters) -> None:
        selected = Selection(filters, self._log.header)

        def feed(record: Record) -> None:
            self._narrator.note(record)
            if selected(record):
                line = self._narrator.word(record)
                named = f"{line.event}: {line.text}" if line.event in PHRASES else line.text
                self._show(line._replace(text=named))

        self._log.play(feed, selected.until)
        if self._last is None:
            print("yarnlab: no event matches", file=sys.stderr)

    def _show(self, line: Line) -> None:
        if self._speed and self._last is not None:
            sys.stdout.flush()
            time.sleep(max(0.0, line.t - self._last) / self._speed)
        self._last = line.t
        self._terminal.show(line)
