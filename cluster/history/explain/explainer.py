"""The way in: one pass over a log, then any number of questions."""

from collections.abc import Iterator, Sequence
from itertools import islice

from cluster.history.explain import parts, subjects
from cluster.history.explain.explanation import Explanation, Section, Sentence
from cluster.history.explain.facts import Facts
from cluster.history.explain.jobs import explain_job
from cluster.history.explain.path import Stretch, critical_path
from cluster.history.explain.violations import explain_violation
from cluster.history.invariants import Violation
from cluster.history.reader import Log
from cluster.history.state import Job
from cluster.wording import counted

MOST_JOBS = MOST_VIOLATIONS = 3


class Explainer:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._facts = Facts(log.header)
        log.play(self._facts.feed)
        self.state = self._facts.state
        """The cluster at the end of the log."""

    def explain(self, id: str | None = None) -> Explanation:  # noqa: A002
        """Explains a job, task, attempt, AM or node, or else the run. Raises UnknownId."""
        if id is None:
            return self._explain_run()
        facts = self._facts
        kind, job, name = subjects.find(facts, id.strip())
        match kind:
            case "job":
                return explain_job(facts, self.state.jobs[job])
            case "task":
                return parts.explain_task(facts, facts.attempts_of[job, name])
            case "attempt":
                return parts.explain_attempt(facts, self.state.jobs[job].attempts[name])
            case "am":
                return parts.explain_master(facts, job, name)
            case "node":
                return parts.explain_node(facts, name)

    def critical_path(self, job: str) -> list[Stretch]:
        """Stretches whose lengths sum to the job's duration."""
        return critical_path(self._facts, self.state.jobs[job])

    def _explain_run(self) -> Explanation:
        facts, jobs = self._facts, sorted(self.state.jobs.values(), key=self._interest)
        violations = [*check.violations.values() for check in facts.invariants]
        broken = self._explain_violations(violations[:MOST_VIOLATIONS])
        told = [explain_job(facts, job) for job in jobs[:MOST_JOBS]]
        title, sections = told[0].title, list(told[0].sections)
        if len(jobs) > 1:
            title = f"{facts.header.name}: {len(jobs):,} jobs"
            sections = [*_under_its_title(each) for each in told]
        sections[:0] = [*each.sections for each in broken]
        if rest := len(violations) - len(broken):
            remark = Sentence(None, "`yarnlab replay` lists them.")
            sections.append(Section(counted(rest, "more violation"), (remark,)))
        if rest := len(jobs) - len(told):
            remark = Sentence(None, f"Name one to have it explained, as in {jobs[MOST_JOBS].name}.")
            sections.append(Section(counted(rest, "more job"), (remark,)))
        faults = {*each.faults for each in (*broken, *told)}
        return Explanation(title, tuple(sections), tuple(sorted(faults)))

    def _explain_violations(self, violations: Sequence[Violation]) -> list[Explanation]:
        """A violation may name any event, and most are not kept, so this reads the log again."""
        seqs = {*each.seqs for each in violations}
        shown = [each for each in islice(self._log, max(seqs, default=0)) if each["seq"] in seqs]
        return [
            explain_violation(self._facts, each, [e for e in shown if e["seq"] in each.seqs])
            for each in violations
        ]

    def _interest(self, job: Job) -> tuple[bool, float]:
        return job.state == "SUCCEEDED", -job.duration(self.state.t)


def _under_its_title(explanation: Explanation) -> Iterator[Section]:
    first, *rest = explanation.sections or (Section("", ()),)
    yield Section(explanation.title, first.sentences)
    yield from rest
