"""Input and programs as people really save them give what Hadoop would."""

import bz2
import gzip
import re

import pytest

import cluster
from tests.lab import COMMON

TEXT = "a café\n\nthe\tcafé\n"
UTF8 = TEXT.encode()
COUNTS = "a\t1\ncafé\t2\nthe\t1\n".encode()
JOB = """\
def mapper(offset, line):
    for word in line.split():
        yield word, 1

def reducer(word, counts):
    yield word, sum(counts)
"""
ALIKE = {
    "bom": TEXT.encode("utf-8-sig"),
    "crlf": UTF8.replace(b"\n", b"\r\n"),
    "cr": UTF8.replace(b"\n", b"\r"),
    "no last newline": UTF8.rstrip(),
    "text.gz": gzip.compress(UTF8),
    "BOM.GZ": gzip.compress(TEXT.encode("utf-8-sig")),
    "text.bz2": bz2.compress(UTF8),
    "-a[1], {b}: #2 %20 $c*\n惩.txt": UTF8,
}


@pytest.fixture
def outputs(tmp_path, workers):
    """Saves files, runs jobs on the folder `in`, and gives each job's output."""

    def run(files, jobs):
        (tmp_path / "in").mkdir()
        for name, content in files.items():
            (tmp_path / name).write_bytes(content)
        data = {"base": tmp_path, "jobs": [{"input": "in"} | job for job in jobs]}
        result = cluster.run(data, out=tmp_path / "run", workers=workers)
        assert result.ok
        parts = sorted(result.folder.glob("output/*/part-*"))
        return [part.read_bytes() for part in parts]

    return run


def test_each_form_of_a_text_has_the_same_lines(outputs):
    files = {f"in/{name}": content for name, content in ALIKE.items()}
    jobs = [{"mapper": "cat"}, {"python": "job.py"}, {"example": "wordcount"}]
    lines, *counts = outputs(files | {"job.py": JOB.encode()}, jobs)
    assert lines.decode() == "\t\n" * 8 + "a café\t\n" * 8 + "the\tcafé\n" * 8
    assert counts == ["a\t8\ncafé\t16\nthe\t8\n".encode()] * 2


def test_other_encodings_are_bytes_like_any(outputs):
    """Only WordCount decodes its lines, as Java does."""
    files = {"in/latin-1": b"caf\xe9\n", "in/utf-16": b"\xff\xfea\0\n\0", "job.py": JOB.encode()}
    jobs = [{"mapper": "cat"}, {"python": "job.py"}, {"example": "wordcount"}]
    assert outputs(files, jobs) == [
        b"\0\t\ncaf\xe9\t\n\xff\xfea\0\t\n",
        b"\0\t1\ncaf\xe9\t1\n\xff\xfea\0\t1\n",
        "\0\t1\ncaf\ufffd\t1\n\ufffd\ufffda\0\t1\n".encode(),
    ]


def test_python_takes_programs_saved_on_windows(outputs):
    programs = {name: (COMMON / name).read_text() for name in ("map.py", "reduce.py")}
    files = {
        name: text.replace("\n", "\r\n").encode("utf-8-sig")
        for name, text in (programs | {"job.py": JOB}).items()
    }
    jobs = [{"mapper": "python3 map.py", "reducer": "python3 reduce.py"}, {"python": "job.py"}]
    assert outputs(files | {"in/text": UTF8}, jobs) == [COUNTS] * 2


def test_a_speculator_saved_as_utf16_is_told_so(outputs):
    files = {"in/text": UTF8, "mine.py": "class Mine: ...\n".encode("utf-16")}
    with pytest.raises(cluster.ScenarioError, match=r"mine\.py: is saved as UTF-16"):
        outputs(files, [{"mapper": "cat", "speculator": "mine.py:Mine"}])


def test_a_mapper_knows_its_input_file(outputs):
    job = b"""
def mapper(offset, line, context):
    yield context.input_file, ""

def reducer(file, values, context):
    yield file, repr(context.input_file)
"""
    [output] = outputs({"in/a": b"x", "in/b": b"y", "job.py": job}, [{"python": "job.py"}])
    assert re.fullmatch(rb"(hdfs://namenode/\S*in)/a\tNone\n\1/b\tNone\n", output)
