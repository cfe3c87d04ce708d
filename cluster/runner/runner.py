"""One run, from boot to the last event."""

from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from actors.mapreduce.host import Host
from actors.runtime.eventlog import Listener, Writer
from actors.runtime.workers import Workers
from actors.runtime.world import World
from cluster.history.fold import Fold
from cluster.history.header import Header
from cluster.runner.boot import Cluster
from cluster.runner.ending import Ending
from cluster.runner.faults.injector import Injector
from cluster.runner.folder import export
from cluster.runner.huge_pages import using_huge_pages
from cluster.runner.jobs import Submissions, output_of
from cluster.runner.memory import collecting_seldom
from cluster.runner.speculators import blaming_speculators
from cluster.scenario import Scenario, ScenarioError
from cluster.scenario.errors import Mistake, Place
from cluster.scenario.files import for_tasks


async def execute(
    scenario: Scenario,
    header: Header,
    workers: Workers,
    listeners: Sequence[Listener | Fold],
    folder: Path | None = None,
    write_log: Writer = lambda _: None,
) -> None:
    """Run the scenario, showing its events to the listeners. Output and stderr go to `folder`."""
    check_scratch(scenario, workers)
    async with AsyncExitStack() as stack:
        stack.enter_context(collecting_seldom())
        if scenario.is_large:
            stack.enter_context(using_huge_pages())
        stack.enter_context(blaming_speculators(scenario.jobs))
        scratch = stack.enter_context(
            TemporaryDirectory(dir=workers.scratch, ignore_cleanup_errors=True)
        )
        host = Host(workers, Path(scratch), folder and folder / "stderr")
        stack.push_async_callback(host.socket.close)
        world = World(
            write_log,
            seed=scenario.seed,
            costs=scenario.costs,
            uplink=scenario.spec.cluster.uplink,
            trace=header.trace,
        )
        stack.callback(world.close)

        cluster = Cluster(scenario, world, host)
        submissions, injector = Submissions(cluster), Injector(cluster)
        ending = Ending(cluster, submissions, injector)
        for listener in (*listeners, submissions, ending, injector):
            if isinstance(listener, Fold):
                for name, handler in listener.handlers():
                    world.log.listen(handler, [name])
            else:
                world.log.listen(listener)
        cluster.boot()
        await world.clock.run()

        for job in scenario.jobs:
            if folder and job.program:
                files = cluster.name_node.files(output_of(job.name))
                export(files, folder / "output" / job.name)


def check_scratch(scenario: Scenario, workers: Workers) -> None:
    """Sets the workers going, if it has programs. Those must be told where their folders are."""
    try:
        if any(job.program for job in scenario.jobs):
            for_tasks(workers.scratch.parent)
    except Mistake as mistake:
        raise ScenarioError(Place("TMPDIR"), mistake.cause) from None
