"""Ollama, which takes text and not tokens."""

import math
import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any, Self

from msgspec import Struct

from foretype.engine.decoding import TopOdds
from foretype.engine.interface import EngineError, EngineLost, Remote
from foretype.engine.remote.api import LOADING_SECONDS, TOP, OnToken
from foretype.engine.remote.http_client import Body, HttpClient, Refused
from foretype.engine.remote.tokenizer import from_gguf
from foretype.engine.vocabulary import Tokens, Vocabulary, is_whole

# A model's own file may ask for chance, penalties and stop words.
_GREEDY = {"temperature": 0, "repeat_penalty": 1, "presence_penalty": 0, "frequency_penalty": 0, "stop": ()}
_CANNOT_SCORE = "Ollama cannot score text"


class _Model(Struct):
    name: str
    # Set where Ollama only forwards requests.
    remote_host: str = ""
    context_length: int = 0


class _Models(Struct):
    models: list[_Model]


class _Shown(Struct):
    model_info: dict[str, Any] = {}


class _Token(Struct):
    token: str
    logprob: float
    top_logprobs: list["_Token"] = []


class _Event(Struct):
    response: str = ""
    logprobs: list[_Token] = []


async def own_models(http: HttpClient) -> list[str]:
    """Ollama's models without its cloud models: for those, it would send the user's code on to another host."""
    return [model.name for model in (await http.request("/api/tags", _Models)).models if not model.remote_host]


class Ollama:
    kind = "Ollama server"
    scored_at_once = 1
    remote = Remote(
        reranks=False,
        lacks=(
            f"{_CANNOT_SCORE}, so `compress` does not work and context is not reranked.",
            f"It cannot be held to what you typed, so a word is healed only from its {TOP} likeliest tokens.",
            "It does not give the bytes of a part of a character, so a suggestion stops before a rare one.",
        ),
    )

    def __init__(self, http: HttpClient, request: Body, vocabulary: Vocabulary, window: int) -> None:
        self._http, self._request, self.vocabulary, self.window = http, request, vocabulary, window
        texts = vocabulary.texts
        self._tokens = {text.decode(): token for token, text in enumerate(texts) if is_whole(text)} | vocabulary.markers
        self._tokens.pop("\ufffd", None)
        self._broken = next(token for token, text in enumerate(texts) if not is_whole(text))
        self._spellings = {token: spelling for spelling, token in vocabulary.markers.items()}
        # To a model that sees, `[img-0]` is a marker too.
        self._markers = re.compile("|".join((*map(re.escape, filter(None, vocabulary.markers)), r"\[img-\d+\]")))

    @classmethod
    async def open(cls, http: HttpClient, model: str, idle_minutes: float) -> Self:
        shown = await http.request("/api/show", _Shown, {"model": model, "verbose": True})
        vocabulary = from_gguf(shown.model_info)
        request = {"model": model, "keep_alive": f"{idle_minutes:f}m" if idle_minutes else None}
        # Asking for another window than the server's own would make it load the model again, for everyone.
        await http.request("/api/generate", _Event, request, at_least=LOADING_SECONDS)
        running = {each.name: each.context_length for each in (await http.request("/api/ps", _Models)).models}
        if model not in running:
            raise EngineLost(f"{http.url} did not keep {model} loaded. Is it short of memory?")
        return cls(http, request, vocabulary, running[model])

    async def tokenize(self, text: str) -> Tokens:
        known = len(self.vocabulary.texts)
        return tuple(token for token in self.vocabulary.encoding.encode_ordinary(text) if token < known)

    async def generate(self, prompt: Tokens, max_tokens: int, take: OnToken) -> None:
        def on_event(event: _Event) -> None:
            if event.response and not event.logprobs:
                raise EngineError(f"{self._http.url} gives no probabilities. Update Ollama.")
            for written in event.logprobs:
                # Parts of characters all look alike. The likeliest comes first.
                odds = {self._token(rival): math.exp(rival.logprob) for rival in reversed(written.top_logprobs)}
                take(self._token(written), odds)

        body = {**self._request, "prompt": self._spelled(prompt), "raw": True, "think": False}
        body |= {"truncate": False, "shift": False, "logprobs": True, "top_logprobs": TOP}
        await self._http.stream(
            "/api/generate", _Event, body | {"options": _GREEDY | {"num_predict": max_tokens}}, on_event
        )

    async def odds_among(self, prompt: Tokens, candidates: Sequence[int]) -> TopOdds:
        return {}

    async def score(self, context: Tokens, text: Tokens) -> dict[int, float]:
        raise Refused(f"{_CANNOT_SCORE}. Use a local model for this, or one on vLLM or llama-server.")

    def _token(self, written: _Token) -> int:
        return self._tokens.get(written.token, self._broken)

    def _spelled(self, prompt: Tokens) -> str:
        texts, spelled = self.vocabulary.texts, ""
        for is_text, run in groupby(prompt, key=lambda token: bool(texts[token])):
            if is_text:
                spelled += self._defused(b"".join(texts[token] for token in run).decode(errors="ignore"))
            else:
                spelled += "".join(self._spellings.get(token, "") for token in run)
        return spelled

    def _defused(self, text: str) -> str:
        """Ollama reads a marker wherever it is spelled. A space of no width inside the spelling makes it text."""
        return self._markers.sub(lambda marker: f"{marker[0][:-1]}\u200b{marker[0][-1]}", text)
