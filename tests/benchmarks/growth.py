"""Times each kind of work at one size and at ten times that. The peer is yarnlab itself."""

import gzip
import shutil

from tests.benchmarks import inputs, outputs
from tests.benchmarks.bench import HERE, YARNLAB
from tests.benchmarks.inputs import MB
from tests.benchmarks.throughput import job

MOST_GROWTH = 12  # a sort of ten times the records takes a little over ten times the work
HADOOP = "org.apache.hadoop"


def compare(bench, small, large):
    memory = large.peak("tree_mb") / max(1, small.peak("tree_mb"))
    what = f"{large.name}: memory grew {memory:.1f} times, and time"
    bench.target(what, large.seconds / small.seconds, at_most=MOST_GROWTH)


def grows(largest):
    """Makes a benchmark of a function that times one size."""

    def decorate(measure):
        def benchmark(bench):
            size = bench.scaled(largest / 10)
            compare(bench, measure(bench, size), measure(bench, 10 * size))

        benchmark.__name__, benchmark.__doc__ = measure.__name__, measure.__doc__
        return benchmark

    return decorate


@grows(200)
def python_job(bench, megabytes):
    """A word count as a Python job, one record at a time and with no combiner."""
    path = bench.folder / "book.txt"
    check = outputs.holds(inputs.text([path], megabytes * MB))
    program = str(HERE / "programs" / "count_words.py")
    return bench.run(f"{megabytes} MB", check, job(path, python=program))


@grows(500)
def key_fields(bench, megabytes):
    """A secondary sort: partitioned by one field, and ordered by a second, as a number."""

    def key(line):
        name, number, _ = line.split(b"\t")
        return name, -int(number)

    path = bench.folder / "fields.txt"
    check = outputs.holds(inputs.records(path, megabytes * MB, inputs.three_fields), key=key)
    config = {
        "stream.num.map.output.key.fields": 2,
        "mapreduce.job.partitioner.class": f"{HADOOP}.mapred.lib.KeyFieldBasedPartitioner",
        "mapreduce.partition.keypartitioner.options": "-k1,1",
        "mapreduce.job.output.key.comparator.class": f"{HADOOP}.mapred.lib.KeyFieldBasedComparator",
        "mapreduce.partition.keycomparator.options": "-k1,1 -k2,2nr",
    }
    return bench.run(
        f"{megabytes} MB", check, job(path, mapper="cat", reducer="cat", config=config)
    )


@grows(200)
def compression(bench, megabytes):
    """A sort with gzip input, Snappy map output and gzip output."""
    plain, path = bench.folder / "records.txt", bench.folder / "records.txt.gz"
    check = outputs.holds(inputs.records(plain, megabytes * MB), "out/**/part-*.gz")
    with plain.open("rb") as source, gzip.open(path, "wb", compresslevel=1) as packed:
        shutil.copyfileobj(source, packed)
    config = {
        "mapreduce.map.output.compress": True,
        "mapreduce.map.output.compress.codec": f"{HADOOP}.io.compress.SnappyCodec",
        "mapreduce.output.fileoutputformat.compress": True,
        "mapreduce.output.fileoutputformat.compress.codec": f"{HADOOP}.io.compress.GzipCodec",
    }
    return bench.run(f"{megabytes} MB", check, job(path, example="sort", config=config))


def many_files(bench, count, size):
    folder = bench.folder / f"{count}-files"
    folder.mkdir()
    paths = [folder / f"{number:05}.txt" for number in range(count)]
    return folder, outputs.holds(inputs.text(paths, size))


@grows(5000)
def small_files(bench, count):
    """A word count of files of 2 KB, each with a map of its own."""
    folder, check = many_files(bench, count, 2000)
    return bench.run(f"{count:,} files", check, job(folder, example="wordcount"))


@grows(2000)
def wide_shuffle(bench, maps):
    """A word count in which each of 200 reducers fetches from every map, on 100 nodes."""
    folder, check = many_files(bench, maps, 20_000)
    work = job(folder, example="wordcount", reducers=200)
    return bench.run(f"{maps:,} maps", check, work, cluster={"racks": 5, "nodes": 100})


@grows(1000)
def fair(bench, count):
    """Jobs of 20 maps and 2 reducers from 50 users, all at once, under Fair on 2 nodes a job."""
    return fair_jobs(bench, count, 2 * count)


def fair_backlog(bench):
    """The same jobs on 200 nodes. Each beats and polls while it waits, so waiting is the work."""
    costs = []
    for count in bench.scaled(100), bench.scaled(1000):
        run = fair_jobs(bench, count, 200)
        job_seconds = sum(each["duration"] for each in bench.summary()["jobs"])
        bench.note(f"the jobs last {job_seconds:,.0f} virtual seconds in all")
        costs.append(run.seconds / job_seconds)
    bench.target("the cost of a job's second grew", costs[1] / costs[0], at_most=MOST_GROWTH / 10)


def fair_jobs(bench, count, nodes):
    sleep = {"example": "sleep", "maps": 20, "reducers": 2, "map_time": {"uniform": [10, 50]}}
    jobs = [sleep | {"user": f"user{number % 50}"} for number in range(count)]
    cluster = {"racks": max(1, nodes // 40), "nodes": nodes, "scheduler": "fair"}
    return bench.run(f"{count:,} jobs, {nodes:,} nodes", None, *jobs, cluster=cluster)


LOG_COMMANDS = {
    "replay --json": ["replay", "LOG", "--json"],
    "replay": ["replay", "LOG"],
    "replay --at": ["replay", "LOG", "--at", "LATE"],
    "replay --task": ["replay", "LOG", "--task", "m_000003"],
    "explain": ["explain", "LOG"],
    "diff": ["diff", "LOG", "LOG"],
    "report": ["report", "LOG", "--out", "report.html"],
    "report --format perfetto": ["report", "LOG", "--format", "perfetto", "--out", "trace.json"],
    "replay --verify": ["replay", "LOG", "--verify"],
}
EVENTS_A_JOB = 10_000


def logs(bench):
    """Every command that reads a log, on 100,000 events and on a million."""
    jobs = bench.scaled(100_000 / EVENTS_A_JOB)
    small, large = (time_log_commands(bench, count) for count in (jobs, 10 * jobs))
    for name in large:
        compare(bench, small[name], large[name])
    allowed = max(5, large["run"].seconds / 10)
    bench.target("seconds to summarise", large["replay --json"].seconds, at_most=allowed)


def time_log_commands(bench, jobs):
    sleep = {"example": "sleep", "maps": 410, "reducers": 0, "map_time": {"uniform": [10, 50]}}
    work = [sleep | {"submit_at": 10 * number} for number in range(jobs)]
    run = bench.run(f"run, {jobs} jobs", None, *work, cluster={"racks": 10, "nodes": 400}, runs=1)
    log = (bench.cwd / "out").rename(bench.folder / f"{jobs}-jobs")
    values = {"LOG": log, "LATE": round(0.9 * bench.summary()["virtual_seconds"])}
    with (log / "events.jsonl").open("rb") as lines:
        events = sum(1 for _ in lines)
    figures = {"run": run}
    for name, words in LOG_COMMANDS.items():
        command = [YARNLAB, *(values.get(word, word) for word in words)]
        figures[name] = bench.time(f"{name}, {events:,}", command, runs=1)
    return figures
