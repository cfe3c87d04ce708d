"""What is compared, taken in one way from a real run and from yarnlab's."""

import hashlib
import re

OUTCOMES = ("attempt.succeeded", "attempt.failed", "attempt.killed")
KEY_EVENTS = (
    *("am.started", "attempt.started", "task.speculated", "commit.granted", *OUTCOMES),
    *("job_commit.started", "job_commit.done", "job.ended"),
)
# Each kind is known by Hadoop's own words, so yarnlab has to use them too. The first match wins.
DIAGNOSTICS = {
    "fetch failures": r"Too many fetch failures",
    "shuffle gave up": r"Exceeded MAX_FAILED_UNIQUE_FETCHES",
    "timeout": r"taskTimedOut: true",
    "stuck": r"taskStuck: true",
    "unusable node": r"ran on unusable node|released on a \*lost\* node",
    "lost to a backup": r"Speculation: \S+ (succeeded|committed) first",
    "operator": r"Kill task attempt",
    "job ended": r"Task KILL is received",
    "broken pipe": r"Broken pipe|Stream closed",
    "cannot run": r"Cannot run program",
    "exit code": r"subprocess failed with code (\d+)",
    "process died": r"[Ee]xit code:? (?:is )?(\d+)",
}
# These depend on the machine, on paths or on luck, even where three runs happen to agree.
UNSTABLE = re.compile(r"MILLIS|MEMORY|HEAP|LOCAL_MAPS|SPLIT_RAW_BYTES|FAILED_SHUFFLE")
SHORT = 400


def kind_of(diagnostic):
    for kind, pattern in DIAGNOSTICS.items():
        if match := re.search(pattern, diagnostic):
            return f"{kind} {match[1]}" if kind in ("exit code", "process died") else kind
    return "unknown"


def attempts(events):
    """The outcomes of each attempt that started. One that outlived its AM has none."""
    outcomes = {}
    for event in events:
        if event["event"] == "attempt.started":
            outcomes[event["attempt"]] = []
        elif event["event"] in OUTCOMES and event["attempt"] in outcomes:
            outcome = event["event"].removeprefix("attempt.")
            kind = "" if outcome == "succeeded" else f": {kind_of(event['reason'])}"
            outcomes[event["attempt"]].append(outcome + kind)
    return dict(sorted(outcomes.items()))


def stable(counters):
    return {name: n for name, n in counters.items() if n and not UNSTABLE.search(name)}


def files(folder):
    """Short files whole, a character for each byte; the others by size and digest."""
    contents = {path.name: path.read_bytes() for path in sorted(folder.glob("*")) if path.is_file()}
    return {
        name: data.decode("latin-1")
        if len(data) <= SHORT
        else f"{len(data)} bytes, sha256 {hashlib.sha256(data).hexdigest()}"
        for name, data in contents.items()
    }


def order(events):
    """The key events in order, each once, as `job subject event`."""
    started = {(each["job"], each["attempt"]) for each in events if each["event"] == KEY_EVENTS[1]}
    labels = []
    for event in events:
        subject = event.get("attempt") or event.get("am") or "-"
        if event["event"] == "task.speculated":
            subject = event["task"]
        elif event["event"].startswith("job_commit."):
            subject = "-"
        elif "attempt" in event and (event["job"], subject) not in started:
            continue
        if event["event"] in KEY_EVENTS:
            labels.append(f"{event['job']} {subject} {event['event']}")
    return list(dict.fromkeys(labels))
