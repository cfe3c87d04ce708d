import re
from collections import Counter

import pytest

from actors.mapreduce.execution.submit import example
from actors.runtime.workers import Workers
from tests.actors.mapreduce.execution.harness import Lab

TEXT = b" the cat\tsat \n\non the\x0bmat\r\ncaf\xe9 the caf\xc3\xa9\n"


def table(counts):
    return b"".join(b"%b\t%d\n" % pair for pair in sorted(counts.items()))


async def test_wordcount_example(lab):
    words = re.findall(rb"[^ \t\r\n]+", TEXT.decode(errors="replace").encode())
    result = await lab.run(example("wordcount"), {"a": TEXT, "b": b"\n", "c": b""}, split=12)
    assert list(result.files) == ["part-r-00000"]
    assert result.output == table(Counter(words))


async def test_sort_example(lab):
    result = await lab.run(example("sort"), TEXT * 2, split=30)
    assert result.output == b"".join(line + b"\n" for line in sorted(TEXT.splitlines() * 2))


async def test_grep_example(lab):
    result = await lab.run(
        example("grep"), TEXT * 2, conf={"mapreduce.mapper.regex": "(.)at"}, split=9
    )
    assert result.output == b"cat\t2\nmat\t2\nsat\t2\n"
    assert "mapreduce.mapper.regex" in (await lab.run(example("grep"), TEXT)).failure.diagnostic


async def test_keys_and_values_keep_their_types(lab):
    source = """
import collections, numpy
Point = collections.namedtuple("Point", "x y")
def mapper(offset, line):
    seen = []
    for value in eval(line):
        seen.append(value)
        yield ("n", 10 - offset), value
    yield ["n", numpy.int8(100)], seen
    seen.clear()
def reducer(key, values):
    yield key, repr(list(values))
"""
    result = await lab.python(
        source, b"1,\n2.5, None, 2**70, b'\\xff', True, Point(1, 2)\n", split=2
    )
    many = r"2.5, None, 1180591620717411303424, b'\xff', True, Point(x=1, y=2)"
    assert result.output.decode() == f"n\t7\t[{many}]\nn\t10\t[1]\nn\t100\t[[1], [{many}]]\n"


async def test_map_only_output(lab):
    source = "def mapper(_, line): return [(line, None), (None, 1.5), (None, None), (1, [2])]"
    result = await lab.python(source, b"caf\xe9\n", reducers=0)
    assert result.read("part-m-00000") == b"caf\xe9\n1.5\n1\t[2]\n"


async def test_setup_cleanup_counters_partitioner_and_side_files(lab):
    source = """
def setup(context):
    global total, side
    total = int(context.conf["start"])
    side = open(context.output_dir / f"side-{context.is_map}-{context.partition}", "w")
def mapper(offset, line, context):
    global total
    total += int(line)
    context.count("lines", "seen")
    side.write(line)
    yield int(line), line
def partitioner(key, reducers):
    return key // 10 % reducers
def cleanup(task):
    task.status("done")
    if task.is_map:
        return total, "total"
"""
    result = await lab.python(source, b"9\n12\n-1\n", reducers=2, conf={"start": 100})
    assert result.read("part-r-00000") == b"9\t9\n120\ttotal\n"
    assert result.read("part-r-00001") == b"-1\t-1\n12\t12\n"
    assert result.read("side-True-0") == b"912-1"
    assert (result.counters["lines.seen"], result.maps[0].status) == (3, "done")


async def test_a_batch_may_be_of_any_arrow_type(lab):
    source = """
import pyarrow as pa
class Own(pa.ExtensionType):
    def __init__(self):
        super().__init__(pa.int8(), "own")
    def __arrow_ext_serialize__(self):
        return b""
    @classmethod
    def __arrow_ext_deserialize__(cls, storage, serialized):
        return cls()
def map_batch(offsets, lines):
    yield pa.array(["a"], pa.large_string()), pa.array([1], pa.uint64())
    yield pa.array(["b"]), Own().wrap_array(pa.array([2], pa.int8()))
"""
    assert (await lab.python(source, b"x\n")).output == b"a\t1\nb\t2\n"


