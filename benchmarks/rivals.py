"""What Foretype is measured against: two other ways to get suggestions from the same model, on llama-server."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import httpx2

from benchmarks.servers import FOR_LLAMA_VIM, llama_server
from foretype.completion.prompt_cache import At, drop_anchor
from foretype.context.builder import ContextBuilder
from foretype.engine.worker.loading import default_threads, open_vocabulary
from foretype.engine.worker.tokenizer import Tokenizer
from foretype.evaluation.editor import Buffer, Key
from foretype.evaluation.holes import Hole
from foretype.prompt.formats import Format
from foretype.settings import Settings
from foretype.workspace.document import Position
from foretype.workspace.index import Indexer
from foretype.workspace.tabs import Workspace

# llama.vim allows 128 tokens. A small model often loops to the limit, which would swell the rivals' waits.
_ONE_LINE = {"n_predict": 32, "stop": ["\n"], "temperature": 0, "cache_prompt": True, "response_fields": ["content"]}


class Rival:
    def __init__(self, server: httpx2.AsyncClient, tokenizer: Tokenizer) -> None:
        self._server, self._tokenizer = server, tokenizer

    def press(self, buffer: Buffer, key: Key) -> None:
        buffer.press(key)

    async def _post(self, route: str, **request: Any) -> str:
        return (await self._server.post(route, json=_ONE_LINE | request)).raise_for_status().json()["content"]

    def _extra_context(self, hole: Hole) -> tuple[int, ...]:
        return self._tokenizer.text_tokens("".join(reversed(hole.tabs.values()))[:8000])[:512]


class LlamaVim(Rival):
    """llama.vim's policy for a plain model: fixed context, a sliding window, and typing through."""

    async def arrive(self, hole: Hole) -> Buffer:
        self._context, self._offers = self._extra_context(hole), []
        await self._post("/completion", prompt=self._context, n_predict=0)
        return Buffer(hole.path, hole.before, hole.after)

    async def ask(self, buffer: Buffer) -> Key | None:
        for line, start, whole in reversed(self._offers):
            if line == len(buffer.above) and buffer.left.startswith(start) and whole[:-1].startswith(buffer.left):
                return Key(whole[len(buffer.left) :])
        # As in `/infill`, the window is cut from the lines above, so it slides only with a new line.
        above = self._tokenizer.text_tokens("\n".join(buffer.above[-256:]))[-768:]
        line = self._tokenizer.text_tokens("\n" + buffer.left)
        if text := await self._post("/completion", prompt=self._context + above + line):
            self._offers.append((len(buffer.above), buffer.left, buffer.left + text))
        return Key(text) if text else None


class InfillFirstToken(Rival):
    """llama.vim's request to `/infill` on every key, for one token only."""

    async def arrive(self, hole: Hole) -> Buffer:
        text = b"".join(self._tokenizer.vocabulary.texts[token] for token in self._extra_context(hole))
        self._extra = [{"filename": "other", "text": text.decode(errors="ignore")}]
        await self._post("/infill", input_extra=self._extra, input_prefix="", input_suffix="", n_predict=0)
        return Buffer(hole.path, hole.before, hole.after)

    async def ask(self, buffer: Buffer) -> Key | None:
        text = await self._post(
            "/infill",
            input_extra=self._extra,
            input_prefix="".join(f"{line}\n" for line in buffer.above[-256:]),
            prompt=buffer.left,
            input_suffix="".join(f"{line}\n" for line in (buffer.right, *buffer.below[:64])),
            n_predict=1,
        )
        return Key(text) if text else None


class CopilotRecipe(Rival):
    """Copilot's six steps with 60-line snippets, taken afresh on every key."""

    async def arrive(self, hole: Hole) -> Buffer:
        self._workspace, vocabulary = Workspace(["file:///project"]), self._tokenizer.vocabulary
        self._format = Format(vocabulary, "plain")
        self._builder = ContextBuilder(Indexer(self._workspace), Settings(recipe="copilot"), self._format)
        for path, text in {**hole.tabs, hole.path: ""}.items():
            self._workspace.open(uri := f"file:///project/{path}", "", text)
        return Buffer(uri, hole.before, hole.after)

    async def ask(self, buffer: Buffer) -> Key | None:
        self._workspace.open(buffer.uri, "", "\n".join((*buffer.above, buffer.left)))
        place = self._workspace.place(buffer.uri, Position(len(buffer.above), len(buffer.left)), reach=300)
        anchor = drop_anchor(
            self._builder.select(place, 1024, self._builder.find(place)), self._format, place, At.CURSOR
        )
        text = await self._post("/completion", prompt=self._tokenizer.text_tokens(self._format.spelled(anchor.frozen)))
        return Key(text) if text else None


def starter(rival: type[Rival], model: Path) -> Callable[[Path], Any]:
    @asynccontextmanager
    async def start(_: Path) -> AsyncIterator[Rival]:
        with llama_server(model, *FOR_LLAMA_VIM, threads=default_threads()) as server:
            async with server.client() as client:
                yield rival(client, Tokenizer(open_vocabulary(model)))

    return start
