"""Shares, and their differences and ratios, with 95% intervals from resampling the cursors."""

from collections.abc import Sequence

import numpy as np


def share(parts: Sequence[float], wholes: Sequence[float] | None = None) -> str:
    return _quotient(parts, wholes or [1] * len(parts), form=".1%")


def difference(first: Sequence[float], second: Sequence[float], wholes: Sequence[float] | None = None) -> str:
    return _quotient(np.subtract(first, second, dtype=float), wholes or [1] * len(first), form="+.1%")


def ratio(first: Sequence[float], second: Sequence[float]) -> str:
    return _quotient(first, second, form=".2f")


def _quotient(parts: Sequence[float], wholes: Sequence[float], form: str) -> str:
    values = np.array([parts, wholes], float)
    samples = np.random.default_rng(0).integers(values.shape[1], size=(2000, values.shape[1]))
    low, high = np.percentile(np.divide(*values[:, samples].sum(axis=2)), [2.5, 97.5])
    return f"{np.divide(*values.sum(axis=1)):{form}} ({low:{form}} to {high:{form}})"
