"""Runs scenarios for tests, in memory or through the real command."""

import asyncio
import contextlib
import os
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import psutil

from cluster.history.header import Header
from cluster.history.summary import Summarizer, Summary
from cluster.runner.runner import execute
from cluster.scenario import Scenario, from_data, from_text, matches, parse_pattern

ROOT = Path(__file__).parents[1]
COMMON = ROOT / "scenarios" / "common"
TALES = COMMON / "tales.txt"
YARNLAB = [sys.executable, "-P", "-c", "from cluster.cli import main; main()"]


@dataclass
class Run:
    events: list
    summary: Summary

    @property
    def job(self):
        return self.summary.jobs[0]

    def find(self, pattern):
        return matches(parse_pattern(pattern), self.events)

    def one(self, pattern):
        (event,) = self.find(pattern)
        return event

    def values(self, field, pattern):
        return [event[field] for event in self.find(pattern)]

    def complaints(self):
        broken = [each.message for each in self.summary.violations if not each.expected]
        return [*self.summary.unmet, *broken]


class Lab:
    def __init__(self, workers):
        self.workers = workers

    def run(self, scenario, folder=COMMON, **changes):
        """Takes YAML text, data or a loaded scenario, and keeps nothing on disk."""
        if not isinstance(scenario, Scenario):
            build = from_text if isinstance(scenario, str) else from_data
            scenario = build(scenario, folder, **changes)
        header, events = Header.of(scenario), []
        # An input's path decides where its blocks lie, and so what a test sees.
        assert not any("^^" in name for name in header.inputs), "name input by a relative path"
        summarizer = Summarizer(header)
        asyncio.run(execute(scenario, header, self.workers, [summarizer.feed, events.append]))
        return Run(events, summarizer.summary())

    def check(self, scenario, **changes):
        """Run it, and insist on its expectations and on every invariant."""
        run = self.run(scenario, **changes)
        assert run.complaints() == []
        return run


def yarnlab(*arguments, cwd, **environment):
    command = [*YARNLAB, *map(str, arguments)]
    env = os.environ | environment
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=240)


def count_words(file):
    return Counter(file.read_text().split())


def read_counts(folder):
    pairs = [
        line.split("\t") for part in folder.glob("part-*") for line in part.read_text().splitlines()
    ]
    assert len(pairs) == len(dict(pairs)), "a word stands in the output twice"
    return {word: int(count) for word, count in pairs}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True
