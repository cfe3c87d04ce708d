import hashlib
import shutil

import msgspec
import pytest

import cluster
from cluster.history.header import Header
from cluster.history.reader import Log, LogError
from cluster.history.summary import summarize
from cluster.scenario import load

SCENARIO = {"jobs": [{"name": "nap", "example": "sleep", "maps": 12, "reducers": 2}]}


@pytest.fixture(scope="module")
def lines(tmp_path_factory, workers):
    result = cluster.run(SCENARIO, out=tmp_path_factory.mktemp("run"), workers=workers)
    return result.log.path.read_bytes().splitlines(keepends=True)


@pytest.fixture
def saved(tmp_path):
    def save(*parts):
        (tmp_path / "events.jsonl").write_bytes(b"".join(parts))
        return Log.open(tmp_path)

    return save


def test_a_log_cut_off_mid_line_opens_up_to_its_last_whole_event(lines, saved):
    log = saved(*lines[:100], lines[100][:40])
    summary = summarize(log)
    assert log.cut_off
    assert [event["seq"] for event in log] == list(range(1, 100))
    assert (summary.ok, summary.ended, summary.jobs[0].state) == (False, "cut_off", "UNFINISHED")
    assert summary.violations == ()


def test_a_record_is_its_line(lines, saved):
    assert [msgspec.json.encode(each) + b"\n" for each in saved(*lines)] == lines[1:]


def test_what_comes_before_the_damage_can_be_read(lines, saved):
    log, seen = saved(*lines[:100], b"?\n"), []
    with pytest.raises(LogError, match=r"events\.jsonl:101: "):
        log.play(seen.append)
    assert len(seen) == 99


def test_a_header_alone_is_a_log_with_no_events(lines, saved):
    assert summarize(saved(lines[0])).events == 0


def test_line_endings_change_nothing(lines, saved):
    clean = list(saved(*lines))
    log = saved(b"".join(lines).replace(b"\n", b"\r\n").rstrip())
    assert not log.cut_off
    assert list(log) == clean


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b'{"level": "info"}\n', "is not a yarnlab log"),
        (b"\x1f\x8b\x08\x00\xff\xfe", "is not a yarnlab log"),
        (b'{"yarnlab_log":2,"all":"new"}\n', "has log format 2"),
        (b'{"yarnlab_log":1,"version":"0', "the header is damaged"),
    ],
)
def test_what_is_not_a_log_of_ours_is_refused(content, cause, saved):
    with pytest.raises(LogError, match=f"events.jsonl:1: {cause}"):
        saved(content)


def test_a_folder_with_no_log_is_refused(tmp_path):
    with pytest.raises(LogError, match=r"events\.jsonl: cannot be read: No such file"):
        Log.open(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"job":', b'"job"', "the line is damaged"),
        (b'"job":"nap",', b"", "missing required field `job`"),
        (b'"job":"nap"', b'"job":"n\xffp"', "the line is damaged"),
        (b'"job":"nap"', b'"job":7', "Expected `str`"),
        (b'"job":"nap"', b'"job":"other"', "names 'other'"),
        (b"attempt.launched", b"attempt.lunched", "attempt.lunched"),
        (b'"seq":', b'"seq":9', "expected event"),
        (b'"t":', b'"t":-', "time runs back"),
        (b',"actor"', b'e300,"actor"', r"<= .* at `\$.t`"),
    ],
)
def test_a_damaged_line_is_named(old, new, cause, lines, saved):
    at = next(n for n, line in enumerate(lines) if b"attempt.launched" in line)
    log = saved(*lines[:at], lines[at].replace(old, new), *lines[at + 1 :])
    with pytest.raises(LogError, match=f"events.jsonl:{at + 1}: .*{cause}"):
        summarize(log)


@pytest.mark.parametrize(("event", "field"), [("am.started", "am"), ("job.submitted", "maps")])
def test_a_count_that_would_take_for_ever_is_damage(event, field, lines, saved):
    at = next(n for n, line in enumerate(lines) if event.encode() in line)
    line = msgspec.json.encode(msgspec.json.decode(lines[at]) | {field: 10**15})
    with pytest.raises(LogError, match=rf"events.jsonl:{at + 1}: .*`\$.{field}`"):
        list(saved(*lines[:at], line))


def test_a_map_that_is_no_map_is_named(lines, saved):
    at = next(n for n, line in enumerate(lines) if b"shuffle.fetched" in line)
    log = saved(*lines[:at], lines[at].replace(b'"maps":[', b'"maps":["x",'))
    with pytest.raises(LogError, match=f"events.jsonl:{at + 1}: this event names 'x'"):
        summarize(log)


def test_a_field_that_the_event_does_not_have_reaches_no_fold(lines, saved):
    log = saved(lines[0], lines[1].replace(b'"seq"', b'"targets":7,"seq"'))
    assert list(log) == [msgspec.json.decode(lines[1])]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"scenario":{"name":"scenario",', b'"scenario":{', "no name"),
        (b'"jobs":[', b'"expect":{"jobs":{"nap":{"output":"want"}}},"jobs":[', "no digests"),
        (b'"jobs":[', b'"jobs":[{"name":"nap","example":"sleep"},', "one name"),
    ],
)
def test_a_header_that_readers_cannot_rely_on_is_refused(old, new, cause, lines, saved):
    with pytest.raises(LogError, match=f"events.jsonl:1: the header is damaged: .*{cause}"):
        saved(lines[0].replace(old, new))


def test_an_error_holds_no_control_codes(tmp_path):
    with pytest.raises(LogError, match=r"run\\x1b\[2J: cannot be read"):
        Log.open(tmp_path / "run\x1b[2J")


def test_the_header_depends_on_contents_and_not_on_place(tmp_path, monkeypatch):
    here, there = tmp_path / "a", tmp_path / "b"
    (here / "lib/__pycache__").mkdir(parents=True)
    (here / "want").mkdir()
    for name in ("in.txt", "map.sh", "lib/util.py", "want/part-00000"):
        (here / name).write_text(name)
    (here / "s.yaml").write_text(
        "jobs: [{name: j, input: in.txt, mapper: map.sh, files: [lib]}]\n"
        "expect: {jobs: {j: {output: want}}}"
    )
    shutil.copytree(here, there)
    (there / "lib/__pycache__/util.pyc").write_text("left by an import")
    header = Header.of(load(here / "s.yaml"))
    monkeypatch.chdir(there)
    assert msgspec.json.encode(Header.of(load("s.yaml"))) == msgspec.json.encode(header)

    def digest(name):
        return hashlib.sha256(name.encode()).hexdigest()

    assert header.inputs == {"/input/in.txt": digest("in.txt")}
    assert header.programs == {"j/lib/util.py": digest("lib/util.py"), "j/map.sh": digest("map.sh")}
    assert header.expected_outputs == {"j": {"part-00000": digest("want/part-00000")}}
    assert (header.bundled, Header.of(load("straggler")).bundled) == (None, "straggler")
