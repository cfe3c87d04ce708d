"""Benchmarks in which the data is the work, against other engines."""

from tests.benchmarks import inputs, outputs, peers
from tests.benchmarks.bench import CORES, HERE, YARNLAB
from tests.benchmarks.inputs import MB
from tests.conformance.hadoop.install import EXAMPLES, STREAMING

MAPPER, REDUCER = (HERE / "programs" / name for name in ("map.py", "reduce.py"))
SCRIPTS = {"mapper": MAPPER.name, "reducer": REDUCER.name, "files": [str(MAPPER), str(REDUCER)]}
REDUCERS = 4


def book(bench):
    path = bench.folder / "book.txt"
    return path, outputs.holds(inputs.text([path], bench.scaled(200 * MB)))


def hadoop(bench, name, check, path, *command, reducers=REDUCERS, buffers=(16, 100)):
    """Times local mode with each size of sort buffer, so that the best can be the peer."""
    for size in buffers:
        words = peers.hadoop_local(bench.folder, path, *command, reducers=reducers, buffer_mb=size)
        yield bench.time(f"Hadoop {name}, {size} MB buffer", words, check)


def streaming(bench):
    """A Streaming word count of 200 MB, with the same two scripts, 4 reducers and no combiner."""
    path, check = book(bench)
    flags = ["-input", path, "-output", "out", "-numReduceTasks", REDUCERS]
    scripts = ["-mapper", MAPPER, "-reducer", REDUCER]
    shipped = ["-files", f"{MAPPER},{REDUCER}", "-mapper", MAPPER.name, "-reducer", REDUCER.name]
    ours = bench.time("yarnlab", [YARNLAB, "streaming", *shipped, *flags], check)
    others = [
        bench.time("mrjob local", peers.mrjob(path, MAPPER, REDUCER), check),
        *hadoop(bench, "Streaming", check, path, [STREAMING], *flags, *scripts),
        bench.time("Madoop", peers.madoop(*flags, *scripts), check),
    ]
    bench.outrun(ours, others, at_least=2)


def wordcount(bench):
    """The wordcount example on the same file, against Hadoop's in Java."""
    path, check = book(bench)
    ours = bench.run("yarnlab", check, job(path, example="wordcount"))
    command = [EXAMPLES, "wordcount"], path, "out"
    others = hadoop(bench, "wordcount", check, path, *command, buffers=(4, 16, 100))
    bench.outrun(ours, others, at_least=3)


def sort(bench):
    """The sort example on 500 MB of distinct 100-byte records, against Hadoop's two sorts."""
    path = bench.folder / "records.txt"
    check = outputs.holds(inputs.records(path, bench.scaled(500 * MB)))
    ours = bench.run("yarnlab", check, job(path, example="sort"))
    as_text = [
        *("-inFormat", "org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat"),
        *("-outFormat", "org.apache.hadoop.mapreduce.lib.output.TextOutputFormat"),
        *("-outKey", "org.apache.hadoop.io.Text", "-outValue", "org.apache.hadoop.io.Text"),
        *("-r", CORES),
    ]
    others = []
    for name, flags in ("sort", as_text), ("terasort", []):
        command = [EXAMPLES, name], *flags, path, "out"
        others += hadoop(bench, name, check, path, *command, reducers=CORES, buffers=(16, 400))
    bench.outrun(ours, others, at_least=2)


def job(path, **keys):
    return {"input": str(path), "reducers": REDUCERS, **keys}
