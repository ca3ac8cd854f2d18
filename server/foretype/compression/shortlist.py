"""Bounds the model's work on a large input, by leaving the clear cases to the words that they share with the query."""

from collections.abc import Sequence
from itertools import accumulate, takewhile

from foretype.compression.chunks import Chunk
from foretype.compression.lexical import lexical_scores
from foretype.compression.selection import Selection

# The tokens that the model reads in order to rank chunks, the query after each one included.
_MOST_READ = 16_000
# The part of a large budget that the model decides. Trimming reads about five tokens for each.
_MOST_DECIDED = 3000
# In characters. A longer chunk, such as a long string, would take the turn of many others.
_LONGEST_READ = 6000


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
