"""Hadoop properties from files, `config` and job keys, layered into Configurations."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from actors.runtime.configuration import Configuration, PropertyError
from actors.runtime.configuration.deprecated import CURRENT_NAMES
from cluster.scenario.document import Document, read_bytes
from cluster.scenario.errors import Place, ScenarioError, under
from cluster.scenario.files import existing_file
from cluster.scenario.language.job import JobSpec
from cluster.scenario.language.spec import Spec
from cluster.scenario.site_xml import read_site_xml
from cluster.scenario.variables import Expander

SCHEDULER_CLASS = "yarn.resourcemanager.scheduler.class"
ALLOCATION_FILE = "yarn.scheduler.fair.allocation.file"
JOB_KEY_PROPERTIES = {
    "maps": "mapreduce.job.maps",
    "reducers": "mapreduce.job.reduces",
    "queue": "mapreduce.job.queuename",
    "user": "mapreduce.job.user.name",
    "partitioner": "mapred.partitioner.class",
    "pattern": "mapreduce.mapper.regex",
}

_SCHEDULER_PACKAGE = "org.apache.hadoop.yarn.server.resourcemanager.scheduler"


class Setting(NamedTuple):
    value: str
    place: Place


type Settings = dict[str, Setting]
"""By current name."""


def cluster_settings(spec: Spec, base: Path, document: Document) -> Settings:
    settings = {"mapreduce.job.user.name": Setting("hadoop", document.place(()))}
    final: set[str] = set()
    for index, file in enumerate(spec.config_files):
        with under("config_files", index):
            path = existing_file(base, file)
        for each in read_site_xml(read_bytes(path, file), file):
            name = CURRENT_NAMES.get(each.name, each.name)
            if name not in final:
                settings[name] = Setting(each.value, each.place)
            if each.final:
                final.add(name)
    settings |= _config(spec.config, document, "config")
    if scheduler := spec.cluster.scheduler:
        name = f"{_SCHEDULER_PACKAGE}.{scheduler}.{scheduler.title()}Scheduler"
        settings[SCHEDULER_CLASS] = Setting(name, document.place(("cluster", "scheduler")))
    return settings


def job_settings(job: JobSpec, name: str, index: int, document: Document) -> Settings:
    """What a job sets over the cluster's settings."""
    settings = {"mapreduce.job.name": Setting(name, document.place(("jobs", index)))}
    settings |= _config(job.config, document, "jobs", index, "config")
    for key, same in JOB_KEY_PROPERTIES.items():
        if (value := getattr(job, key)) is not None:
            settings[same] = Setting(str(value), document.place(("jobs", index, key)))
    if job.reducer == "NONE":
        settings["mapreduce.job.reduces"] = Setting("0", document.place(("jobs", index, "reducer")))
    return settings


def _config(config: Mapping[str, str], document: Document, *path: str | int) -> Settings:
    return {
        CURRENT_NAMES.get(name, name): Setting(value, document.place((*path, name)))
        for name, value in config.items()
    }


def configure(
    parent: Configuration, inherited: Settings, own: Settings, expander: Expander
) -> Configuration:
    """Lays `own` over `parent`, which was made from `inherited`."""
    settings = inherited | own
    values = {name: each.value for name, each in settings.items()}
    # An inherited `${name}` may now stand for something else.
    changed = {name: each for name, each in inherited.items() if "${" in each.value} | own
    try:
        return parent.overlay({name: expander.expand(name, values) for name in changed})
    except PropertyError as error:
        raise ScenarioError(settings[error.name].place, str(error)) from None
