"""`${name}` in the values of Hadoop properties."""

import re
from collections.abc import Mapping

from actors.runtime.configuration import PropertyError
from actors.runtime.configuration.deprecated import CURRENT_NAMES
from actors.runtime.configuration.properties import find
from cluster.scenario import limits

_VARIABLE = re.compile(r"\$\{([^${}\s]+)\}")
_MOST_SUBSTITUTIONS = 20


class Expander:
    """One serves a whole scenario, since many values within the limit can still fill memory."""

    def __init__(self) -> None:
        self._total = 0

    def expand(self, name: str, values: Mapping[str, str]) -> str:
        """Replaces each `${other}`. As in Hadoop, one that has no value stays as it is."""
        text, start = values[name], self._total

        def substitute(variable: re.Match[str]) -> str:
            value = _lookup(variable[1], values)
            if value is None:
                return variable[0]
            self._total += len(value)
            if self._total - start > limits.EXPANDED_LENGTH:
                raise PropertyError(name, f"expands to over {limits.EXPANDED_LENGTH:,} characters")
            if self._total > limits.REPEATED_TEXT:
                most = limits.REPEATED_TEXT >> 20
                raise PropertyError(name, f"${{...}} variables expand to over {most} MB in all")
            return value

        for _ in range(_MOST_SUBSTITUTIONS):
            expanded = _VARIABLE.sub(substitute, text)
            if expanded == text:
                return text
            text = expanded
        raise PropertyError(name, "its ${...} variables refer to each other without end")


def _lookup(variable: str, values: Mapping[str, str]) -> str | None:
    if variable.startswith("env."):  # this machine's environment must not decide a run
        _, dash, default = variable.partition("-")
        return default if dash else None
    name = CURRENT_NAMES.get(variable, variable)
    if name in values:
        return values[name]
    row = find(name)
    return row.default if row else None
