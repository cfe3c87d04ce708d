"""The cluster of a trace: a group of one node for each host that a job used."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

from actors.mapreduce.ids import MAP, REDUCE
from cluster.traces.names import Names
from cluster.traces.trace import Attempt, Job, Trace
from cluster.traces.writer import Inline, Noted

SPARE = "spare"
_TASK_GB, _AM_GB, _SPARE_GB = 1, 2, 8
USUAL_LARGEST_MB = 8192


def largest_container_mb(trace: Trace) -> int:
    """In whole GB, to which the scheduler rounds."""
    largest = max(
        size for job in trace.jobs for size in (USUAL_LARGEST_MB, *job.memory_mb.values())
    )
    return -(-largest // 1024) * 1024


def hosts_used(trace: Trace) -> set[str]:
    hosts = {attempt.host for job in trace.jobs for _, attempt in job.attempts()}
    hosts |= {master.host for job in trace.jobs for master in job.masters}
    return set(filter(None, hosts))


def describe_cluster(trace: Trace, names: Names) -> dict[str, Any]:
    used = hosts_used(trace)
    usual = next(filter(None, trace.racks.values()), "default-rack")
    racks = {host: names.of("rack", rack or usual) for host, rack in trace.racks.items()}
    hosts = sorted(used)
    sizes = {} if trace.node_memory_mb else _room_gb(trace.jobs[0])
    nodes: dict[str, Any] = {}
    for number, host in enumerate(hosts, 1):
        group = Inline(rack=racks[host])
        if host in sizes:
            group["memory"] = f"{sizes[host]}GB"
        nodes[names.of("host", host)] = Noted(group, f"node{number}")
    for rack, count in Counter(racks[host] for host in racks if host not in used).items():
        nodes[names.new("host", f"{rack}-nodes")] = Inline(rack=rack, count=count)
    node_mb = max(trace.node_memory_mb or 0, largest_container_mb(trace))
    if hosts:
        # Attempts are held to their hosts, so nothing else may need the room there.
        gigabytes = max(
            _SPARE_GB, node_mb * len(racks) // 10240, largest_container_mb(trace) // 1024
        )
        group = Inline(rack=names.of("rack", usual), memory=f"{gigabytes}GB")
        nodes[names.of("spare", SPARE)] = Noted(group, "for what the trace does not place")
    cluster: dict[str, Any] = {"memory": f"{node_mb}MB"} if trace.node_memory_mb else {}
    return cluster | {"nodes": nodes}


def _room_gb(job: Job) -> dict[str, int]:
    """As much as ran at once on each host, so that the tasks run in the same waves."""
    maps, reduces = _by_host(job.attempts(MAP)), _by_host(job.attempts(REDUCE))
    masters = {master.host for master in job.masters if master.host}
    room = {}
    for host in (*maps, *reduces, *masters):
        # Reducers that come early must not shut out the maps that they wait for.
        slots = max(_peak(maps[host] + reduces[host]), _peak(reduces[host]) + bool(maps[host]))
        # An attempt that failed at its launch took no time, but it did take a container.
        room[host] = max(slots, bool(reduces[host])) * _TASK_GB + _AM_GB * (host in masters)
    return room


def _by_host(attempts: Iterable[tuple[object, Attempt]]) -> dict[str, list[Attempt]]:
    hosts = defaultdict(list)
    for _, attempt in attempts:
        if attempt.host:
            hosts[attempt.host].append(attempt)
    return hosts


def _peak(attempts: list[Attempt]) -> int:
    steps = [(each.start, 1) for each in attempts] + [(each.end, -1) for each in attempts]
    return max(accumulate((step for _, step in sorted(steps)), initial=0))
