"""The two ways in which a daemon's step is cut short. Any other exception is a bug."""


class ProgramError(Exception):
    """An exception in the emulated program itself. Uncaught, it ends its process."""


class Stopped(BaseException):
    """Unwinds a routine that was cancelled or whose process died, so that it does nothing more."""
