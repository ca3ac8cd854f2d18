"""A server's odds and scores: asked for in requests that suit its speed, and cached so that none is sent twice."""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from time import perf_counter

from cachetools import LRUCache
from rapidfuzz.distance import Prefix

from foretype.engine.decoding import Context, TopOdds
from foretype.engine.interface import Passage, Scores, Speed, scores_by_line
from foretype.engine.remote.api import Api
from foretype.engine.remote.gate import Claim, RequestGate
from foretype.engine.vocabulary import Tokens, is_whole

# A request asks for about this much work, which is then the longest that a key waits behind one.
_REQUEST_SECONDS = 0.08
_FEWEST_DECODED, MOST_DECODED = 4, 32
_FEWEST_PREFILLED = 64
# vLLM takes no more candidates than this. The commonest tokens have the lowest numbers.
_MOST_CANDIDATES = 1024
_TIMED_PREFILLS, _TIMED_DECODE = (128, 1024), 8
# A shorter prefill says more about the network than about the model.
_TELLING_SECONDS = 0.1


class Predictions:
    def __init__(self, api: Api, gate: RequestGate, speed: Speed) -> None:
        self._api, self._gate = api, gate
        self._run = min(max(int(speed.decode * _REQUEST_SECONDS), _FEWEST_DECODED), MOST_DECODED)
        self._slice = max(int(speed.prefill * _REQUEST_SECONDS), _FEWEST_PREFILLED)
        self._the_end: TopOdds = {api.vocabulary.any_marker: 1.0}
        self._known: LRUCache[Tokens, TopOdds] = LRUCache(256)
        self._known_among: LRUCache[tuple[Tokens, Tokens], TopOdds] = LRUCache(32)
        # What the server's cache most likely holds.
        self._last_sent: Tokens = ()

    async def odds(self, context: Context, settled: int, claim: Claim) -> TopOdds:
        """What the token loop asks for, where the prompt has `settled` tokens."""
        tokens = context.tokens
        if context.among:
            return await self._among(tokens, context.among[:_MOST_CANDIDATES], claim)
        # The rest of a character cannot be known, so the line ends, and is cut before that character.
        if context.continues and len(tokens) > settled and not is_whole(self._api.vocabulary.texts[tokens[-1]]):
            return self._the_end
        request = partial(self._generate, tokens, self._run if context.continues else 1)
        await self._gate.until(claim, lambda: tokens in self._known, request)
        return self._known[tokens]

    async def prefill(self, tokens: Tokens, claim: Claim) -> None:
        """Have the server's cache hold the tokens. A server cannot be stopped within a batch, so it gets slices."""

        def held() -> int:
            return Prefix.similarity(tokens, self._last_sent)

        await self._gate.until(
            claim, lambda: held() == len(tokens), lambda: self._generate(tokens[: held() + self._slice], 1)
        )

    async def _among(self, tokens: Tokens, candidates: Tokens, claim: Claim) -> TopOdds:
        async def request() -> None:
            self._known_among[tokens, candidates] = await self._api.odds_among(tokens, candidates)

        await self._gate.until(claim, lambda: (tokens, candidates) in self._known_among, request)
        return self._known_among[tokens, candidates]

    async def _generate(self, prompt: Tokens, max_tokens: int) -> None:
        tokens, texts = prompt, self._api.vocabulary.texts
        broken = False

        def take(token: int, odds: TopOdds) -> None:
            nonlocal tokens, broken
            if not broken:
                self._known[tokens] = odds or {token: 1.0}
                tokens, broken = (*tokens, token), not is_whole(texts[token])
                self._gate.wake()

        self._last_sent = prompt
        await self._api.generate(prompt, max_tokens, take)
        # Ollama tells of the end of the text only by stopping.
        if len(tokens) - len(prompt) < max_tokens and not broken:
            self._known[tokens] = self._the_end


class Scorer:
    """Scoring requests go beside the gate, not through it: a key must not wait for one."""

    def __init__(self, api: Api, gate: RequestGate) -> None:
        self._api, self._gate = api, gate
        # The server needs room to write a token too.
        self._quarter = api.window // 4 - 1
        self._scored: LRUCache[Passage, Scores] = LRUCache(1024)

    async def score(self, passage: Passage, claim: Claim) -> Scores:
        if passage not in self._scored:
            self._scored[passage] = await self._read(passage, claim)
        return self._scored[passage]

    async def _read(self, passage: Passage, claim: Claim) -> Scores:
        api = self._api
        context, text = [await api.tokenize(part) for part in passage]
        texts = [api.vocabulary.texts[token] for token in text]
        nats: dict[int, float] = {}
        for start, end in pairwise(_cuts(texts, min(api.scored_at_once, self._quarter))):
            await self._gate.give_way(claim)
            part = text[start:end][: self._quarter]
            found = await api.score(self._fitted(context + text[:start]), part)
            nats |= {start + at: each for at, each in found.items()}
        return scores_by_line(passage.text, ((each, nats.get(at)) for at, each in enumerate(texts)))

    def _fitted(self, context: Tokens) -> Tokens:
        """The context, cut to under three quarters of the window in large steps, so that the server's cache holds."""
        cut = max(len(context) // self._quarter - 2, 0) * self._quarter
        return (self._api.vocabulary.start, *context[cut:])


def _cuts(texts: Sequence[bytes], step: int) -> Iterator[int]:
    """Offsets about a step apart, and never inside a character, which llama-server cannot begin with."""
    cut = 0
    while cut < len(texts):
        yield cut
        cut = next((at for at in range(cut + step, len(texts)) if is_whole(texts[at])), len(texts))
    yield cut


async def measure_speed(api: Api) -> Speed:
    """How fast a server prefills and decodes, as seen from here."""
    # No cache holds these numbers, and a model goes on counting.
    first = random.randrange(10**5, 10**6)
    tokens = await api.tokenize(", ".join(map(str, range(first, first + _TIMED_PREFILLS[-1]))))
    # The first request may wake the server up.
    await _timed(api, tokens[:1], 1)
    cached, prefill = 1, 0.0
    for more in (min(size, api.window // 4) for size in _TIMED_PREFILLS):
        seconds, _ = await _timed(api, tokens[: cached + more], 1)
        cached, prefill = cached + more, more / seconds
        if seconds > _TELLING_SECONDS:
            break
    seconds, decoded = await _timed(api, tokens[:cached], _TIMED_DECODE)
    return Speed(prefill, max(decoded, 1) / seconds)


async def _timed(api: Api, prompt: Tokens, max_tokens: int) -> tuple[float, int]:
    decoded: list[int] = []
    start = perf_counter()
    await api.generate(prompt, max_tokens, lambda token, _: decoded.append(token))
    return perf_counter() - start, len(decoded)
