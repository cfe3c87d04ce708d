"""Decides when a run is over: finished, at `stop_at`, or stalled."""

from collections import Counter
from functools import partial

from actors.runtime.configuration import Configuration
from actors.runtime.events import Record, mapreduce, yarn
from actors.runtime.events.run import RunEnded, Waiting
from actors.runtime.machines import Process
from actors.runtime.rpc import Retry
from actors.runtime.units import FOREVER, MILLISECOND
from actors.yarn.protocol import RM, nm_proxy, rm_proxy
from cluster.history.fold import Fold, on
from cluster.runner.boot import Cluster
from cluster.runner.faults.injector import Injector
from cluster.runner.jobs import Submissions
from cluster.scenario import limits

_TIMEOUTS = (
    "yarn.am.liveness-monitor.expiry-interval-ms",
    "yarn.nm.liveness-monitor.expiry-interval-ms",
    "yarn.resourcemanager.rm.container-allocation.expiry-interval-ms",
    "yarn.rpc.nm-command-timeout",
    "mapreduce.task.timeout",
    "mapreduce.task.stuck.timeout-ms",
    "mapreduce.reduce.shuffle.connect.timeout",
    "mapreduce.reduce.shuffle.read.timeout",
    "mapreduce.job.reducer.unconditional-preempt.delay.sec",
)
_CAN_HIDE_THE_RM = ("crash", "pause", "partition", "drop", "hold")
_FUTILE_KILLS = 200
"""Hadoop replaces a killed attempt without limit, so a job can be busy and never end."""
_CHECK_INTERVAL = 100 * MILLISECOND


class Ending(Fold):
    def __init__(self, cluster: Cluster, submissions: Submissions, injector: Injector) -> None:
        scenario = cluster.scenario
        self._world = world = cluster.world
        self._submissions = submissions
        self._injector = injector
        self._programs: list[Process] = []
        self._containers: set[str] = set()
        self._kills: Counter[tuple[str, str]] = Counter()
        rm_may_hide = any(fault.kind in _CAN_HIDE_THE_RM for fault in scenario.spec.faults)
        confs = dict.fromkeys(job.configuration for job in scenario.jobs)
        self._patience = 2 * max(_longest_timeout(conf, rm_may_hide) for conf in confs)
        stop_at = scenario.spec.stop_at
        world.clock.after(
            limits.VIRTUAL_TIME if stop_at is None else stop_at,
            partial(self._end, "limit" if stop_at is None else "stop_at"),
        )
        world.clock.after(self._patience, self._check_for_stall)

    @on(yarn.ContainerAllocated)
    def _container_allocated(self, record: Record) -> None:
        self._containers.add(record["container"])

    @on(yarn.ContainerCompleted)
    def _container_completed(self, record: Record) -> None:
        self._containers.discard(record["container"])

    @on(yarn.RMStarted)
    def _rm_started(self, _: Record) -> None:
        self._containers.clear()

    @on(mapreduce.AttemptStarted, mapreduce.AMStarted)
    def _program_started(self, record: Record) -> None:
        self._programs.append(self._world.processes[record["actor"]])

    @on(mapreduce.JobEnded)
    def _job_ended(self, _: Record) -> None:
        if not self._submissions.unfinished:
            self._world.clock.after(0, self._check_for_leftovers)

    @on(mapreduce.AttemptKilled, yarn.AMFailed)
    def _count_kill(self, record: Record) -> None:
        key = job, who = record["job"], record.get("task", "am")
        self._kills[key] += 1
        if self._kills[key] == _FUTILE_KILLS:
            why = f"it has been killed {_FUTILE_KILLS} times, last with: {record['reason']}"
            self._world.log.emit(
                "run", Waiting(job, who, "an attempt that lasts", why), (record["seq"],)
            )
            self._world.clock.after(0, partial(self._end, "stalled"))

    def _check_for_leftovers(self) -> None:
        """What is left over can still change the output, so it plays out."""
        rm = self._world.processes.get(RM)
        may_resume = self._injector.last_due > self._world.clock.now
        if (self._containers and rm and rm.alive) or any(
            may_resume or not each.pauses for each in self._live_programs()
        ):
            self._world.clock.after(_CHECK_INTERVAL, self._check_for_leftovers)
        else:
            self._end("finished")

    def _check_for_stall(self) -> None:
        clock = self._world.clock
        last = max(self._world.log.last_news, self._injector.last_due, self._submissions.last_due)
        if any(each.busy for each in self._live_programs()):
            last = max(last, clock.now)
        if clock.now < last + self._patience:
            clock.after(last + self._patience - clock.now, self._check_for_stall)
        else:
            self._end("stalled" if self._submissions.unfinished else "finished")

    def _live_programs(self) -> list[Process]:
        self._programs = [each for each in self._programs if each.alive]
        return self._programs

    def _end(self, reason: str) -> None:
        self._injector.disarm()
        self._world.log.emit("run", RunEnded(reason), ())
        self._world.clock.stop()


def _longest_timeout(conf: Configuration, rm_may_hide: bool) -> int:
    proxies = [nm_proxy(conf), rm_proxy(conf)] if rm_may_hide else [nm_proxy(conf)]
    times = [*map(conf.get_time, _TIMEOUTS), *map(_persistence, proxies)]
    return max(time for time in times if time < FOREVER)


def _persistence(retry: Retry) -> int:
    return retry.attempts * (retry.timeout + retry.interval)
