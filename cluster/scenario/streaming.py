"""Hadoop Streaming's command line, as a scenario."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from cluster.scenario.document import Document, read_text
from cluster.scenario.errors import Place, ScenarioError, closest
from cluster.scenario.loader import find_scenario
from cluster.scenario.resolver import resolve
from cluster.scenario.scenario import Scenario
from cluster.scenario.settings import ALLOCATION_FILE

_GENERIC = ("-D", "-conf", "-files", "-archives", "-fs", "-jt", "-libjars")
_SWITCHES = ("-lazyOutput", "-verbose", "-debug", "-background")
_TAKE_SEVERAL = ("-input", "-file")
_SINGLE_VALUES = {
    "-mapper": ("mapper",),
    "-combiner": ("combiner",),
    "-reducer": ("reducer",),
    "-numReduceTasks": ("reducers",),
    "-partitioner": ("partitioner",),
    "-inputformat": ("config", "mapred.input.format.class"),
    "-outputformat": ("config", "mapred.output.format.class"),
}
_PATH_LISTS = {
    "input": ("-input",),
    "files": ("-files", "-file", "-cacheFile"),
    "archives": ("-archives", "-cacheArchive"),
}
_NO_TWIN = ("-libjars", "-inputreader", "-io", "-mapdebug", "-reducedebug")
_KNOWN = {
    *_GENERIC, *_SWITCHES, *_SINGLE_VALUES, *_NO_TWIN, "-output", "-cmdenv", "-jobconf",
    *(*flags for flags in _PATH_LISTS.values() ),
}  # fmt: skip
_KEPT_FROM_SCENARIO = (
    "name", "config", "queue", "user", "submit_at", "map_time", "reduce_time", "times",
    "map_memory", "reduce_memory", "data_scale", "place", "speculator",
)  # fmt: skip
_COMMA_OUTSIDE_BRACES = re.compile(r",(?![^{}]*\})")

type Flags = dict[str, list[str]]


def from_command_line(
    arguments: Sequence[str], scenario: str | None = None, seed: int | None = None
) -> tuple[Scenario, Path]:
    """The scenario, and where its output is wanted. `scenario` adds a cluster and faults."""
    flags = _parse(arguments)
    document = _read(scenario) if scenario else Document({"name": "streaming"}, "streaming")
    tree: dict[str, Any] = document.tree
    own = tree.get("jobs") or [{}]
    if not isinstance(own, list) or len(own) > 1 or not isinstance(own[0], dict):
        raise ScenarioError(document.place(("jobs",)), "with `streaming`, it has one job or none")
    kept = {key: own[0][key] for key in _KEPT_FROM_SCENARIO if key in own[0]}
    job: dict[str, Any] = {"name": "streamjob"} | kept
    tree["jobs"] = [job]
    job["mapper"] = "org.apache.hadoop.mapred.lib.IdentityMapper"
    for flag, (key, *inner), value in _job_settings(flags):
        job[key] = {**(job.get(key) or {}), inner[0]: value} if inner else value
        document.note_origin(("jobs", 0, key, *inner), Place(flag))
    if job.get("reducer") == "NONE":
        job.pop("reducers", None)
    for file in flags["-conf"]:
        files = tree["config_files"] = [*_as_list(tree.get("config_files")), file]
        document.note_origin(("config_files", len(files) - 1), Place("-conf"))
    if seed is not None:
        tree["seed"] = str(seed)
    with document.blaming():
        return resolve(document, Path.cwd(), None), Path(_local(flags["-output"][-1]))


def _parse(arguments: Sequence[str]) -> Flags:
    flags: Flags = defaultdict(list)
    words = [*_unglue(word) for word in arguments][::-1]
    while words:
        flag = words.pop()
        if flag not in _KNOWN:
            cause = "is not an option of Hadoop Streaming"
            if not flag.startswith("-"):
                cause = "is a stray word; quote a command that has arguments"
            raise ScenarioError(Place(flag), cause, closest(flag, _KNOWN, cutoff=0.7))
        if flag in _GENERIC and not set(flags) <= set(_GENERIC):
            raise ScenarioError(Place(flag), "Hadoop takes it only before -input and the like")
        if flag not in _SWITCHES and not words:
            raise ScenarioError(Place(flag), "needs a value")
        value = "" if flag in _SWITCHES else words.pop()
        if flag in _NO_TWIN and (flag, value) != ("-io", "text"):
            raise ScenarioError(Place(flag), f"{value} has no twin in yarnlab")
        flags[flag].append(value)
        while flag in _TAKE_SEVERAL and words and not words[-1].startswith("-"):
            flags[flag].append(words.pop())
    for flag in ("-input", "-output"):
        if not any(flags[flag]):
            raise ScenarioError(Place(flag), "is required")
    return flags


def _unglue(word: str) -> tuple[str, ...]:
    return ("-D", word[2:]) if word.startswith("-D") and "=" in word else (word,)


def _job_settings(flags: Flags) -> Iterator[tuple[str, tuple[str, ...], object]]:
    """Each flag that says something of the job, with the keys that lead to it, and its value."""
    for flag, section in (("-D", "config"), ("-jobconf", "config"), ("-cmdenv", "env")):
        for pair in flags[flag]:
            name, equals, value = pair.partition("=")
            if not (name and equals):
                raise ScenarioError(Place(f"{flag} {pair}"), "expected NAME=VALUE")
            yield flag, (section, name), value
    for key, sources in _PATH_LISTS.items():
        lists = (*flags[flag] for flag in sources)
        if paths := [_local(path) for each in lists for path in _COMMA_OUTSIDE_BRACES.split(each)]:
            yield sources[0], (key,), paths
    for flag, keys in _SINGLE_VALUES.items():
        if flags[flag]:
            yield flag, keys, flags[flag][-1]
    if flags["-lazyOutput"]:
        yield "-lazyOutput", _SINGLE_VALUES["-outputformat"], "LazyOutputFormat"
    if flags["-jt"] == ["local"]:
        yield "-jt", ("config", "mapreduce.framework.name"), "local"


def _read(scenario: str) -> Document:
    """The command line's paths start from the current folder, so the file's own are moved."""
    path = find_scenario(scenario)
    document = Document.from_text(read_text(path, str(path)), str(path))
    tree: dict[str, Any] = document.tree
    tree.setdefault("name", "streaming")
    tree.pop("variants", None)
    base = path.parent / str(tree.pop("base", "."))
    if tree.get("config_files"):
        tree["config_files"] = [str(base / str(file)) for file in _as_list(tree["config_files"])]
    if isinstance(config := tree.get("config"), dict) and config.get(ALLOCATION_FILE):
        config[ALLOCATION_FILE] = str(base / str(config[ALLOCATION_FILE]))
    return document


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value] if value else []


def _local(path: str) -> str:
    if path.startswith("file:"):
        return re.sub(r"^file:(//)?", "", path)
    if "://" in path:
        raise ScenarioError(Place(path), "is a URL; yarnlab reads and writes local paths only")
    return path
