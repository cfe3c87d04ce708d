"""The scheduler's actor: it feeds a scheduling policy, and carries out its decisions."""

from collections.abc import Sequence

from actors.runtime.configuration import Configuration
from actors.runtime.daemon import Daemon, handles
from actors.runtime.events import yarn as events
from actors.runtime.machines import Process
from actors.runtime.routines import Routine
from actors.runtime.rpc import Request
from actors.runtime.units import FOREVER, SECOND
from actors.yarn import protocol, schedulers
from actors.yarn.protocol import RM, NodeReport
from actors.yarn.records import ANY, ContainerId, ResourceRequest, attempt_name
from actors.yarn.resourcemanager import containers, messages
from actors.yarn.resourcemanager.attempts import NodeNews, SchedulerAttempt
from actors.yarn.resourcemanager.messages import APPLICATIONS_MANAGER, SCHEDULER

AM_BLACKLISTING = "yarn.resourcemanager.am-scheduling.node-blacklisting"
RECOVERY_WAIT = "yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms"

# Asks that are unserved for this long are worth a line in the log.
_PATIENCE = 2 * SECOND


class SchedulerActor(Daemon):
    def __init__(
        self, process: Process, conf: Configuration, epoch: int, *, recovering: bool
    ) -> None:
        super().__init__(process, SCHEDULER)
        now = self.clock.now
        self._conf = conf
        self._epoch = epoch
        self._policy = schedulers.create_scheduler(conf, self.world.random(SCHEDULER), now, epoch)
        self._containers = containers.Containers(self, conf, self._policy, self._settle)
        self._nodes: set[str] = set()
        self._jobs: dict[int, str] = {}
        self._attempts: dict[int, SchedulerAttempt] = {}
        self._node_news: dict[int, NodeNews] = {}
        self._asking: dict[int, SchedulerAttempt] = {}
        self._idle_until = now + conf.get_time(RECOVERY_WAIT) if recovering else 0
        self._tick_at = FOREVER
        self._ticker: Routine | None = None
        self._explainer: Routine | None = None

    async def main(self) -> None:
        name = self._conf.get_str("yarn.resourcemanager.scheduler.class").rpartition(".")[2]
        policy = self._policy
        self.log(events.RMStarted(name, self._epoch, policy.guarantees(), policy.counts_vcores))

    def on_receive(self, request: Request) -> None:
        super().on_receive(request)
        if self.alive:
            self._settle()

    # Nodes

    @handles(messages.AddNode)
    def add_node(self, news: messages.AddNode) -> None:
        node, cause = news.node, self.cause
        self._nodes.add(node)
        self._policy.add_node(node, self.world.rack_of(node), news.capacity, self.clock.now)
        self._report(NodeReport(node, usable=True, cause=cause))
        for container in news.survivors:
            if self._policy.recover(container):
                self.cause = cause
                self._containers.add(container, self._attempts[container.id.app], "RECOVERED")

    @handles(messages.RemoveNode)
    def remove_node(self, news: messages.RemoveNode) -> None:
        self._nodes.remove(news.node)
        if news.unusable:
            self._report(NodeReport(news.node, usable=False, cause=self.cause), gone=news.gone)
        for container in self._policy.remove_node(news.node):
            self._end(container.id, containers.NODE_LOST)

    @handles(messages.DrainNode)
    def drain_node(self, news: messages.DrainNode) -> None:
        self._policy.drain_node(news.node, news.draining)

    @handles(messages.NodeUpdate)
    def node_update(self, news: messages.NodeUpdate) -> None:
        for container in news.launched:
            self._containers.launched(container, news.node)
        for status in news.finished:
            self.cause = status.cause
            attempt = self._attempts.get(status.id.app)
            if status.id in self._containers:
                self._end(status.id, ("COMPLETED", status.exit_status, status.diagnostics))
            elif attempt and attempt.inherited(status.id, self._epoch):
                # It ended while there was no RM to hear of it.
                self._containers.announce(status, attempt)

    @handles(messages.NodesHeard)
    def nodes_heard(self, news: messages.NodesHeard) -> None:
        if self.clock.now >= self._idle_until:
            for decisions in self._policy.heartbeats(news.beats):
                self._carry_out(decisions)

    # Applications

    @handles(messages.AddApplication)
    def add_application(self, news: messages.AddApplication) -> None:
        try:
            queue = self._policy.add_application(news.app, news.queue, news.user, news.priority)
        except schedulers.ApplicationRejected as error:
            self.send(APPLICATIONS_MANAGER, messages.AppRejected(news.app, str(error)))
        else:
            self.send(APPLICATIONS_MANAGER, messages.AppAccepted(news.app, queue))

    @handles(messages.RemoveApplication)
    def remove_application(self, news: messages.RemoveApplication) -> None:
        self._policy.remove_application(news.app)
        self._node_news.pop(news.app, None)

    @handles(messages.AddAttempt)
    def add_attempt(self, news: messages.AddAttempt) -> None:
        self._jobs[news.app] = news.job
        self._policy.add_attempt(news.app, news.attempt)
        unread = self._node_news.setdefault(news.app, {})
        self._attempts[news.app] = SchedulerAttempt(
            news.app, news.attempt, news.job, news.queue, news.master, unread
        )

    @handles(messages.RemoveAttempt)
    def remove_attempt(self, news: messages.RemoveAttempt) -> None:
        if attempt := self._attempts.pop(news.app, None):
            for container in self._policy.remove_attempt(news.app):
                self._containers.end(container.id, containers.ATTEMPT_OVER)
            attempt.wanted.clear()
            self._review(attempt)

    @handles(messages.AskForMaster)
    def ask_for_master(self, ask: messages.AskForMaster) -> None:
        attempt = self._attempts.get(ask.app)
        if attempt is None:
            return
        try:
            self._policy.normalize(ask.resource)
        except schedulers.InvalidResourceRequestException as error:
            self.send(APPLICATIONS_MANAGER, messages.AppRejected(ask.app, str(error)))
            return
        limit = self._conf.get_float(f"{AM_BLACKLISTING}-disable-threshold") * len(self._nodes)
        if self._conf.get_bool(f"{AM_BLACKLISTING}-enabled") and len(ask.blacklist) < limit:
            self._set_blacklist(attempt, ask.blacklist)
        self._policy.ask_for_am(ask.app, ask.resource, ask.only)
        attempt.note([ResourceRequest(0, ANY, ask.resource, 1, ask.only)], self.cause)
        self._review(attempt)

    @handles(protocol.RegisterApplicationMaster)
    def register(self, _: protocol.RegisterApplicationMaster) -> protocol.Registration:
        return protocol.Registration(self._policy.maximum_allocation, self._policy.counts_vcores)

    @handles(protocol.Allocate)
    def allocate(self, beat: protocol.Allocate) -> protocol.Allocation:
        attempt = self._attempts.get(beat.app)
        if attempt is None or attempt.number != beat.attempt:
            name = attempt_name(beat.app, beat.attempt)
            raise protocol.ApplicationAttemptNotFound(f"Application attempt {name} has ended.")
        if attempt.last_answer and beat.response_id == attempt.next_id - 1:
            return attempt.last_answer
        if beat.response_id != attempt.next_id:
            why = f"Invalid responseId: expected {attempt.next_id}, but got {beat.response_id}"
            raise protocol.InvalidApplicationMasterRequest(why)
        if beat.ask:
            try:
                self._policy.ask(beat.app, beat.ask)
            except schedulers.InvalidResourceRequestException as error:
                raise protocol.InvalidResourceRequest(str(error)) from None
            attempt.note(beat.ask, self.cause)
            self._review(attempt)
        self._set_blacklist(attempt, beat.blacklist)
        for container in beat.release:
            if container in self._containers:
                self._end(container, containers.RELEASED)
        allocated = self._containers.hand_over(attempt)
        return attempt.answer(allocated, self._policy.headroom(beat.app), len(self._nodes))

    def _set_blacklist(self, attempt: SchedulerAttempt, nodes: tuple[str, ...]) -> None:
        if nodes != attempt.blacklist:
            dropped = [node for node in attempt.blacklist if node not in nodes]
            self._policy.update_blacklist(attempt.app, nodes, dropped)
            attempt.blacklist = nodes

    def _report(self, report: NodeReport, *, gone: bool = False) -> None:
        for unread in self._node_news.values():
            unread[report.node, gone] = report

    def _end(self, container: ContainerId, ending: containers.Ending) -> None:
        self._containers.end(container, ending)
        self._review(self._attempts[container.app])

    def _carry_out(self, decisions: Sequence[schedulers.Decision]) -> None:
        # Counted first, as the policy has: a preemption among them may put an ask back.
        for decision in decisions:
            if isinstance(decision, schedulers.Allocated):
                self._attempts[decision.container.id.app].adjust(decision.container, -1)
        for decision in decisions:
            self.cause = ()
            match decision:
                case schedulers.Allocated(container, _, locality):
                    attempt = self._attempts[container.id.app]
                    self.cause = attempt.asked_by
                    attempt.unserved_since = self.clock.now
                    self._containers.grant(container, attempt, locality)
                    self._review(attempt)
                case schedulers.Reserved(app, node, resource, priority):
                    attempt = self._attempts[app]
                    event = events.NodeReserved(attempt.job, node, *resource, priority)
                    self.log(event, *attempt.asked_by)
                case schedulers.Unreserved(app, node):
                    self.log(events.NodeUnreserved(self._jobs[app], node))
                case schedulers.PreemptionWarned(container, queue):
                    job = self._jobs[container.id.app]
                    self.log(events.ContainerWarned(job, str(container.id), container.node, queue))
                case schedulers.Preempted(container, queue):
                    job = self._jobs[container.id.app]
                    self.log(
                        events.ContainerPreempted(job, str(container.id), container.node, queue)
                    )
                    self._end(container.id, containers.PREEMPTED)

    def _review(self, attempt: SchedulerAttempt) -> None:
        """Keep track of who has asks that are unmet."""
        if attempt.wanted and attempt.app not in self._asking:
            self._asking[attempt.app] = attempt
            attempt.unserved_since = self.clock.now
        elif not attempt.wanted and attempt.app in self._asking:
            del self._asking[attempt.app]
            self.waits(attempt.job, "am")
            self.waits(attempt.job, "requests")

    def _settle(self) -> None:
        """Wake the scans that have something to do, and let the others sleep."""
        if bool(self._asking) != (self._explainer is not None):
            self.send(RM, messages.WatchBeats(bool(self._asking)))
            if self._explainer:
                self._explainer.cancel()
            self._explainer = self.every(_PATIENCE, self._explain) if self._asking else None
        due = self._policy.next_tick(self.clock.now)
        if due is not None and (due := max(due, self._idle_until)) < self._tick_at:
            if self._ticker:
                self._ticker.cancel()
            self._tick_at, self._ticker = due, self.soon(self._tick, due - self.clock.now)

    def _tick(self) -> None:
        self._tick_at, self._ticker = FOREVER, None
        self._carry_out(self._policy.tick(self.clock.now))
        self._settle()

    def _explain(self) -> None:
        now = self.clock.now
        for attempt in self._asking.values():
            if now - attempt.unserved_since >= _PATIENCE:
                why = self._policy.why_waiting(attempt.app) or ""
                if now < self._idle_until:
                    why = "the RM has just restarted"
                self.cause = attempt.asked_by
                self.waits(attempt.job, attempt.waiter, SCHEDULER, why)
