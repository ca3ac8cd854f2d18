"""Fits a model's calibration to what it was seen to do, and keeps it in the cache folder. Only numbers are kept."""

import hashlib
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import platformdirs
from numpy.typing import NDArray

from foretype.engine.interface import Calibration, Description, Observation, logit

_FORMAT = 1
# How firmly the fit holds to the defaults, as the precision of a normal prior on each number.
_PRIOR = 1.0
_ROUNDS = 25
# The n-grams' weights for a model that they made right no more often. Even a small share could overrule it.
_NO_SAY = (-20.0, 0.0, 0.0, 0.0, 0.0, 0.0)
# The anchored layout is given up only if it loses so many nats a token, beyond doubt.
_CLEARLY_WORSE = 0.25

Array = NDArray[np.float64]


class _Stored(msgspec.Struct):
    format: int
    calibration: Calibration


def fitted(observations: Sequence[Observation]) -> Calibration:
    """First the n-grams' weights, by expectation maximisation, and then how the mixed odds map to being right."""
    calibration = default = Calibration()
    if matched := [each for each in observations if each.evidence]:
        evidence = np.array([each.evidence for each in matched], np.float64)
        model, ngrams = np.array([each.on_the_truth for each in matched]).T
        weights = prior = np.array(default.ngram_weights)
        for _ in range(_ROUNDS):
            share = _sigmoid(evidence @ weights)
            credit = share * ngrams / (share * ngrams + (1 - share) * model + 1e-9)
            weights = _newton_step(evidence, credit, weights, prior)
        calibration = replace(default, ngram_weights=tuple(weights.tolist()))
    alone = np.mean([max(each.options)[2] for each in observations])
    if matched and np.mean([_top(each, calibration)[2] for each in observations]) <= alone:
        calibration = replace(default, ngram_weights=_NO_SAY)
    tops = [_top(each, calibration) for each in observations]
    inputs = np.array([(logit(chance), 1, votes) for chance, votes, _ in tops])
    right = np.array([is_right for _, _, is_right in tops], np.float64)
    weights = prior = np.array(default.reliability)
    for _ in range(_ROUNDS):
        weights = _newton_step(inputs, right, weights, prior)
    return replace(
        calibration,
        reliability=tuple(weights.tolist()),
        tokens=len(observations),
        right_alone=float(alone),
        right_with_ngrams=float(right.mean()),
    )


def is_clearly_worse(first: Sequence[Sequence[Observation]], second: Sequence[Sequence[Observation]]) -> bool:
    """Of two ways to ask for the same texts."""
    losses = [_nats(one) - _nats(other) for one, other in zip(first, second, strict=True) if one and other]
    return len(losses) > 1 and np.mean(losses) - 2 * np.std(losses) / math.sqrt(len(losses) - 1) > _CLEARLY_WORSE


def load(model: Description, format: str) -> Calibration:
    """The defaults, unless this very file has been calibrated in that prompt format."""
    with suppress(OSError, msgspec.DecodeError):
        stored = msgspec.json.decode(_file(model, format).read_bytes(), type=_Stored)
        if stored.format == _FORMAT:
            return stored.calibration
    return Calibration()


def store(model: Description, format: str, calibration: Calibration) -> None:
    """If it cannot be kept, it is measured again another day."""
    with suppress(OSError):
        (file := _file(model, format)).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(msgspec.json.encode(_Stored(_FORMAT, calibration)))


def _file(model: Description, format: str) -> Path:
    status = Path(model.path).stat()
    key = ascii((Path(model.path).resolve(), status.st_size, status.st_mtime_ns, format))
    name = f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.json"
    return platformdirs.user_cache_path("foretype", appauthor=False) / "calibration" / name


def _top(observation: Observation, calibration: Calibration) -> tuple[float, float, bool]:
    share = calibration.ngram_share(observation.evidence) if observation.evidence else 0
    return max(
        ((1 - share) * chance + share * votes, votes, is_right) for chance, votes, is_right in observation.options
    )


def _nats(observations: Sequence[Observation]) -> float:
    return -float(np.mean([math.log(each.on_the_truth[0] + 1e-4) for each in observations]))


def _newton_step(inputs: Array, targets: Array, weights: Array, prior: Array) -> Array:
    """One step of logistic regression, kept short so that it cannot overshoot."""
    predicted = _sigmoid(inputs @ weights)
    gradient = inputs.T @ (predicted - targets) + _PRIOR * (weights - prior)
    curvature = (inputs.T * (predicted * (1 - predicted))) @ inputs + _PRIOR * np.eye(len(weights))
    step = np.linalg.solve(curvature, gradient).astype(np.float64)
    return weights - step / max(float(np.abs(step).max()), 1.0)


def _sigmoid(values: Array) -> Array:
    return np.asarray((1 + np.tanh(values / 2)) / 2)
