"""Shows a run to a person: live progress on a terminal, plain lines in a pipe."""

import sys
import textwrap
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from pathlib import Path
from typing import Unpack

import msgspec
from rich.console import Console
from rich.text import Text

from actors.runtime.events import Record
from cluster.history.explain.explanation import MARGIN
from cluster.history.fold import Fold, Follower
from cluster.history.reader import LOG_FILE
from cluster.history.story import NARRATED, Line, Narrator, Tone
from cluster.history.summary import JobSummary, Summary
from cluster.scenario import Scenario
from cluster.scenario.errors import printable
lazy from cluster import api
lazy from cluster.cli.progress import JobBars

STYLES: dict[Tone, str] = {
    "plain": "",
    "progress": "dim",
    "fault": "bold magenta",
    "bad": "red",
    "recovery": "cyan",
    "good": "green",
}
LINES_OF_A_KIND = 8
"""Past this many, one kind of event is only counted. Progress and verdicts are exempt."""
JOBS_WITH_COUNTERS, JOBS_LISTED = 1, 20


class Terminal:
    def __init__(self, *, json: bool = False, stderr: bool = False, brief: bool = True) -> None:
        self._json = json
        self._brief = brief
        self._console = Console(stderr=stderr, highlight=False, soft_wrap=True)
        self._narrator = Narrator()
        self._told: Counter[str] = Counter()
        self._details: set[str] = set()

    def say(self, text: str, style: str = "") -> None:
        """Users' text is never markup, and never reaches the terminal as control codes."""
        for line in text.expandtabs(4).split("\n"):
            if self._console.is_terminal:
                self._console.print(Text(printable(line), style))
            else:  # a replay can be a million lines
                self._console.file.write(f"{line if line.isprintable() else printable(line)}\n")

    def quote(self, detail: str) -> None:
        for line in detail.splitlines():
            self.say(f"{MARGIN}| {line}", "dim")

    def announce(self, name: str, seed: int, variant: str | None) -> None:
        self.say(f"{name} (seed {seed}{f', variant {variant}' if variant else ''})", "bold")

    def watch(self, scenario: Scenario, **options: Unpack[api.Options]) -> api.Result:
        """Run a scenario, telling its story as it goes."""
        self.introduce(scenario)
        with self.following() as options["listeners"]:
            return api.run(scenario, **options)

    def introduce(self, scenario: Scenario) -> None:
        for notice in scenario.notices:
            print(f"yarnlab: {notice}", file=sys.stderr)
        if not self._json:
            self.announce(scenario.name, scenario.seed, scenario.variant)
            if description := scenario.spec.description.strip():
                self.say(textwrap.fill(description, self._console.width))
            self.say("")

    @contextmanager
    def following(self) -> Iterator[list[Fold]]:
        """The listeners that tell the story as it happens."""
        if self._json:
            yield []
        elif not self._console.is_terminal:
            yield [Follower(self.narrate, NARRATED)]
        else:
            with JobBars(self._console) as bars:
                yield [
                    Follower(lambda each: None if bars.show(each) else self.narrate(each), NARRATED)
                ]

    def narrate(self, record: Record) -> None:
        line = self._narrator.tell(record)
        if line is None:
            return
        self._told[line.event] += 1
        if not self._brief or self._told[line.event] <= self._quota(line.event):
            self.show(line)

    def show(self, line: Line) -> None:
        self.say(f"{line.t:7.1f}s  {line.text}", STYLES[line.tone])
        if line.detail and line.detail not in self._details:
            self._details.add(line.detail)
            self.quote(line.detail)

    def conclude(
        self, summary: Summary, folder: Path | None = None, output: Path | None = None
    ) -> None:
        """`output` is where the output is, if it has left the run's `folder`."""
        if self._json:
            print(msgspec.json.encode(summary).decode())
            return
        untold = sum(max(0, count - self._quota(event)) for event, count in self._told.items())
        if self._brief and untold:
            self.say(f"{MARGIN}... and {untold} more such lines; `yarnlab replay` has all", "dim")
        self.say("")
        for job in summary.jobs[:JOBS_LISTED]:
            self._describe(job, with_counters=len(summary.jobs) <= JOBS_WITH_COUNTERS)
        if rest := Counter(job.state for job in summary.jobs[JOBS_LISTED:]):
            self.say(
                "... and " + ", ".join(f"{count} more {state}" for state, count in rest.items())
            )
        self._give_verdict(summary)
        if folder is not None:
            only = summary.jobs[0].name if len(summary.jobs) == 1 else ""
            output = output or folder / "output" / only
            if output.is_dir() and any(output.iterdir()):
                self.say(f"Output: {output}")
            self.say(f"Log:    {folder / LOG_FILE}")

    def _quota(self, event: str) -> int:
        if event == "job.progress":
            return 200
        return JOBS_LISTED if event.startswith(("job.", "fault.")) else LINES_OF_A_KIND

    def _describe(self, job: JobSummary, *, with_counters: bool) -> None:
        self.say(
            f"{job.name}: {job.state} after {job.duration:.1f}s. "
            f"Attempts: {job.attempts_launched} launched, "
            f"{job.attempts_failed} failed, {job.attempts_killed} killed.",
            "bold",
        )
        if with_counters:
            self._list_counters(job.counters)

    def _list_counters(self, counters: dict[str, int]) -> None:
        """In columns, less those that are zero or only restate MILLIS."""
        cells = [f"{name}={n}" for name, n in counters.items() if n and "_MILLIS_" not in name]
        width = max(map(len, cells), default=0) + 2
        rows = ceil(len(cells) / max(1, (self._console.width - 2) // width))
        for row in range(rows):
            self.say("  " + "".join(cell.ljust(width) for cell in cells[row::rows]).rstrip(), "dim")

    def _give_verdict(self, summary: Summary) -> None:
        self.say("")
        for violation in summary.violations:
            self.say(f"Broken invariant {violation.invariant}: {violation.message}", "yellow")
        for sentence in summary.unmet:
            self.say(f"Not as expected: {sentence}", "red")
        if not summary.ok:
            self.say("FAIL", "bold red")
        elif summary.violations:
            self.say("PASS: as expected, and what broke is what it sets out to show", "bold green")
        else:
            self.say("PASS: every expectation and invariant holds", "bold green")
