"""What the method asks of a model: how much a text says about a query, and how surprising each line is."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from foretype.compression.chunks import Chunk
from foretype.engine.interface import Engine, Passage, Priority, Progress, Scores, perplexity

# One request to the engine, and so one step of a progress bar.
_REQUEST_CHARACTERS = 5000
# Without it, prose is likeliest after whichever code has the most comments, whatever they say.
_BEFORE_PROSE = "Summary of this function:"


@dataclass(frozen=True)
class Judge:
    engine: Engine
    priority: Priority = Priority.BULK
    # Counts characters.
    on_progress: Callable[[Progress], None] = lambda _: None
    # Whether queries are questions or descriptions, and not code to be continued.
    in_prose: bool = False

    async def ami(self, texts: Sequence[str], query: str, step: str = "Ranking") -> list[float]:
        """For each text, how far reading it first lowers the model's perplexity on the query."""
        lead, query = (_BEFORE_PROSE, f" {query}") if self.in_prose else ("", query)
        contexts = ("", *(text.rstrip("\n") + "\n\n" for text in texts))
        passages = [Passage(context + lead, query) for context in contexts]
        alone, *helped = map(perplexity, await self._score(passages, step))
        return [alone - each for each in helped]

    async def line_perplexities(self, chunks: Sequence[Chunk]) -> list[dict[int, float]]:
        """For each chunk, by row, without its blank lines."""
        rows = [[row for row in chunk.rows if chunk.listing.lines[row].strip()] for chunk in chunks]
        passages = [Passage("", chunk.listing.text(filled)) for chunk, filled in zip(chunks, rows, strict=True)]
        return [
            {row: perplexity([line]) for row, line in zip(filled, scores, strict=False)}
            for filled, scores in zip(rows, await self._score(passages, "Finding blocks"), strict=True)
        ]

    async def _score(self, passages: Sequence[Passage], step: str) -> list[Scores]:
        scores: list[Scores] = []
        total = _length(passages)
        for request in _requests(passages):
            self.on_progress(Progress(step, _length(passages[: len(scores)]), total))
            scores += await self.engine.score(request, self.priority)
        self.on_progress(Progress(step, total, total))
        return scores


def _requests(passages: Sequence[Passage]) -> Iterator[list[Passage]]:
    request: list[Passage] = []
    for passage in passages:
        request.append(passage)
        if _length(request) >= _REQUEST_CHARACTERS:
            yield request
            request = []
    if request:
        yield request


def _length(passages: Sequence[Passage]) -> int:
    return sum(len(context) + len(text) for context, text in passages)
