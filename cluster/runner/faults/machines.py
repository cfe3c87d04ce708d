"""Faults of machines and of whole processes."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from actors.runtime.flows import Resource
from actors.runtime.machines import Machine, Process
from actors.yarn.protocol import RM, node_manager
from cluster.runner.boot import Cluster
from cluster.runner.faults.blow import Action, Blow, Hit
from cluster.runner.faults.victims import describe

SMALLEST_FACTOR = 0.001


def crash(blow: Blow) -> Iterator[Hit]:
    def terminate(process: Process, fault: int) -> None:
        process.blame((fault,))
        process.terminate()

    gentle = blow.fault.signal == "TERM"
    blow.detail = "with SIGTERM" if gentle else ""
    for machine in blow.machines():
        if machine.up:
            yield Hit(machine.name, machine.crash, partial(_boot_node, blow.cluster, machine))
    for process in blow.processes():
        strike = partial(terminate, process) if gentle else process.crash
        yield Hit(process.name, strike, partial(_boot_server, blow.cluster, process.name))


def restart(blow: Blow) -> Iterator[Hit]:
    def reboot(machine: Machine, fault: int) -> None:
        machine.crash(fault)
        _boot_node(blow.cluster, machine, fault)

    def relaunch(process: Process, fault: int) -> None:
        process.crash(fault)
        _boot_server(blow.cluster, process.name, fault)

    for machine in blow.machines():
        yield Hit(machine.name, partial(reboot, machine))
    servers = (*describe(each) for each in blow.targets() if each.kind != "node")
    for process in map(blow.cluster.world.processes.get, servers):
        if process and process.machine.up:
            yield Hit(process.name, partial(relaunch, process))


def pause(blow: Blow) -> Iterator[Hit]:
    groups = {each.name: list(each.processes) for each in blow.machines() if each.up}
    groups |= {each.name: [each] for each in blow.processes()}
    for name, group in groups.items():
        yield Hit(name, _each(Process.pause, group), _each(Process.resume, group))


def slow(blow: Blow) -> Iterator[Hit]:
    factor, only = max(blow.fault.factor.draw(blow.random), SMALLEST_FACTOR), blow.fault.only
    blow.detail = f"{round(factor, 3):g} times" + (f", {only} only" if only else "")
    groups = {each.name: _resources(each, only) for each in blow.machines() if each.up}
    groups |= {each.name: [each.pace] for each in blow.processes()}
    for name, group in groups.items():
        strike = _each(lambda resource, fault: resource.slow(fault, factor), group)
        yield Hit(name, strike, _each(Resource.restore, group))


def unhealthy(blow: Blow) -> Iterator[Hit]:
    def report(machine: Machine, health: str, fault: int) -> None:
        machine.health_report = health
        if manager := blow.cluster.world.processes.get(node_manager(machine.name)):
            manager.blame((fault,))

    for machine in blow.machines():
        if machine.up:
            sicken = partial(report, machine, "ERROR the health script found a fault")
            yield Hit(machine.name, sicken, partial(report, machine, ""))


def _each[T](action: Callable[[T, int], object], things: Sequence[T]) -> Action:
    return lambda fault: [action(thing, fault) for thing in things]


def _resources(machine: Machine, only: str | None) -> list[Resource]:
    parts = {
        "cpu": [machine.cpu],
        "disk": [machine.disk],
        "network": [machine.outbound, machine.inbound],
    }
    return parts[only] if only else [*part for part in parts.values()]


def _boot_node(cluster: Cluster, machine: Machine, _fault: int) -> None:
    if not machine.up:
        cluster.start_node(machine)


def _boot_server(cluster: Cluster, name: str, _fault: int) -> None:
    """Bring back the RM or a NodeManager. Nobody brings back an AM or an attempt."""
    process = cluster.world.processes[name]
    if process.alive or not process.machine.up:
        return
    if name == RM:
        cluster.start_resource_manager()
    elif name == node_manager(process.machine.name):
        cluster.start_node_manager(process.machine)
