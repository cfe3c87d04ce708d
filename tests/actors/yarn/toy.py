"""A YARN cluster with a toy application, whose AM runs a number of sleeping workers."""

from collections import Counter
from dataclasses import dataclass, field

from actors.hdfs.boot import start_data_node, start_name_node
from actors.runtime.configuration import Configuration
from actors.runtime.daemon import Daemon, handles
from actors.runtime.messages import RpcError, Unreachable
from actors.runtime.units import MB, SECOND
from actors.yarn import protocol
from actors.yarn.boot import StateStore, start_node_manager, start_resource_manager
from actors.yarn.protocol import RM, LaunchContext, nm_proxy, node_manager, rm_proxy
from actors.yarn.records import ANY, Resource, ResourceRequest
from tests.actors.runtime.bench import HARDWARE, Bench

GB = Resource(1024, 1)
SCHEDULER_CLASS = "yarn.resourcemanager.scheduler.class"
RECOVERY = "yarn.resourcemanager.recovery.enabled"
WORK_PRESERVING = "yarn.resourcemanager.work-preserving-recovery.enabled"


@dataclass
class Toy:
    """An application, and a record of what its AMs were told."""

    conf: Configuration
    name: str = "toy"
    workers: int = 2
    seconds: float = 10
    size: Resource = GB
    memory_mb: int = 100
    am_on: tuple = ("node1",)
    workers_on: tuple = ()
    files: tuple = ()
    launches: bool = True
    stubborn: bool = False
    """Whether its workers ignore SIGTERM."""
    app: int = 0
    completed: list = field(default_factory=list)
    node_reports: list = field(default_factory=list)
    errors: list = field(default_factory=list)


@dataclass
class Program:
    toy: Toy
    daemon: type

    def name(self, container):
        if self.daemon is Master:
            return f"{self.toy.name}/am{container.id.attempt}"
        return f"{self.toy.name}/{container.id}"

    def launch(self, process, container):
        daemon = self.daemon(process, process.name)
        daemon.toy, daemon.container = self.toy, container
        process.start(daemon)


class Worker(Daemon):
    async def main(self):
        self.process.use_memory(self.toy.memory_mb * MB)
        await self.sleep(round(self.toy.seconds * SECOND))
        self.exit(0)

    def on_terminate(self):
        if not self.toy.stubborn:
            super().on_terminate()


class Master(Daemon):
    """Asks again for each worker that does not exit with 0, or is long overdue."""

    async def main(self):
        self.containers, self.done, self.release = {}, 0, []
        self.ids = self.container.id[:2]
        while True:
            try:
                await self.serve_one_rm()
            except protocol.ApplicationMasterNotRegistered as error:
                self.toy.errors.append(type(error))
            except RpcError as error:
                self.toy.errors.append(type(error))
                self.exit(1)

    async def serve_one_rm(self):
        toy, retry = self.toy, rm_proxy(self.toy.conf)
        await self.call(RM, protocol.RegisterApplicationMaster(*self.ids, self.name), retry)
        beat = asked = 0
        while self.done < toy.workers:
            need = toy.workers - self.done - len(self.containers)
            ask = (ResourceRequest(1, ANY, toy.size, need, toy.workers_on),) * (need != asked)
            release, self.release = tuple(self.release), []
            self.cause = ()
            news = await self.call(RM, protocol.Allocate(*self.ids, beat, ask, release), retry)
            beat, asked = beat + 1, max(0, need - len(news.allocated))
            self.digest(news, need)
            await self.sleep(SECOND)
        await self.call(RM, protocol.FinishApplicationMaster(*self.ids, "SUCCEEDED", ""), retry)
        self.exit(0)

    def digest(self, news, need):
        self.toy.node_reports += news.updated_nodes
        self.toy.completed += news.completed
        self.release += [container.id for container, _ in news.allocated[need:]]
        for container, self.cause in news.allocated[:need]:
            self.containers[container.id] = container
            if self.toy.launches:
                self.spawn(self.launch(container))
        for status in news.completed:
            if self.containers.pop(status.id, None):
                self.done += status.exit_status == 0

    async def launch(self, container):
        toy = self.toy
        context = LaunchContext(toy.name, Program(toy, Worker), toy.files, (("echo", b"secret"),))
        start = protocol.StartContainer(container, context)
        try:
            await self.call(node_manager(container.node), start, nm_proxy(toy.conf))
        except (Unreachable, protocol.InvalidContainer) as error:
            toy.errors.append(type(error))
        else:
            await self.sleep(round((toy.seconds + 30) * SECOND))
        if self.containers.pop(container.id, None):
            self.release.append(container.id)


