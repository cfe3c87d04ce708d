"""Localises, launches, watches and kills the containers of one node."""

from dataclasses import dataclass, field
from functools import partial

from actors.hdfs.client import DFSClient
from actors.hdfs.protocol import HdfsError
from actors.runtime.configuration import Configuration
from actors.runtime.daemon import Daemon, handles
from actors.runtime.events import Causes
from actors.runtime.events import yarn as events
from actors.runtime.machines import SIGKILL_EXIT, SIGTERM_EXIT, Process
from actors.runtime.messages import RpcError
from actors.yarn import protocol
from actors.yarn.nodemanager.localizer import Localizer
from actors.yarn.nodemanager.memory import offence, over_limit
from actors.yarn.protocol import ContainerStatus, ExitStatus, InvalidContainer, LaunchContext
from actors.yarn.records import Container, ContainerId, container_name


@dataclass(slots=True)
class Application:
    job: str
    localizer: Localizer
    services: list[str] = field(default_factory=list)
    finished: list[ContainerStatus] = field(default_factory=list)
    """Kept for a restarted RM, as the one before may not have told the AM."""


@dataclass(slots=True)
class NMContainer:
    container: Container
    app: Application
    where: tuple[str, str, str]
    """The fields that open every event about it."""
    process: Process | None = None
    started: int = 0
    killed: tuple[int, str, Causes] | None = None
    """The exit status, diagnostics and cause of the first order to kill it."""
    watched: bool = False


