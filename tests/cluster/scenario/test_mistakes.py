"""Each mistake is reported at its line, with its cause."""

import pytest

from cluster.scenario import ScenarioError, from_data, from_text, limits, load

JOB = "jobs:\n- name: a\n  input: books\n  mapper: cat\n"
SLEEPS = "jobs: [{name: a, example: sleep}, {name: b, example: sleep}]\n"
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
TOWER = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(40))

MISTAKES = [
    # YAML
    ("seed: 1\nseed: 2", 2, "duplicate key 'seed', first given on line 1"),
    ("cluster:\n\tracks: 1", 2, "indent with spaces"),
    ("jobs:\n- {mapper: cut -d, -f1}", 2, "quote a value that holds a comma"),
    ("jobs:\n- input: *.txt", 2, "quote a value that starts with *"),
    ("seed: !!python/object:os.system x", 1, "expected a whole number"),
    ("description: !important", 1, "quote a value that starts with !"),
    ("seed:\xa01\nname: x", 2, "line 1 has a no-break space"),
    ("seed: 1\n---\nseed: 2", 3, "second YAML document"),
    ("seed: 1\nname: \x01", 2, "not YAML"),
    ("description: >\n \n  a\n", 3, "not YAML: more indented"),
    ("seed: " + "[" * 500, 1, "nested more than 32"),
    (LAUGHS, 16, "aliases expand to more than"),
    (TOWER, 32, "nested more than 32"),
    # Keys and values
    ("seed: 1\nfalts: []", 2, "unknown key 'falts'; did you mean 'faults'?"),
    ("mapreduce.task.timeout: 5", 1, "goes under `config`"),
    ("cluster:\n  scheduler: fiar", 2, "did you mean 'fair'?"),
    ("cluster:\n  racks: 0", 2, "cluster.racks: must be greater than or equal to 1"),
    ("cluster: {racks: 1000, nodes_per_rack: 1000}", 1, "from 1 to 50,000 nodes"),
    ("cluster:\n  nodes:\n    rack1: 2", 3, "already stands for something else"),
    ("cluster:\n  memory: 8", 2, "8 MB is less than the smallest container"),
    ("stop_at: 2 years", 1, "not a duration"),
    ("stop_at: 31d", 1, "30 days"),
    ("name: ../up", 1, "cannot be a name"),
    ("config:\n  a: b\n  dfs.blocksize: big", 3, "dfs.blocksize: 'big' is not a size"),
    ("config:\n  a: ${b}\n  b: x${a}", 2, "without end"),
    ("config:\n  a: " + "${a}" * 50, 2, "expands to over"),
    # Jobs
    ("jobs: []", 1, "at least 1"),
    ("jobs:\n- name: a\n  input: books", 2, "jobs.a: a job needs `mapper`"),
    ("jobs:\n- mapper: cat", 2, "`input` is missing"),
    ("jobs:\n- mapper: cat\n  input: book", 3, "did you mean 'books'?"),
    ("jobs:\n- mapper: cat\n  input: .", 3, "input.dir.recursive"),
    ("jobs:\n- mapper: cat\n  input: books/_SUCCESS", 3, "hidden from Hadoop"),
    ("jobs:\n- mapper: cat\n  input: hdfs://nn/data", 3, "local paths only"),
    ("jobs:\n- mapper: cat\n  input: x" + "{a,b}" * 40, 3, "1,000 alternatives"),
    ("jobs:\n- mapper: cat\n  input: x" + "{a}" * 2000, 3, "4,096 characters"),
    ("jobs:\n- example: grep\n  input: books", 2, "`pattern` go together"),
    ("jobs:\n- example: sleep\n  maps: 1000000", 2, "the limit is 1,000,000"),
    ("jobs:\n- example: grep\n  input: books\n  pattern: (", 4, "not a regular expression"),
    ("jobs:\n- input: books\n  python: map.py", 3, "map.py, line 1"),
    (JOB + "  reducer: com.acme.SumReducer", 5, "no twin"),
    (JOB + "  partitioner: com.acme.ByMonth", 5, "no twin"),
    (JOB + "  example: sort", 5, "not both"),
    (JOB + "  reducer: python3 reduse.py", 5, "did you mean 'reduce.py'?"),
    (JOB + "  files: [map.py#../x]", 5, "plain file name"),
    (JOB + "  files: [map.py#x, reduce.py#x]", 5, "two files are called x"),
    (JOB + "  map_time: {lognormal: {median: 1s}}", 5, "takes median and sigma"),
    (JOB + "  map_time: {gauss: 1}", 5, "unknown distribution"),
    (JOB + "  times:\n    m_3: 1s", 6, "did you mean 'm_000003'?"),
    (JOB + "  place: {am: node7}", 5, "unknown node, group or rack 'node7'"),
    (JOB + "  speculator: lates", 5, "did you mean 'late'?"),
    (JOB + "  queue: prod", 5, "prod"),
    (JOB + "  after: b", 5, "unknown job 'b'"),
    (JOB + "  after: b\n- {name: b, after: a, mapper: cat}", 5, "a after b after a"),
    (JOB + "- {name: A, example: sleep}", 5, "two jobs are called A"),
    # Faults
    ("faults:\n- at: 1s", 2, "a fault needs one of"),
    ("faults:\n- crash: node1\n  pause: node2", 3, "a list item each"),
    ("faults:\n- slow: node1", 2, "needs `factor`"),
    ("faults:\n- crash: node1\n  factor: 2", 3, "does not take `factor`"),
    ("faults:\n- crash: node1\n  signal: TERM", 2, "only a process"),
    ("faults:\n- {slow: m_*, factor: 2, only: cpu}", 2, "slows as a whole"),
    ("faults:\n- crash: am\n  for: 2s", 2, "never comes back"),
    ("faults:\n- kill: words\n  for: 2s", 3, "cannot be undone"),
    ("faults:\n- crash: rm\n  at: 1s\n  when: node.lost", 4, "not both"),
    ("faults:\n- crash: rm\n  times: always", 3, "`when`, which is missing"),
    ("faults:\n- pause: nod2", 2, "faults.0.pause: unknown target 'nod2'; did you mean 'node2'?"),
    ("faults:\n- fail: node2", 2, "needs an attempt or an AM"),
    ("faults:\n- drop: heartbeat", 2, "unknown kind of message"),
    ("faults:\n- crash: $node", 2, "needs a `when`"),
    ("faults:\n- when: node.lost\n  crash: $nod", 3, "did you mean '$node'?"),
    ("faults:\n- when: node.lost\n  fail: $node", 3, "$node is a node"),
    ("faults:\n- when: {event: node.lost, node: $node}\n  crash: rm", 2, "no meaning here"),
    (SLEEPS + "faults:\n- crash: am", 3, "say whose am: a/am"),
    # Expectations
    ("expect:\n  jobs: {word: FAILED}", 2, "did you mean 'words'?"),
    ("expect:\n  jobs: {words: failed}", 2, "did you mean 'FAILED'?"),
    ("expect:\n  jobs: {words: {output: nowhere}}", 2, "no such folder"),
    ("expect:\n  violations: [livenes]", 2, "did you mean 'liveness'?"),
    ("expect:\n  events:\n  - event: attempt.kiled", 3, "did you mean 'attempt.killed'?"),
    ("expect:\n  events:\n  - event: node.lost\n    nod: x", 4, "did you mean 'node'?"),
    ("expect:\n  events:\n  - event: node.lost\n    node: node9", 4, "'node9'"),
    ("expect:\n  events:\n  - event: node.lost\n    t: soon", 4, "not a number"),
    ("expect:\n  events:\n  - {event: attempt.failed, attempt: m_000001}", 3, "is a task"),
    ("expect:\n  events:\n  - {event: attempt.failed, type: MAP}", 3, "did you mean 'map'?"),
    ("expect:\n  events:\n  - {event: node.lost, count: 1, min: 1}", 3, "not both"),
]


