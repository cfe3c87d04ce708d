"""The AM's state machines, as Hadoop's loaded classes hold them.

`python -m tests.conformance.transitions` records them again. It starts no daemon.
"""

import re
import subprocess
from typing import NamedTuple

from tests.conformance import cases
from tests.conformance.hadoop import install

FILE = cases.RECORDINGS / "transitions.tsv"
PACKAGE = "org.apache.hadoop.mapreduce.v2.app.job.impl"
CLASSES = ("JobImpl", "TaskImpl", "TaskAttemptImpl")
OUR_TRIGGERS = {"TASK_ATTEMPT_FETCH_FAILURE": "FETCH_FAILURE", "UPDATED_NODES": "NODE_UNUSABLE"}


class Arc(NamedTuple):
    targets: set[str]
    acts: bool


def recorded(name):
    """A class's arcs, by state and by our name for the trigger."""
    arcs = {}
    for line in FILE.read_text().splitlines():
        owner, state, event, targets, acts = line.split("\t")
        if owner == name:
            trigger = event.partition("_")[2] if re.match("JOB_|TA?_", event) else event
            arc = Arc(set(re.findall(r"\w+", targets)), acts == "true")
            arcs[state, OUR_TRIGGERS.get(trigger, trigger)] = arc
    return arcs


def record():
    install.install()
    names = [f"{PACKAGE}.{name}" for name in CLASSES]
    command = ["java", "-cp", install.classpath(), install.HERE / "Transitions.java", *names]
    lines = subprocess.check_output(command, text=True).splitlines(keepends=True)
    FILE.write_text("".join(sorted(lines)))


if __name__ == "__main__":
    record()
