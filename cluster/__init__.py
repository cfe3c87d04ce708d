"""yarnlab: boot a Hadoop cluster, break it, and read what happened.

The names here are the public API. They load on first use, so that a command pays only for
what it needs.
"""

lazy from actors.mapreduce.speculation import Backup, Speculator
lazy from actors.runtime.workers import Workers
lazy from cluster.api import Result, replay, run, run_async
lazy from cluster.experiments.exploring import explore
lazy from cluster.experiments.sweeping import sweep
lazy from cluster.history.reader import LogError
lazy from cluster.scenario import Scenario, ScenarioError, load
lazy from cluster.traces import import_trace

__all__ = [
    "Backup",
    "LogError",
    "Result",
    "Scenario",
    "ScenarioError",
    "Speculator",
    "Workers",
    "explore",
    "import_trace",
    "load",
    "replay",
    "run",
    "run_async",
    "sweep",
]
