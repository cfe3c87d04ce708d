"""YAML text to a tree whose scalars are all text, so that the schema types them, not YAML."""

import copy
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.reader import ReaderError

from cluster.scenario import limits
from cluster.scenario.errors import KeyPath, Place, ScenarioError

type Tree = dict[str, "Tree"] | list["Tree"] | str | None
type Lines = dict[KeyPath, int]

_LARGE = 100_000
_MOST_ITEMS: dict[KeyPath, int] = {("jobs",): limits.JOBS, ("faults",): limits.FAULTS}
_TOO_MANY_VALUES = f"has more than {limits.VALUES:,} values"
_HINTS = {
    "character '\\t'": "indent with spaces, not tabs",
    "mapping values are not allowed": "check the indentation, and quote a value that holds ': '",
    "alias": "quote a value that starts with *",
}


def read_yaml(text: str, file: str) -> tuple[Tree, Lines]:
    """The tree, and the line of each key and list item."""
    if len(text) > limits.FILE_BYTES:
        raise ScenarioError(Place(file), f"is larger than {limits.FILE_BYTES >> 20} MB")
    if len(text) > _LARGE:
        try:
            _refuse_too_many_values(text, file)
            return _Reader(text, file, pure=False).read()
        except YAMLError:
            pass  # libyaml is twenty times faster, but refuses some of YAML 1.2
    try:
        with warnings.catch_warnings(action="ignore"):
            return _Reader(text, file, pure=True).read()
    except MarkedYAMLError as error:
        raise _syntax_error(error, text, file) from None
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise ScenarioError(Place(file, line), f"not YAML: {error.reason}") from None


def _refuse_too_many_values(text: str, file: str) -> None:
    """Only counts, which takes half the time of building and none of the memory."""
    if sum(map(text.count, ",:-[")) < limits.VALUES:  # one of these comes before each value
        return
    values, weights = 0.0, [1.0]
    for event in YAML(typ="safe").parse(text):
        if isinstance(event, events.NodeEvent):
            values += weights[-1]
            if values > limits.VALUES:
                raise ScenarioError(Place(file, event.start_mark.line + 1), _TOO_MANY_VALUES)
            if isinstance(event, events.CollectionStartEvent):
                if len(weights) > limits.NESTING + 1:
                    return  # the reader refuses that
                # In a mapping, a key and its value make one.
                weights.append(0.5 if isinstance(event, events.MappingStartEvent) else 1.0)
        elif isinstance(event, events.CollectionEndEvent):
            weights.pop()


def _syntax_error(error: MarkedYAMLError, text: str, file: str) -> ScenarioError:
    # One of ruamel's errors has its problem in the place of its context.
    cause = f"not YAML: {error.problem or error.context}"
    mark = error.problem_mark or error.context_mark
    if error.problem and error.context and error.context_mark:
        cause += f" ({error.context} from line {error.context_mark.line + 1})"
    hints = [hint for sign, hint in _HINTS.items() if sign in cause]
    if "\xa0" in text:
        line = text.count("\n", 0, text.index("\xa0")) + 1
        hints = [f"line {line} has a no-break space, which YAML does not take for a space"]
    return ScenarioError(Place(file, mark.line + 1), "; ".join([cause, *hints]))


class _Anchored(NamedTuple):
    """A value, and what each alias of it adds to the scenario."""

    tree: Tree
    values: int
    characters: int
    height: int


