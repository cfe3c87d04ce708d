"""Takes applications, starts their AMs, and starts them again when they fail."""

from contextlib import suppress

from actors.runtime.configuration import Configuration
from actors.runtime.daemon import Daemon, handles
from actors.runtime.events import yarn as events
from actors.runtime.liveness import LivenessMonitor
from actors.runtime.machines import Process
from actors.runtime.messages import RpcError
from actors.runtime.units import SECOND
from actors.yarn import protocol
from actors.yarn.protocol import RM, nm_proxy, node_manager
from actors.yarn.records import Container, application_name, attempt_name
from actors.yarn.resourcemanager import messages
from actors.yarn.resourcemanager.applications import RMApp, RMAppAttempt
from actors.yarn.resourcemanager.messages import APPLICATIONS_MANAGER, SCHEDULER
from actors.yarn.resourcemanager.states import APP, APP_ENDED, ATTEMPT, ATTEMPT_ENDED
from actors.yarn.resourcemanager.store import SavedApplication, StateStore

EXPIRY = "yarn.am.liveness-monitor.expiry-interval-ms"


class ApplicationsManager(Daemon):
    def __init__(self, process: Process, conf: Configuration, store: StateStore) -> None:
        super().__init__(process, APPLICATIONS_MANAGER)
        self._conf = conf
        self._store = store
        self._apps: dict[int, RMApp] = {}
        expiry = conf.get_time(EXPIRY)
        self._liveness = LivenessMonitor[RMAppAttempt](self, expiry, expiry // 3, self._expire)

    async def main(self) -> None:
        restart = self.cause
        for saved in list(self._store.apps.values()):
            self.cause = restart
            self._recover(saved)

    # Clients

    @handles(protocol.GetNewApplication)
    def new_application(self, _: protocol.GetNewApplication) -> int:
        self._store.last_app += 1
        return self._store.last_app

    @handles(protocol.SubmitApplication)
    def submit(self, request: protocol.SubmitApplication) -> None:
        if request.app not in self._apps:
            app = self._apps[request.app] = RMApp(request)
            self.log(events.AppSubmitted(app.job, app.id, request.user, request.queue))
            self._step_app(app, "START")

    @handles(protocol.GetApplicationReport)
    def report(self, request: protocol.GetApplicationReport) -> protocol.ApplicationReport:
        return self._app(request.app).report()

    @handles(protocol.KillApplication)
    def kill(self, request: protocol.KillApplication) -> None:
        app = self._app(request.app)
        why = f"Application {application_name(app.id)} was killed by user {app.submission.user}"
        self._step_app(app, "KILL", ("KILLED", why))

    # ApplicationMasters

    @handles(protocol.RegisterApplicationMaster)
    def register(self, request: protocol.RegisterApplicationMaster) -> None:
        attempt = self._hear(request.app, request.attempt)
        attempt.address = request.address
        if self._step_attempt(attempt, "REGISTERED"):
            self._step_app(attempt.app, "ATTEMPT_REGISTERED")

    @handles(messages.MasterHeard)
    def master_heard(self, request: messages.MasterHeard) -> None:
        self._hear_registered(request.app, request.attempt)

    @handles(protocol.FinishApplicationMaster)
    def finish(self, request: protocol.FinishApplicationMaster) -> None:
        app = self._apps.get(request.app)
        if app and app.attempts == request.attempt and app.report().state == "FINISHED":
            return
        attempt = self._hear_registered(request.app, request.attempt)
        self._step_attempt(attempt, "UNREGISTERED")
        outcome = (request.final_status, request.diagnostics)
        self._step_app(attempt.app, "ATTEMPT_UNREGISTERED", outcome)

    # The scheduler and the node tracker

    @handles(messages.AppAccepted)
    def accepted(self, news: messages.AppAccepted) -> None:
        app = self._apps[news.app]
        app.queue = news.queue
        if self._step_app(app, "APP_ACCEPTED"):
            self._schedule_attempt(app)

    @handles(messages.AppRejected)
    def rejected(self, news: messages.AppRejected) -> None:
        self._step_app(self._apps[news.app], "APP_REJECTED", ("FAILED", news.diagnostics))

    @handles(messages.AppRunningOnNode)
    def running_on_node(self, news: messages.AppRunningOnNode) -> None:
        app = self._apps.get(news.app)
        if app is None or app.state in APP_ENDED:
            self.send(RM, messages.CleanUpApp(news.app, (news.node,)))
        else:
            app.nodes[news.node] = None

    @handles(messages.MasterAllocated)
    def master_allocated(self, news: messages.MasterAllocated) -> None:
        app = self._apps[news.container.id.app]
        if (attempt := app.attempt) and self._step_attempt(attempt, "CONTAINER_ALLOCATED"):
            attempt.master, app.attempts = news.container, attempt.number
            self._store.apps[app.id] = app.saved()
            self.spawn(self._launch(attempt, news.container))

    @handles(messages.MasterFinished)
    def master_finished(self, news: messages.MasterFinished) -> None:
        status = news.status
        attempt = self._apps[status.id.app].attempt
        if attempt and attempt.number == status.id.attempt:
            why = (
                f"AM Container for {attempt} exited with  exitCode: {status.exit_status}\n"
                f"Failing this attempt.Diagnostics: {status.diagnostics}"
            )
            self._end_attempt(attempt, "CONTAINER_FINISHED", why, status.exit_status)

    def _app(self, app: int) -> RMApp:
        if app not in self._apps:
            why = f"Application with id '{application_name(app)}' doesn't exist in RM."
            raise protocol.ApplicationNotFound(why)
        return self._apps[app]

    def _hear(self, app: int, number: int) -> RMAppAttempt:
        attempt = self._apps[app].attempt if app in self._apps else None
        if not attempt or attempt.number != number or attempt.disowned:
            raise protocol.ApplicationAttemptNotFound(
                f"Application attempt {attempt_name(app, number)} doesn't exist in "
                "ApplicationMasterService cache."
            )
        self._liveness.register(attempt)
        return attempt

    def _hear_registered(self, app: int, number: int) -> RMAppAttempt:
        attempt = self._hear(app, number)
        if attempt.address is None:
            why = f"AM is not registered for known application attempt: {attempt}"
            raise protocol.ApplicationMasterNotRegistered(why)
        return attempt

    def _recover(self, saved: SavedApplication) -> None:
        app = RMApp(saved.submission, queue=saved.queue)
        app.attempts, app.failures = saved.attempts, saved.failures
        self._apps[app.id] = app
        if outcome := saved.outcome:
            app.state, app.cause = outcome.state, outcome.cause
            app.final_status, app.diagnostics = outcome.final_status, outcome.diagnostics
            return
        if saved.master:
            kept = self._conf.get_bool("yarn.resourcemanager.work-preserving-recovery.enabled")
            app.attempt = RMAppAttempt(app, saved.attempts, saved.master, disowned=not kept)
            self._step_attempt(app.attempt, "RECOVER")
        self._step_app(app, "RECOVER" if saved.queue else "START")
        if saved.queue:
            self._schedule_attempt(app)

    def _schedule_attempt(self, app: RMApp) -> None:
        """Give the scheduler the attempt that was recovered, or else a new one."""
        attempt = app.attempt = app.attempt or RMAppAttempt(app, app.attempts + 1)
        master = attempt.master.id if attempt.master else None
        if master is None:
            self._step_attempt(attempt, "START")
        self.send(
            SCHEDULER, messages.AddAttempt(app.id, attempt.number, app.job, app.queue, master)
        )
        if master is None:
            only = app.submission.only(attempt.number)
            wish = (app.submission.resource, only, tuple(app.failed_nodes))
            self.send(RM, messages.AskForMaster(app.id, attempt.number, *wish))

    async def _launch(self, attempt: RMAppAttempt, master: Container) -> None:
        start = protocol.StartContainer(master, attempt.app.submission.master)
        try:
            await self.call(node_manager(master.node), start, nm_proxy(self._conf))
        except RpcError as error:
            why = f"Error launching {attempt}. Got exception: {error}"
            self._end_attempt(attempt, "LAUNCH_FAILED", why)
        else:
            self._step_attempt(attempt, "LAUNCHED")

    async def _stop_master(self, master: Container) -> None:
        stop = protocol.StopContainer(master.id)
        with suppress(RpcError):
            await self.call(node_manager(master.node), stop, nm_proxy(self._conf))

    def _expire(self, attempt: RMAppAttempt, heard: int) -> None:
        app, master = attempt.app, attempt.master
        assert master is not None
        silent_for = (self.clock.now - heard) / SECOND
        event = events.AMExpired(app.job, attempt.number, master.node, silent_for, EXPIRY)
        address = attempt.address or app.submission.master.program.name(master)
        self.log(event, about=address, since=heard)
        self._end_attempt(attempt, "EXPIRE", f"ApplicationMaster for attempt {attempt} timed out")

    def _end_attempt(
        self, attempt: RMAppAttempt, trigger: str, why: str, status: int | None = None
    ) -> None:
        if not self._step_attempt(attempt, trigger):
            return
        app = attempt.app
        if attempt.state == "FINISHED":
            self._step_app(app, "ATTEMPT_FINISHED")
            return
        assert attempt.master is not None
        node = attempt.master.node
        counted = app.record_failure(node, status)
        self.log(events.AMFailed(app.job, attempt.number, node, why, counted))
        if diagnostics := app.why_no_retry(self._conf, why):
            self._step_app(app, "LAST_ATTEMPT_FAILED", ("FAILED", diagnostics))
        else:
            self._step_app(app, "ATTEMPT_FAILED")
            self._store.apps[app.id] = app.saved()
            self._schedule_attempt(app)

    def _step_attempt(self, attempt: RMAppAttempt, trigger: str) -> bool:
        """Returns whether the state changed, and if so does what the new state calls for."""
        was, state = attempt.state, ATTEMPT.step(attempt.state, trigger)
        if state == was:
            return False
        app, attempt.state = attempt.app, state
        self.log(events.AppAttemptState(app.job, attempt.number, was, state, trigger))
        if state == "LAUNCHED":
            self._liveness.register(attempt)
        elif state in ATTEMPT_ENDED:
            app.attempt = None
            self._liveness.unregister(attempt)
            self.send(SCHEDULER, messages.RemoveAttempt(app.id))
            if attempt.master and trigger in ("EXPIRE", "KILL"):
                self.spawn(self._stop_master(attempt.master))
        return True

    def _step_app(self, app: RMApp, trigger: str, outcome: tuple[str, str] | None = None) -> bool:
        """As `_step_attempt`. `outcome` is the final status and the diagnostics."""
        was, state = app.state, APP.step(app.state, trigger)
        if state == was:
            return False
        app.state = state
        if outcome:
            app.final_status, app.diagnostics = outcome
        # Saved first, so that a crash right after the event cannot undo it.
        self._store.apps[app.id] = app.saved()
        self.log(events.AppState(app.job, was, state, trigger))
        app.cause = self.cause
        if was == "NEW":
            wish = app.submission
            self.send(
                SCHEDULER, messages.AddApplication(app.id, wish.queue, wish.user, wish.priority)
            )
        elif state in APP_ENDED:
            if app.attempt:
                self._step_attempt(app.attempt, "KILL")
            self.send(SCHEDULER, messages.RemoveApplication(app.id))
            self.send(RM, messages.CleanUpApp(app.id, tuple(app.nodes)))
        return True
