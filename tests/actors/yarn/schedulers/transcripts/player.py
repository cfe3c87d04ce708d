"""Answers a transcript's commands as yarnlab does. Transcribe.java does the same for Hadoop."""

import re
from itertools import chain
from random import Random

from actors.runtime.configuration import Configuration
from actors.runtime.units import MILLISECOND, SECOND
from actors.yarn.records import Resource, ResourceRequest
from actors.yarn.schedulers import Allocated, Reserved, Unreserved, create_scheduler


def workloads(path):
    """The lines of each workload in a transcript, by its name or else its position."""
    texts = re.split(r"(?m)^new\b", path.read_text())[1:]
    return {
        name.strip() or position: lines
        for position, (name, *lines) in enumerate(map(str.splitlines, texts))
    }


class Player:
    def __init__(self, folder):
        self.folder = folder

    def first_difference(self, lines):
        self.new()
        for line in lines:
            command, _, hadoops = line.partition(" -> ")
            if (ours := self.answer(command)) != hadoops:
                return f"{command}: Hadoop answers {hadoops!r}, yarnlab {ours!r}"
        return None

    def answer(self, command):
        name, *words = command.split(" ")
        answer = getattr(self, name)(*(int(word) if word.isdigit() else word for word in words))
        self._tick()
        return answer or ""

    def new(self):
        self.settings = {"yarn.scheduler.fair.update-interval-ms": 1}
        self.scheduler, self.now = None, 0
        self.reserved_for, self.granted, self.started = {}, [], set()

    def set(self, name, value):
        self.settings[name] = value

    def allocations(self, *words):
        path = self.folder / "fair-scheduler.xml"
        path.write_text(f"<allocations>{' '.join(map(str, words))}</allocations>")
        self.settings["yarn.scheduler.fair.allocation.file"] = path

    def node(self, name, rack, mb, vcores):
        self.scheduler = self.scheduler or create_scheduler(Configuration(self.settings), Random(0))
        self.scheduler.add_node(name, rack, Resource(mb, vcores), self.now)
        self.reserved_for[name] = None

    def submit(self, app, queue, user, am_mb, am_vcores=1):
        self.scheduler.add_application(app, queue, user)
        self.scheduler.add_attempt(app, 1)
        self.scheduler.ask_for_am(app, Resource(am_mb, am_vcores))

    def ask(self, app, priority, mb, vcores, *counts):
        if app in self.started:
            places, size = (count.split("=") for count in counts), Resource(mb, vcores)
            self.scheduler.ask(
                app, [ResourceRequest(priority, at, size, int(n)) for at, n in places]
            )

    def beat(self):
        self.now += SECOND
        words = []
        for node in self.reserved_for:
            fresh = self._note([*chain(*self.scheduler.heartbeats({node: self.now}))])
            self._tick()
            self.granted += fresh
            self.started |= {container.id.app for container in fresh}
            words += [f"{node}:{container.id.app}/{container.priority}" for container in fresh]
            if self.reserved_for[node]:
                words.append(f"{node}?{self.reserved_for[node]}")
        return " ".join(words)

    def release(self, count):
        for container in [container for container in self.granted if container.priority][:count]:
            self.granted.remove(container)
            self.scheduler.release(container.id)

    def finish(self, app):
        self.granted = [container for container in self.granted if container.id.app != app]
        self.scheduler.remove_application(app)

    def headroom(self, app):
        return app in self.started and str(self.scheduler.headroom(app).memory_mb)

    def _tick(self):
        if self.scheduler:
            self.now += MILLISECOND
            self._note(self.scheduler.tick(self.now))

    def _note(self, decisions):
        for decision in decisions:
            if isinstance(decision, Reserved | Unreserved):
                held = isinstance(decision, Reserved)
                self.reserved_for[decision.node] = decision.app if held else None
        fresh = [decision.container for decision in decisions if isinstance(decision, Allocated)]
        return sorted(fresh, key=lambda container: container.id)
