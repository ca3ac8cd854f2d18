"""The thread that loads the model and does the jobs."""

import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import TYPE_CHECKING

from foretype.engine.interface import EngineError, EngineLost
from foretype.engine.shared import messages as m
from foretype.engine.shared.address import log_file
from foretype.engine.worker.jobs import Forget, Jobs
from foretype.engine.worker.turn import Interrupted

if TYPE_CHECKING:
    from foretype.engine.worker.model import Model


class Labour(Thread):
    def __init__(self, load: m.Load, jobs: Jobs, report: Callable[[m.Reply, int | None], object]) -> None:
        super().__init__(daemon=True)
        self.load, self._jobs, self._report = load, jobs, report
        self._model: Model | None = None
        self._turns = 0

    @property
    def steps(self) -> int:
        """Grows for as long as work goes on."""
        return self._turns + (self._model.tokens_read if self._model else 0)

    def is_outdated(self, *, if_missing: bool) -> bool:
        return bool(self._model and self._model.is_outdated(if_missing=if_missing))

    def run(self) -> None:
        try:
            # Imported here, llama.cpp does not keep the first client from joining.
            from foretype.engine.worker.model import Model

            self._model = model = Model(self.load, lambda progress: self._tell_all(m.Loading(progress)))
            self._tell_all(m.Loaded(model.description, self.load))
            while True:
                with suppress(Interrupted):
                    self._work(model)
                self._turns += 1
        except EngineError as error:
            self._tell_all(m.Failed(str(error), passing=isinstance(error, EngineLost)))
        except MemoryError:
            self._tell_all(m.Failed("The engine ran out of memory. Choose a smaller model.", passing=True))
        except Exception as error:
            self._log(error)
            self._tell_all(m.Failed(f"The engine failed ({type(error).__name__}). See {log_file()}.", passing=True))

    def _work(self, model: "Model") -> None:
        job, turn = self._jobs.next()
        result: m.Result = None
        match job:
            case m.Generate():
                result = model.generate(job.prompt, job.confidence, turn, job.most_unread)
            case m.Anticipate():
                model.anticipate(job.prompt, job.confidence, turn)
            case m.Warm():
                model.warm(job.prompt, turn)
            case m.Score():
                result = model.scorer.score(job.passages, turn)
            case Forget():
                model.sequences.forget(turn.client)
        self._jobs.remove(turn.client, job.id)
        self._report(m.Done(job.id, result), turn.client)

    def _tell_all(self, reply: m.Reply) -> None:
        self._report(reply, None)

    def _log(self, error: Exception) -> None:
        """Once there are prompts, an error's own words may quote one."""
        with suppress(OSError):
            traceback.print_tb(error.__traceback__)
            print(type(error).__name__, "" if self._model else error, file=sys.stderr, flush=True)
