"""Has the model guess at some of the user's own code as if it were missing, and calibrates it by the results."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace

from foretype.completion.prompt_cache import At, drop_anchor
from foretype.context.builder import ContextBuilder
from foretype.context.corpus import text_around
from foretype.engine import calibration
from foretype.engine.interface import Calibration, Engine, Observation, Trial
from foretype.prompt.budgets import Budgets
from foretype.workspace.document import PLACEHOLDER, Document, Encoding, Position
from foretype.workspace.place import place_in

_PLACES = 32
_LINES = 3
# Less code than this would give numbers that say more about the sample than about the model.
_FEWEST_LINES = 500
_LONGEST_LINE = 120
# Half of the prompts are short, as at a new place, and half have this many tokens.
_LONG_PROMPT = 768


class Calibrator:
    """It keeps what it has observed, so that it goes on from there after each interruption."""

    def __init__(self, engine: Engine, builder: ContextBuilder, budgets: Budgets) -> None:
        self._engine, self._builder, self._budgets = engine, builder, budgets
        self._choose = random.Random(0)
        # For each place: the observations of its lines, and of half a line in the anchored and the standard layout.
        self._results: list[tuple[list[Observation], list[Observation], list[Observation]]] = []
        self._sample: list[tuple[Document, range]] = []

    @property
    def result(self) -> Calibration | None:
        if len(self._results) < _PLACES:
            return None
        lines, anchored, standard = zip(*self._results, strict=True)
        fitted = calibration.fitted([observation for each in lines for observation in each])
        return replace(fitted, anchoring_hurts=calibration.is_clearly_worse(anchored, standard))

    def sample(self, files: list[str]) -> Iterator[None]:
        """Choose the places, in short steps. There are none while these files hold too little code."""
        documents = []
        for file in files if not self._sample else ():
            if (document := self._builder.indexer.index.project.document(file)) and document.language.grammar:
                documents.append(document)
            yield
        sizes, found = list(map(len, documents)), []
        for document in self._choose.choices(documents, sizes, k=50 * _PLACES) if sum(sizes) >= _FEWEST_LINES else ():
            start = self._choose.randrange(len(document))
            if _is_code(document, rows := range(start, start + _LINES)):
                found.append((document, rows))
            if len(found) == _PLACES:
                self._sample = found
                return
            yield

    async def observe_one(self) -> bool:
        """False if there is no place left to observe."""
        if len(self._results) >= len(self._sample):
            return False
        document, rows = self._sample[len(self._results)]
        if self._builder.indexer.workspace.why_no_context_from(document.location.file) or not _is_code(document, rows):
            self._sample, self._results = [], []
            return False
        truth, is_short = "".join(f"{line}\n" for line in document.lines(rows.start, rows.stop)), len(self._results) % 2
        budget = self._budgets.first if is_short else min(self._budgets.full, _LONG_PROMPT)
        lines = await self._observe(document, rows, truth, 0, budget, At.LINE_START)
        halves: list[list[Observation]] = [[], []]
        if is_short and self._builder.format.reads_below:
            line = truth.partition("\n")[0]
            # The standard layout cannot heal, so it is given the cut that suits it best: between two pieces.
            cut = self._builder.format.vocabulary.boundary(line[: len(line) - len(line.lstrip()) // 2])
            halves = [
                await self._observe(document, rows[:1], line, cut, budget, at) for at in (At.LINE_START, At.CURSOR)
            ]
        self._results.append((lines, halves[0], halves[1]))
        return True

    async def _observe(
        self, document: Document, rows: range, truth: str, typed: int, budget: int, at: At
    ) -> list[Observation]:
        """The prompt has no excerpts, since the project's index would find the missing lines themselves."""
        if not (whole := place_in(document, Position(rows.start, 0), Encoding.UTF32, self._budgets.reach)):
            return []
        place = replace(whole, before=truth[:typed], after="", below=whole.below[len(rows) - 1 :])
        anchor = drop_anchor(self._builder.select(place, budget, {}), self._builder.format, place, at)
        own = text_around(document, rows)
        return await self._engine.observe(
            Trial(anchor.prompt(anchor.typed(place)), anchor.lead, truth[typed:], document.location.file, own)
        )


def _is_code(document: Document, rows: range) -> bool:
    lines = document.lines(rows.start, rows.stop)
    return len(lines) == len(rows) and all(
        re.search(r"[(=;{}]", line)
        and len(line) <= _LONGEST_LINE
        and not document.language.is_comment(line)
        and PLACEHOLDER not in line
        for line in lines
    )
