"""Each kind of event as a sentence, and the Hadoop properties that govern it."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import msgspec

from actors.runtime.events import Record
from cluster.wording import counted, headline, some

type Tone = Literal["plain", "progress", "fault", "bad", "recovery", "good"]

ENVELOPE = ("seq", "t", "actor", "event", "causes")


class Phrase(NamedTuple):
    tone: Tone
    text: str
    """A template over the event's fields and the words that `describe` adds."""
    properties: tuple[str, ...] = ()
    """Templates too."""


_FAULTS = {
    "crash": "{targets} crashes",
    "restart": "{targets} restarts",
    "pause": "{targets} is paused",
    "slow": "{targets} slows down",
    "partition": "{targets} is cut off",
    "drop": "{targets} messages are dropped",
    "hold": "{targets} messages are held",
    "duplicate": "{targets} messages are duplicated",
    "fail": "{targets} throws an exception",
    "hang": "{targets} hangs",
    "bloat": "{targets} grows",
    "kill": "an operator kills {targets}",
    "lose_output": "the output of {targets} vanishes",
    "corrupt_output": "the output of {targets} is damaged",
    "unhealthy": "{targets} turns unhealthy",
    "decommission": "{targets} is drained",
}
_PURPOSES = {
    "first": "",
    "retry": " as a retry",
    "replacement": " to replace a killed attempt",
    "rerun": " to make the lost output again",
    "backup": " as a backup",
}
_LIMIT = ("{property}",)

# fmt: off
PHRASES = {
    "fault.injected": Phrase("fault", "Fault: {what}"),
    "fault.lifted": Phrase("fault", "Fault ends: {kind} {targets}"),
    "run.ended": Phrase("bad", "The run ends: {reason}"),

    "rm.started": Phrase("recovery", "The RM starts"),
    "node.registered": Phrase("recovery", "{node} registers"),
    "node.state": Phrase("plain", "The RM marks {node} {state}"),
    "node.lost": Phrase("bad", "The RM gives up on {node}, silent for {silent_for:.0f}s", _LIMIT),
    "nm.resynced": Phrase("recovery", "{node} learns that the RM no longer knows it"),
    "nm.stopping": Phrase("bad", "The NodeManager of {node} shuts down: {headline}"),
    "hdfs.datanode_dead": Phrase("bad", "The NameNode gives up on {node}"),
    "hdfs.replica_failed": Phrase("bad", "{node} is given up for {path}: {headline}"),
    "container.exited": Phrase(
        "plain", "{node} sees {container} end with status {exit_status}"),
    "container.expired": Phrase(
        "bad", "The RM takes back {container}, unused for {unused_for:.0f}s", _LIMIT),
    "container.over_limit": Phrase(
        "bad", "{node} finds that {container} uses too much memory",
        ("yarn.nodemanager.pmem-check-enabled",)),
    "container.preempted": Phrase(
        "bad", "The scheduler preempts {container}, as {queue} has more than its share"),

    "job.submitted": Phrase("plain", "{job} is submitted as {id}: maps={maps} reduces={reduces}"),
    "job.progress": Phrase("progress", "{prefix}map {map}% reduce {reduce}%"),
    "job.succeeded": Phrase("good", "{job} SUCCEEDED"),
    "job.failed": Phrase("bad", "{job} FAILED: {headline}"),
    "job.killed": Phrase("bad", "{job} was KILLED: {headline}"),
    "am.started": Phrase("recovery", "{prefix}AM {am} starts on {node}, in {mode} mode"),
    "am.expired": Phrase(
        "bad", "{prefix}The RM gives up on AM {am}, silent for {silent_for:.0f}s", _LIMIT),
    "am.failed": Phrase(
        "bad", "{prefix}AM {am} failed: {headline}", ("mapreduce.am.max-attempts",)),
    "am.recovered": Phrase("recovery", "{prefix}AM {am} {findings}"),
    "am.stopped": Phrase("plain", "{prefix}AM {am} stops: {headline}"),
    "job_commit.started": Phrase(
        "plain", "{prefix}AM {am} starts job commit",
        ("mapreduce.fileoutputcommitter.algorithm.version",)),
    "job_commit.done": Phrase("good", "{prefix}AM {am} ends job commit"),
    "job_commit.failed": Phrase("bad", "{prefix}Job commit failed: {headline}"),
    "job_commit.aborted": Phrase("bad", "{prefix}AM {am} aborts the job: {headline}"),
    "node.blacklisted": Phrase(
        "recovery", "{prefix}The AM blacklists {node}",
        ("mapreduce.job.maxtaskfailures.per.tracker",)),
    "actor.waiting": Phrase("plain", "{prefix}{waiting}"),

    "task.speculated": Phrase("recovery", "{id} needs a backup: {reason}"),
    "speculation.declined": Phrase("plain", "{prefix}{declined}"),
    "attempt.scheduled": Phrase("plain", "{id} is scheduled{purpose}"),
    "attempt.started": Phrase("recovery", "{id} starts{where}"),
    "attempt.timed_out": Phrase(
        "bad", "The AM gives up on {id}, silent for {silent_for:.0f}s", _LIMIT),
    "attempt.stop_failed": Phrase("plain", "{id} could not be stopped in {waited:.0f}s", _LIMIT),
    "attempt.exited": Phrase("bad", "{id} exits with code {code}: {headline}"),
    "attempt.succeeded": Phrase("good", "{id} succeeds{where}"),
    "attempt.failed": Phrase("bad", "{id} FAILED{where}: {headline}"),
    "attempt.killed": Phrase("plain", "{id} is KILLED{where}: {headline}"),
    "attempt.recovered": Phrase("good", "The new AM keeps the work of {id}"),
    "shuffle.failed": Phrase(
        "bad", "{id}{where} cannot fetch {map} from {source}: {headline}"),
    "shuffle.reported": Phrase(
        "bad", "The AM counts fetch failure {reports} against {id}, reported by {by}",
        ("mapreduce.reduce.shuffle.max-fetch-failures-notifications",)),

    "commit.requested": Phrase("plain", "{id} asks to commit"),
    "commit.reserved": Phrase(
        "plain", "The request of {id} reaches AM {am} first, and takes the task's commit slot"),
    "commit.released": Phrase("plain", "{id} loses the commit slot"),
    "commit.granted": Phrase("good", "{id} wins the commit"),
    "commit.denied": Phrase("plain", "{id} may not commit: {headline}"),
    "commit.renamed": Phrase("plain", "{id} moves {path} into place"),
    "commit.done": Phrase("good", "{id} has committed"),
}
# fmt: on


