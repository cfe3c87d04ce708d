"""Runs schedules of faults against one scenario."""

from collections.abc import Generator, Iterable
from dataclasses import replace
from typing import Any

from msgspec import structs

from cluster.experiments.common import portable
from cluster.experiments.executors import Executor
from cluster.experiments.exploring.faults import Schedule
from cluster.experiments.trial import Horizon, Outcome, Trial
from cluster.history.header import Header
from cluster.history.summary import Summary
from cluster.scenario import Fault, Scenario, from_data

SPARE_EVENTS, SPARE_SECONDS = 10_000, 6 * 3600


class Bench:
    def __init__(self, scenario: Scenario, executor: Executor) -> None:
        self.data: dict[str, Any] = portable(scenario)
        """The scenario without its faults, and without expectations, which assume those faults."""
        self.own: Schedule = tuple(self.data.pop("faults", ()))
        self.data.pop("expect", None)
        self.scenario = from_data(self.data)
        self.executor = executor
        self._header = Header.of(self.scenario)
        self._horizon: Horizon | None = None

    def calibrate(self, usual: Summary) -> None:
        """From now on, cut off a run that goes on far longer than our faults account for."""
        wanted = Horizon(
            10 * usual.events + SPARE_EVENTS, 10 * usual.virtual_seconds + SPARE_SECONDS
        )
        self._horizon = Horizon(*map(max, wanted, self._horizon or wanted, strict=True))

    def run(self, schedules: Iterable[Schedule], ahead: int = 16) -> Generator[Outcome]:
        return self.executor.map(map(self.trial, schedules), ahead)

    def trial(self, schedule: Schedule) -> Trial:
        spec = self.scenario.spec.model_copy(update={"faults": tuple(map(Fault.parse, schedule))})
        header = structs.replace(self._header, scenario=self.data | {"faults": list(schedule)})
        return Trial(replace(self.scenario, spec=spec), header, self._horizon)

    def altered(self, schedule: Schedule, overrides: dict[str, object]) -> Trial:
        scenario = from_data(self.data | {"faults": schedule}, overrides=overrides)
        header = structs.replace(self._header, scenario=scenario.resolved())
        return Trial(scenario, header, self._horizon)
