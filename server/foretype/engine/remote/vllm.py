"""OpenAI's completions protocol as vLLM serves it, with vLLM's `/tokenize` and `/detokenize`."""

import math
from collections.abc import Sequence
from typing import Self

from msgspec import Struct

from foretype.engine.decoding import TopOdds
from foretype.engine.interface import EngineError, Remote
from foretype.engine.remote.api import TOP, OnToken
from foretype.engine.remote.http_client import Body, HttpClient, Refused
from foretype.engine.remote.tokenizer import ServerTokenizer
from foretype.engine.vocabulary import Tokens

# A model's generation_config.json may ask for chance and penalties.
_GREEDY = {"temperature": 0, "repetition_penalty": 1, "presence_penalty": 0, "frequency_penalty": 0}


class _Tokenized(Struct):
    max_model_len: int


class _Logprobs(Struct):
    tokens: list[str]
    top_logprobs: list[dict[str, float]]


class _Logprob(Struct):
    logprob: float


class _Choice(Struct):
    logprobs: _Logprobs | None = None
    prompt_logprobs: list[dict[int, _Logprob] | None] | None = None


class _Completion(Struct):
    choices: list[_Choice]


class Vllm:
    kind = "vLLM server"
    scored_at_once = 1024
    remote = Remote(
        reranks=True,
        lacks=("vLLM does not give the bytes of a part of a character, so a suggestion stops before a rare one.",),
    )

    def __init__(self, http: HttpClient, model: str, tokenizer: ServerTokenizer, window: int) -> None:
        self._http, self._model = http, model
        self.vocabulary, self.tokenize, self.window = tokenizer.vocabulary, tokenizer.tokenize, window

    @classmethod
    async def open(cls, http: HttpClient, model: str) -> Self:
        body = {"model": model, "prompt": "\n", "add_special_tokens": False}
        window = (await http.request("/tokenize", _Tokenized, body)).max_model_len
        tokenizer = ServerTokenizer(http, model, lambda text, begin: {"prompt": text, "add_special_tokens": begin})
        return cls(http, model, await tokenizer.learn(), window)

    async def generate(self, prompt: Tokens, max_tokens: int, take: OnToken) -> None:
        await self._complete({"prompt": prompt, "max_tokens": max_tokens, "logprobs": TOP}, take)

    async def odds_among(self, prompt: Tokens, candidates: Sequence[int]) -> TopOdds:
        odds: TopOdds = {}
        # vLLM's odds are those before any token is ruled out, so the commonest candidates are asked for by number.
        named = candidates[:TOP]
        options = {"allowed_token_ids": candidates, "logprob_token_ids": named, "logprobs": len(named)}
        await self._complete({"prompt": prompt, "max_tokens": 1, **options}, lambda _, top: odds.update(top))
        return {token: odds[token] for token in candidates if token in odds}

    async def score(self, context: Tokens, text: Tokens) -> dict[int, float]:
        body = {"model": self._model, "prompt": context + text, "max_tokens": 1, "prompt_logprobs": 0}
        choices = (await self._http.request("/v1/completions", _Completion, body)).choices
        if not (choices and (read := choices[0].prompt_logprobs)):
            raise Refused(f"{self._http.url} gives no prompt_logprobs. Use a local model to score text.")
        rows = enumerate(zip(text, read[len(context) :], strict=False))
        return {at: -row[token].logprob for at, (token, row) in rows if row and token in row}

    async def _complete(self, options: Body, take: OnToken) -> None:
        def on_event(event: _Completion) -> None:
            for logprobs in (choice.logprobs for choice in event.choices if choice.logprobs):
                for written, top in zip(logprobs.tokens, logprobs.top_logprobs, strict=True):
                    take(self._token(written), {self._token(name): math.exp(each) for name, each in top.items()})

        body = {"model": self._model, "stream": True, "return_tokens_as_token_ids": True, **_GREEDY, **options}
        await self._http.stream("/v1/completions", _Completion, body, on_event)

    def _token(self, name: str) -> int:
        if not (number := name.removeprefix("token_id:")).isdecimal() or number == name:
            raise EngineError(f"{self._http.url} ignores return_tokens_as_token_ids. Use vLLM, llama-server or Ollama.")
        # A model may have more outputs than its tokenizer has tokens.
        return int(number) if int(number) < len(self.vocabulary.texts) else self.vocabulary.any_marker
