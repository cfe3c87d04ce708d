"""JobSubmitter: checks the output, and stages all that the job's containers will need."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from actors.hdfs.client import DFSClient
from actors.hdfs.records import Content
from actors.mapreduce.client.splits import compute_splits
from actors.mapreduce.definition import JobDefinition, Split, Submission
from actors.mapreduce.execution.contract import PythonProgram
from actors.mapreduce.host import Host
from actors.mapreduce.ids import hadoop_id
from actors.runtime.errors import ProgramError
from actors.runtime.units import KB
from actors.yarn.protocol import LocalResource

JOB_XML_SIZE = 200 * KB
BYTES_PER_SPLIT = 100


async def check_output(dfs: DFSClient, job: JobDefinition) -> None:
    if await dfs.exists(job.output):
        raise ProgramError(f"FileAlreadyExistsException: Output directory {job.output} exists")


def new_submission(job: JobDefinition, host: Host, app: int) -> Submission:
    root = job.conf.get_str("yarn.app.mapreduce.am.staging-dir")
    staging = f"{root}/{job.user}/.staging/{hadoop_id('job', app)}"
    host.job_dir(job.name).mkdir(parents=True, exist_ok=True)
    # The secret guards a real socket and never reaches the log, so it is not from the seed.
    return Submission(job, host, app, staging, secrets.token_bytes(20))


async def stage(dfs: DFSClient, submission: Submission) -> tuple[Submission, Sequence[Split]]:
    job, staging = submission.job, submission.staging
    replication = job.conf.get_int("mapreduce.client.submit.file.replication")
    files = {f"{staging}/files/{entry.alias}": _size(entry.path) for entry in job.cache}
    if isinstance(job.program, PythonProgram):
        files[f"{staging}/job.jar"] = _size(job.program.path)
    for path, size in files.items():
        await dfs.create(path, Content(size), replication=replication)

    splits = await compute_splits(dfs, job)
    limit = job.conf.get_int("mapreduce.job.max.map")
    if 0 <= limit < len(splits):
        raise ProgramError(f"The number of map tasks {len(splits)} exceeded limit {limit}")
    size = BYTES_PER_SPLIT * len(splits)
    await dfs.create(f"{staging}/job.split", Content(size), replication=replication)
    await dfs.create(submission.splits_file, Content(size, entries=tuple(splits)))

    files[f"{staging}/job.xml"] = JOB_XML_SIZE
    await dfs.create(f"{staging}/job.xml", Content(JOB_XML_SIZE))
    resources = tuple(LocalResource(path, size) for path, size in files.items())
    return replace(submission, resources=resources), splits


def _size(path: str) -> int:
    real = Path(path)
    files = real.rglob("*") if real.is_dir() else [real]
    return sum(file.stat().st_size for file in files if file.is_file())
