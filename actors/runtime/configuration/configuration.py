"""An immutable set of property values."""

from collections.abc import Callable, Mapping

from actors.runtime.configuration.deprecated import CURRENT_NAMES, STILL_SET
from actors.runtime.configuration.properties import PROPERTIES, find
from actors.runtime.configuration.property import Property, PropertyError
from actors.runtime.configuration.quantities import parse_duration, parse_size


class _Cache[T](dict[str, T]):
    def __init__(self, compute: Callable[[str], T]) -> None:
        self._compute = compute

    def __missing__(self, name: str) -> T:
        value = self[name] = self._compute(name)
        return value


class Configuration:
    """Values are text in Hadoop's own units, under current names. Unknown names are kept.

    A getter raises KeyError for a name that the table lacks. A property with neither value
    nor default reads as empty text, and as a number it raises KeyError: ask `is_set` first.
    """

    def __init__(self, values: Mapping[str, object] = frozendict()) -> None:
        self._values: dict[str, str] = {}
        self._texts = _Cache(self._text)
        self._ints = _Cache(lambda name: int(self._required(name)))
        self._floats = _Cache(lambda name: float(self._required(name)))
        self._times = _Cache(lambda name: self._scaled(name, parse_duration))
        self._sizes = _Cache(lambda name: self._scaled(name, parse_size))
        self._update(values)

    def get_str(self, name: str) -> str:
        return self._texts[name]

    def get_bool(self, name: str) -> bool:
        return self._texts[name] == "true"

    def get_int(self, name: str) -> int:
        """The number in the property's own unit: MB for `mapreduce.map.memory.mb`."""
        return self._ints[name]

    def get_float(self, name: str) -> float:
        return self._floats[name]

    def get_time(self, name: str) -> int:
        """Microseconds, whatever the property's unit."""
        return self._times[name]

    def get_bytes(self, name: str) -> int:
        """Bytes, whatever the property's unit."""
        return self._sizes[name]

    def is_set(self, name: str) -> bool:
        return name in self._values

    @property
    def explicit(self) -> dict[str, str]:
        """A copy of what was set, in the order that it was set."""
        return dict(self._values)

    def overlay(self, values: Mapping[str, object]) -> Configuration:
        """A new configuration in which `values` win."""
        result = Configuration()
        result._values.update(self._values)
        result._update(values)
        return result

    def listing(self) -> dict[str, str]:
        """Every property that has a value or a default, and a task's own under old names too."""
        values = {
            row.name: self._texts[row.name]
            for row in PROPERTIES
            if row.default is not None and "<" not in row.name
        } | self._values
        return values | {
            old: values[new] for old in STILL_SET if (new := CURRENT_NAMES[old]) in values
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Configuration) and self._values == other._values

    def __hash__(self) -> int:
        return hash(frozenset(self._values.items()))

    def __repr__(self) -> str:
        return f"Configuration({self._values!r})"

    def __reduce__(self) -> tuple[type[Configuration], tuple[dict[str, str]]]:
        return Configuration, (self._values,)

    def _update(self, values: Mapping[str, object]) -> None:
        for given, value in values.items():
            name = CURRENT_NAMES.get(given, given)
            text = str(value).lower() if isinstance(value, bool) else str(value)
            row = find(name)
            if row and row.automatic and text.strip() == "-1":
                self._values.pop(name, None)
                continue
            try:
                self._values[name] = row.normalise(text) if row else text
            except PropertyError as error:
                raise PropertyError(given, error.cause) from None

    def _text(self, name: str) -> str:
        default = _row(name).default or ""
        if name in self._values:
            return self._values[name]
        return self._texts[default[2:-1]] if default.startswith("${") else default

    def _required(self, name: str) -> str:
        if not self._texts[name]:
            raise KeyError(f"{name} is not set and has no default")
        return self._texts[name]

    def _scaled(self, name: str, parse: Callable[[str, int], int]) -> int:
        unit = _row(name).type
        if unit.parse is not parse:
            raise TypeError(f"{name} is in {unit.label}")
        return self._ints[name] * unit.scale


def _row(name: str) -> Property:
    row = find(name)
    if row is None:
        raise KeyError(name)
    return row
