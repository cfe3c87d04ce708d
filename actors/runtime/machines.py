"""Machines and the processes on them: what faults act on."""

from collections import deque
from collections.abc import Callable, Iterable
from math import inf
from operator import attrgetter
from typing import TYPE_CHECKING

from actors.runtime.costs import Hardware
from actors.runtime.errors import ProgramError
from actors.runtime.events import Causes
from actors.runtime.flows import Resource, adjust

if TYPE_CHECKING:
    from actors.runtime.daemon import Daemon
    from actors.runtime.mailbox import Mail
    from actors.runtime.world import World


SIGKILL_EXIT = 137
SIGTERM_EXIT = 143
_MOVING = attrgetter("rate")
_NO_MAIL: deque[tuple[Daemon, Mail]] = deque(maxlen=0)  # An empty deque is 600 bytes.


class Rack:
    def __init__(self, name: str, uplink: float) -> None:
        self.name = name
        self.outbound = Resource(uplink)
        self.inbound = Resource(uplink)


class Machine:
    __slots__ = (
        "cpu", "disk", "health_report", "inbound", "name", "outbound", "processes", "rack", "up",
        "world",
    )  # fmt: skip

    def __init__(self, world: World, name: str, rack: Rack, hardware: Hardware) -> None:
        self.world = world
        self.name = name
        self.rack = rack
        self.cpu = Resource(hardware.cpu)
        self.disk = Resource(hardware.disk)
        self.outbound = Resource(hardware.link)
        self.inbound = Resource(hardware.link)
        self.up = True
        self.health_report = ""
        """What a health script would print; empty when all is well."""
        self.processes: dict[Process, None] = {}

    def crash(self, fault: int) -> None:
        """Go silent. Nobody is told, not even a parent process."""
        self.up = False
        for process in list(self.processes):
            process.crash(fault)


class Process:
    """One operating-system process: its daemons pause and die together."""

    __slots__ = (
        "_faults", "_on_exit", "alive", "backlog", "daemons", "frozen", "hangs", "machine",
        "memory", "name", "on_memory", "pace", "pauses", "thread",
    )  # fmt: skip

    def __init__(
        self, machine: Machine, name: str, on_exit: Callable[[int], None] | None = None
    ) -> None:
        self.machine = machine
        self.name = name
        self.alive = True
        self.memory = 0
        """Modelled use in bytes, as a NodeManager would measure it."""
        self.on_memory: Callable[[], None] | None = None
        self.pace = Resource(1.0)
        self.pauses: Causes = ()
        self.hangs: Causes = ()
        self.daemons: list[Daemon] = []
        self.frozen = False
        """Whether it is paused or hung, or has yet to catch up."""
        self.backlog: deque[tuple[Daemon, Mail]] = _NO_MAIL
        """Mail for its daemons that waits while it is frozen, oldest first."""
        self.thread: Process | None = None
        """A part of it that faults can also strike alone. A pause stops both."""
        self._on_exit = on_exit
        self._faults: dict[int, float] = {}
        machine.processes[self] = None
        machine.world.processes[name] = self

    @property
    def busy(self) -> bool:
        """Whether any of its work or transfers is getting on."""
        return any(map(_MOVING, self.pace.flows))

    def use_memory(self, size: int) -> None:
        self.memory = size
        if self.on_memory is not None:
            self.on_memory()

    def start[D: Daemon](self, daemon: D) -> D:
        """The first daemon started is the main one: signals and exceptions go to it."""
        self.daemons.append(daemon)
        daemon._start_actor_loop()
        return daemon

    def exit(self, code: int) -> None:
        if not self.alive:
            return
        self.alive = False
        del self.machine.processes[self]
        for daemon in self.daemons[::-1]:
            daemon.stop()
        self.backlog.clear()
        self.on_memory = None
        adjust(self.pace.flows)
        on_exit, self._on_exit = self._on_exit, None
        if on_exit is not None and self.machine.up:
            on_exit(code)

    def crash(self, fault: int) -> None:
        self._faults[fault] = inf
        self.exit(SIGKILL_EXIT)

    def terminate(self) -> None:
        """SIGTERM: the main daemon decides how to go."""
        if self.daemons:
            self.daemons[0].soon(self.daemons[0].on_terminate)
        else:
            self.exit(SIGTERM_EXIT)

    def throw(self, error: ProgramError) -> None:
        if self.daemons:
            self.daemons[0].interrupt(error)
        else:
            self.exit(1)

    def pause(self, fault: int) -> None:
        """Stop everything: mailboxes fill and timers wait."""
        self.pauses += (fault,)
        self._freeze(fault)
        if self.thread is not None:
            self.thread.pause(fault)

    def hang(self, fault: int) -> None:
        """Stop the work, but not the background routines that report on it."""
        self.hangs += (fault,)
        self._freeze(fault)

    def resume(self, fault: int) -> None:
        if not self.alive:
            return
        clock = self.machine.world.clock
        self.pace.restore(fault)
        self._faults[fault] = clock.now
        self.pauses = tuple(each for each in self.pauses if each != fault)
        self.hangs = tuple(each for each in self.hangs if each != fault)
        clock.after(0, self._drain)
        if self.thread is not None and fault in self.thread.pauses:
            self.thread.resume(fault)

    def deliver(self, daemon: Daemon, mail: Mail) -> None:
        """While frozen: mail waits out a pause, and the mail before it, but not a hang."""
        if self.pauses or (self.backlog and not self.hangs):
            self.backlog.append((daemon, mail))
        else:
            mail.open(daemon)

    def blame(self, faults: Iterable[int]) -> None:
        """Remember that these faults have just affected this process."""
        now = self.machine.world.clock.now
        for fault in faults:
            self._faults[fault] = max(now, self._faults.get(fault, 0))

    def faults_since(self, time: int) -> Causes:
        return tuple(fault for fault, last in self._faults.items() if last >= time)

    def _freeze(self, fault: int) -> None:
        if not self.frozen:
            self.frozen, self.backlog = True, deque()
        self._faults[fault] = inf
        self.pace.slow(fault, inf)

    def _drain(self) -> None:
        for _ in range(len(self.backlog)):
            if self.pauses or not self.backlog:
                break
            daemon, mail = self.backlog.popleft()
            if daemon.alive:
                mail.open(daemon)
        self.frozen = bool(self.pauses or self.hangs or self.backlog)