class Echo(Daemon):
    """An auxiliary service that keeps what it is told."""

    def __init__(self, process):
        super().__init__(process, f"{process.machine.name}/echo")
        self.heard = []

    @handles(protocol.InitializeApplication)
    def initialize(self, message):
        self.heard.append(message)

    @handles(protocol.StopApplication)
    def finish(self, message):
        self.heard.append(message)


class Cluster(Bench):
    """Nodes of 4 GB under the FIFO scheduler, unless `values` says otherwise."""

    def __init__(self, values=(), *, nodes=3, racks=1, memory_mb=4096, hdfs=False, **bench):
        super().__init__(racks, nodes // racks, **bench)
        self.conf = Configuration({SCHEDULER_CLASS: "FifoScheduler", **dict(values)})
        self.capacity = Resource(memory_mb, 8)
        self.store = StateStore()
        for name in (RM, "edge"):
            self.world.add_machine(name, "rack1", HARDWARE)
        if hdfs:
            start_name_node(self.machines["edge"], self.conf, self.nodes)
            for node in self.nodes:
                start_data_node(self.machines[node], self.conf)
        for name in (RM, *self.nodes):
            self.restart(name)
        self.client = self.start("client", "edge")

    def restart(self, name):
        machine = self.machines[name]
        if old := self.world.processes.get(RM if name == RM else node_manager(name)):
            old.exit(137)
        machine.up = True
        if name == RM:
            start_resource_manager(machine, self.conf, self.store)
        else:
            start_node_manager(machine, self.conf, self.capacity, {"echo": Echo})

    def ask(self, message, at):
        call = self.client.call
        return self.outcome(self.client, lambda: call(RM, message, rm_proxy(self.conf)), start=at)

    def submit(self, *, at=1, queue="default", max_attempts=2, am_size=GB, **options):
        toy = Toy(self.conf, **options)

        async def submit():
            await self.client.sleep(round(at * SECOND))
            retry = rm_proxy(self.conf)
            toy.app = await self.client.call(RM, protocol.GetNewApplication(), retry)
            master = LaunchContext(toy.name, Program(toy, Master))
            request = protocol.SubmitApplication(
                toy.app, "ada", queue, master, am_size, max_attempts, only=lambda _: toy.am_on
            )
            await self.client.call(RM, request, retry)

        self.client.spawn(submit())
        return toy

    async def report(self, seconds, app=1):
        """Run until then, and return what a client is told."""
        outcome = self.ask(protocol.GetApplicationReport(app), seconds)
        await self.run(seconds + 0.01)
        return outcome.value or outcome.error

    def strike(self, seconds, act, name, *, until=None):
        """Crash or pause a machine or a process. The list that is returned gets the fault."""
        faults = []

        def strike():
            faults.append(self.fault())
            self.world.log.cause = tuple(faults)
            target = self.machines.get(name) if act == "crash" else None
            target = target or self.world.processes[name]
            getattr(target, act)(faults[0])
            if until:
                self.at(until, lambda: target.resume(faults[0]))

        self.at(seconds, strike)
        return faults

    def find(self, event, **fields):
        return [record for record in self.events(event) if fields.items() <= record.items()]

    def one(self, event, **fields):
        (record,) = self.find(event, **fields)
        return record

    def states(self, event, **fields):
        return [record["state"] for record in self.find(event, **fields)]

    def ancestors(self, causes):
        """The names of all the events that led to these, theirs included."""
        log, seen, todo = self.events(), set(), list(causes)
        while todo:
            if (seq := todo.pop()) not in seen:
                seen.add(seq)
                todo += log[seq - 1]["causes"]
        return {log[seq - 1]["event"] for seq in seen}

    def leftovers(self):
        """Containers that the last RM has not taken back, and their processes that still run."""
        held = Counter()
        for record in self.events():
            if record["event"] == "rm.started":
                held.clear()
            change = {"container.allocated": 1, "container.completed": -1}.get(record["event"])
            if change:
                held[record["container"]] += change
        started = {record["process"] for record in self.events("container.started")}
        alive = [name for name in sorted(started) if self.world.processes[name].alive]
        return [container for container, count in held.items() if count] + alive
