"""What daemons say to each other."""

from typing import ClassVar, Literal, get_args

from msgspec import Struct

Kind = Literal[
    "client",
    "hdfs",
    "node.register",
    "node.heartbeat",
    "am.register",
    "am.heartbeat",
    "am.unregister",
    "container.start",
    "container.stop",
    "task.get",
    "task.status",
    "task.events",
    "task.commit",
    "task.done",
    "shuffle",
]
"""What a fault can single out. A reply is of the same kind as its request."""
KINDS: tuple[str, ...] = get_args(Kind)


class Message[Reply](Struct, frozen=True):
    """An immutable request, typed by its reply."""

    kind: ClassVar[Kind | None] = None


class RpcError(Exception):
    """A call failed."""


class RemoteError(RpcError):
    """Raised by a handler for its caller. Any other exception in a daemon is a bug."""


class Unreachable(RpcError):
    """No answer came."""


class Refused(Unreachable):
    """The machine is up, but the process is gone."""


class TimedOut(Unreachable):
    """Silence: a dead machine, a paused process or a cut link."""


class Unanswered(TimedOut):
    """The connection was made, and then the process said nothing."""
