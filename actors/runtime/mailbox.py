"""How mail reaches a daemon, and finds its handler."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn, Protocol

from actors.runtime.messages import Message

if TYPE_CHECKING:
    from actors.runtime.daemon import Daemon


class Mail(Protocol):
    """What a frozen process keeps for later: a request, or the end of a routine's wait."""

    def open(self, daemon: Daemon) -> None: ...


def handles[Handler: Callable[..., Any]](
    *message_types: type[Message[Any]],
) -> Callable[[Handler], Handler]:
    """Mark a method, plain or async, as the handler of a message. It returns the reply."""

    def mark(method: Handler) -> Handler:
        method.handles = message_types  # type: ignore[attr-defined]
        return method

    return mark


def handlers_of(cls: type) -> dict[type, Callable[[Any, Any], Any]]:
    """The method for each type of message, those of its bases included."""
    return {
        message_type: getattr(cls, name)
        for base in reversed(cls.__mro__)
        for name, method in vars(base).items()
        for message_type in getattr(method, "handles", ())
    }


class Mailbox:
    """Pykka's inbox. Mail comes only in the clock's own turn, so it is opened at once."""

    __slots__ = ("daemon",)

    daemon: Daemon

    def put(self, envelope: Any) -> None:
        daemon = self.daemon
        if daemon.process.frozen:
            daemon.process.deliver(daemon, envelope.message)
        else:
            daemon.on_receive(envelope.message)

    def get(self) -> NoReturn:
        raise RuntimeError("the clock drains this mailbox; nothing may block on it")

    def empty(self) -> bool:
        return not any(daemon is self.daemon for daemon, _ in self.daemon.process.backlog)
