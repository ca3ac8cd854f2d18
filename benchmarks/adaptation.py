"""Whether calibration adapts: to `tiny` with noise on its logits, and to a model that is always right.

Run as a script, this is the real server (`serve`) or worker, with that noise.
"""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.projects import PROJECTS, Project
from benchmarks.race import calibrate, ours, race
from foretype.completion.inline import Completer
from foretype.completion.types import Suggestion
from foretype.evaluation.editor import Buffer, Key
from foretype.evaluation.holes import Hole
from foretype.evaluation.replay import Typist
from foretype.evaluation.scores import figures, figures_table
from foretype.settings import Settings
from foretype.workspace.document import Position
from foretype.workspace.index import Indexer
from foretype.workspace.tabs import Workspace
from tests.in_process import tokenizer_of
from tests.oracle import Oracle

NOISY = (sys.executable, "-m", "benchmarks.adaptation", "serve")
# The standard deviation of the noise on each logit.
_NOISE = 2.0
# The model that is always right is modest about it.
_ITS_CHANCE = 0.9


class InProcess:
    """A contestant with no server between it and the completer."""

    def __init__(self, root: Path, engine: Oracle, settings: Settings) -> None:
        self._root, self._engine, self._workspace = root, engine, Workspace([root.as_uri()])
        self.completer = Completer(Indexer(self._workspace), engine, settings)

    async def arrive(self, hole: Hole) -> Buffer:
        for uri in self._workspace.uris:
            self._workspace.close(uri)
        self._engine.text, self._engine.cursor = hole.before + hole.text + hole.after, len(hole.before)
        self._workspace.open(uri := (self._root / hole.path).as_uri(), "", hole.before + hole.after)
        place = self._place(buffer := Buffer(uri, hole.before, hole.after))
        await self.completer.prefetcher.catch_up(place, patience=60)
        await self.completer.suggest(place)
        await asyncio.sleep(0.5)
        return buffer

    def press(self, buffer: Buffer, key: Key) -> None:
        buffer.press(key)
        self._workspace.focus(buffer.uri).replace_all(
            "\n".join((*buffer.above, buffer.left + buffer.right, *buffer.below))
        )

    async def ask(self, buffer: Buffer) -> Key | None:
        result = await self.completer.suggest(self._place(buffer))
        return Key(result.text) if isinstance(result, Suggestion) else None

    def _place(self, buffer: Buffer):
        return self.completer.place(buffer.uri, Position(len(buffer.above), len(buffer.left)))


async def report(model: Path, projects: Sequence[Project], places: int) -> str:
    with TemporaryDirectory() as folder:
        # Each file has a calibration of its own.
        noisy, right = Path(folder, "noisy.gguf"), Path(folder, "right.gguf")
        noisy.write_bytes(model.read_bytes())
        right.touch()
        scored = await race({"Noisy, uncalibrated": ours(noisy, NOISY)}, projects, places, Typist(0.05))
        await calibrate(ours(noisy, NOISY), noisy)
        scored |= await race({"Noisy": ours(noisy, NOISY)}, projects, places, Typist(0.05))

        @asynccontextmanager
        async def start(root: Path, ngrams: bool) -> AsyncIterator[InProcess]:
            yield (
                contestant := InProcess(
                    root,
                    Oracle(tokenizer_of(model), path=right, chance=_ITS_CHANCE),
                    Settings(ngrams=ngrams, rerank="off"),
                )
            )
            await contestant.completer.prefetcher.calibrate()
            contestant.completer.close()

        await race({"Calibrating": partial(start, ngrams=True)}, PROJECTS["tuning"][:1], 1, Typist(0.005))
        starters = {"Always right": partial(start, ngrams=True), "Without n-grams": partial(start, ngrams=False)}
        scored |= await race(starters, projects, places, Typist(0.02))
    shown = ("keys_saved", "right", "mean_length")
    return figures_table({name: {key: figures(takes)[key] for key in shown} for name, takes in scored.items()})


if __name__ == "__main__" and sys.argv[1] == "serve":
    from foretype.cli import main
    from foretype.engine.ipc import process

    os.environ["PYTHONPATH"] = str(Path(__file__).parent.parent)
    process.WORKER = (*NOISY[:-1], "worker")
    main(["serve"])
elif __name__ == "__main__":
    from foretype.engine.worker.__main__ import main
    from foretype.engine.worker.batch import Batcher

    logits, random = Batcher._logits, np.random.default_rng(0)
    Batcher._logits = lambda *arguments: (
        (clean := logits(*arguments)) + _NOISE * random.standard_normal(len(clean), np.float32)
    )
    main()
