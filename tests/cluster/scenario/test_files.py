import os

import pytest

from cluster.scenario import ScenarioError, from_text, limits


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("books/", ["books/a.txt", "books/b.txt"]),
        ("books/*", ["books/a.txt", "books/b.txt"]),
        ("'books/{b,a}.txt'", ["books/a.txt", "books/b.txt"]),
        ("[map.py, ./books/b.txt]", ["map.py", "books/b.txt"]),
    ],
)
def test_input_is_listed_as_hadoop_lists_it(loaded, folder, written, names):
    [job] = loaded(f"jobs:\n- mapper: cat\n  input: {written}").jobs
    assert job.inputs == tuple((f"/input/{name}", folder / name, 10) for name in names)


def test_paths_outside_the_folder_keep_apart_inside_hdfs(loaded, folder):
    [job] = loaded(
        f"base: books\njobs: [{{mapper: cat, input: [../map.py, {folder}/map.py]}}]"
    ).jobs
    assert [file.name for file in job.inputs] == ["/input/^/map.py", f"/input/^^{folder}/map.py"]


def test_the_home_folder_stays_out_of_hdfs_names(loaded, folder, monkeypatch):
    monkeypatch.setenv("HOME", str(folder / "books"))
    [job] = loaded("jobs: [{mapper: cat, input: ~/a.*}]").jobs
    assert job.inputs == (("/input/~/a.txt", folder / "books/a.txt", 10),)


def test_recursion_ends_at_a_loop_of_links(loaded, folder):
    text = "config: {mapred.input.dir.recursive: true}"
    (folder / "books/more").mkdir()
    (folder / "books/more/c.txt").touch()
    assert loaded(text).jobs[0].inputs[-1].name == "/input/books/more/c.txt"
    (folder / "books/more/loop").symlink_to("..")
    with pytest.raises(ScenarioError, match="folders deep"):
        loaded(text)


@pytest.mark.parametrize(
    ("keys", "files", "jobs"),
    [("", 0, ("etl",)), ("input: books", 2, ()), ("input: [books, output/etl/]", 2, ("etl",))],
)
def test_a_job_reads_an_earlier_jobs_output(loaded, keys, files, jobs):
    first = "{name: etl, input: books, mapper: cat}"
    job = loaded(f"jobs:\n- {first}\n- mapper: cat\n  after: etl\n  {keys}").jobs[1]
    assert (len(job.inputs), job.input_jobs) == (files, jobs)


@pytest.mark.parametrize(
    ("keys", "shipped"),
    [
        ("mapper: cat", {}),
        ("mapper: ./map.py", {"map.py": "map.py"}),
        ("mapper: sh -c 'python3 map.py | sort'", {"map.py": "map.py"}),
        ("mapper: python3 'my map.py'", {"my map.py": "my map.py"}),
        ("mapper: grep -f books/a.txt", {"books": "books"}),
        ("mapper: map.py\n  files: reduce.py#map.py", {"map.py": "reduce.py"}),
        ("mapper: cat\n  files: books/?.txt", {"a.txt": "books/a.txt", "b.txt": "books/b.txt"}),
    ],
)
def test_what_ships(loaded, folder, keys, shipped):
    (folder / "my map.py").touch()
    [job] = loaded(f"jobs:\n- input: books\n  {keys}").jobs
    assert {entry.alias: entry.path for entry in job.cache} == {
        alias: str(folder / name) for alias, name in shipped.items()
    }


@pytest.mark.parametrize(
    ("limit", "cause"),
    [("INPUT_FILES", "input.0: names more than 1 files"), ("TASKS", "input.0: makes more than 1")],
)
def test_too_many_files(loaded, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(ScenarioError, match=cause):
        loaded("jobs: [{mapper: cat, input: [books, gone]}]")


@pytest.mark.parametrize("keys", ["input: books", "input: map.py, files: books/*"])
def test_a_name_that_is_not_utf8_is_refused(loaded, folder, keys):
    (folder / "books" / os.fsdecode(b"caf\xe9")).touch()
    with pytest.raises(ScenarioError, match=r"s.yaml:1: .*books/caf\\xe9 is not UTF-8; rename it"):
        loaded(f"jobs: [{{mapper: cat, {keys}}}]")


@pytest.mark.parametrize("keys", ["python: map.py", "mapper: map.py"])
def test_so_is_a_program_in_a_folder_of_such_a_name(folder, keys):
    odd = folder / os.fsdecode(b"caf\xe9")
    odd.mkdir()
    (odd / "map.py").touch()
    with pytest.raises(ScenarioError, match=r"caf\\xe9/map.py is not UTF-8"):
        from_text(f"jobs: [{{input: {folder}/books, {keys}}}]", odd)
