"""The one interface through which experiments run their trials."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterable
from typing import TYPE_CHECKING, NamedTuple, Self

if TYPE_CHECKING:
    from cluster.experiments.trial import Outcome, Trial


class Pending(NamedTuple):
    result: Callable[[], Outcome]
    """Waits for it."""
    cancel: Callable[[], object]


class Executor(ABC):
    @property
    @abstractmethod
    def size(self) -> int:
        """How many trials can run at once."""

    @abstractmethod
    def submit(self, trial: Trial) -> Pending: ...

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def map(self, trials: Iterable[Trial], ahead: int = 16) -> Generator[Outcome]:
        """Outcomes in the order of their trials, whichever ends first.

        Each worker may be `ahead` trials past the one that is awaited, so that one slow trial
        leaves none idle. Closing the generator cancels the rest.
        """
        most = self.size * ahead
        pending: deque[Pending] = deque()
        try:
            for trial in trials:
                pending.append(self.submit(trial))
                if len(pending) >= most:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for each in reversed(pending):
                each.cancel()
