import subprocess
import sys

import pytest

from actors.mapreduce.execution.check import check
from actors.mapreduce.execution.contract import PythonProgram, StreamingProgram
from actors.runtime.configuration import Configuration

CAT = StreamingProgram("cat")
FIELDS = {"mapred.partitioner.class": "KeyFieldBasedPartitioner"}


@pytest.mark.parametrize(
    ("program", "conf", "named"),
    [
        (StreamingProgram("com.example.MyMapper"), {}, "mapper com.example.MyMapper"),
        (
            StreamingProgram("cat", None, "org.apache.hadoop.mapred.lib.LongSumReducer"),
            {},
            "LongSum",
        ),
        (StreamingProgram("''"), {}, "empty command"),
        (CAT, {"mapreduce.job.partitioner.class": "my.own.HashPartitioner"}, "my.own.Hash"),
        (CAT, {"mapred.input.format.class": "SequenceFileInputFormat"}, "SequenceFileInput"),
        (CAT, {"mapred.output.key.comparator.class": "a.Reverse"}, "comparator a.Reverse"),
        (
            CAT,
            {"mapred.output.compress": True, "mapred.output.compression.codec": "a.Lzo"},
            "a.Lzo",
        ),
        (CAT, FIELDS | {"mapred.text.key.partitioner.options": "-k1,1 k2"}, "cannot read 'k2'"),
        (CAT, FIELDS | {"mapred.text.key.partitioner.options": "-k0"}, "count from 1"),
    ],
)
def test_what_cannot_run_is_refused_by_name(program, conf, named):
    with pytest.raises(ValueError, match=named):
        check(program, Configuration(conf))


def test_a_syntax_error_names_its_line(tmp_path):
    (tmp_path / "job.py").write_text("x = 1\ndef mapper(:\n")
    with pytest.raises(ValueError, match=r"job\.py, line 2"):
        check(PythonProgram(str(tmp_path / "job.py"), "job.py"), Configuration())


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_a_job_saved_as_utf16_is_told_so(tmp_path, encoding):
    (tmp_path / "job.py").write_text("x = 1\n", encoding)
    with pytest.raises(ValueError, match=r"job\.py is saved as UTF-16"):
        check(PythonProgram(str(tmp_path / "job.py"), "job.py"), Configuration())


def test_the_emulators_side_imports_no_arrow():
    names = "execution.check", "execution.submit", "records.splits"
    modules = ", ".join(f"actors.mapreduce.{name}" for name in names)
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pyarrow"} & set(loaded)
