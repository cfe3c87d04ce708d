"""An entry of `faults`: what strikes, whom, when, and until when."""

from functools import cached_property
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from actors.runtime.distributions import Constant
from actors.runtime.messages import KINDS as MESSAGE_KINDS
from cluster.scenario.errors import Mistake, under, unknown
from cluster.scenario.language.conditions import Condition
from cluster.scenario.language.model import Model
from cluster.scenario.language.pattern import Pattern
from cluster.scenario.language.randomness import RandomDuration, RandomFactor
from cluster.scenario.language.values import Codec, Many, Memory, Probability, Word, scalar

TargetKind = Literal["node", "nm", "rm", "am", "attempt", "job"]

_SERVERS: tuple[TargetKind, ...] = ("node", "nm", "rm")
ENDPOINTS: tuple[TargetKind, ...] = (*_SERVERS, "am", "attempt")


class FaultKind(NamedTuple):
    targets: tuple[TargetKind, ...]
    """What it can strike. A fault with none names kinds of message."""
    options: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    lasts: bool = True
    """Whether `for` or `until` can undo it."""


_ON_MESSAGES = FaultKind((), ("from", "to", "probability"))
FAULT_KINDS = {
    "crash": FaultKind(ENDPOINTS, ("signal",)),
    "restart": FaultKind(_SERVERS, lasts=False),
    "pause": FaultKind(ENDPOINTS),
    "slow": FaultKind(("node", "attempt"), ("factor", "only"), required=("factor",)),
    "partition": FaultKind(ENDPOINTS, ("from", "one_way")),
    "drop": _ON_MESSAGES,
    "hold": _ON_MESSAGES,
    "duplicate": _ON_MESSAGES,
    "fail": FaultKind(("attempt", "am"), lasts=False),
    "hang": FaultKind(("attempt", "am")),
    "bloat": FaultKind(("attempt",), ("memory",), required=("memory",)),
    "kill": FaultKind(("attempt", "job"), lasts=False),
    "lose_output": FaultKind(("attempt",), lasts=False),
    "corrupt_output": FaultKind(("attempt",), lasts=False),
    "unhealthy": FaultKind(("node",)),
    "decommission": FaultKind(("node",), lasts=False),
}
_OPTIONS = dict.fromkeys(*kind.options for kind in FAULT_KINDS.values())
_EXCLUSIVE = (("at", "when"), ("for", "until"))


def _message_kind(text: str) -> str:
    if not any(map(Condition(text).test, MESSAGE_KINDS)):
        raise unknown("kind of message", text, MESSAGE_KINDS)
    return text


def _times(value: object) -> int | str:
    text = scalar(value)
    if text != "always" and not (text.isdecimal() and int(text) > 0):
        raise Mistake(f"expected a number above 0 or `always`, not {text[:60]!r}")
    return text if text == "always" else int(text)


Targets = Many[Word]
Messages = Many[Annotated[Word, AfterValidator(_message_kind)]]
Times = Annotated[int | Literal["always"], Codec(_times, lambda times: times)]


