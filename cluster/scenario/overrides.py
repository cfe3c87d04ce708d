"""Changes to a document before it is typed: variants and `--set`."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from actors.runtime.configuration.deprecated import CURRENT_NAMES
from actors.runtime.configuration.properties import find
from cluster.scenario.document import Document, to_tree
from cluster.scenario.errors import KeyPath, Mistake, Place, ScenarioError, closest, under, unknown
from cluster.scenario.language.cluster import ClusterSpec
from cluster.scenario.language.job import JobSpec
from cluster.scenario.language.spec import Spec, Variant
from cluster.scenario.settings import JOB_KEY_PROPERTIES, SCHEDULER_CLASS
from cluster.scenario.yaml_reader import Tree, read_yaml

type Overrides = Iterable[str] | Mapping[str, Any]
"""`KEY=VALUE` texts, or a mapping of such keys to values."""

_DOTTED_KEYS = ("config", "env", "counters")
"""Mappings whose keys hold dots, so that the rest of a path is one key."""


def apply_variant(document: Document, name: str) -> None:
    variants = document.tree.get("variants") or {}
    with document.blaming():
        if not isinstance(variants, dict) or name not in variants:
            raise unknown(
                "variant", name, variants if isinstance(variants, dict) else (), "variants"
            )
        here = ("variants", name)
        written: Any = variants[name]
        with under(*here):
            changes = Variant.parse(written).set
        for key in ("description", "expect"):
            if written.get(key) is not None:
                document.tree[key] = to_tree(written[key])
                document.note_origin((key,), (*here, key))
        for key, value in changes.items():
            with under(*here, "set", key):
                _set(document, key, value, (*here, "set", key))


def apply_overrides(document: Document, overrides: Overrides) -> None:
    pairs = overrides.items() if isinstance(overrides, Mapping) else map(_split, overrides)
    for key, value in pairs:
        place = Place(f"--set {key}")
        try:
            _set(document, key, _read_value(key, value, place), place)
        except Mistake as mistake:
            raise ScenarioError(place, mistake.cause, mistake.suggestion) from None


def _split(override: str) -> tuple[str, str]:
    key, equals, value = override.partition("=")
    if not equals or not key.strip():
        raise ScenarioError(Place(f"--set {override}"), "expected KEY=VALUE")
    return key.strip(), value


def _is_path(key: str) -> bool:
    return key.partition(".")[0] in Spec.key_names()


def _read_value(key: str, value: object, place: Place) -> Tree:
    if isinstance(value, str) and _is_path(key) and (value == "null" or value[:1] in ("{", "[")):
        return read_yaml(value, place.file)[0]
    return to_tree(value)


def _set(document: Document, key: str, value: Tree, origin: KeyPath | Place) -> None:
    if not _is_path(key):
        _refuse_misplaced(key)
        _forget_property(document.tree, CURRENT_NAMES.get(key, key))
        key = f"config.{key}"
    for path, container in list(_slots(document.tree, key, ())):
        container[path[-1]] = to_tree(value)
        if value is None:
            del container[path[-1]]
        document.note_origin(path, origin)


def _refuse_misplaced(key: str) -> None:
    """A mistyped path must not pass for a property of the user's own."""
    if find(CURRENT_NAMES.get(key, key)):
        return
    first, dot, rest = key.partition(".")
    if key in JobSpec.key_names():
        meant = f"jobs.*.{key}"
    elif key in ClusterSpec.key_names():
        meant = f"cluster.{key}"
    elif section := closest(first, Spec.key_names(), cutoff=0.8):
        meant = section + dot + rest
    else:
        return
    cause = f"is neither a path nor a Hadoop property (a property of your own is config.{key})"
    raise Mistake(cause, suggestion=meant)


def _forget_property(tree: dict[str, Any], name: str) -> None:
    """Removes every other way in which the scenario sets a property."""
    jobs = tree["jobs"] if isinstance(tree.get("jobs"), list) else []
    for owner in [tree, *(job for job in jobs if isinstance(job, dict))]:
        if isinstance(config := owner.get("config"), dict):
            for key in [key for key in config if CURRENT_NAMES.get(key, key) == name]:
                del config[key]
        for key, same in JOB_KEY_PROPERTIES.items():
            if same == name and key != "pattern":  # grep cannot go without its key
                owner.pop(key, None)
            elif same == name and key in owner:
                raise Mistake("a job's `pattern` sets this property", suggestion="jobs.*.pattern")
    if name == SCHEDULER_CLASS and isinstance(tree.get("cluster"), dict):
        tree["cluster"].pop("scheduler", None)


def _slots(container: Any, key: str, path: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    """The full path of each value that `key` names, with the mapping or list that holds it."""
    if path and path[-1] in _DOTTED_KEYS and isinstance(container, dict):
        yield (*path, key), container
        return
    for step, rest in _steps(container, key, path):
        if not rest:
            yield (*path, step), container
            continue
        if isinstance(container, dict) and container.get(step) is None:
            container[step] = {}
        if not isinstance(container[step], dict | list):
            raise Mistake(f"`{step}` is a single value, with no `{rest}` in it")
        yield from _slots(container[step], rest, (*path, step))


def _steps(container: Any, key: str, path: KeyPath) -> list[tuple[str | int, str]]:
    """The keys or indexes that `key` starts with, each with the rest of `key`."""
    first, _, rest = key.partition(".")
    if isinstance(container, dict):
        return [(first, rest)]
    if first == "*":
        return [(index, rest) for index in reversed(range(len(container)))]
    names = {str(index): index for index in range(len(container))}
    if path == ("jobs",):
        for index, job in enumerate(container):
            name = job.get("name") if isinstance(job, dict) else None
            names[str(name or f"job{index + 1}")] = index
    for name in sorted(names, key=len, reverse=True):  # a job's name may hold dots
        if key == name or key.startswith(f"{name}."):
            return [(names[name], key[len(name) + 1 :])]
    raise unknown(f"item of `{path[-1]}`", first, names)
