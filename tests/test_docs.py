"""The docs' examples work, and their links lead somewhere.

A block with a title is a file to save. Of the others, by language:

    sh, python  run in the page's order; a line may end in `# exits with N`
    text        if it starts with `$ `, a command to run and lines that it prints
    console     takes too long, so its experiments are only set up
    yaml        a scenario to run, or a part of one to load
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from cluster.cli import app
from cluster.experiments import common
from cluster.scenario import bundled_scenarios, from_text, load
from tests.lab import COMMON, ROOT, TALES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
EXITS_WITH = re.compile(r"^(.*) # exits with (\d).*", re.MULTILINE)


def blocks(page, *languages):
    found = BLOCK.findall(page.read_text())
    return [text for language, title, text in found if language in languages and not title]


def pages_with(*languages):
    pages = [page for page in PAGES if blocks(page, *languages)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def shell(script):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["sh", "-ec", script], env=env, capture_output=True, text=True)
    assert done.returncode == 0, script + done.stdout + done.stderr
    return done.stdout


@pages_with("sh", "python")
def test_a_reader_can_follow_the_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tests").symlink_to(ROOT / "tests")  # some read the clone's histories
    for language, title, text in BLOCK.findall(page.read_text()):
        if title:
            (tmp_path / title).write_text(text)
        elif language == "python":
            exec(compile(text, page.name, "exec"), {})
        elif language == "sh" and not text.startswith("make "):
            shell(EXITS_WITH.sub(r"s=0; \1 || s=$?; test $s = \2", text))
        elif language == "text" and text.startswith("$ "):
            command, *shown = text.removeprefix("$ ").splitlines()
            printed = shell(command).splitlines()
            assert [line for line in shown if line not in ("...", *printed)] == []


@pages_with("yaml")
def test_scenarios_run_and_their_parts_load(page, tmp_path, lab):
    (tmp_path / "books").mkdir()
    for number in range(4):
        (tmp_path / f"books/{number}.txt").write_text(TALES.read_text()[:1000])
    for program in ("map.py", "reduce.py"):
        shutil.copy(COMMON / program, tmp_path)
    for language, title, text in BLOCK.findall(page.read_text()):
        if language == "xml":
            (tmp_path / title).write_text(text)
    for text in blocks(page, "yaml"):
        if re.search("^jobs:", text, re.MULTILINE):
            lab.check(text, folder=tmp_path)
            continue
        queue = "dev" if "root.dev" in text else "default"
        whole = f"{text}jobs: [{{name: words, input: books, mapper: map.py, queue: {queue}}}]"
        scenario = from_text(whole, tmp_path)
        assert scenario.notices == ()
        for variant in scenario.spec.variants:
            from_text(whole, tmp_path, variant=variant)


class ReadyToRun(Exception):
    """The command line is parsed, and each scenario of its grid is loaded."""


def long_experiments():
    lines = "".join(text for page in PAGES for text in blocks(page, "console"))
    return re.findall(r"^\$ yarnlab (.*)", lines.replace("\\\n", ""), re.MULTILINE)


@pytest.mark.parametrize("command", long_experiments(), ids=lambda command: command[:30])
def test_a_long_experiment_can_start(command, monkeypatch):
    def stop(scenarios, options):
        assert [notice for each in scenarios for notice in each.notices] == []
        raise ReadyToRun

    monkeypatch.setattr(common, "open_executor", stop)
    with pytest.raises(ReadyToRun):
        app(shlex.split(command), standalone_mode=False)


def test_the_sample_event_has_the_fields_of_a_real_one():
    [shown] = map(json.loads, blocks(ROOT / "docs/log.md", "json"))
    events = map(json.loads, (ROOT / "logs/sample/events.jsonl").read_text().splitlines()[1:])
    assert list(shown) == list(next(each for each in events if each["event"] == shown["event"]))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_paths_modules_and_make_targets_exist(page):
    text, commands = page.read_text(), "".join(blocks(page, "sh", "console", "text"))
    paths = re.findall(r"`((?:actors|cluster|tests|scenarios)/[\w./-]*)`", text)
    modules = re.findall(r"python -m ((?:cluster|tests)[\w.]*)", text)
    targets = re.findall(r"`make (\w+)", text) + re.findall(r"(?m)^(?:\$ )?make (\w+)", commands)
    assert [path for path in paths if not (ROOT / path).exists()] == []
    assert [module for module in modules if not find_spec(module)] == []
    assert [name for name in targets if f"\n{name}:" not in (ROOT / "Makefile").read_text()] == []


def anchors(page):
    headings = re.findall(r"^#+ (.+)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", BLOCK.sub("", page.read_text())):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_table_of_incidents_names_their_variants():
    table = (ROOT / "docs/recovery.md").read_text().split("## Bundled incidents")[1].split("##")[0]
    rows = re.findall(r"^\| `(\S+)` \|.*\|(.*)\|$", table, re.MULTILINE)
    assert len(rows) > 12
    for name, variants in rows:
        assert name in bundled_scenarios()
        assert re.findall(r"`(\S+)`", variants) == list(load(name).spec.variants)
