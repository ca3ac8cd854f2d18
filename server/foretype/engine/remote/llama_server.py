"""llama.cpp's server, by its own API."""

import asyncio
import math
from collections.abc import Callable, Sequence
from typing import Self
from urllib.parse import urlencode

from msgspec import Struct

from foretype.engine.decoding import TopOdds
from foretype.engine.interface import EngineLost, Remote
from foretype.engine.remote.api import LOADING_SECONDS, TOP, OnToken, listed_models
from foretype.engine.remote.http_client import Body, HttpClient
from foretype.engine.remote.tokenizer import ServerTokenizer
from foretype.engine.vocabulary import Tokens

# Added to a token's logit, this bias outweighs anything that the model thinks.
_BIAS = 100
_ANY_SLOT = -1


class _Window(Struct):
    n_ctx: int


class _Properties(Struct):
    default_generation_settings: _Window


class _Token(Struct):
    id: int
    token: str = ""
    # `logprob` is as the model has it, and `prob` is after sampling.
    logprob: float | None = None
    prob: float = 0
    top_logprobs: list["_Token"] = []
    top_probs: list["_Token"] = []

    @property
    def nats(self) -> float:
        return _BIAS if self.logprob is None else min(-self.logprob, _BIAS)


class _Event(Struct):
    completion_probabilities: list[_Token] = []
    tokens_predicted: int = 0
    id_slot: int = _ANY_SLOT


class LlamaServer:
    kind = "llama-server"
    scored_at_once = 32
    remote = Remote(
        reranks=False,
        lacks=(
            "llama-server scores text only as fast as it writes, so `compress` is slow and context is not reranked.",
            "It does not give the bytes of a part of a character, so a suggestion stops before a rare one.",
        ),
    )

    def __init__(self, http: HttpClient, model: str, tokenizer: ServerTokenizer, window: int) -> None:
        self._http, self._model = http, model
        self.vocabulary, self.tokenize, self.window = tokenizer.vocabulary, tokenizer.tokenize, window
        self._slot, self._cut_short = _ANY_SLOT, False

    @classmethod
    async def open(cls, http: HttpClient, model: str) -> Self:
        def fields(text: str, begin: bool) -> Body:
            return {"content": text, "add_special": begin, "parse_special": False}

        # A router loads the model for this, and only then lists its size.
        properties = await http.request(f"/props?{urlencode({'model': model})}", _Properties, at_least=LOADING_SECONDS)
        meta = next((each.meta for each in await listed_models(http) if each.id == model), None)
        if not meta:
            raise EngineLost(f"{http.url} is still loading {model}. Wait for it.")
        tokenizer = await ServerTokenizer(http, model, fields).learn(meta.n_vocab)
        return cls(http, model, tokenizer, properties.default_generation_settings.n_ctx)

    async def generate(self, prompt: Tokens, max_tokens: int, take: OnToken) -> None:
        def pass_on(_: int, written: _Token) -> None:
            take(written.id, {self._checked(rival): math.exp(-rival.nats) for rival in written.top_logprobs})

        await self._complete(prompt, {"n_predict": max_tokens, "n_probs": TOP}, pass_on)

    async def odds_among(self, prompt: Tokens, candidates: Sequence[int]) -> TopOdds:
        written: dict[int, _Token] = {}
        options = {"n_predict": 1, "n_probs": TOP, "logit_bias": [(token, _BIAS) for token in candidates]}
        options |= {"post_sampling_probs": True, "temperature": 1, "samplers": ["top_k"], "top_k": TOP}
        await self._complete(prompt, options, written.__setitem__)
        return {rival.id: rival.prob for rival in written[0].top_probs} if 0 in written else {}

    async def score(self, context: Tokens, text: Tokens) -> dict[int, float]:
        """The server gives probabilities only for what it writes, so a grammar makes it write the text."""
        written: dict[int, _Token] = {}
        grammar = "root ::= " + " ".join(f"<[{token}]>" for token in text)
        await self._complete(context, {"n_predict": len(text), "n_probs": 1, "grammar": grammar}, written.__setitem__)
        return {at: token.nats for at, token in written.items() if at < len(text)}

    async def _complete(self, prompt: Tokens, options: Body, take: Callable[[int, _Token], None]) -> None:
        """The server says nothing of a token that ends inside a character, so each comes with its place."""

        def on_event(event: _Event) -> None:
            if event.id_slot != _ANY_SLOT:
                self._slot = event.id_slot
            for written in event.completion_probabilities:
                take(event.tokens_predicted - 1, written)

        # A slot is busy until it notices that its stream was closed, and any other would read the prompt afresh.
        slot, self._cut_short = self._slot if self._cut_short else _ANY_SLOT, False
        body = {"model": self._model, "prompt": prompt, "stream": True, "cache_prompt": True, "id_slot": slot}
        body |= {"temperature": 0, "samplers": ["temperature"], "response_fields": ["id_slot"]}
        try:
            await self._http.stream("/completion", _Event, {**body, **options}, on_event)
        except asyncio.CancelledError:
            self._cut_short = True
            raise

    def _checked(self, token: _Token) -> int:
        """A server that was restarted between two keys answers to any model's name."""
        texts, text = self.vocabulary.texts, token.token.encode()
        if token.id >= len(texts) or (text.isalpha() and text != texts[token.id]):
            raise EngineLost(f"{self._http.url} has changed its model.")
        return token.id
