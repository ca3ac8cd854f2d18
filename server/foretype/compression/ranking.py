"""Ranks chunks for a query: by the model's AMI, and by shared words (BM25) where there are too many for it to read."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile

import regex

from foretype.compression.budget import Selection
from foretype.compression.chunks import Chunk
from foretype.engine.interface import Engine, Passage, Priority, Progress, Scores, perplexity

# The size of one request to the engine, and so of one step of a progress bar.
_REQUEST_CHARACTERS = 5000
# Leads into a query in prose, which is otherwise likeliest after the code with the most comments, whatever they say.
_BEFORE_PROSE = "Summary of this function:"
# The tokens that the model reads in order to rank chunks, the query after each one included.
_MOST_READ = 16_000
# The tokens of a large budget that the model decides. Trimming reads about five tokens for each.
_MOST_DECIDED = 3000
# The characters of a chunk that the model reads. A longer one, such as a long string, would crowd out many others.
_LONGEST_READ = 6000
# `parseHTTPHeader` and `parse_http_header` are the same three words. Scripts without case have one in each letter.
_WORD = regex.compile(r"\p{Lu}?\p{Ll}{2,}|\p{Lu}{2,}(?!\p{Ll})|\p{Lo}")
_BM25_K1, _BM25_B = 1.2, 0.75


@dataclass(frozen=True)
class Judge:
    """Scores texts with the model."""

    engine: Engine
    priority: Priority = Priority.BULK
    # Progress is counted in characters.
    on_progress: Callable[[Progress], None] = lambda _: None
    # Whether queries are questions or descriptions, and not code to be continued.
    in_prose: bool = False

    async def ami(self, texts: Sequence[str], query: str, step: str = "Ranking") -> list[float]:
        """Approximated mutual information: how far reading each text first lowers the perplexity of the query."""
        lead, query = (_BEFORE_PROSE, f" {query}") if self.in_prose else ("", query)
        contexts = ("", *(text.rstrip("\n") + "\n\n" for text in texts))
        passages = [Passage(context + lead, query) for context in contexts]
        alone, *helped = map(perplexity, await self._score(passages, step))
        return [alone - each for each in helped]

    async def line_perplexities(self, chunks: Sequence[Chunk]) -> list[dict[int, float]]:
        """For each chunk, the perplexity of each row that is not blank."""
        rows = [[row for row in chunk.rows if chunk.listing.lines[row].strip()] for chunk in chunks]
        passages = [Passage("", chunk.listing.text(filled)) for chunk, filled in zip(chunks, rows, strict=True)]
        return [
            {row: perplexity([line]) for row, line in zip(filled, scores, strict=False)}
            for filled, scores in zip(rows, await self._score(passages, "Finding blocks"), strict=True)
        ]

    async def _score(self, passages: Sequence[Passage], step: str) -> list[Scores]:
        scores: list[Scores] = []
        ends = [0, *accumulate(len(context) + len(text) for context, text in passages)]
        while (start := len(scores)) < len(passages):
            self.on_progress(Progress(step, ends[start], ends[-1]))
            stop = bisect_left(ends, ends[start] + _REQUEST_CHARACTERS)
            scores += await self.engine.score(passages[start:stop], self.priority)
        self.on_progress(Progress(step, ends[-1], ends[-1]))
        return scores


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


def _readable(chunks: Sequence[Chunk], query_tokens: int, selection: Selection) -> Sequence[Chunk]:
    """As many of the first chunks as the model has time for."""
    totals = accumulate(selection.size(chunk.listing, chunk.rows) + query_tokens for chunk in chunks)
    return chunks[: len(list(takewhile(lambda total: total <= _MOST_READ, totals)))]


def by_words(chunks: Sequence[Chunk], query: str) -> list[Chunk]:
    """The chunks, with those first that share the most with the query."""
    texts = [f"{chunk.listing.path} {chunk.name} {chunk.text}" for chunk in chunks]
    scores = dict(zip(chunks, _bm25(texts, query), strict=True))
    return sorted(chunks, key=scores.__getitem__, reverse=True)


def _bm25(texts: Sequence[str], query: str) -> list[float]:
    wanted, *documents = (Counter(map(str.lower, _WORD.findall(text))) for text in (query, *texts))
    frequency = Counter(word for document in documents for word in document if word in wanted)
    idf = {word: math.log(1 + (len(texts) - n + 0.5) / (n + 0.5)) for word, n in frequency.items()}
    mean_length = sum(map(Counter.total, documents)) / max(len(texts), 1) or 1

    def score(document: Counter[str]) -> float:
        damping = _BM25_K1 * (1 - _BM25_B + _BM25_B * document.total() / mean_length)
        return sum(idf[word] * n / (n + damping) for word, n in document.items() if word in idf)

    return [score(document) for document in documents]
