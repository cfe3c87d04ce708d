"""From a fault's targets to the live things that they stand for."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from actors.mapreduce.ids import master_address
from actors.mapreduce.shuffle.mapper import FinishedMapper
from actors.mapreduce.shuffle.protocol import mapper_address
from actors.runtime.events import Record, mapreduce, yarn
from actors.runtime.machines import Process
from actors.runtime.world import World
from actors.yarn.protocol import RM, node_manager
from cluster.history.fold import Fold, on
from cluster.scenario import Target
from cluster.scenario.ids import TASK_OR_ATTEMPT


class Victims(Fold):
    def __init__(self, world: World) -> None:
        self._world = world
        self._attempts: dict[str, dict[str, bool]] = {}
        """By job, every attempt so far, and whether it has neither failed nor been killed."""
        self._latest_am: dict[str, int] = {}

    @on(mapreduce.AttemptScheduled, mapreduce.AttemptRecovered)
    def _add_attempt(self, record: Record) -> None:
        self._attempts.setdefault(record["job"], {})[record["attempt"]] = True

    @on(mapreduce.AttemptFailed, mapreduce.AttemptKilled)
    def _fell_attempt(self, record: Record) -> None:
        self._attempts[record["job"]][record["attempt"]] = False

    @on(yarn.AppAttemptState)
    def _note_master(self, record: Record) -> None:
        if record["state"] == "ALLOCATED":
            self._latest_am[record["job"]] = record["am"]

    def processes(self, target: Target) -> list[Process]:
        """The live ones."""
        if target.kind == "node":
            return [*self._world.machines[node].processes for node in target.nodes]
        found = map(self._world.processes.get, self._names(target))
        return [process for process in found if process and process.alive]

    def standing_attempts(self, target: Target) -> list[tuple[str, str]]:
        """(job, attempt), even for one that has no container yet, or has succeeded."""
        return [(job, each) for job, each in self._covered(target) if self._attempts[job][each]]

    def mappers(self, target: Target) -> list[FinishedMapper]:
        """The finished maps that hold real bytes."""
        daemons = self._world.network.daemons
        found = (daemons.get(mapper_address(*each)) for each in self._covered(target))
        return [each for each in found if isinstance(each, FinishedMapper) and each.output.path]

    def _names(self, target: Target) -> Iterator[str]:
        if target.kind == "rm":
            yield RM
        elif target.kind == "nm":
            yield from map(node_manager, target.nodes)
        elif target.kind == "attempt":
            yield from map("/".join, self._covered(target))
        else:
            for job in target.jobs:
                yield master_address(job, target.am or self._latest_am.get(job, 1))

    def _covered(self, target: Target) -> Iterator[tuple[str, str]]:
        for job in target.jobs:
            attempts = self._attempts.get(job, {})
            if not TASK_OR_ATTEMPT.fullmatch(target.attempts):
                yield from ((job, each) for each in attempts if target.covers(each))
            elif target.attempts in attempts:
                yield job, target.attempts


def among(targets: Sequence[Target]) -> Callable[[Process], bool]:
    """A test by name, so that a rule also holds for processes that start later."""
    nodes = {*target.nodes for target in targets if target.kind == "node"}
    others = [target for target in targets if target.kind != "node"]
    is_other = cache(lambda name: any(_is(target, name) for target in others))
    return lambda process: process.machine.name in nodes or is_other(process.name)


def _is(target: Target, process: str) -> bool:
    owner, _, name = process.rpartition("/")
    if target.kind == "rm":
        return process == RM
    if target.kind == "nm":
        return name == "nm" and owner in target.nodes
    if owner not in target.jobs:
        return False
    if target.kind == "am":
        return name == f"am{target.am}" if target.am else name.startswith("am")
    return bool(TASK_OR_ATTEMPT.fullmatch(name)) and target.covers(name)


def describe(target: Target) -> list[str]:
    if target.kind in ("node", "nm"):
        return [node if target.kind == "node" else node_manager(node) for node in target.nodes]
    if target.kind == "rm":
        return [RM]
    return [f"{job}/{target.attempts or 'am'}{target.am or ''}" for job in target.jobs]
