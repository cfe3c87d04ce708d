"""The JobClient daemon: submits one job, then polls it until it ends."""

from contextlib import suppress

from actors.hdfs.client import DFSClient
from actors.hdfs.protocol import HdfsError
from actors.mapreduce.client.runners import LocalJobRunner, YarnRunner
from actors.mapreduce.client.submitter import check_output, new_submission, stage
from actors.mapreduce.committer import VERSION
from actors.mapreduce.definition import JobDefinition, Submission
from actors.mapreduce.host import Host
from actors.mapreduce.protocol import GetJobReport, JobReport, Kill
from actors.runtime.daemon import Daemon, handles
from actors.runtime.errors import ProgramError
from actors.runtime.events import Causes
from actors.runtime.events import mapreduce as events
from actors.runtime.machines import Process
from actors.runtime.messages import RpcError, Unreachable
from actors.runtime.routines import Signal
from actors.runtime.rpc import Retry
from actors.runtime.units import MILLISECOND
from actors.yarn.protocol import ApplicationNotFound

_ENDINGS = {
    "SUCCEEDED": events.JobSucceeded,
    "FAILED": events.JobFailed,
    "KILLED": events.JobKilled,
}
HARD_KILL_TIMEOUT = "yarn.app.mapreduce.am.hard-kill-timeout-ms"
RECONNECT_PAUSE = 100 * MILLISECOND
_APP_ENDINGS = ("FINISHED", "FAILED", "KILLED")


class JobClient(Daemon):
    def __init__(self, process: Process, job: JobDefinition, host: Host, place: int) -> None:
        """`place` is the job's position in its scenario."""
        super().__init__(process, process.name)
        self._job = job
        self._host = host
        self._dfs = DFSClient(self, job.conf)
        self._runner = (LocalJobRunner if job.is_local else YarnRunner)(self, job.conf, place)
        self._to_master = Retry(job.conf.get_time("ipc.client.connect.timeout"))
        self._app: int | None = None
        self._submitted = Signal(self)
        self._master: str | None = None
        self._percentages: tuple[int, int] | None = None

    async def main(self) -> None:
        try:
            report = await self._monitor(await self._submit())
        except (ProgramError, HdfsError, RpcError) as error:
            report = JobReport("FAILED", diagnostics=str(error))
        ending = _ENDINGS[report.state](self._job.name, report.diagnostics, report.counters)
        self.log(ending, *report.cause)
        self.exit(0)

    @handles(Kill)
    async def kill(self, order: Kill) -> None:
        cause = self.cause
        await self._submitted.until(lambda: self._app)
        assert self._app is not None
        with suppress(RpcError):
            if await self._tell_master(self._app, order, cause):
                await self.sleep(self._job.conf.get_time(HARD_KILL_TIMEOUT))
            if order.attempt is None:
                self.cause = cause
                await self._runner.kill(self._app)

    async def _tell_master(self, app: int, order: Kill, cause: Causes) -> bool:
        """It goes on trying for as long as the RM says that an AM runs."""
        while master := self._master or (await self._runner.report(app)).master:
            with suppress(Unreachable):
                # Asked first, so that orders do not pile up at an AM that is paused.
                await self.call(master, GetJobReport(), self._to_master)
                self.cause = cause
                await self.call(master, order, self._to_master)
                return True
            self._master = None
            await self.sleep(RECONNECT_PAUSE)
        return False

    async def _submit(self) -> Submission:
        job, conf = self._job, self._job.conf
        await check_output(self._dfs, job)
        submission = new_submission(job, self._host, await self._runner.new_application())
        try:
            submission, splits = await stage(self._dfs, submission)
            self.log(events.JobStaged(job.name, len(splits), submission.staging))
            await self._runner.submit(submission)
        except ProgramError, HdfsError, RpcError:
            await self._dfs.delete(submission.staging)
            raise
        self._app = submission.app
        self._submitted.notify()
        self.log(
            events.JobSubmitted(
                job.name,
                submission.id,
                job.user,
                conf.get_str("mapreduce.job.queuename"),
                len(splits),
                conf.get_int("mapreduce.job.reduces"),
                job.output,
                conf.get_int(VERSION),
            )
        )
        return submission

    async def _monitor(self, submission: Submission) -> JobReport:
        interval = self._job.conf.get_time("mapreduce.client.progressmonitor.pollinterval")
        while True:
            await self.sleep(interval)
            self.cause = ()
            report = await self._poll(submission)
            if report is None:
                continue
            percentages = (round(100 * report.map_progress), round(100 * report.reduce_progress))
            if percentages != self._percentages:
                self._percentages = percentages
                self.log(events.JobProgress(self._job.name, *percentages))
            if report.state != "RUNNING":
                self.cause = ()
                return report

    async def _poll(self, submission: Submission) -> JobReport | None:
        """Ask the AM; failing that the RM, and once the job is over, its history."""
        if self._master is None:
            try:
                application = await self._runner.report(submission.app)
            except ApplicationNotFound:
                return await self._from_history(submission) or self._verdict(
                    "FAILED", "Unknown job: the RM has forgotten it"
                )
            if application.state in _APP_ENDINGS:
                known = application.state == "FINISHED" and await self._from_history(submission)
                self.cause += application.cause
                return known or self._verdict(application.final_status, application.diagnostics)
            self._master = application.master
        if self._master is not None:
            with suppress(Unreachable):
                return await self.call(self._master, GetJobReport(), self._to_master)
        self._master = None
        return None

    async def _from_history(self, submission: Submission) -> JobReport | None:
        summary = await self._dfs.status(submission.summary_file)
        entries = summary.content.entries if summary and summary.content else ()
        return next((each for each in entries if isinstance(each, JobReport)), None)

    def _verdict(self, state: str, diagnostics: str) -> JobReport:
        """For a job that no AM has summed up."""
        maps, reduces = self._percentages or (0, 0)
        return JobReport(state, maps / 100, reduces / 100, diagnostics, cause=self.cause)
