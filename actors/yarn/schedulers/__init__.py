"""YARN's schedulers, as plain objects: time is passed in and decisions come out as values."""

from random import Random

from actors.runtime.configuration import Configuration
from actors.yarn.schedulers.decisions import (
    Allocated,
    ApplicationRejected,
    Decision,
    InvalidResourceRequestException,
    Locality,
    Preempted,
    PreemptionWarned,
    Reserved,
    Unreserved,
)
from actors.yarn.schedulers.interface import Scheduler
lazy from actors.yarn.schedulers.capacity.asynchronous import AsyncCapacityScheduler
lazy from actors.yarn.schedulers.capacity.scheduler import CapacityScheduler
lazy from actors.yarn.schedulers.fair.scheduler import FairScheduler
lazy from actors.yarn.schedulers.fifo import FifoScheduler

__all__ = [
    "Allocated",
    "ApplicationRejected",
    "Decision",
    "InvalidResourceRequestException",
    "Locality",
    "Preempted",
    "PreemptionWarned",
    "Reserved",
    "Scheduler",
    "Unreserved",
    "check",
    "check_queue",
    "create_scheduler",
]


def create_scheduler(conf: Configuration, rng: Random, now: int = 0, epoch: int = 0) -> Scheduler:
    """The configured scheduler, for a ResourceManager that starts at `now`.

    New container ids carry `epoch`. Raises `ValueError` for a bad set-up.
    """
    name = conf.get_str("yarn.resourcemanager.scheduler.class")
    match name.rpartition(".")[2]:
        case "CapacityScheduler":
            if conf.get_bool("yarn.scheduler.capacity.schedule-asynchronously.enable"):
                return AsyncCapacityScheduler(conf, rng, now, epoch)
            return CapacityScheduler(conf, now, epoch)
        case "FairScheduler":
            return FairScheduler(conf, now, epoch)
        case "FifoScheduler":
            return FifoScheduler(conf, now, epoch)
    raise ValueError(
        f"yarn.resourcemanager.scheduler.class: {name} is none of "
        "CapacityScheduler, FairScheduler and FifoScheduler"
    )


def check(conf: Configuration) -> None:
    """Raises `ValueError` if a ResourceManager would refuse to start with these queues."""
    create_scheduler(conf, Random(0))


def check_queue(conf: Configuration, queue: str, user: str) -> str:
    """The full name of the queue that such a job would enter, or `ValueError` if none."""
    scheduler = create_scheduler(conf, Random(0))
    try:
        return scheduler.add_application(1, queue, user)
    except ApplicationRejected as rejection:
        queues = ", ".join(scheduler.guarantees())
        raise ValueError(f"{rejection} (leaf queues: {queues})") from None
