"""Scribes write a run's log and keep its summary. A large run's works on another core."""

import errno
import gc
import pickle
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import IO, cast

import msgspec

from actors.runtime.eventlog import Entry, record_of
from actors.runtime.logfile import LogFile
from actors.runtime.units import MB
from actors.runtime.workers import cores
from actors.runtime.workers.interpreter import python_command
from actors.runtime.workers.pipes import enlarge_pipe
from cluster.history.header import Header
from cluster.history.summary import Summarizer, Summary
from cluster.scenario import Scenario

_PIPE_BYTES = MB
_encode, _decode = msgspec.json.Encoder().encode, msgspec.json.Decoder().decode


class Scribe:
    def __init__(self, path: Path, header: Header) -> None:
        self._summarizer = Summarizer(header)
        self._file = path.open("ab")
        self._log = LogFile(self._file, msgspec.to_builtins(header))

    def write(self, entries: list[Entry]) -> None:
        records = list(map(record_of, entries))
        self._log.write(records)
        for record in records:
            self._summarizer.feed(record)

    def close(self) -> None:
        self._file.close()

    def summary(self) -> Summary:
        return self._summarizer.summary()


class RemoteScribe:
    """A `Scribe` in a process of its own, which ends with its input: even if this one is killed."""

    def __init__(self, path: Path, header: Header) -> None:
        self._process = subprocess.Popen(
            python_command(__name__, path),
            bufsize=_PIPE_BYTES // 8,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # After Ctrl-C it still writes all that has happened.
        )
        self._pipe = cast(IO[bytes], self._process.stdin)
        enlarge_pipe(self._pipe.fileno(), _PIPE_BYTES)
        self._outcome: Summary | Exception | None = None
        self._send(header)
        self._pipe.flush()

    def write(self, entries: list[Entry]) -> None:
        self._send(entries)

    def close(self) -> None:
        if self._outcome is None:
            reply, _ = self._process.communicate()
            if (code := self._process.returncode) < 0:
                self._outcome = OSError(errno.ECHILD, "The process that writes the log was killed")
            else:
                self._outcome = RuntimeError("the scribe crashed") if code else pickle.loads(reply)

    def summary(self) -> Summary:
        self.close()
        if isinstance(self._outcome, Summary):
            return self._outcome
        raise cast(Exception, self._outcome)

    def _send(self, message: object) -> None:
        if self._outcome is None:
            with suppress(BrokenPipeError):
                self._pipe.write(_encode(message) + b"\n")
                return
        self.summary()  # It has ended early, so this raises the reason.


def scribe_for(scenario: Scenario, path: Path, header: Header) -> Scribe | RemoteScribe:
    return (RemoteScribe if scenario.is_large and cores() > 1 else Scribe)(path, header)


def main(path: str) -> None:
    """The far end of a `RemoteScribe`."""
    gc.disable()  # All that it keeps, it needs.
    lines = (line for line in sys.stdin.buffer if line.endswith(b"\n"))
    outcome: Summary | OSError
    header = msgspec.json.decode(next(lines), type=Header)
    try:
        with closing(Scribe(Path(path), header)) as scribe:
            for line in lines:
                scribe.write(_decode(line))
        outcome = scribe.summary()
    except OSError as error:
        outcome = error
    with suppress(BrokenPipeError), open(sys.stdout.fileno(), "wb") as reply:  # noqa: PTH123
        pickle.dump(outcome, reply)
