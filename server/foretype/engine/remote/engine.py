"""An engine whose model is on a server: finding out which kind it is, and driving the token loop on it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import aclosing, asynccontextmanager, contextmanager, suppress
from dataclasses import replace
from functools import partial

from cachetools import LRUCache

from foretype.engine.decoding import MAX_LINE_TOKENS, Lexicon, decode_line, drive_async
from foretype.engine.interface import (
    Calibration,
    Description,
    Engine,
    EngineError,
    EngineLost,
    Line,
    Observation,
    Passage,
    Priority,
    Progress,
    Prompt,
    Scores,
    StopReason,
    Trial,
)
from foretype.engine.ngrams import Guide
from foretype.engine.remote.api import Api, choose, listed_models
from foretype.engine.remote.gate import Claim, RequestGate
from foretype.engine.remote.http_client import HttpClient, NotFound, Refused
from foretype.engine.remote.llama_server import LlamaServer
from foretype.engine.remote.ollama import Ollama, own_models
from foretype.engine.remote.predictions import MOST_DECODED, Predictions, Scorer, measure_speed
from foretype.engine.remote.vllm import Vllm
from foretype.engine.vocabulary import Tokens, Vocabulary
from foretype.settings import Settings

# Seconds without a key before a new prompt is prefilled.
PAUSE = 0.3


@asynccontextmanager
async def open_remote(settings: Settings, on_progress: Callable[[Progress], None]) -> AsyncIterator[Engine]:
    async with aclosing(HttpClient(settings)) as http:
        on_progress(Progress(f"Connecting to {http.host}"))
        model, api = await _find(http, settings)
        lexicon = await asyncio.to_thread(_index, api.vocabulary)
        place, device = f"{http.url}#{model}", f"{api.kind} at {http.host}"
        description = Description(
            place, device, api.window, await measure_speed(api), api.vocabulary, remote=api.remote
        )
        async with aclosing(RemoteEngine(api, description, lexicon)) as engine:
            yield engine


async def _find(http: HttpClient, settings: Settings) -> tuple[str, Api]:
    wanted, listed = settings.model.partition("#")[2], await listed_models(http)
    owners, names = {each.owned_by for each in listed}, [each.id for each in listed]
    if "llamacpp" in owners:
        return (model := choose(http.url, names, wanted)), await LlamaServer.open(http, model)
    if "vllm" not in owners and (own := await _ollama_models(http)) is not None:
        return (model := choose(http.url, own, wanted)), await Ollama.open(http, model, settings.idle_minutes)
    # A router in front of vLLM may name any owner.
    return (model := choose(http.url, names, wanted)), await Vllm.open(http, model)


async def _ollama_models(http: HttpClient) -> list[str] | None:
    with suppress(NotFound):
        return await own_models(http)
    return None


def _index(vocabulary: Vocabulary) -> Lexicon:
    """Building the encoding and the lexicon takes too long for the thread that answers the editor."""
    vocabulary.encoding.encode_ordinary("")
    return Lexicon(vocabulary.texts)


class RemoteEngine:
    def __init__(self, api: Api, description: Description, lexicon: Lexicon) -> None:
        self._description, self._api, self._lexicon = description, api, lexicon
        self._gate = RequestGate()
        self._predictions, self._scorer = Predictions(api, self._gate, description.speed), Scorer(api, self._gate)
        # Most parts of a prompt are the same from key to key.
        self._parts: LRUCache[str, Tokens] = LRUCache(256)
        self._longest_prompt = api.window - MAX_LINE_TOKENS - MOST_DECODED
        self._failure: asyncio.Future[EngineError] = asyncio.Future()
        self._lines_asked = 0
        self._guide = Guide()
        self._prefilling: asyncio.Task[None] | None = None

    async def aclose(self) -> None:
        self._stop_prefill()
        await self._gate.close()

    def describe(self) -> Description:
        return self._description

    async def generate(
        self,
        prompt: Prompt,
        confidence: float,
        priority: Priority = Priority.KEY,
        max_prefill: int | None = None,
        lead: str = "",
    ) -> Line:
        """What a server's cache holds is never known, so `max_prefill` counts for nothing."""
        self._lines_asked += 1
        # This prompt replaces the one being prefilled in the server's cache, or has the rest of it prefilled.
        self._stop_prefill()
        with self._working(priority) as claim:
            settled, taken_back = await self._tokens(prompt)
            if len(settled) + len(taken_back) > self._longest_prompt:
                return Line("", StopReason.ENDLESS)
            loop = decode_line(self._lexicon, settled, taken_back, confidence, self._guide.at(prompt, lead))
            return await drive_async(loop, partial(self._predictions.odds, settled=len(settled), claim=claim))

    async def anticipate(self, prompt: Prompt, confidence: float, lead: str = "") -> None:
        """Guessing at the next key too would multiply the load on a server that others share."""
        await self.generate(prompt, confidence, Priority.NEXT_KEY, lead=lead)

    async def prefill(self, prompt: Prompt) -> None:
        """Returns as prefill begins, in a pause. A server may keep only one prompt, so keys must use this one."""
        asked = None
        while asked != self._lines_asked:
            asked = self._lines_asked
            await asyncio.sleep(PAUSE)
        self._stop_prefill()
        self._prefilling = asyncio.create_task(self._prefill(prompt))

    async def score(self, passages: Sequence[Passage], priority: Priority = Priority.BULK) -> list[Scores]:
        with self._working(priority) as claim:
            return [await self._scorer.score(passage, claim) for passage in passages]

    def set_text(self, name: str, text: str) -> None:
        self._guide = self._guide.with_text(name, text)

    def set_calibration(self, calibration: Calibration) -> None:
        self._guide = replace(self._guide, calibration=calibration)

    async def observe(self, trial: Trial) -> list[Observation]:
        raise EngineError("A server is not calibrated: its spare time may be someone else's.")

    async def failure(self) -> EngineError:
        return await asyncio.shield(self._failure)

    async def _tokens(self, prompt: Prompt) -> tuple[Tokens, Tokens]:
        vocabulary, parts = self._api.vocabulary, {}
        # The server's tokenizer is exact, but asking it about the typed text would cost each key a round trip.
        if prompt and isinstance(typed := prompt[-1], str) and typed.isascii():
            tokens = tuple(vocabulary.encoding.encode_ordinary(typed))
            if all(token < len(vocabulary.texts) for token in tokens):
                parts[typed] = tokens
        for part in prompt:
            if isinstance(part, str) and part not in parts:
                if part not in self._parts:
                    self._parts[part] = await self._api.tokenize(part)
                parts[part] = self._parts[part]
        return vocabulary.tokenize(prompt, parts.__getitem__, whole_characters=True)

    async def _prefill(self, prompt: Prompt) -> None:
        with suppress(EngineError), self._working(Priority.CONTEXT) as claim:
            settled, _ = await self._tokens(prompt)
            if len(settled) <= self._longest_prompt:
                await self._predictions.prefill(settled, claim)

    def _stop_prefill(self) -> None:
        if self._prefilling:
            self._prefilling.cancel()

    @contextmanager
    def _working(self, priority: Priority) -> Iterator[Claim]:
        if self._failure.done():
            raise self._failure.result()
        try:
            with self._gate.claim(priority) as claim:
                yield claim
        except EngineError as error:
            # The model was there when we opened it, so the server may have another by now.
            failure = EngineLost(str(error)) if isinstance(error, NotFound) else error
            if not isinstance(failure, Refused) and not self._failure.done():
                self._failure.set_result(failure)
            raise failure from None
