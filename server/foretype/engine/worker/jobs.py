"""The requests that are waiting for the model, the most urgent first."""

from threading import Condition

from foretype.engine.interface import Urgency
from foretype.engine.messages import Job
from foretype.engine.worker.reading import Turn


class Jobs:
    """One thread adds and removes, another works. A job stays here until it is done, so it resumes by itself."""

    def __init__(self) -> None:
        self._jobs: dict[int, Job] = {}
        self._first: Job | None = None
        self._changed = Condition()

    def add(self, job: Job) -> None:
        with self._changed:
            self._jobs[job.id] = job
            self._reorder()

    def remove(self, id: int) -> None:
        with self._changed:
            self._jobs.pop(id, None)
            self._reorder()

    def next(self) -> tuple[Job, Turn]:
        with self._changed:
            while not (job := self._first):
                self._changed.wait()
        return job, Turn(lambda: self._first is not job, in_background=job.urgency is not Urgency.KEY)

    def _reorder(self) -> None:
        self._first = min(self._jobs.values(), key=lambda job: job.urgency, default=None)
        self._changed.notify()
