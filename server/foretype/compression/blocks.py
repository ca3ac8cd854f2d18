"""Splits a function where its lines' perplexity spikes, which is where it turns to something new."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from statistics import pstdev

from foretype.compression.chunks import Chunk

# How far a spike stands above both its neighbours, in standard deviations over the function.
_SPIKE = 0.2


def blocks(chunk: Chunk, perplexities: Mapping[int, float]) -> list[list[int]]:
    """The rows of each block. A block is whole statements, and the signature is in none."""
    owner, signature = chunk.listing.owner, set(chunk.signature)
    body = {row: perplexities[row] for row in perplexities if row not in signature}
    starts = sorted(owner(row).start for row in (*spikes(body), *signature))
    found = defaultdict(list)
    for row in chunk.rows:
        if row not in signature:
            found[bisect_right(starts, owner(row).start)].append(row)
    return list(found.values())


def spikes(perplexities: Mapping[int, float]) -> list[int]:
    rows, values = list(perplexities), list(perplexities.values())
    margin = _SPIKE * pstdev(values or [0])
    return [rows[at] for at in range(1, len(rows) - 1) if values[at] > max(values[at - 1], values[at + 1]) + margin]
