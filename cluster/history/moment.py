"""The cluster at one moment, on a page. Long lists keep what is unusual or busy."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from actors.runtime.events import Record
from cluster.history.explain.explanation import Explanation, Section, Sentence
from cluster.history.phrases import describe, describe_fault
from cluster.history.state import Attempt, ClusterState, File, Folder, Job, Node
from cluster.history.state.faults import INSTANT
from cluster.wording import counted, some

MOST_ROWS, MOST_JOBS, MOST_ENTRIES = 16, 4, 8


def describe_moment(state: ClusterState, t: float) -> Explanation:
    faults = _in_force(state)
    states = _tally(each.state for each in state.nodes.values())
    parts = {
        "Faults in force": _rows(faults, lambda f: f"{describe_fault(f)}, at {f['t']:.1f}s"),
        f"Nodes, as the RM sees them: {states}": _nodes(state, faults),
        "Queues": _queues(state),
    }
    jobs = sorted(state.jobs.values(), key=lambda job: (job.submitted is None, bool(job.end)))
    for job in jobs[:MOST_JOBS]:
        parts[f"Job {job.name}: {_standing(job)}"] = [*_job(state, job)] or ["Nothing is running."]
        if (folder := state.files.folder(job.output)) is not None:
            parts[f"Output folder {job.output}"] = [*_tree(folder, "")] or ["(empty)"]
    parts["Other jobs"] = _rows(jobs[MOST_JOBS:], lambda job: f"{job.name}: {_standing(job)}")
    sections = (
        Section(heading, tuple(Sentence(None, line) for line in lines))
        for heading, lines in parts.items()
        if lines
    )
    over = f"; the run ended at {state.t:.1f}s" if state.ended else ""
    return Explanation(f"At {t:.13g}s, after {counted(state.seq, 'event')}{over}", tuple(sections))


def moment_data(state: ClusterState, t: float) -> dict[str, Any]:
    """The same moment with nothing left out, for `msgspec` to encode."""
    return {
        "t": t,
        "seq": state.seq,
        "faults": _in_force(state),
        "nodes": list(state.nodes.values()),
        "queues": list(state.queues.values()),
        "jobs": list(state.jobs.values()),
        "files": {name: state.files.listing(job.output) for name, job in state.jobs.items()},
    }


def _in_force(state: ClusterState) -> list[Record]:
    """Each fault that still holds something, with those of its targets that it holds."""
    faults = state.faults
    restarts = {
        target: each["seq"]
        for each in faults
        if each["kind"] == "restart"
        for target in each["targets"]
    }
    # An attempt or an AM that was given up may run on, and a fault on it then still matters.
    gone = set(_ended(state)) - {each["process"] for each in state.yarn.running.values()}

    def holds(fault: Record, target: str) -> bool:
        restarted = max(restarts.get(target, 0), restarts.get(target.removesuffix("/nm"), 0))
        return target not in gone and not (fault["kind"] == "crash" and restarted > fault["seq"])

    return [
        fault | {"targets": held}
        for fault in faults
        if fault["kind"] not in INSTANT
        and (held := [target for target in fault["targets"] if holds(fault, target)])
    ]


def _ended(state: ClusterState) -> Iterator[str]:
    for job in state.jobs.values():
        yield from (f"{job.name}/{each.id}" for each in job.attempts.values() if each.outcome)
        yield from (f"{job.name}/am{n}" for n, am in job.masters.items() if am.ended is not None)


def _nodes(state: ClusterState, faults: Iterable[Record]) -> list[str]:
    struck = {*fault["targets"] for fault in faults}

    def row(node: Node) -> str:
        guests = (each.process or "a container not yet in use" for each in node.containers.values())
        use = f"{node.used_mb:>6}/{node.memory_mb} MB"
        return f"{node.name:<9} {node.rack:<8} {node.state:<9}{use}  {some(guests, 4)}".rstrip()

    nodes = list(state.nodes.values())
    if len(nodes) > MOST_ROWS:
        nodes.sort(key=lambda n: (n.state == "RUNNING" and n.name not in struck, -n.used_mb))
    return _rows(nodes, row)


def _queues(state: ClusterState) -> list[str]:
    capacity = sum(node.memory_mb for node in state.nodes.values() if node.state == "RUNNING")
    containers = Counter(each.queue for each in state.containers.values())
    return _rows(
        list(state.queues.values()),
        lambda queue: (
            f"{queue.name}: {counted(containers[queue.name], 'container')}, {queue.used_mb:,} of "
            f"the cluster's {capacity:,} MB; guaranteed {queue.guarantee:.0%}"
        ),
    )


def _standing(job: Job) -> str:
    if job.end or job.submitted is None:
        return job.state if job.end else "not yet submitted"
    return f"{job.app_state or 'SUBMITTED'}, map {job.map_percent}% reduce {job.reduce_percent}%"


def _job(state: ClusterState, job: Job) -> Iterator[str]:
    for master in job.masters.values():
        ended = "" if master.ended is None else f"; over since {master.ended:.1f}s"
        yield f"AM {master.number} on {master.node} has the job as {master.state}{ended}"
        slots = [task for task in master.tasks.values() if task.slot]
        slots.sort(key=lambda task: task.state == "SUCCEEDED")
        yield from _rows(slots, lambda task: f"  {task.slot} holds the commit slot of {task.id}")
    if job.attempts:
        yield f"Attempts: {_tally(each.outcome or each.state for each in job.attempts.values())}"
    live = [each for each in job.attempts.values() if not each.outcome]
    live.sort(key=lambda each: (not each.node, each.why == "first"))
    yield from _rows(live, _attempt)
    waits = state.waits.of(job.name)
    yield from _rows(waits, lambda each: describe(each, {"prefix": ""})[1])


def _attempt(attempt: Attempt) -> str:
    why = "" if attempt.why == "first" else f" ({attempt.why})"
    doing = f"{attempt.progress:4.0%} {attempt.phase}" if attempt.node else "has no container"
    return f"  {attempt.id:<13} {attempt.node:<9} {attempt.state:<14} {doing}{why}".rstrip()


def _tree(folder: Folder, indent: str) -> Iterator[str]:
    for name in islice(sorted(folder), MOST_ENTRIES):
        if isinstance(entry := folder[name], File):
            yield f"{indent}{name}  {entry.size:,} bytes, by {entry.writer.rpartition('/')[2]}"
        else:
            yield f"{indent}{name}/"
            yield from _tree(entry, indent + "  ")
    if len(folder) > MOST_ENTRIES:
        yield f"{indent}... and {len(folder) - MOST_ENTRIES:,} more"


def _rows[T](things: Sequence[T], row: Callable[[T], str]) -> list[str]:
    rest = len(things) - MOST_ROWS
    return [*map(row, things[:MOST_ROWS]), *[f"... and {rest:,} more"] * (rest > 0)]


def _tally(states: Iterable[str]) -> str:
    return ", ".join(f"{count:,} {state}" for state, count in Counter(states).most_common())
