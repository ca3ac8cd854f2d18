"""LongCodeZip's two stages: choose chunks by AMI within a coarse budget, then trim the larger ones block by block."""

from asyncio import to_thread
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from foretype.compression.budget import Count, Selection
from foretype.compression.chunks import Chunk, blocks, split
from foretype.compression.listing import Listing
from foretype.compression.ranking import Judge, shortlist
from foretype.syntax.languages import Language

# The paper's R_base: the share of the chosen functions that trimming keeps. It sets the coarse budget.
_BASE_RATIO = 0.8
# The paper's β. At 0.5, the best function keeps three times the share that the worst one keeps.
_BETA = 0.5

# The rows of each block, and its AMI from 0 to 1 within its function.
_Blocks = list[tuple[list[int], float]]


class Shrunk(NamedTuple):
    # The kept rows, with a placeholder for each run of the others.
    text: str
    rows: list[int]


async def shrink(text: str, language: Language, query: str, budget: int, count: Count, judge: Judge) -> Shrunk:
    """At most `budget` tokens of the text, placeholders included. Empty if nothing fits."""
    if count(text) <= budget:
        return Shrunk(text, list(range(text.count("\n"))))
    listing = await to_thread(Listing, text, language)
    selection = Selection([listing], budget, count)
    candidates = await to_thread(shortlist, split(listing), query, count(query), selection)
    await select(candidates, query, selection, judge)
    return Shrunk(selection.text(), sorted(selection.kept[listing]))


async def select(chunks: Sequence[Chunk], query: str, selection: Selection, judge: Judge) -> dict[Chunk, float]:
    """Fill the selection from the chunks, and return the AMI of each."""
    amis = dict(zip(chunks, await judge.ami([chunk.text for chunk in chunks], query), strict=True))
    ranked = sorted(chunks, key=amis.__getitem__, reverse=True)
    await _trim({chunk: amis[chunk] for chunk in _choose(ranked, selection)}, query, selection, judge)
    for chunk in ranked:
        selection.offer(chunk.listing, chunk.rows, "ami")
    return amis


def _choose(ranked: Sequence[Chunk], selection: Selection) -> list[Chunk]:
    """Keep the best small chunks, and the signatures of the best large ones, which are returned."""
    large, promised, room = [], 0.0, selection.room
    for chunk in ranked:
        if not chunk.is_divisible:
            selection.offer(chunk.listing, chunk.rows, "ami", leaving=promised)
            continue
        # A function larger than the whole budget can still be chosen, and is then trimmed further.
        share = min(selection.cost(chunk.listing, chunk.rows), room) * _BASE_RATIO
        body = max(share - selection.cost(chunk.listing, chunk.signature), 0)
        if selection.offer(chunk.listing, chunk.signature, "ami", leaving=promised + body):
            large.append(chunk)
            promised += body
    return large


async def _trim(amis: Mapping[Chunk, float], query: str, selection: Selection, judge: Judge) -> None:
    """Give each large chunk its allowance, and fill that with its best blocks."""
    sizes = {chunk: selection.cost(chunk.listing, chunk.rows) for chunk in amis}
    allowed = dict(zip(amis, allowances(list(sizes.values()), list(amis.values()), selection.room), strict=True))
    valued = await _valued_blocks([chunk for chunk in amis if allowed[chunk] < sizes[chunk]], query, judge)
    owed = sum(allowed.values())
    for chunk in amis:
        # A chunk may also use what those before it left.
        owed -= allowed[chunk]
        if not selection.offer(chunk.listing, chunk.rows, "ami", leaving=owed):
            _pack(chunk, valued.get(chunk, []), selection, owed)


async def _valued_blocks(chunks: Sequence[Chunk], query: str, judge: Judge) -> dict[Chunk, _Blocks]:
    if not chunks:
        return {}
    divided = dict(zip(chunks, map(blocks, chunks, await judge.line_perplexities(chunks)), strict=True))
    # A block that has no rival needs no score.
    texts = [chunk.listing.text(rows) for chunk, parts in divided.items() if len(parts) > 1 for rows in parts]
    amis = iter(await judge.ami(texts, query, "Ranking blocks"))
    return {
        chunk: list(zip(parts, normalised(list(islice(amis, len(parts))) if parts[1:] else [0]), strict=False))
        for chunk, parts in divided.items()
    }


def _pack(chunk: Chunk, valued: _Blocks, selection: Selection, leaving: int) -> None:
    """Keep the most valuable blocks that fit, then the start of the best of the others."""
    weights = [selection.cost(chunk.listing, rows) for rows, _ in valued]
    for index in knapsack(weights, [value for _, value in valued], max(selection.room - leaving, 0)):
        selection.offer(chunk.listing, valued[index][0], "ami")
    for rows, _ in sorted(valued, key=lambda block: block[1], reverse=True):
        for row in rows:
            if not selection.offer(chunk.listing, [row], "ami", leaving):
                break


def normalised(scores: Sequence[float]) -> list[float]:
    """Min-max scaling: from 0 for the lowest score to 1 for the highest."""
    low, high = min(scores, default=0), max(scores, default=0)
    return [(score - low) / (high - low) if high > low else 1.0 for score in scores]


def allowances(sizes: Sequence[int], amis: Sequence[float], budget: int) -> list[int]:
    """Tokens for each function, given from the highest AMI down. What one cannot use goes to the others."""
    claims = [size * (1 + _BETA * (2 * ami - 1)) for size, ami in zip(sizes, normalised(amis), strict=True)]
    granted: list[int] = []
    for index, (size, claim) in enumerate(zip(sizes, claims, strict=True)):
        granted.append(size and min(size, int(claim / sum(claims[index:]) * (budget - sum(granted)))))
    return granted


def knapsack(weights: Sequence[int], values: Sequence[float], capacity: int) -> list[int]:
    """The indexes of the items with the greatest total value whose weights fit."""
    best = np.zeros(capacity + 1)
    taken = np.zeros((len(weights), capacity + 1), np.bool_)
    for item, (weight, value) in enumerate(zip(weights, values, strict=True)):
        if weight <= capacity:
            with_item = best[: capacity + 1 - weight] + value
            taken[item, weight:] = with_item > best[weight:]
            best[weight:] = np.maximum(with_item, best[weight:])
    chosen = []
    for item in reversed(range(len(weights))):
        if taken[item, capacity]:
            chosen.append(item)
            capacity -= weights[item]
    return chosen[::-1]
