"""Streaming jobs as people really write them."""

import gzip
import sys

import pytest

from actors.mapreduce.execution import commands
from actors.mapreduce.execution.contract import CacheEntry

PYTHON = f"#!{sys.executable} -S\n"
COUNTERS = {
    "python": (
        PYTHON
        + "import sys\nfor line in sys.stdin:\n for w in line.split(): print(w, 1, sep='\\t')",
        PYTHON + "import sys, itertools\nfor w, g in itertools.groupby(map(str.split, sys.stdin), "
        "lambda p: p[0]): print(w, sum(int(n) for _, n in g), sep='\\t')",
    ),
    "sh": (
        "#!/bin/sh\nwhile read line; do for w in $line; do printf '%s\\t1\\n' $w; done; done",
        "#!/bin/sh\ncut -f1 | uniq -c | while read n w; do printf '%s\\t%s\\n' $w $n; done",
    ),
    "awk": (
        '#!/usr/bin/awk -f\n{ for (i = 1; i <= NF; i++) print $i "\\t1" }',
        '#!/usr/bin/awk -f\n$1 != w { if (n) print w "\\t" n; w = $1; n = 0 } { n += $2 }\n'
        'END { print w "\\t" n }',
    ),
}
LARGE = b"a line of text\n" * 200_000


@pytest.mark.parametrize("language", COUNTERS)
async def test_shipped_scripts_need_no_run_bit(lab, language):
    cache = [
        lab.ship(name, text) for name, text in zip(("m", "r"), COUNTERS[language], strict=True)
    ]
    result = await lab.stream(b"b a\na c a\n", "m", "./r", cache=cache)
    assert result.output == b"a\t3\nb\t1\nc\t1\n"
    assert not (lab.folder / "m").stat().st_mode & 0o111


@pytest.mark.parametrize(
    ("script", "cause", "cure"),
    [
        ("#!/bin/sh\r\ncat\r\n", "CRLF", "dos2unix"),
        ("#!/usr/bin/env python3\r\nprint(1)\r\n", "CRLF", "dos2unix"),
        ("#!/bin/sh\rcat\r", "(CR)", "LF"),
        ("#!/usr/bin/env python3\rprint(1)\r", "(CR)", "LF"),
        ("#!/usr/bin/env python3\nprint(1)\n".encode("utf-16"), "UTF-16", "UTF-8"),
        ("#!/usr/bin/env python3\nprint(1)\n".encode("utf-16-be"), "UTF-16", "UTF-8"),
        ("print(1)\n", "no #! line", "#!/usr/bin/env"),
        ("\ufeff#!/usr/bin/env python3\nprint(1)\n", "byte order mark", "without"),
    ],
)
async def test_a_badly_saved_script_is_explained(lab, script, cause, cure):
    result = await lab.stream(b"a\n", "map.py", cache=[lab.ship("map.py", script)])
    assert all(part in result.failure.diagnostic for part in ("map.py", cause, cure))


async def test_a_utf16_script_is_explained_behind_its_interpreter(lab):
    cache = [lab.ship("map.py", "print(1)\n".encode("utf-16"))]
    result = await lab.stream(b"a\n", "python3 -u map.py", cache=cache)
    assert "map.py is saved as UTF-16" in result.failure.diagnostic


async def test_a_shell_script_needs_no_first_line(lab):
    assert (await lab.stream(b"a\n", "m", cache=[lab.ship("m", "cat\n")])).output == b"a\t\n"


async def test_a_missing_program_is_named(lab):
    result = await lab.stream(b"a\n", "nowhere.py")
    assert (
        "nowhere.py is neither among the job's files nor on the PATH" in result.failure.diagnostic
    )


async def test_head_breaks_the_pipe_on_large_splits_only(lab):
    small = await lab.stream(LARGE[:120_000], "head -n 1")
    assert small.output == b"a line of text\t\n"
    assert small.counters["MAP_INPUT_RECORDS"] == 8000
    for data in (LARGE[:300_000], LARGE):
        (failure,) = {(await lab.stream(data, "head -n 1")).failure for _ in range(3)}
        assert "Broken pipe" in failure.diagnostic


