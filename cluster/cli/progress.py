"""Live bars for the jobs that are running."""

from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn

from actors.runtime.events import EVENT_TYPES, Record
from actors.runtime.events.mapreduce import JobEnded

MOST_BARS = 8


class JobBars:
    def __init__(self, console: Console) -> None:
        columns = (TextColumn("{task.description}", markup=False), BarColumn())
        self._progress = Progress(*columns, console=console, transient=True)
        self._bars: dict[str, TaskID] = {}

    def __enter__(self) -> Self:
        self._progress.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._progress.stop()

    def show(self, record: Record) -> bool:
        """Returns whether the record needs no line of its own."""
        event, job = record["event"], record.get("job", "")
        if job in self._bars and issubclass(EVENT_TYPES[event], JobEnded):
            self._progress.remove_task(self._bars.pop(job))
        if event != "job.progress":
            return False
        if job not in self._bars and len(self._bars) < MOST_BARS:
            self._bars[job] = self._progress.add_task("", total=200)
        if job in self._bars:
            text = f"{record['t']:7.1f}s  {job}: map {record['map']}% reduce {record['reduce']}%"
            done = record["map"] + record["reduce"]
            self._progress.update(self._bars[job], description=text, completed=done)
        return True