class ContainerManager(Daemon):
    __slots__ = ("finished", "launched")

    def __init__(self, process: Process, conf: Configuration) -> None:
        super().__init__(process, process.name)
        self.conf = conf
        self.services: dict[str, str] = {}
        """The address of each auxiliary service."""
        self.apps: dict[int, Application] = {}
        self.containers: dict[ContainerId, NMContainer] = {}
        self.launched: tuple[ContainerId, ...] = ()
        self.finished: tuple[ContainerStatus, ...] = ()
        """With `launched`, what the RM has yet to be told."""
        self.accepting = True
        self.rm_epoch = 0
        self._hdfs = DFSClient(self, conf)
        self._seen: set[ContainerId] = set()
        self._started = self.clock.now

    def on_container_ended(self) -> None:
        """A container has joined `finished`."""

    @handles(protocol.StartContainer)
    def start_container(self, request: protocol.StartContainer) -> None:
        container, context = request.container, request.context
        if container.id in self._seen:
            return
        self._admit(container, context)
        self._seen.add(container.id)
        app = self.apps.get(container.id.app)
        if app is None:
            localizer = Localizer(self, self._hdfs)
            app = self.apps[container.id.app] = Application(context.job, localizer)
        for service, data in context.service_data:
            if service not in app.services:
                app.services.append(service)
                self.send(self.services[service], protocol.InitializeApplication(app.job, data))
        where = (app.job, str(container.id), container.node)
        entry = self.containers[container.id] = NMContainer(container, app, where)
        self.launched += (container.id,)
        self.spawn(self._launch(entry, context))

    @handles(protocol.StopContainer)
    def stop_container(self, request: protocol.StopContainer) -> None:
        why = "Container killed by the ApplicationMaster."
        self.kill(request.container, ExitStatus.KILLED_BY_APPMASTER, why)

    def kill(self, container: ContainerId, status: int, why: str) -> None:
        entry = self.containers.get(container)
        if entry is None or entry.killed:
            return
        cause = self.cause
        entry.killed = (status, why, cause)
        if (process := entry.process) is None:
            self._finish(entry, status, why)
            self.cause = cause
        else:
            if grace := self.conf.get_time("yarn.nodemanager.sleep-delay-before-sigkill.ms"):
                process.terminate()
            self.soon(lambda: process.exit(SIGKILL_EXIT), grace)

    def finish_app(self, app_id: int) -> None:
        app = self.apps.pop(app_id, None)
        if app is None:
            return
        for container in [each for each in self.containers if each.app == app_id]:
            why = "Container killed on application-finish event."
            self.kill(container, ExitStatus.KILLED_AFTER_APP_COMPLETION, why)
        for service in app.services:
            self.send(self.services[service], protocol.StopApplication(app.job))

    def _admit(self, container: Container, context: LaunchContext) -> None:
        if not self.accepting:
            raise InvalidContainer("Rejecting new containers as NodeManager is not ready")
        if container.id.epoch < self.rm_epoch:
            name = container_name(container.id)
            raise InvalidContainer(f"Container {name} rejected as it is allocated by a previous RM")
        for service, _ in context.service_data:
            if service not in self.services:
                raise InvalidContainer(f"The auxService:{service} does not exist")

    async def _launch(self, entry: NMContainer, context: LaunchContext) -> None:
        try:
            for resource in context.resources:
                if not entry.killed and await entry.app.localizer.localize(resource):
                    self.log(events.ContainerLocalized(*entry.where, resource.path, resource.size))
        except (HdfsError, RpcError) as error:
            if not entry.killed:
                self._finish(entry, ExitStatus.INVALID, f"Failed to download resource: {error}")
            return
        await self.work(self.world.costs.container_launch)
        if entry.killed:
            return
        name = context.program.name(entry.container)
        process = Process(self.process.machine, name, partial(self._notice_exit, entry))
        process.on_memory = partial(self._notice_memory, entry, process)
        entry.process, entry.started = process, self.clock.now
        # Launched first, so that a fault that waits for the event finds something to strike.
        context.program.launch(process, entry.container)
        self.log(events.ContainerStarted(*entry.where, process.name))

    def _notice_exit(self, entry: NMContainer, code: int) -> None:
        """Runs in the dying process's turn. An orphan's end is seen by nobody."""
        if self.alive:
            self.soon(lambda: self._reap(entry, code))

    def _reap(self, entry: NMContainer, code: int) -> None:
        why = f"Container exited with a non-zero exit code {code}." if code else ""
        signalled = code in (SIGKILL_EXIT, SIGTERM_EXIT)
        if entry.killed:
            status, reason, cause = entry.killed
            self.cause += cause
            self._finish(entry, status if signalled else code, f"{reason}\n{why}".rstrip())
        elif signalled:
            self._finish(entry, code, f"{why}\nKilled by external signal")
        else:
            self._finish(entry, code, why)

    def _finish(self, entry: NMContainer, exit_status: int, why: str) -> None:
        del self.containers[entry.container.id]
        self.log(events.ContainerExited(*entry.where, int(exit_status), why))
        status = ContainerStatus(entry.container.id, int(exit_status), why, self.cause)
        entry.app.finished.append(status)
        self.finished += (status,)
        self.on_container_ended()

    def _notice_memory(self, entry: NMContainer, process: Process) -> None:
        """The monitor sleeps until a container outgrows its limit."""
        if self.alive and not entry.watched and over_limit(entry.container, process.memory):
            switches = ("container-monitor.enabled", "pmem-check-enabled")
            if all(self.conf.get_bool(f"yarn.nodemanager.{each}") for each in switches):
                entry.watched = True
                self.spawn(self._watch_memory(entry, process))

    async def _watch_memory(self, entry: NMContainer, process: Process) -> None:
        """Poll on the monitor's beat, for as long as the container is over its limit."""
        container = entry.container
        interval = self.conf.get_time("yarn.nodemanager.container-monitor.interval-ms")
        while process.alive and over_limit(container, process.memory) and not entry.killed:
            await self.sleep(interval - (self.clock.now - self._started) % interval)
            is_new = entry.started > self.clock.now - interval
            if process.alive and (why := offence(container, process.memory, is_new=is_new)):
                event = events.ContainerOverLimit(*entry.where, why)
                self.log(event, about=process.name, since=entry.started)
                self.kill(container.id, ExitStatus.KILLED_EXCEEDED_PMEM, why)
        entry.watched = False
