"""RMContainerAllocator: gets containers from the RM and pairs them with attempts."""

from typing import TYPE_CHECKING

from actors.mapreduce.ids import MAP, REDUCE, TASK_TYPES, TaskType
from actors.mapreduce.master.attempt import Attempt
from actors.mapreduce.master.containers.base import Containers, Wishes, task_resource
from actors.mapreduce.master.containers.blacklist import Blacklist
from actors.mapreduce.master.containers.launcher import Launcher
from actors.mapreduce.master.containers.ramp import Room
from actors.mapreduce.master.containers.reduces import Reduces
from actors.mapreduce.master.containers.requests import Lane, Requests
from actors.mapreduce.master.states import AttemptTrigger, JobTrigger
from actors.runtime.events.mapreduce import NodeBlacklisted
from actors.runtime.events.run import NOTABLE_WAIT
from actors.yarn.protocol import Allocation, ContainerStatus, ExitStatus, Registration
from actors.yarn.records import ContainerId, Resource
from actors.yarn.schedulers.resources import describe

if TYPE_CHECKING:
    from actors.mapreduce.master.app_master import MRAppMaster

NOT_ITS_FAULT = (ExitStatus.ABORTED, ExitStatus.PREEMPTED)


class RMContainerAllocator(Containers):
    def __init__(self, master: MRAppMaster) -> None:
        super().__init__(master)
        self._sizes = {kind: task_resource(master.conf, kind) for kind in TASK_TYPES}
        self.requests = Requests(self._sizes, master.world.rack_of)
        self.assigned: dict[TaskType, dict[ContainerId, Attempt]] = {MAP: {}, REDUCE: {}}
        self._reduces = Reduces(self)
        self._blacklist = Blacklist(master.conf)
        self._launcher = Launcher(master)
        self._release: list[ContainerId] = []
        self._registration = Registration(Resource(0, 0), False)
        self._cluster_nodes = 0
        self._headroom = Resource(0, 0)

    # From the attempts

    def request(self, attempt: Attempt) -> None:
        kind = attempt.who.type
        size, maximum = self._sizes[kind], self._registration.maximum
        if size.memory_mb > maximum.memory_mb or size.vcores > maximum.vcores:
            self.master.job.tell(
                JobTrigger.KILL,
                f"The required {kind.upper()} capability is more than the supported max container "
                f"capability in the cluster. Killing the Job. {kind}ResourceRequest: "
                f"{describe(size)} maxContainerCapability:{describe(maximum)}",
            )
        elif kind == MAP:
            self.ask_for(attempt)
        else:
            self._reduces.add(attempt)

    def ask_for(self, attempt: Attempt) -> None:
        only = self.master.submission.job.workload.place(attempt.id) or ()
        if self._all_banned(only):
            only = ()
        self.requests.add(attempt, only, self.master.clock.now)

    def withdraw(self, attempt: Attempt) -> None:
        if attempt.container is not None:
            self.assigned[attempt.who.type].pop(attempt.container.id, None)
            self._release.append(attempt.container.id)
        elif not self.requests.remove(attempt) and attempt in self._reduces.pending:
            self._reduces.pending.remove(attempt)

    def launch(self, attempt: Attempt) -> None:
        self._launcher.launch(attempt, self.assignment(attempt, own_jvm=True))

    def stop(self, attempt: Attempt) -> None:
        self._launcher.clean_up(attempt)

    async def close(self) -> None:
        await self._launcher.close()

    def awaited_node(self) -> str | None:
        return self._launcher.awaited_node()

    def stop_all(self) -> None:
        if self.master.alive:
            for attempts in self.assigned.values():
                for attempt in attempts.values():
                    if attempt in attempt.task.live:
                        self.master.spawn(self._launcher.stop(attempt))

    def waiting(self, kind: TaskType) -> int:
        pending = len(self._reduces.pending) if kind == REDUCE else 0
        return len(self.requests.by_type[kind]) + pending

    def slots(self, kind: TaskType) -> int:
        return self._room().slots(self._sizes[kind])

    def note_failure(self, node: str) -> None:
        if self._blacklist.charge(node):
            ignored = not self._blacklist.in_force(self._cluster_nodes)
            failures, cause = self._blacklist.failures[node], self.master.cause
            self.master.log(NodeBlacklisted(self.master.job_name, node, failures, ignored))
            self.master.cause = cause
            for requests in self.requests.by_type.values():
                for attempt, request in list(requests.items()):
                    if self._all_banned(request.lane.only):
                        self.requests.remove(attempt)
                        self.ask_for(attempt)

    def _all_banned(self, place: tuple[str, ...]) -> bool:
        """A scenario's `place` gives way to the blacklist, or the task could never run."""
        return bool(place) and set(place) <= set(self._blacklist.in_force(self._cluster_nodes))

    # Each heartbeat

    def note_registration(self, registration: Registration) -> None:
        self._registration = registration
        self.requests.restate()

    def take_wishes(self) -> Wishes:
        release, self._release = tuple(self._release), []
        blacklist = self._blacklist.in_force(self._cluster_nodes)
        return Wishes(self.requests.take_asks(self._allowance()), release, blacklist)

    def note_allocation(self, allocation: Allocation) -> None:
        master = self.master
        self._cluster_nodes, self._headroom = allocation.cluster_nodes, allocation.headroom
        for report in allocation.updated_nodes:
            if not report.usable:
                master.cause = report.cause
                self._abandon(report.node)
        for status in allocation.completed:
            master.cause = status.cause
            self._completed(status)
        if allocation.allocated:
            self._assign(allocation)
        master.cause = ()
        self._reduces.review(self._room())
        self._note_waits()

    def _abandon(self, node: str) -> None:
        for attempts in self.assigned.values():
            for attempt in [each for each in attempts.values() if each.who.node == node]:
                attempt.kill_for_unusable_node()
        self.master.job.tell(JobTrigger.NODE_UNUSABLE, node)

    def _completed(self, status: ContainerStatus) -> None:
        for attempts in self.assigned.values():
            if attempt := attempts.pop(status.id, None):
                killed = status.exit_status in NOT_ITS_FAULT
                if not killed:
                    self._launcher.note_exit(attempt)
                trigger = AttemptTrigger.KILL if killed else AttemptTrigger.CONTAINER_COMPLETED
                reason = status.diagnostics or f"Container exited with code {status.exit_status}"
                attempt.tell(trigger, reason)

    def _assign(self, allocation: Allocation) -> None:
        banned = self._blacklist.in_force(self._cluster_nodes)
        usable = [each for each, _ in allocation.allocated if each.node not in banned]
        matches = self.requests.match(usable, self._allowance())
        for container, cause in allocation.allocated:
            if attempt := matches.get(container):
                self.assigned[attempt.who.type][container.id] = attempt
                self.master.cause = attempt.cause + cause
                attempt.assign(container)
            else:
                self._release.append(container.id)
                if container.node in banned:
                    self.requests.restate(Lane(container.priority, container.only))

    def _allowance(self) -> dict[TaskType, int]:
        """How many more may run, of each type that the job limits."""
        return {
            kind: max(0, limit - len(self.assigned[kind]))
            for kind in TASK_TYPES
            if (limit := self.master.conf.get_int(f"mapreduce.job.running.{kind}.limit")) > 0
        }

    def _room(self) -> Room:
        return Room(
            self._headroom,
            self._sizes[MAP],
            self._sizes[REDUCE],
            self._registration.counts_vcores,
            len(self.requests.by_type[MAP]),
            len(self.assigned[MAP]),
            len(self.requests.by_type[REDUCE]),
            len(self.assigned[REDUCE]),
        )

    def _note_waits(self) -> None:
        """Say so when a type has nothing running and cannot get a container."""
        master = self.master
        for kind in TASK_TYPES:
            on = why = ""
            oldest = next(iter(self.requests.by_type[kind].items()), None)
            if (
                oldest
                and not self.assigned[kind]
                and master.clock.now - oldest[1].made > NOTABLE_WAIT
            ):
                on = f"a container of {self._sizes[kind].memory_mb} MB for {oldest[0].id}"
                why = (
                    f"the job's headroom is {self._headroom.memory_mb} MB, and "
                    f"its reducers hold {len(self.assigned[REDUCE])} containers"
                )
            master.waits(master.job_name, f"{kind}s", on, why)