async def test_batch_form(lab):
    source = """
import pyarrow as pa, pyarrow.compute as pc
def map_batch(offsets, lines):
    yield pc.binary_length(lines), offsets.to_numpy() / 2
    yield [1], pa.array([None], pa.float64())
def reduce_batch(keys, values):
    return keys, values
"""
    assert (await lab.python(source, b"aa\nb\ncc\n")).output == b"1\t[1.5, None]\n2\t[0.0, 2.5]\n"


@pytest.mark.parametrize(
    ("body", "diagnostic", "exit_code"),
    [
        ("1 / 0", "job.py, line 4, in mapper: ZeroDivisionError: division by zero", None),
        ("open(os.getcwd() + '/x')", "No such file or directory: '<attempt>/work/x'", None),
        ("raise ValueError(object())", "ValueError: <object object>", None),
        ("sys.exit(0)", "SystemExit: 0", None),
        ("return ['word']", "yield (key, value) pairs", None),
        (
            "return [(1, 1), ('a', 1)]",
            "Type mismatch in key from map: expected int, received str",
            None,
        ),
        ("return [({}, 1)]", "a key must be", None),
        ("os._exit(0)", "exit code 0", 0),
        ("ctypes.string_at(0)", "exit code 139 (SIGSEGV)", 139),
    ],
)
async def test_a_failure_is_its_attempts_alone(lab, body, diagnostic, exit_code):
    source = f"""import ctypes, os, sys
def mapper(offset, line):
    if line == "bad":
        print("last words", file=sys.stderr); {body}
"""
    result = await lab.python(source, {"a": b"bad\n", "b": b"good\n"})
    assert diagnostic in result.failure.diagnostic
    assert result.failure.exit_code == exit_code
    assert "last words" in result.stderr
    assert not result.maps[1].failure


async def test_a_failure_says_how_far_the_map_got(lab):
    result = await lab.python("def mapper(_, line): int(line)", b"1\n" * 29 + b"x\n" + b"1\n" * 70)
    assert result.failure.progress == pytest.approx(0.3)


async def test_a_value_that_cannot_be_written_is_the_jobs_fault(lab):
    source = "class Odd:\n def __str__(self): 1 / 0\ndef mapper(_, line): yield line, Odd()"
    assert "ZeroDivisionError" in (await lab.python(source, b"a\n")).failure.diagnostic


async def test_an_illegal_partition(lab):
    source = "def mapper(_, line): yield line, 1\ndef partitioner(key, reducers): return reducers"
    result = await lab.python(source, b"a\n", reducers=2)
    assert result.failure.diagnostic == "Illegal partition for 'a' (2)"


async def test_attempts_share_no_state_and_own_their_module_names(lab):
    lab.write("cluster.py", "seen = []")
    shipped = lab.ship("elsewhere/actors.py", "name = 'mine'")
    source = """
import actors, cluster, json
def mapper(offset, line):
    cluster.seen.append(line)
    yield actors.name, (len(cluster.seen), hasattr(json, "touched"))
    json.touched = True
"""
    cache = [type(shipped)("actors.py", shipped.path)]
    result = await lab.python(source, b"a\nb\nc\n", split=1, cache=cache, reducers=0)
    assert result.output == b"mine\t1\tFalse\n" * 3
    assert not list(lab.folder.rglob("__pycache__"))


async def test_the_guard_stops_loops_but_not_slow_progress(tmp_path):
    source = """import time
def mapper(offset, line):
    while line == "loop": pass
    time.sleep(0.05)
"""
    with Workers(2, guard_seconds=1) as workers:
        result = await Lab(workers, tmp_path).python(source, {"a": b"loop\n", "b": b"slow\n" * 30})
    assert [each.failure and each.failure.guard for each in result.maps] == [True, None]
