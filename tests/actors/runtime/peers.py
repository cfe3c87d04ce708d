"""A server and its messages, for tests of the runtime."""

from actors.runtime.daemon import Daemon, handles
from actors.runtime.errors import ProgramError
from actors.runtime.events.hdfs import Deleted
from actors.runtime.messages import Message, RemoteError
from actors.runtime.rpc import Retry
from actors.runtime.units import SECOND

ONCE = Retry(10 * SECOND)


class Echo(Message[str], frozen=True):
    kind = "client"
    text: str = "hello"


class SlowEcho(Message[str], frozen=True):
    kind = "hdfs"
    seconds: int


class Raise(Message[None], frozen=True):
    error: Exception


def note(daemon, text, *also, **options):
    """Log an event. Any kind would do."""
    return daemon.log(Deleted(text, daemon.name), *also, **options)


def notes(bench):
    return [(event["path"], event["t"]) for event in bench.events("hdfs.deleted")]


def on_note(bench, text, action):
    bench.on("hdfs.deleted", action, path=text)


class Server(Daemon):
    @handles(Echo)
    def echo(self, message):
        note(self, message.text)
        return message.text

    @handles(SlowEcho)
    async def slow_echo(self, message):
        await self.sleep(message.seconds * SECOND)
        return "at last"

    @handles(Raise)
    def fail(self, message):
        raise message.error


class Denied(RemoteError):
    pass


class Thrown(ProgramError):
    pass
