"""Where an experiment's runs take place. It is quick to import, and so leaves out Dask."""

from cluster.experiments.executors.base import Executor
from cluster.experiments.executors.local import LocalExecutor

__all__ = ["Executor", "LocalExecutor"]