@pytest.mark.parametrize(("text", "line", "cause"), MISTAKES, ids=[row[2] for row in MISTAKES])
def test_mistake(loaded, folder, text, line, cause):
    with pytest.raises(ScenarioError) as caught:
        loaded(text)
    assert (caught.value.file, caught.value.line) == (str(folder / "s.yaml"), line)
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", ":1: a scenario is a YAML mapping"),
        (b"seed: 1\nname: caf\xe9", ":2: is not UTF-8"),
        (b"#" * (16 << 20) + b"\n", "larger than 16 MB"),
    ],
    ids=["empty", "latin-1", "huge"],
)
def test_unreadable_files(folder, content, cause):
    (folder / "s.yaml").write_bytes(content)
    with pytest.raises(ScenarioError, match=cause):
        load(folder / "s.yaml")


def test_control_characters_stay_out_of_messages():
    with pytest.raises(ScenarioError) as caught:
        from_text('"\\e[2J": 1')
    assert str(caught.value).isprintable()


def test_the_count_ahead_of_reading_takes_no_key_for_a_value(monkeypatch):
    text = "# " + "," * 100_000 + "\njobs:\n- {example: sleep, maps: 1}\nseed: 1"
    monkeypatch.setattr(limits, "VALUES", 6)
    assert from_text(text).seed == 1
    monkeypatch.setattr(limits, "VALUES", 5)
    with pytest.raises(ScenarioError, match=":4: has more than"):
        from_text(text)


def test_too_many_jobs_in_data():
    with pytest.raises(ScenarioError, match="jobs: has more than 10,000 items"):
        from_data({"jobs": [{"example": "sleep"}] * 10_001})
