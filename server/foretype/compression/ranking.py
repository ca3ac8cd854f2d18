"""Ranks chunks for a query: by the model's AMI, and by shared words (BM25) where there are too many for it to read."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile

import regex

from foretype.compression.budget import Selection
from foretype.compression.chunks import Chunk
from foretype.engine.interface import Engine, Passage, Priority, Progress, Scores, perplexity

# One request to the engine, and so one step of a progress bar.
_REQUEST_CHARACTERS = 5000
# Without it, prose is likeliest after whichever code has the most comments, whatever they say.
_BEFORE_PROSE = "Summary of this function:"
# `parseHTTPHeader` and `parse_http_header` are the same three words. Scripts without case have one in each letter.
_WORD = regex.compile(r"\p{Lu}?\p{Ll}{2,}|\p{Lu}{2,}(?!\p{Ll})|\p{Lo}")
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75
# The tokens that the model reads in order to rank chunks, the query after each one included.
_MOST_READ = 16_000
# The part of a large budget that the model decides. Trimming reads about five tokens for each.
_MOST_DECIDED = 3000
# In characters. A longer chunk, such as a long string, would take the turn of many others.
_LONGEST_READ = 6000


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


def words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def lexical_scores(texts: Sequence[str], query: str) -> list[float]:
    wanted, documents = set(words(query)), [Counter(words(text)) for text in texts]
    spread = Counter(word for document in documents for word in wanted.intersection(document))
    rarity = {word: math.log(1 + (len(texts) - n + 0.5) / (n + 0.5)) for word, n in spread.items()}
    mean_length = sum(map(Counter.total, documents)) / max(len(texts), 1) or 1

    def score(document: Counter[str]) -> float:
        damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * document.total() / mean_length)
        return sum(rarity[word] * n / (n + damping) for word, n in document.items() if word in rarity)

    return [score(document) for document in documents]


def shortlist(chunks: Sequence[Chunk], query: str, query_tokens: int, selection: Selection) -> Sequence[Chunk]:
    """The chunks for the model to read. What a large budget has room for in any case is kept here."""
    if len(_readable(chunks, query_tokens, selection)) == len(chunks):
        return chunks
    open_cases = [
        chunk
        for chunk in by_words(chunks, query)
        if selection.room <= _MOST_DECIDED or not selection.offer(chunk.listing, chunk.rows, "words", _MOST_DECIDED / 2)
    ]
    return _readable([chunk for chunk in open_cases if len(chunk.text) <= _LONGEST_READ], query_tokens, selection)


def by_words(chunks: Sequence[Chunk], query: str) -> list[Chunk]:
    """The best first."""
    texts = [f"{chunk.listing.path} {chunk.name} {chunk.text}" for chunk in chunks]
    scores = dict(zip(chunks, lexical_scores(texts, query), strict=True))
    return sorted(chunks, key=scores.__getitem__, reverse=True)


def _readable(chunks: Sequence[Chunk], query_tokens: int, selection: Selection) -> Sequence[Chunk]:
    totals = accumulate(selection.size(chunk.listing, chunk.rows) + query_tokens for chunk in chunks)
    return chunks[: len(list(takewhile(lambda total: total <= _MOST_READ, totals)))]
