"""Means, shares, and their differences and ratios, each with its 95% bootstrap interval."""

from collections.abc import Sequence

import numpy as np

from foretype.evaluation.scores import bootstrap


def mean(values: Sequence[float], form: str) -> str:
    return _quotient(values, [1] * len(values), form)


def share(parts: Sequence[float], wholes: Sequence[float] | None = None) -> str:
    return _quotient(parts, wholes or [1] * len(parts), form=".1%")


def difference(first: Sequence[float], second: Sequence[float], wholes: Sequence[float] | None = None) -> str:
    return _quotient(np.subtract(first, second, dtype=float), wholes or [1] * len(first), form="+.1%")


def ratio(first: Sequence[float], second: Sequence[float]) -> str:
    return _quotient(first, second, form=".2f")


def _quotient(parts: Sequence[float], wholes: Sequence[float], form: str) -> str:
    values = np.array([parts, wholes], float)
    [(low, high)] = bootstrap(lambda sample: [np.divide(*values[:, sample].sum(axis=1))], len(parts))
    return f"{np.divide(*values.sum(axis=1)):{form}} ({low:{form}} to {high:{form}})"
