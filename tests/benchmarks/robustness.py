"""Checks that need large inputs: the same output after a crash, and bounded memory."""

from tests.benchmarks import inputs, outputs
from tests.benchmarks.bench import HERE
from tests.benchmarks.inputs import MB
from tests.benchmarks.throughput import SCRIPTS, book, job

LARGEST_MB = 600


def same_output(bench):
    """The 200 MB word count, as Streaming and as the example, with and without a node crash."""
    path, check = book(bench)
    crash = {
        "faults": [{"when": {"event": "attempt.succeeded", "type": "map"}, "crash": "$node"}],
        "expect": {"events": [{"event": "attempt.scheduled", "why": "rerun"}]},
    }
    apart = {"place": {"am": "node1", "*": "rack2"}}  # so that the crash spares the AM
    for kind, program in ("Streaming", SCRIPTS), ("example", {"example": "wordcount"}):
        for fate, keys in ("no fault", {}), ("node crash", crash):
            bench.run(f"{kind}, {fate}", check, job(path, **program, **apart), runs=1, **keys)


def memory(bench):
    """Inputs of 2 GB: ordinary text, keys that are all distinct, and one huge key group."""
    path, size = bench.folder / "input.txt", bench.scaled(2000 * MB)

    def bounded(name, expected, **keys):
        ours = bench.run(name, outputs.holds(expected), job(path, **keys), runs=1)
        bench.target(
            f"{name}, MB in the largest process", ours.peak("largest_mb"), at_most=LARGEST_MB
        )

    bounded("text, example", inputs.text([path], size), example="wordcount")
    distinct = inputs.records(path, size)
    bounded("distinct keys, example", distinct, example="sort")
    bounded("distinct keys, Streaming", distinct, mapper="cat", reducer="cat")
    one_group = outputs.counted([(b"key", inputs.records(path, size, inputs.one_key).lines)])
    count = "awk '{ key = $1 } END { if (NR) print key \"\\t\" NR }'"
    bounded("one key, Streaming", one_group, mapper="cat", reducer=count)
    bounded("one key, Python", one_group, python=str(HERE / "programs" / "count_values.py"))