class _Reader:
    """Builds from the parser's events, so that a limit stops it before the work is done."""

    def __init__(self, text: str, file: str, *, pure: bool) -> None:
        self._stream: Iterator[Any] = YAML(typ="safe", pure=pure).parse(text)
        self._file = file
        self._lines: Lines = {}
        self._anchors: dict[str, _Anchored] = {}
        self._values = self._characters = self._deepest = self._line = 0
        self._aliased_values = self._aliased_characters = 0

    def read(self) -> tuple[Tree, Lines]:
        tree: Tree = None
        for event in iter(self._next, None):
            if isinstance(event, events.DocumentStartEvent):
                start = self._next()
                if tree is not None and getattr(start, "value", None) != "":
                    raise self._error("a second YAML document starts here; a file holds one")
                tree = tree or self._value(start, ())
        return tree, self._lines

    def _next(self) -> Any:
        try:
            event = next(self._stream, None)
        except (AssertionError, OverflowError, ValueError) as error:
            # ruamel's own checks: an unknown %YAML version, an escape beyond Unicode
            raise self._error(f"not YAML: {error}") from None
        if event is not None and event.start_mark is not None:
            self._line = event.start_mark.line
        return event

    def _value(self, event: Any, path: KeyPath) -> Tree:
        if isinstance(event, events.AliasEvent):
            return self._alias(event.anchor, path)
        if event.tag and not event.tag.startswith("tag:yaml.org,2002:"):
            raise self._error(f"YAML reads {event.tag} as a tag; quote a value that starts with !")
        values, characters = self._values, self._characters
        deepest, self._deepest = self._deepest, 0
        self._count(1, len(path))
        tree: Tree
        if isinstance(event, events.ScalarEvent):
            tree = None if not event.style and event.value in ("", "null") else event.value
            self._characters += len(event.value)
        elif isinstance(event, events.SequenceStartEvent):
            tree = self._sequence(path)
        else:
            tree = self._mapping(path, in_braces=event.flow_style)
        if event.anchor:
            self._anchors[event.anchor] = _Anchored(
                tree,
                self._values - values,
                self._characters - characters,
                self._deepest - len(path),
            )
        self._deepest = max(deepest, self._deepest)
        return tree

    def _sequence(self, path: KeyPath) -> Tree:
        items: list[Tree] = []
        most = _MOST_ITEMS.get(path)
        while not isinstance(event := self._next(), events.SequenceEndEvent):
            if len(items) == most:
                raise self._error(f"{path[0]}: has more than {most:,} items")
            self._lines[*path, len(items)] = self._line + 1
            items.append(self._value(event, (*path, len(items))))
        return items

    def _mapping(self, path: KeyPath, *, in_braces: bool) -> Tree:
        items: dict[str, Tree] = {}
        while not isinstance(event := self._next(), events.MappingEndEvent):
            if not isinstance(event, events.ScalarEvent):
                raise self._error("a key must be plain text; quote one that starts with *, [ or {")
            key = event.value
            self._characters += len(key)
            if key in items:
                first = self._lines[*path, key]
                raise self._error(f"duplicate key {key!r}, first given on line {first}")
            self._lines[*path, key] = self._line + 1
            event = self._next()
            items[key] = self._value(event, (*path, key))
            if in_braces and items[key] is None and getattr(event, "value", None) == "":
                raise self._error(
                    f"{key!r} has no value; inside braces, quote a value that holds a comma, "
                    "and put a space after each key's colon"
                )
        return self._merged(items) if "<<" in items else items

    def _merged(self, items: dict[str, Tree]) -> Tree:
        merge = items.pop("<<")
        for other in merge if isinstance(merge, list) else [merge]:
            if not isinstance(other, dict):
                raise self._error("<< merges only mappings")
            items = other | items
        return items

    def _alias(self, anchor: str, path: KeyPath) -> Tree:
        if anchor not in self._anchors:
            raise self._error(f"unknown alias *{anchor}; {_HINTS['alias']}")
        tree, values, characters, height = self._anchors[anchor]
        self._aliased_values += values
        self._aliased_characters += characters
        if self._aliased_values > limits.ALIASED_VALUES:
            raise self._error(f"aliases expand to more than {limits.ALIASED_VALUES:,} values")
        if self._aliased_characters > limits.REPEATED_TEXT:
            raise self._error(f"aliases expand to more than {limits.REPEATED_TEXT >> 20} MB")
        self._characters += characters
        self._count(values, len(path) + height)
        return copy.deepcopy(tree)

    def _count(self, values: int, depth: int) -> None:
        self._values += values
        self._deepest = max(self._deepest, depth)
        if depth > limits.NESTING:
            raise self._error(f"is nested more than {limits.NESTING} deep")
        if self._values > limits.VALUES:
            raise self._error(_TOO_MANY_VALUES)

    def _error(self, cause: str) -> ScenarioError:
        return ScenarioError(Place(self._file, self._line + 1), cause)
