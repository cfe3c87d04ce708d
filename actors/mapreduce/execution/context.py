"""What a Python job's function receives if it has a parameter named `context`."""

import operator
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from actors.mapreduce.execution.task import Task
from actors.runtime.workers import pulse


class Context:
    def __init__(self, task: Task) -> None:
        self._task = task
        self.is_map: bool = task.is_map
        self.partition: int = task.partition
        """The task's number among the maps, or among the reducers."""
        self.attempt_id: str = task.setting.properties["mapreduce.task.attempt.id"]
        self.input_file: str | None = task.setting.properties.get("mapreduce.map.input.file")
        self.output_dir: Path = task.output_dir
        """Files written here are committed with the attempt's part file."""

    @cached_property
    def conf(self) -> Mapping[str, str]:
        """Every property's value, as text."""
        return frozendict(self._task.conf.listing())

    def count(self, group: str, name: str, amount: int = 1) -> None:
        self._task.count(group, name, operator.index(amount))
        pulse.beat()

    def status(self, text: str) -> None:
        self._task.status = str(text)
        pulse.beat()
