"""All that the page's script draws, chosen and laid out. Its size is bounded."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from actors.mapreduce.committer import PENDING
from cluster.history.explain import Explainer, Explanation
from cluster.history.state import Attempt
from cluster.history.summary import JobSummary
from cluster.report.faults import Strike
from cluster.report.handshake import Diagram
from cluster.report.output import Entry
from cluster.report.recording import Recording
from cluster.report.series import Series, thin
from cluster.report.timeline import Bar, bars_of, into_lanes, quiet_stretches

NOTABLE_LANES = 4
FEW = 50
"""A kind of bar with no more than this many would be lost among the others."""


class Limits(Struct, frozen=True):
    bars: int = 50_000
    lines: int = 200_000
    """Sentences of explanations and steps of handshakes, together."""
    entries: int = 40_000
    """Files and folders, under each name that they had."""
    points: int = 100_000
    """Of the nodes' memory together; and as many for the queues."""
    faults: int = 2_000
    jobs: int = 200
    queues: int = 8


class Lane(Struct):
    node: str
    rack: str
    rows: int
    bars: list[Bar]
    memory_mb: int
    used_mb: Series
    states: list[tuple[float, str]]
    notable: bool = False
    """It stays readable when there are too many lanes for all to be."""


class QueueUse(Struct):
    name: str
    guarantee: float
    used_mb: Series


class JobView(Struct):
    name: str
    maps: Series
    reduces: Series
    counters: dict[str, int]
    output: list[Entry]
    """In the order of a tree."""


class Scene(Struct):
    end: float
    opening: float
    """The moment to show first."""
    stops: list[float]
    """The moments to step between."""
    folds: list[tuple[float, float]]
    lanes: list[Lane]
    faults: list[Strike]
    memory_mb: int
    queues: list[QueueUse]
    jobs: list[JobView]
    explanations: dict[str, Explanation] = {}
    """By `<job>/<name>`; the run's own is under the empty id."""
    handshakes: dict[str, Diagram] = {}
    """By `<job>/<task>`, the most eventful first."""


