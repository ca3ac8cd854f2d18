"""The 0/1 knapsack, by dynamic programming."""

from collections.abc import Sequence

import numpy as np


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
