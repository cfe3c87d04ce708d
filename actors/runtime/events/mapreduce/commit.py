"""A task's commit: the handshake with the AM, and commitTask."""

from actors.runtime.events.mapreduce.tasks import AttemptEvent


class CommitRequested(AttemptEvent, frozen=True, tag="commit.requested"):
    """The attempt is about to ask for the right to commit."""


class CommitReserved(AttemptEvent, frozen=True, tag="commit.reserved"):
    """It asked first, and holds its task's commit slot in AM number `am`."""

    am: int


class CommitReleased(AttemptEvent, frozen=True, tag="commit.released"):
    """It lost the commit slot, because it failed or was killed."""

    am: int


class CommitGranted(AttemptEvent, frozen=True, tag="commit.granted"):
    """AM number `am` answered yes to canCommit."""

    am: int


class CommitDenied(AttemptEvent, frozen=True, tag="commit.denied"):
    """AM number `am` said no. Repeats for the same reason are not logged."""

    am: int
    reason: str


class CommitStarted(AttemptEvent, frozen=True, tag="commit.started"):
    """The attempt heard the yes, and is about to run commitTask."""


class CommitRenamed(AttemptEvent, frozen=True, tag="commit.renamed"):
    """commitTask moved a file or folder to `path`."""

    path: str


class CommitDone(AttemptEvent, frozen=True, tag="commit.done"):
    """commitTask ended; the AM does not know yet."""


class CommitAborted(AttemptEvent, frozen=True, tag="commit.aborted"):
    """abortTask removed the attempt's folder."""