class Director:
    """Sets the `scene`, and notes in sentences what it has `left_out`."""

    def __init__(self, recording: Recording, limits: Limits) -> None:
        self._recording, self._limits = recording, limits
        self.left_out: list[str] = []
        state = recording.state
        strikes = self._keep(recording.faults.strikes, limits.faults, "faults", "the earliest")
        self._bars = self._choose_bars()
        self.jobs = self._choose_jobs()
        jobs = self._view_jobs()
        stops = self._stops(strikes, jobs)
        self.scene = Scene(
            end=state.t,
            opening=self._opening(),
            stops=stops,
            folds=quiet_stretches(stops),
            lanes=self._lanes(),
            faults=strikes,
            memory_mb=sum(node.memory_mb for node in state.nodes.values()),
            queues=self._queues(),
            jobs=jobs,
        )

    def add_details(self) -> None:
        """Explanations and handshakes, for as many tasks as the limit on lines allows."""
        recording, scene = self._recording, self.scene
        explainer = Explainer(recording.log)
        scene.explanations[""] = explainer.explain()
        lines = 0
        for bar in self._bars:
            if lines >= self._limits.lines:
                break
            scene.explanations[bar.id] = explanation = explainer.explain(bar.id)
            lines += len(explanation.sentences)
            if bar.task and (task := f"{bar.job}/{bar.task}") not in scene.handshakes:
                scene.handshakes[task] = recording.handshakes.diagram(recording.tasks[task])
                lines += len(scene.handshakes[task].steps)
        if missing := len(self._bars) - (len(scene.explanations) - 1):
            self.left_out.append(
                f"{missing:,} of the {len(self._bars):,} attempts and AMs drawn have no explanation"
                " or handshake here. Troubled tasks come first; `yarnlab explain` has them all."
            )

    def legend(self) -> set[str]:
        """The phases, outcomes and marks that appear."""
        keys = {phase for bar in self._bars for phase, _ in bar.phases}
        keys.update(bar.outcome for bar in self._bars)
        keys.update("backup" if bar.why == "backup" else "retry" for bar in self._bars if bar.after)
        keys.update("wasted" for bar in self._bars if bar.troubled)
        return keys | ({"fault"} if self.scene.faults else set())

    def _keep[T](self, items: Sequence[T], most: int, noun: str, which: str) -> list[T]:
        if len(items) > most:
            self.left_out.append(f"Of {len(items):,} {noun}, {most:,} are shown: {which}.")
        return list(items[:most])

    def _choose_bars(self) -> list[Bar]:
        interest = {task: self._interest(each) for task, each in self._recording.tasks.items()}

        def rank(bar: Bar) -> tuple[bool, tuple[int, ...], float]:
            return not bar.task, interest.get(f"{bar.job}/{bar.task}", ()), bar.end - bar.start

        bars = sorted(bars_of(self._recording), key=rank, reverse=True)
        which = "AMs, troubled tasks, then the longest"
        kinds = Counter(bar.name[0] for bar in bars)  # maps, reduces and AMs
        for bar in bars:
            bar.rare = bar.troubled or bar.why != "first" or kinds[bar.name[0]] <= FEW
        return self._keep(bars, self._limits.bars, "attempts and AMs", which)

    def _interest(self, attempts: Sequence[Attempt]) -> tuple[int, ...]:
        requests = self._recording.handshakes.requests(attempts[0].job, attempts[0].task)
        troubles = sum(each.outcome != "SUCCEEDED" for each in attempts)
        return troubles > 0, requests, troubles

    def _choose_jobs(self) -> list[JobSummary]:
        jobs = sorted(self._recording.summary.jobs, key=lambda job: job.state == "SUCCEEDED")
        which = "those that did not succeed, then the earliest"
        return self._keep(jobs, self._limits.jobs, "jobs' progress, counters and output", which)

    def _view_jobs(self) -> list[JobView]:
        recording, gauges = self._recording, self._recording.gauges
        entries = [
            (job.name, entry)
            for job in self.jobs
            for entry in recording.outputs.by_folder[recording.state.jobs[job.name].output]
        ]
        entries.sort(key=lambda each: each[1].path.count("/") if PENDING in each[1].path else 0)
        entries = self._keep(
            entries, self._limits.entries, "output files and folders", "those nearest the top"
        )
        views = {
            job.name: JobView(
                job.name, gauges.maps[job.name], gauges.reduces[job.name], job.counters, []
            )
            for job in self.jobs
        }
        for name, entry in sorted(entries, key=lambda each: each[1].path.split("/")):
            views[name].output.append(entry)
        return list(views.values())

    def _lanes(self) -> list[Lane]:
        state, gauges = self._recording.state, self._recording.gauges
        used = self._thinned(gauges.nodes, "nodes")
        lanes = []
        for name, bars in into_lanes(state.nodes, self._bars).items():
            node, rows = state.nodes.get(name), max((bar.row + 1 for bar in bars), default=1)
            rack, memory = (node.rack, node.memory_mb) if node else ("", 0)
            states = gauges.node_states[name]
            lanes.append(Lane(name, rack, rows, bars, memory, used.get(name, []), states))
        troubles = Counter(bar.node for bar in self._bars if bar.troubled)
        struck = {lane.node for lane in lanes if self._recording.faults.upon(lane.node)}
        ranked = sorted(lanes, key=lambda lane: (lane.node not in struck, -troubles[lane.node]))
        for lane in ranked[:NOTABLE_LANES]:
            lane.notable = lane.node in struck or (not struck and lane.node in troubles)
        return lanes

    def _queues(self) -> list[QueueUse]:
        series = self._recording.gauges.queues
        queues = list(self._recording.state.queues.values())
        queues.sort(key=lambda queue: -max((used for _, used in series[queue.name]), default=0))
        queues = self._keep(queues, self._limits.queues, "queues", "the busiest")
        used = self._thinned({queue.name: series[queue.name] for queue in queues}, "queues")
        return [QueueUse(queue.name, queue.guarantee, used[queue.name]) for queue in queues]

    def _thinned(self, gauges: Mapping[str, Series], noun: str) -> Mapping[str, Series]:
        total = sum(map(len, gauges.values()))
        if total <= self._limits.points:
            return gauges
        self.left_out.append(f"The memory in use on {noun} is sampled; peaks are kept.")
        share = self._limits.points / total
        return {name: thin(each, max(4, int(len(each) * share))) for name, each in gauges.items()}

    def _stops(self, strikes: Iterable[Strike], jobs: Iterable[JobView]) -> list[float]:
        moments = {0.0, self._recording.state.t}
        moments.update(t for bar in self._bars for _, t in bar.phases)
        moments.update(t for bar in self._bars for t in (bar.end, bar.condemned or bar.end))
        spans: list[Strike | Entry] = [*strikes, *(*job.output for job in jobs)]
        moments.update(t for each in spans for t in (each.start, each.end) if t is not None)
        states = self._recording.gauges.node_states.values()
        moments.update(t for changes in states for t, _ in changes)
        return sorted(moments)

    def _opening(self) -> float:
        """Midway through the first backup or retry, or else through the run."""
        again = ((bar.start + bar.end) / 2 for bar in self._bars if bar.why != "first")
        return round(min(again, default=self._recording.state.t / 2), 1)