@pytest.mark.parametrize(
    ("data", "output"),
    [
        (b"b\na\n", b"a\t\nb\t\n"),
        (b"\xff\x00\t2\ncaf\xe9\t1\n", b"caf\xe9\t1\n\xff\x00\t2\n"),
        (b"a\rb\r\nc", b"a\t\nb\t\nc\t\n"),
        (b"\n\tv\nk\t1\t2\n", b"\t\n\tv\nk\t1\t2\n"),
    ],
)
async def test_bytes_pass_through(lab, data, output):
    assert (await lab.stream(data)).output == output


async def test_spaces_in_names(lab):
    cache = [lab.ship("my map.sh", '#!/bin/sh\necho "$1|$map_input_file"')]
    result = await lab.stream({"my input.txt": b"a\n"}, "'my map.sh' \"x y\"", cache=cache)
    assert result.output == b"x y|my input.txt\t\n"


def test_commands_split_without_a_shell():
    assert commands.split("""a  b'c d'e "" "x'y" \\n |""") == [
        "a",
        "b",
        "c d",
        "e",
        "x'y",
        "\\n",
        "|",
    ]


async def test_idle_reducers_start_but_are_not_heard(lab):
    data = {"empty": b"", "one": b"k\tv\n"}
    reducer = "sh -c 'cat; echo end; echo reporter:counter:g,n,1 >&2'"
    result = await lab.stream(data, reducer=reducer, reducers=3)
    assert sorted(map(result.read, result.files)) == [b"", b"", b"k\tv\nend\t\n"]
    assert result.counters["g.n"] == 1
    result = await lab.stream(data, reducer="grep k", reducers=3)
    assert sum(bool(each.failure) for each in result.reduces) == 2


async def test_floods_cause_no_deadlock(lab):
    mapper = "sh -c 'yes noise | head -c 9000000 >&2; echo last >&2; yes | head -n 900000; wc -l'"
    result = await lab.stream(LARGE, mapper, "uniq")
    assert result.output == b"200000\t\ny\t\n"
    assert len(result.stderr) < 140_000
    assert result.stderr.endswith("noise\nlast\n")


async def test_exit_codes(lab):
    result = await lab.stream(b"a\n", "sh -c 'echo oops >&2; exit 3'")
    assert "subprocess failed with code 3" in result.failure.diagnostic
    assert (result.stderr, result.counters) == ("oops\n", {})
    result = await lab.stream(b"a\n", "sh -c 'kill -SEGV $$'")
    assert "subprocess failed with code 139" in result.failure.diagnostic
    forgiving = {"stream.non.zero.exit.is.failure": "false"}
    assert (await lab.stream(b"a\n", "sh -c 'cat; exit 3'", conf=forgiving)).output == b"a\t\n"


async def test_a_background_process_does_not_hold_the_attempt(lab):
    assert (await lab.stream(b"a\n", "sh -c 'sleep 600 & cat'")).output == b"a\t\n"


async def test_reporter_lines(lab):
    lines = [
        "counter:g,n,2",
        "status:a",
        "counter:g,n,2",
        "counter:g,n",
        "status: b",
        "counter:g,n,x",
    ]
    data = "".join(f"reporter:{line}\n" for line in lines) + "plain\n"
    result = await lab.stream(data.encode(), "sh -c 'cat >&2'", reducers=0)
    assert (result.counters["g.n"], result.maps[0].status) == (4, "b")
    assert result.stderr.count("Cannot parse reporter line") == 2
    assert "plain\n" in result.stderr
    many = b"".join(b"reporter:counter:g,%d,1\n" % number for number in range(121))
    assert "Too many counters" in (await lab.stream(many, "sh -c 'cat >&2'")).failure.diagnostic


async def test_environment(lab):
    conf = {"my.own-name": "x", "mapreduce.map.env": "A=1,B=$A/2"}
    conf |= {"huge": "x" * 200_000, "binary": "\0"}
    result = await lab.stream(b"", "env", reducers=0, env=(("GIVEN", "y"),), conf=conf)
    seen = dict(line.rstrip("\t").split("=", 1) for line in result.output.decode().splitlines())
    expected = {"my_own_name": "x", "GIVEN": "y", "B": "1/2", "PYTHONHASHSEED": "7"}
    expected |= {"map_input_file": "in.txt", "mapreduce_task_io_sort_mb": "100"}
    assert expected.items() <= seen.items()
    assert not {"PYTEST_CURRENT_TEST", "huge", "binary"} & set(seen)


