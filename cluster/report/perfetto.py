"""A run in the Trace Event Format, which Perfetto opens: a process a node, a thread a row."""

from collections.abc import Iterator
from typing import Any

import msgspec

from cluster.history.reader import Log
from cluster.report.recording import Recording
from cluster.report.timeline import Bar, bars_of, into_lanes, spans_of

type TraceEvent = dict[str, Any]

_CLUSTER = 1
"""The process that holds the faults and the counters."""


def trace(log: Log) -> str:
    recording = Recording(log)
    events = [*_cluster(recording), *_nodes(recording)]
    return msgspec.json.encode({"traceEvents": events, "displayTimeUnit": "ms"}).decode()


def _cluster(recording: Recording) -> Iterator[TraceEvent]:
    gauges = recording.gauges
    yield _naming("process_name", recording.summary.name, _CLUSTER, _CLUSTER)
    yield _naming("thread_name", "faults", _CLUSTER, _CLUSTER)
    place = {"pid": _CLUSTER, "tid": _CLUSTER}
    for strike in {strike.seq: strike for strike in recording.faults.strikes}.values():
        instant = {"ph": "i", "s": "t", "cat": "fault", **place}
        yield instant | {"name": strike.text, "ts": _micros(strike.start)}
        if strike.lifted:
            yield instant | {"name": f"Ends: {strike.text}", "ts": _micros(strike.lifted["t"])}
    counters = {"map %": gauges.maps, "reduce %": gauges.reduces, "MB": gauges.queues}
    for unit, gauge in counters.items():
        for name, series in gauge.items():
            for t, value in series:
                yield {"ph": "C", "name": name, "ts": _micros(t), "args": {unit: value}, **place}


def _nodes(recording: Recording) -> Iterator[TraceEvent]:
    # Perfetto takes a thread's id to be unique in the trace, and to be its process's if it leads.
    pid = _CLUSTER + 1
    for node, bars in into_lanes(recording.state.nodes, bars_of(recording)).items():
        rows = max((bar.row + 1 for bar in bars), default=0)
        yield _naming("process_name", node, pid, pid)
        for row in range(rows):
            yield _naming("thread_name", f"row {row + 1}", pid, pid + 1 + row)
        for bar in bars:
            for event in _slices(recording, bar):
                yield event | {"pid": pid, "tid": pid + 1 + bar.row}
        pid += 1 + rows


def _slices(recording: Recording, bar: Bar) -> Iterator[TraceEvent]:
    args: dict[str, object] = {"job": bar.job, "outcome": bar.outcome, "why": bar.why}
    if not bar.task:
        yield _slice(bar.id, "am", bar.start, bar.end) | {"args": args}
        return
    attempt = recording.state.jobs[bar.job].attempts[bar.name]
    args |= {"reason": attempt.reason, "container": attempt.container, "locality": attempt.locality}
    yield _slice(bar.id, "attempt", bar.start, bar.end) | {"args": args}
    for phase, start, end in spans_of(bar):
        if end > start:
            yield _slice(phase, "phase", start, end)


def _slice(name: str, category: str, start: float, end: float) -> TraceEvent:
    ts = _micros(start)
    return {"ph": "X", "name": name, "cat": category, "ts": ts, "dur": _micros(end) - ts}


def _naming(kind: str, name: str, pid: int, tid: int) -> TraceEvent:
    return {"ph": "M", "name": kind, "pid": pid, "tid": tid, "args": {"name": name}}


def _micros(seconds: float) -> int:
    return round(seconds * 1e6)
