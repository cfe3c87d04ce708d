"""Worker processes for real work, kept apart from the emulator and its virtual clock.

`Workers` starts one supervisor, which imports the heavy libraries once and forks the workers.
A worker that dies, hangs or has run a user's code is therefore replaced in milliseconds.
"""

from actors.runtime.workers.pool import INHERITED, Call, Workers, cores
from actors.runtime.workers.protocol import Outcome, shell_exit_code
from actors.runtime.workers.turns import TakingTurns

__all__ = ["INHERITED", "Call", "Outcome", "TakingTurns", "Workers", "cores", "shell_exit_code"]