async def test_side_files_are_copies(lab):
    own = lab.write("own.txt", "mine")
    mapper = f"sh -c 'cd \"$mapreduce_task_output_dir\"; mkdir d; cat > d/side; ln -s {own} link'"
    result = await lab.stream(b"a\n", mapper, reducers=0)
    assert {name: result.read(name) for name in result.files} == {
        "d/side": b"a\n",
        "link": b"mine",
        "part-00000": b"",
    }
    assert not (lab.folder / result.files["link"].path).samefile(own)


async def test_secondary_sort_by_key_fields(lab):
    conf = {
        "stream.map.output.field.separator": ".",
        "stream.num.map.output.key.fields": 2,
        "map.output.key.field.separator": ".",
        "mapred.partitioner.class": "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner",
        "mapred.text.key.partitioner.options": "-k1,1",
        "mapred.output.key.comparator.class": "KeyFieldBasedComparator",
        "mapred.text.key.comparator.options": "-k2,2nr",
    }
    result = await lab.stream(b"a.9.x\nb.1.y\na.10.z.z\nb.1.w\n", reducers=2, conf=conf)
    assert [result.read(name) for name in result.files] == [
        b"b.1\ty\nb.1\tw\n",
        b"a.10\tz.z\na.9\tx\n",
    ]
    assert result.counters["REDUCE_INPUT_GROUPS"] == 3


async def test_input_formats_and_identity_stages(lab):
    identity = "org.apache.hadoop.mapred.lib.IdentityMapper"
    assert (await lab.stream(b"b\na\n", identity, None)).output == b"0\tb\n2\ta\n"
    assert "Type mismatch in key" in (await lab.stream(b"b\n", identity)).failure.diagnostic
    conf = {"mapred.input.format.class": "KeyValueTextInputFormat"}
    assert (await lab.stream(b"b\t1\na\n", identity, conf=conf)).output == b"a\t\nb\t1\n"
    conf = {"stream.map.input.ignoreKey": "false"}
    assert (await lab.stream(b"b\na\n", reducers=0, conf=conf)).output == b"0\tb\n2\ta\n"


async def test_compressed_and_lazy_output(lab):
    conf = {
        "mapred.output.compress": "true",
        "mapred.output.compression.codec": "org.apache.hadoop.io.compress.GzipCodec",
        "mapred.output.format.class": "LazyOutputFormat",
    }
    result = await lab.stream({"in.gz": gzip.compress(b"a\t1\n")}, reducers=3, conf=conf)
    assert list(result.files) == ["part-00002.gz"]
    assert result.output.startswith(b"\x1f\x8b\x08" + bytes(7))  # as Hadoop writes it
    assert gzip.decompress(result.output) == b"a\t1\n"


async def test_aggregate(lab):
    inputs = {
        "LongValueSum:s:t": "1 +2 -7",
        "DoubleValueSum:d": "1e7 0.5",
        "LongValueMax:max": "9 10",
        "LongValueMin:min": "9 10",
        "StringValueMax:smax": "9 10",
        "StringValueMin:smin": "9 10",
        "UniqValueCount:u": "a b a",
        "ValueHistogram:h": "a b a a",
    }
    data = "".join(
        f"{key}\t{value}\n" for key, values in inputs.items() for value in values.split()
    )
    result = await lab.stream(data.encode(), reducer="aggregate", split=150)
    assert result.output.decode().splitlines() == [
        "d\t1.00000005E7",
        "max\t10",
        "min\t9",
        "s:t\t-4",
        "smax\t9",
        "smin\t10",
        "u\t2",
        "h\t2\t1\t3\t3\t2.0\t1.0",
    ]
    assert result.counters["COMBINE_INPUT_RECORDS"] == 20
    for line in (b"no colon\t1", b"Unknown:a\t1", b"LongValueSum:a\t1.5"):
        assert "aggregate" in (await lab.stream(line, reducer="aggregate")).failure.diagnostic


async def test_a_shipped_folder(lab):
    lab.write("lib/words.txt", "shipped\n")
    cache = [CacheEntry("alias", str(lab.folder / "lib"))]
    assert (await lab.stream(b"", "cat alias/words.txt", cache=cache)).output == b"shipped\t\n"
