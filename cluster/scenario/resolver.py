"""From a document to a Scenario: types it, resolves its names and files, and checks the whole."""

from pathlib import Path

from actors.runtime.configuration import Configuration
from cluster.scenario.admission import check_program, check_queues, check_scheduler, count_tasks
from cluster.scenario.document import Document
from cluster.scenario.errors import Mistake, ScenarioError, under
from cluster.scenario.files import existing_file, existing_folder, locate
from cluster.scenario.jobs import check_job_names, resolve_job
from cluster.scenario.language.spec import Spec
from cluster.scenario.notices import notices
from cluster.scenario.references import check_references
from cluster.scenario.scenario import Scenario
from cluster.scenario.settings import (
    ALLOCATION_FILE,
    SCHEDULER_CLASS,
    Settings,
    cluster_settings,
    configure,
    job_settings,
)
from cluster.scenario.targets import Names
from cluster.scenario.topology import expand_nodes, node_sets
from cluster.scenario.variables import Expander


def resolve(document: Document, folder: Path, variant: str | None) -> Scenario:
    spec = Spec.parse(document.tree)
    check_job_names(spec)
    with under("base"):
        base = existing_folder(folder, spec.base)
    shared = cluster_settings(spec, base, document)
    expander = Expander()
    conf = configure(Configuration(), {}, shared, expander)
    config_files = {file: locate(base, file) for file in spec.config_files}
    daemons_conf = conf
    if allocations := _allocation_file(spec, conf, shared, base):
        # Only the daemons learn where that file really is, so no real path reaches a job.
        config_files[conf.get_str(ALLOCATION_FILE)] = allocations
        daemons_conf = conf.overlay({ALLOCATION_FILE: allocations})
    check_scheduler(daemons_conf, shared, document)
    with under("cluster"):
        nodes = expand_nodes(spec.cluster, conf)
        names = Names(node_sets(spec.cluster, nodes), dict.fromkeys(spec.job_names()))

    jobs, own_settings, tasks = [], [], 0
    for index, (name, job) in enumerate(zip(names.jobs, spec.jobs, strict=True)):
        own_settings.append(job_settings(job, name, index, document))
        with under("jobs", index):
            job_conf = configure(conf, shared, own_settings[-1], expander)
            jobs.append(resolve_job(job, name, job_conf, base, names))
            tasks = count_tasks(jobs[-1], tasks)
        check_program(jobs[-1], index, shared, own_settings[-1], document)
    check_queues(jobs, daemons_conf)
    check_references(spec, names)
    for name, expectation in spec.expect.jobs.items():
        with under("expect", "jobs", name, "output"):
            existing_folder(base, expectation.output or ".")
    return Scenario(
        spec=spec,
        folder=folder,
        base=base,
        variant=variant,
        configuration=daemons_conf,
        config_files=config_files,
        nodes=nodes,
        jobs=tuple(jobs),
        names=names,
        notices=notices(shared, own_settings),
    )


def _allocation_file(
    spec: Spec, conf: Configuration, settings: Settings, base: Path
) -> Path | None:
    """The Fair scheduler's file, if one is used. A site file's path starts from its own folder."""
    if ALLOCATION_FILE not in settings or "Fair" not in conf.get_str(SCHEDULER_CLASS):
        return None
    written, place = conf.get_str(ALLOCATION_FILE).strip(), settings[ALLOCATION_FILE].place
    folder = locate(base, place.file).parent if place.file in spec.config_files else base
    try:
        return existing_file(folder, written)
    except Mistake as error:
        raise ScenarioError(place, f"{ALLOCATION_FILE}: {error.cause}", error.suggestion) from None
