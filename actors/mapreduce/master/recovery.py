"""What a later AM makes of what its predecessor left behind."""

from typing import TYPE_CHECKING

from actors.hdfs.protocol import HdfsError
from actors.mapreduce.master.commit_handler import (
    COMMIT_FAIL,
    COMMIT_STARTED,
    COMMIT_SUCCESS,
    MARKERS,
)
from actors.mapreduce.master.history import TaskFinished
from actors.mapreduce.protocol import JobReport
from actors.runtime.events.mapreduce import AMRecovered

if TYPE_CHECKING:
    from actors.mapreduce.master.app_master import MRAppMaster

# By the first marker found, when the job is over and nothing is to be run.
_VERDICTS = {
    COMMIT_SUCCESS: JobReport("SUCCEEDED"),
    COMMIT_FAIL: JobReport(
        "FAILED", diagnostics="Job commit failed in a prior MRAppMaster attempt."
    ),
    COMMIT_STARTED: JobReport(
        "FAILED",
        diagnostics="Job commit from a prior MRAppMaster attempt is potentially in progress. "
        "Preventing multiple commit executions",
    ),
}


async def recover(master: MRAppMaster) -> JobReport | dict[str, TaskFinished]:
    """The job's outcome, if that is already settled; otherwise the tasks that need not run."""
    dfs, committer = master.dfs, master.committer
    markers = [name for name in MARKERS if await dfs.exists(committer.marker(name))]
    if markers == [COMMIT_STARTED] and committer.output.job_commit_is_repeatable:
        await dfs.delete(committer.marker(COMMIT_STARTED))
    elif markers:
        master.log(AMRecovered(*master.who, markers, 0))
        return next(verdict for name, verdict in _VERDICTS.items() if name in markers)

    finished = None
    if master.conf.get_bool("yarn.app.mapreduce.am.job.recovery.enable"):
        finished = await master.history.read_previous()
    master.log(AMRecovered(*master.who, markers, len(finished or ())))
    if finished is None:
        await committer.remove_pending_output("there is no history to recover from")
        return {}
    map_only = not master.conf.get_int("mapreduce.job.reduces")
    for task in [task for task in finished if map_only or task.startswith("r")]:
        try:
            await committer.output.recover_task(task)
        except HdfsError:
            del finished[task]
    return finished