class Fault(Model):
    """One kind of fault with its targets, a trigger, and any options."""

    at: RandomDuration = Field(
        default=Constant(0), description="When it fires, if it has no `when`."
    )
    when: Pattern | None = Field(
        default=None, description="Fire right after an event that matches."
    )
    nth: int = Field(default=1, ge=1, description="The first match of `when` that counts.")
    times: Times = Field(default=1, description="How many matches fire it: a number or `always`.")
    delay: RandomDuration = Field(
        default=Constant(0), description="Time from the trigger to the fault."
    )
    chance: Probability | None = Field(
        default=None, description="The probability that a trigger fires."
    )

    crash: Targets = Field(
        default=(), description="Dies. A node goes silent; a dead process is seen."
    )
    restart: Targets = Field(default=(), description="Comes back.")
    pause: Targets = Field(default=(), description="Freezes, and later resumes where it stood.")
    slow: Targets = Field(default=(), description="Runs `factor` times slower.")
    partition: Targets = Field(
        default=(), description="Is cut off from everything, or `from` some."
    )
    drop: Messages = Field(default=(), description="Messages of this kind are lost.")
    hold: Messages = Field(
        default=(), description="Messages of this kind wait until the fault ends."
    )
    duplicate: Messages = Field(default=(), description="Messages of this kind arrive twice.")
    fail: Targets = Field(default=(), description="Throws an exception.")
    hang: Targets = Field(default=(), description="Stops making progress.")
    bloat: Targets = Field(default=(), description="Uses `memory`.")
    kill: Targets = Field(default=(), description="Is killed as by an operator.")
    lose_output: Targets = Field(default=(), description="A finished map's bytes vanish.")
    corrupt_output: Targets = Field(default=(), description="A finished map's bytes are damaged.")
    unhealthy: Targets = Field(default=(), description="Reports bad health.")
    decommission: Targets = Field(default=(), description="Is drained.")

    signal: Literal["KILL", "TERM"] = Field(
        default="KILL", description="`TERM` lets exit hooks run."
    )
    factor: RandomFactor = Field(
        default=Constant(1), description="How many times slower; `slow` needs it."
    )
    only: Literal["cpu", "disk", "network"] | None = Field(
        default=None, description="Slow just a node's `cpu`, `disk` or `network`."
    )
    from_: Targets = Field(default=(), alias="from", description="The other side, or the senders.")
    to: Targets = Field(default=(), description="The receivers.")
    one_way: bool = Field(default=False, description="Lose only what the target sends.")
    probability: Probability = Field(
        default=1.0, description="The share of messages that it strikes."
    )
    memory: Memory | None = Field(
        default=None, description="How much memory the attempt then uses."
    )

    for_: RandomDuration | None = Field(
        default=None, alias="for", description="Undo it after this time."
    )
    until: Pattern | None = Field(default=None, description="Undo it after an event that matches.")
    optional: bool = Field(default=False, description="Pass even if it never hits a live target.")

    @cached_property
    def kind(self) -> str:
        """The key that names the fault, such as `crash`."""
        kinds = [kind for kind in FAULT_KINDS if getattr(self, kind)]
        if not kinds:
            raise Mistake(f"a fault needs one of {', '.join(FAULT_KINDS)}, with a target")
        if len(kinds) > 1:
            raise Mistake(f"`{kinds[0]}` and `{kinds[1]}` need a list item each", kinds[1])
        return kinds[0]

    @property
    def targets(self) -> tuple[str, ...]:
        """Whom it strikes, as written; `Names.bind` binds each."""
        return getattr(self, self.kind) if FAULT_KINDS[self.kind].targets else ()

    @property
    def messages(self) -> tuple[str, ...]:
        """The kinds of message that it strikes, with globs expanded."""
        if FAULT_KINDS[self.kind].targets:
            return ()
        return tuple(filter(Condition(list(getattr(self, self.kind))).test, MESSAGE_KINDS))

    @property
    def must_hit(self) -> bool:
        return not self.optional and self.chance is None

    def _given(self) -> set[str]:
        return {name.rstrip("_") for name in self.model_fields_set}

    @model_validator(mode="after")
    def _check_options(self) -> Self:
        kind, given = FAULT_KINDS[self.kind], self._given()
        for option in _OPTIONS:
            if option in given and option not in kind.options:
                raise Mistake(f"`{self.kind}` does not take `{option}`", option)
            if option in kind.required and option not in given:
                raise Mistake(f"`{self.kind}` needs `{option}`", self.kind)
        for key in ("for", "until"):
            if key in given and not kind.lasts:
                raise Mistake(f"`{self.kind}` cannot be undone", key)
        return self

    @model_validator(mode="after")
    def _check_trigger(self) -> Self:
        given = self._given()
        for first, second in _EXCLUSIVE:
            if first in given and second in given:
                raise Mistake(f"a fault has `{first}` or `{second}`, not both", second)
        for key in ("nth", "times"):
            if key in given and self.when is None:
                raise Mistake(f"`{key}` counts matches of `when`, which is missing", key)
        for key, pattern, source in (("when", self.when, None), ("until", self.until, self.when)):
            if pattern:
                with under(key):
                    pattern.check_references(source)
        return self
