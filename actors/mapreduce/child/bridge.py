"""The bridge between an attempt in virtual time and its program in a real worker process."""

from actors.mapreduce.execution.contract import MapWork, ReduceWork, Transcript
from actors.mapreduce.execution.submit import submit
from actors.runtime.daemon import Daemon, handles
from actors.runtime.machines import Process
from actors.runtime.messages import Message
from actors.runtime.workers import Workers


class AwaitTranscript(Message[Transcript], frozen=True):
    """Holds the clock until the program has really ended."""


class StreamingBridge(Daemon):
    """Sets the program going at once, and takes it down if the attempt dies first."""

    def __init__(self, process: Process, workers: Workers, work: MapWork | ReduceWork) -> None:
        super().__init__(process, f"{process.name}/bridge")
        self._program = submit(workers, work)

    @handles(AwaitTranscript)
    async def await_transcript(self, _: AwaitTranscript) -> Transcript:
        return await self.real(self._program.transcript)

    def on_stop(self) -> None:
        self._program.cancel()
