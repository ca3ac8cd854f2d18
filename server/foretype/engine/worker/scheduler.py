"""Which job has the model. A key's decoding comes first, and interrupts looking ahead, prefill and scoring."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Condition

from foretype.engine.interface import Priority
from foretype.engine.ipc.protocol import Job


class Interrupted(Exception):
    """The work must make way, or is no longer wanted. The batches that were finished are kept."""


@dataclass(frozen=True)
class JobContext:
    """What a running job knows of its place in the schedule."""

    is_interrupted: Callable[[], bool] = lambda: False
    # A key's own batch is always finished, because the next key mostly needs the same tokens.
    in_background: bool = False
    client: int = 0

    def check(self) -> None:
        if self.is_interrupted():
            raise Interrupted


@dataclass
class Forget:
    """The job of freeing the KV sequences of a client that has left."""

    id: int = -1
    priority: Priority = Priority.KEY


class Scheduler:
    """One thread adds and removes, another works. A job stays here until it is done, so it resumes by itself."""

    def __init__(self, is_shared: Callable[[], bool]) -> None:
        self._is_shared = is_shared
        # The jobs by client and id, in order of arrival.
        self._jobs: dict[tuple[int, int], Job | Forget] = {}
        self._first: tuple[int, int] | None = None
        self._changed = Condition()

    def add(self, client: int, job: Job | Forget) -> None:
        with self._changed:
            self._jobs[client, job.id] = job
            self._reorder()

    def remove(self, client: int, id: int) -> None:
        with self._changed:
            self._jobs.pop((client, id), None)
            self._reorder()

    def dismiss(self, client: int) -> None:
        with self._changed:
            self._jobs = {key: job for key, job in self._jobs.items() if key[0] != client}
            self.add(client, Forget())

    def clients(self) -> set[int]:
        with self._changed:
            return {client for client, _ in self._jobs}

    def next(self) -> tuple[Job | Forget, JobContext]:
        with self._changed:
            while not (key := self._first):
                self._changed.wait()
            job = self._jobs[key]
        # Slices are slower, and of no use where nobody could be typing.
        whole = job.priority is Priority.KEY or (job.priority is Priority.BULK and not self._is_shared())
        return job, JobContext(lambda: self._first != key, in_background=not whole, client=key[0])

    def _reorder(self) -> None:
        self._first = min(self._jobs, key=lambda key: self._jobs[key].priority, default=None)
        self._changed.notify()
