"""Token healing: choose the tokens for a half-typed piece of text together with what follows it."""

import heapq
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Tokens = tuple[int, ...]
Probabilities = NDArray[np.float32]
# The probability of each token of the vocabulary coming next.
Predict = Callable[[Tokens], Probabilities]

# A way to split the typed text, other than the tokenizer's own, is worth a model call from this probability.
_PLAUSIBLE = 0.02


class Lexicon:
    """Finds tokens by the start of their text."""

    def __init__(self, texts: Sequence[bytes]) -> None:
        self.texts = texts
        order = sorted(range(len(texts)), key=texts.__getitem__)
        self._sorted = [texts[token] for token in order]
        self._tokens = np.array(order)

    def starting_with(self, text: bytes) -> NDArray[np.intp]:
        # No UTF-8 holds the byte FF.
        return self._between(text, text + b"\xff")

    def shorter_starts_of(self, text: bytes) -> Iterator[int]:
        for length in range(1, len(text)):
            yield from self._between(text[:length], text[:length] + b"\0").tolist()

    def _between(self, low: bytes, high: bytes) -> NDArray[np.intp]:
        return self._tokens[bisect_left(self._sorted, low) : bisect_left(self._sorted, high)]


@dataclass(frozen=True)
class Choice:
    """The tokens that may follow `tokens`, each beginning with `typed` bytes that the user already has."""

    tokens: Tokens
    typed: int
    candidates: NDArray[np.intp]
    probabilities: NDArray[np.floating]

    def likeliest(self) -> Iterator[tuple[int, float]]:
        """The few candidates that can matter, in order, with their probabilities."""
        rivals = np.flatnonzero(self.probabilities >= self.probabilities.max() / 100)
        rivals = rivals[np.argsort(-self.probabilities[rivals])[:48]]
        return zip(self.candidates[rivals].tolist(), self.probabilities[rivals].tolist(), strict=True)


def unconstrained(predict: Predict, tokens: Tokens) -> Choice:
    probabilities = predict(tokens)
    candidates = np.flatnonzero(probabilities >= probabilities.max() / 100)
    return Choice(tokens, 0, candidates, probabilities[candidates])


def heal(predict: Predict, lexicon: Lexicon, prompt: Tokens, taken_back: Tokens) -> tuple[Choice, float]:
    """The likeliest way to write `taken_back`'s text and go on, and the probability of that text.

    Taking the likeliest token that agrees would spell ` conf` as ` c` + `onf` whenever `c` is a likely name,
    so whole splits are compared, best first, until none that is left can win.
    """
    if not taken_back:
        return unconstrained(predict, prompt), 1.0
    splits: list[tuple[float, Tokens, bytes]] = [(-1.0, (), b"".join(lexicon.texts[t] for t in taken_back))]
    choices: list[tuple[float, Choice]] = []
    best = -1.0
    while splits and -splits[0][0] > best:
        cost, split, rest = heapq.heappop(splits)
        probabilities = predict(prompt + split)
        if (candidates := lexicon.starting_with(rest)).size:
            joint = probabilities[candidates].astype(np.float64) * -cost
            choices.append((float(joint.sum()), Choice(prompt + split, len(rest), candidates, joint)))
            best = max(best, choices[-1][0])
        for token in lexicon.shorter_starts_of(rest):
            longer, probability = (*split, token), float(probabilities[token])
            if probability >= _PLAUSIBLE or longer == taken_back[: len(longer)]:
                heapq.heappush(splits, (cost * probability, longer, rest[len(lexicon.texts[token]) :]))
    agreement = sum(mass for mass, _ in choices)
    choice = next(choice for mass, choice in choices if mass == best)
    return Choice(choice.tokens, choice.typed, choice.candidates, choice.probabilities / (agreement or 1)), agreement
