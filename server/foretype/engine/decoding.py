"""The token loop: heal what is half typed, then decode the rest of the line for as long as the model is sure of it.

The loop does no I/O. It is a generator that yields each context that it needs odds for and is sent those odds, so the
worker and the remote engines drive the same one.
"""

import heapq
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from foretype.engine.interface import Line, Observation, StopReason
from foretype.engine.ngrams import Guide, evidence
from foretype.engine.vocabulary import Tokens

MAX_LINE_TOKENS = 96
# This many tokens that repeat a short pattern are a loop, not a row of zeros that someone wants.
_LOOP_TOKENS = 30
_FORKS = 5
_NEXT_KEYS, _LEAST_LIKELY_KEY = 4, 0.04
# A way to split the typed text, other than the tokenizer's own, is worth a model call from this probability.
_PLAUSIBLE = 0.02
# The candidates among a server's top tokens stand for all candidates when they outweigh the last of those by this much.
_CLEAR_LEAD = 10
_LINE_BREAK = re.compile(rb"[\r\n]")
# Half a character, a control character, or a space of no width.
_UNPRINTABLE = re.compile(r"[\ufffd\u200b\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Context(NamedTuple):
    """Tokens after which the loop needs the odds."""

    tokens: Tokens
    # Whether the loop will go on from the likeliest token, so that a server may as well decode further.
    continues: bool = False
    # Set only after top odds that said too little of these tokens. The odds among them may be in any scale, or empty.
    among: Tokens = ()


T = TypeVar("T")
# Our own model gives the probability of every token of the vocabulary. A server gives only the likeliest few.
Probabilities = NDArray[np.float32]
TopOdds = dict[int, float]
Odds = Probabilities | TopOdds
Loop = Generator[Context, Odds, T]


def drive(loop: Loop[T], predict: Callable[[Tokens], Probabilities]) -> T:
    odds: Any = None
    while True:
        try:
            context = loop.send(odds)
        except StopIteration as stop:
            return cast(T, stop.value)
        odds = predict(context.tokens)


async def drive_async(loop: Loop[T], predict: Callable[[Context], Awaitable[Odds]]) -> T:
    odds: Any = None
    while True:
        try:
            context = loop.send(odds)
        except StopIteration as stop:
            return cast(T, stop.value)
        odds = await predict(context)


class Lexicon:
    """Finds tokens by the start of their text."""

    def __init__(self, texts: Sequence[bytes]) -> None:
        self.texts = texts
        order = sorted(range(len(texts)), key=texts.__getitem__)
        self._sorted = [texts[token] for token in order]
        self._tokens = np.array(order)
        self._ids = dict(zip(self._sorted, order, strict=True))

    def starting_with(self, text: bytes) -> NDArray[np.intp]:
        # No UTF-8 holds the byte FF.
        return self._between(text, text + b"\xff")

    def shorter_starts_of(self, text: bytes) -> Iterator[int]:
        for length in range(1, len(text)):
            yield from self._between(text[:length], text[:length] + b"\0").tolist()

    def longest_start_of(self, text: bytes) -> int | None:
        lengths = reversed(range(1, len(text) + 1))
        return next((self._ids[text[:length]] for length in lengths if text[:length] in self._ids), None)

    def _between(self, low: bytes, high: bytes) -> NDArray[np.intp]:
        return self._tokens[bisect_left(self._sorted, low) : bisect_left(self._sorted, high)]


class _Choice(NamedTuple):
    """The tokens that may follow `tokens`, each beginning with `typed` bytes that the user already has."""

    tokens: Tokens
    typed: int
    candidates: NDArray[np.intp]
    probabilities: NDArray[np.floating]

    def likeliest(self, lexicon: Lexicon) -> Iterator[tuple[int, bytes, float]]:
        """The few candidates that can matter, in order, each with the text that it adds and its probability."""
        rivals = np.flatnonzero(self.probabilities >= self.probabilities.max() / 100)
        rivals = rivals[np.argsort(-self.probabilities[rivals])[:48]]
        for token, chance in zip(self.candidates[rivals].tolist(), self.probabilities[rivals].tolist(), strict=True):
            yield token, lexicon.texts[token][self.typed :], chance


@dataclass
class _Option:
    """One way to go on. Tokens that add the same text to the line, such as `)` and `)\\n`, are one option."""

    token: int
    chance: float = 0.0
    # Its share of the n-gram's votes.
    votes: float = 0.0


def decode_line(
    lexicon: Lexicon, prompt: Tokens, taken_back: Tokens, floor: float, guide: Guide | None = None
) -> Loop[Line]:
    """Continue greedily through `taken_back`'s text, until the line ends or its probability falls under `floor`."""
    choice, agreement = yield from _heal(lexicon, prompt, taken_back)
    written, doubted, probability = b"", b"", 1.0
    # The probability of the written text's first so many bytes.
    starts = {0: probability}
    forks: dict[bytes, float] = {}
    while True:
        (token, shown, chance), *rivals = _likeliest(choice, lexicon, guide, written)
        for _, other, its_chance in rivals:
            if other.strip() and not other.startswith(shown or b"\n") and not shown.startswith(other):
                forks[written + other] = probability * its_chance
        probability *= chance
        reason: StopReason | None
        if shown and probability < floor:
            reason, doubted = StopReason.UNSURE, shown
            break
        written += shown
        starts.setdefault(len(written), probability)
        tokens = (*choice.tokens, token)
        if reason := _stop_reason(tokens[len(prompt) :], lexicon.texts[token], choice.typed):
            break
        choice = yield from _unconstrained(tokens)
    text, *unprintable = _UNPRINTABLE.split(written.decode(errors="replace"), maxsplit=1)
    if unprintable and reason is not StopReason.ENDLESS:
        reason, doubted = StopReason.UNSURE, b""
    probability = starts[min(length for length in starts if length >= len(text.encode()))]
    lengths = {len(written[:length].decode(errors="ignore")): chance for length, chance in starts.items()}
    known = tuple(start for start in lengths.items() if start[0] <= len(text))
    return Line(text, reason, doubted.decode(errors="replace"), agreement, _likeliest_forks(forks), probability, known)


def observe(lexicon: Lexicon, prompt: Tokens, truth: Tokens, guide: Guide) -> Loop[list[Observation]]:
    """The odds at each token of `truth` that a user would type. Editors do the indenting."""
    observations, texts = [], [lexicon.texts[token] for token in truth]
    for at in range(len(truth)):
        written, rest = b"".join(texts[:at]), _LINE_BREAK.split(b"".join(texts[at:]))[0]
        if texts[at].strip() or not guide.is_in_indentation(written):
            options, facts = _options((yield from _unconstrained(prompt + truth[:at])), lexicon, guide, written)
            odds = (
                (each.chance, each.votes, rest.startswith(shown) if shown else not rest)
                for shown, each in options.items()
            )
            observations.append(Observation(tuple(odds), facts))
    return observations


def likely_keys(lexicon: Lexicon, prompt: Tokens, taken_back: Tokens) -> Loop[list[str]]:
    """The keys that the model expects next, the likeliest first."""
    choice, _ = yield from _heal(lexicon, prompt, taken_back)
    chances: dict[bytes, float] = defaultdict(float)
    for _, added, chance in choice.likeliest(lexicon):
        chances[added[:1]] += chance
    # The word may end here, however unlikely the model finds that: it does not know the user's names.
    ends_here = chances.pop(b"", 0.0)
    for _, added, chance in (yield from _unconstrained(prompt + taken_back)).likeliest(lexicon):
        chances[added[:1]] += ends_here * chance
    keys = heapq.nlargest(_NEXT_KEYS, chances, key=chances.__getitem__)
    return [key.decode() for key in keys if key and key.isascii() and chances[key] >= _LEAST_LIKELY_KEY]


def _unconstrained(tokens: Tokens) -> Loop[_Choice]:
    odds = yield Context(tokens, continues=True)
    if isinstance(odds, dict):
        return _Choice(tokens, 0, np.array(list(odds)), np.array(list(odds.values())))
    candidates = np.flatnonzero(odds >= odds.max() / 100)
    return _Choice(tokens, 0, candidates, odds[candidates])


def _heal(lexicon: Lexicon, prompt: Tokens, taken_back: Tokens) -> Loop[tuple[_Choice, float]]:
    """Token healing: the likeliest way to write `taken_back`'s text and go on, and the probability of that text.

    Taking the likeliest token that agrees would spell ` conf` as ` c` + `onf` whenever `c` is a likely name,
    so whole splits are compared, best first, until none that is left can win.
    """
    if not taken_back:
        return (yield from _unconstrained(prompt)), 1.0
    splits: list[tuple[float, Tokens, bytes]] = [(-1.0, (), b"".join(lexicon.texts[t] for t in taken_back))]
    found: list[tuple[float, _Choice, Odds]] = []
    while splits and all(-splits[0][0] > mass for mass, _, _ in found):
        cost, split, rest = heapq.heappop(splits)
        odds = yield Context(prompt + split)
        probabilities = _spread(odds, len(lexicon.texts)) if isinstance(odds, dict) else odds
        if (candidates := lexicon.starting_with(rest)).size:
            joint = probabilities[candidates].astype(np.float64) * -cost
            found.append((float(joint.sum()), _Choice(prompt + split, len(rest), candidates, joint), odds))
        for token in lexicon.shorter_starts_of(rest):
            longer, probability = (*split, token), float(probabilities[token])
            if probability >= _PLAUSIBLE or longer == taken_back[: len(longer)]:
                heapq.heappush(splits, (cost * probability, longer, rest[len(lexicon.texts[token]) :]))
    agreement = sum(mass for mass, _, _ in found)
    _, choice, odds = max(found, key=lambda each: each[0])
    choice = choice._replace(probabilities=choice.probabilities / (agreement or 1))
    if isinstance(odds, dict):
        choice = (yield from _narrowed(choice, odds)) or (yield from _unconstrained(prompt + taken_back))
    return choice, agreement


def _spread(top: TopOdds, size: int) -> Probabilities:
    """The tokens that a server did not name share what is left."""
    probabilities = np.full(size, max(1 - sum(top.values()), 1e-4) / size, np.float32)
    probabilities[list(top)] = list(top.values())
    return probabilities


def _narrowed(choice: _Choice, top: TopOdds) -> Loop[_Choice | None]:
    """The choice among those candidates that a server names, if need be when it is asked about them alone."""
    candidates = set(choice.candidates.tolist())
    named = {token: chance for token, chance in top.items() if token in candidates}
    if len(named) < len(candidates) and sum(named.values()) < _CLEAR_LEAD * min(top.values()):
        asked = cast(TopOdds, (yield Context(choice.tokens, among=tuple(sorted(candidates)))))
        named = {token: chance for token, chance in asked.items() if token in candidates} or named
    if not (total := sum(named.values())):
        return None
    probabilities = np.array(list(named.values())) * (float(choice.probabilities.sum()) / total)
    return choice._replace(candidates=np.array(list(named)), probabilities=probabilities)


def _likeliest(
    choice: _Choice, lexicon: Lexicon, guide: Guide | None, written: bytes
) -> list[tuple[int, bytes, float]]:
    """A few tokens, the text each adds to the line, and the chance that this text is right."""
    options, facts = _options(choice, lexicon, guide, written)
    share = guide.calibration.ngram_share(facts) if guide and facts else 0.0
    mixed = {shown: (1 - share) * each.chance + share * each.votes for shown, each in options.items()}
    best, *others = heapq.nlargest(_FORKS, mixed, key=mixed.__getitem__)
    if guide and guide.calibration.tokens:
        mixed[best] = guide.calibration.chance_of_being_right(mixed[best], options[best].votes)
    else:
        # Until a model is measured, an n-gram that it overrules is no reason to doubt it.
        mixed[best] = max(mixed[best], options[best].chance)
    return [(options[shown].token, shown, mixed[shown]) for shown in (best, *others)]


def _options(
    choice: _Choice, lexicon: Lexicon, guide: Guide | None, written: bytes
) -> tuple[dict[bytes, _Option], tuple[float, ...]]:
    """What the model and the n-gram would add to the line, and the evidence for the n-gram, if one matches."""
    options: dict[bytes, _Option] = {}
    for token, added, chance in choice.likeliest(lexicon):
        options.setdefault(_LINE_BREAK.split(added)[0], _Option(token)).chance += chance
    top = lexicon.texts[next(iter(options.values())).token]
    # A marker ends the text where the suffix begins, of which n-grams know nothing. Nor do they know how to indent.
    in_indentation = guide and guide.is_in_indentation(written)
    if not guide or not (top[choice.typed :].strip() if in_indentation else top) or not (match := guide.match(written)):
        return options, ()
    lead = top[: max(choice.typed, len(top) - len(top.lstrip()) if in_indentation else 0)]
    votes: Counter[int] = Counter()
    for continuation, count in match.places:
        # A line may have been left half typed elsewhere, so it ends this one only if the model thinks that possible.
        if continuation.startswith(b"\n") and b"" not in options:
            continue
        token_id = lexicon.longest_start_of(lead + continuation)
        if token_id is not None and len(lexicon.texts[token_id]) >= len(lead):
            votes[token_id] += count
    for token, count in votes.most_common():
        shown = _LINE_BREAK.split(lexicon.texts[token][choice.typed :])[0]
        options.setdefault(shown, _Option(token)).votes += count / votes.total()
    unanimity = max(each.votes for each in options.values())
    return options, evidence(match, unanimity, len(choice.tokens)) if votes else ()


def _stop_reason(decoded: Tokens, last_text: bytes, typed: int) -> StopReason | None:
    if not last_text:
        return StopReason.END
    if _LINE_BREAK.search(last_text, typed):
        return StopReason.BREAK
    tail = decoded[-_LOOP_TOKENS:]
    loops = len(tail) == _LOOP_TOKENS and any(tail[period:] == tail[:-period] for period in range(1, 8))
    return StopReason.ENDLESS if loops or len(decoded) >= MAX_LINE_TOKENS else None


def _likeliest_forks(forks: dict[bytes, float]) -> tuple[str, ...]:
    texts = (fork.decode(errors="replace") for fork in heapq.nlargest(_FORKS, forks, key=forks.__getitem__))
    return tuple(text for text in texts if not _UNPRINTABLE.search(text))