def describe(record: Record, names: Mapping[str, str]) -> tuple[Tone, str]:
    """`names` has the `id` to call its attempt by, and the `prefix` that says whose job it is."""
    if (phrase := PHRASES.get(record["event"])) is None:
        return "plain", spell_out(record)
    return phrase.tone, phrase.text.format_map({**record, **_words(record), **names})


def spell_out(record: Record) -> str:
    """The event's name and all of its own fields."""
    fields = (
        f"{name}={_spell(value)}"
        for name, value in record.items()
        if name not in ENVELOPE and value != ""
    )
    return " ".join((record["event"], *fields))


def describe_fault(record: Record) -> str:
    template = _FAULTS.get(record["kind"], "{targets} is struck")
    return f"{template.format(targets=some(record['targets']))} {record['detail']}".strip()


def _spell(value: object) -> str:
    plain = isinstance(value, str) and value.isprintable() and " " not in value
    return str(value) if plain else msgspec.json.encode(value).decode()


def _words(record: Record) -> dict[str, str]:
    words = {
        "headline": headline(record.get("reason", "")),
        "where": f" on {record['node']}" if record.get("node") else "",
        "targets": some(record.get("targets", ())),
    }
    match record:
        case {"event": "fault.injected"}:
            words["what"] = describe_fault(record)
        case {"event": "attempt.scheduled", "why": why}:
            words["purpose"] = _PURPOSES.get(why, "")
        case {"event": "am.recovered", "markers": markers, "tasks": tasks}:
            found = f"finds {some(markers)} and " if markers else ""
            words["findings"] = f"{found}recovers {counted(tasks, 'finished task')}"
        case {"event": "actor.waiting", "who": who, "on": on, "why": why}:
            words["waiting"] = f"{who}: waiting for {on} ({why})" if on else f"{who}: no more wait"
        case {"event": "speculation.declined", "task": task, "type": kind, "reason": reason}:
            words["declined"] = (
                f"No backup for {task or f'any {kind}'}: {reason}"
                if reason
                else f"The speculator weighs each {kind} now"
            )
    return words
