"""FileInputFormat: from a job's input paths to its splits, largest first."""

from collections.abc import Sequence

from actors.hdfs.client import DFSClient
from actors.hdfs.records import FileStatus
from actors.mapreduce.definition import JobDefinition, Split
from actors.mapreduce.execution.contract import StreamingProgram
from actors.mapreduce.records import splits
from actors.runtime.errors import ProgramError


async def compute_splits(dfs: DFSClient, job: JobDefinition) -> list[Split]:
    conf = job.conf
    hint = conf.get_int("mapreduce.job.maps")
    if job.program is None:
        return [Split()] * hint
    files = [file for path in job.inputs for file in await _list_input(dfs, job, path)]
    total = sum(file.content.size for file in files if file.content)
    smallest = conf.get_bytes("mapreduce.input.fileinputformat.split.minsize")
    largest = conf.get_bytes("mapreduce.input.fileinputformat.split.maxsize")
    limit = conf.get_int("mapreduce.job.max.split.locations")
    old_api = isinstance(job.program, StreamingProgram)
    result = []
    for file in files:
        assert file.content is not None
        assert file.content.path is not None
        if not splits.is_splittable(file.name):
            size = max(1, file.content.size)
        elif old_api:
            size = splits.old_split_size(
                total, 1 if job.is_local else hint, smallest, file.block_size
            )
        else:
            size = splits.new_split_size(smallest, largest, file.block_size)
        for start, length in splits.cut(file.content.size, size):
            # The old API goes by where most of the bytes are, and the new one by the first.
            nodes = _nodes_at(file, start + length // 2 if old_api else start)[:limit]
            result.append(Split(file.path, start, length, nodes, file.content.path))
    return sorted(result, key=lambda split: -split.length)


async def _list_input(dfs: DFSClient, job: JobDefinition, path: str) -> Sequence[FileStatus]:
    status = await dfs.status(path)
    if status is None or splits.is_hidden(status.name):
        raise ProgramError(f"InvalidInputException: Input path does not exist: {path}")
    if status.content is not None:
        return [status]
    files: list[FileStatus] = []
    for child in await dfs.list(path):
        if splits.is_hidden(child.name):
            continue
        if child.content is not None:
            files.append(child)
        elif job.conf.get_bool("mapreduce.input.fileinputformat.input.dir.recursive"):
            files += await _list_input(dfs, job, child.path)
        else:
            raise ProgramError(
                f"Not a file: {child.path}. To read folders within the input, "
                "set mapreduce.input.fileinputformat.input.dir.recursive"
            )
    return files


def _nodes_at(file: FileStatus, offset: int) -> tuple[str, ...]:
    index = offset // file.block_size
    return file.blocks[index].nodes if index < len(file.blocks) else ()
