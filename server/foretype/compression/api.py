"""`foretype.compress`, for Python programs."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from os import PathLike
from pathlib import Path

from foretype.compression import compressor
from foretype.compression.inputs import Inputs
from foretype.compression.ranking import Judge
from foretype.compression.report import Compressed
from foretype.compression.request import Request
from foretype.engine.opening import open_engine
from foretype.settings import Settings, user_settings


def compress(
    source: str | PathLike[str] | Iterable[str | PathLike[str]],
    query: str = "",
    *,
    budget: int | None = None,
    rate: float | None = None,
    preserve: Iterable[str] = (),
    language: str = "",
    tokenizer: str | None = None,
    model: str | None = None,
) -> Compressed:
    """Cut code to `budget` tokens, or to a `rate` of its size, keeping what tells the model most about `query`.

    A string is the code itself, in `language`. A path, or a list of paths, names files and folders.
    """
    patterns = [preserve] if isinstance(preserve, str) else list(preserve)
    request = Request.of({"query": query, "budget": budget, "rate": rate, "tokenizer": tokenizer, "preserve": patterns})
    settings = user_settings({"model": model} if model else {})
    inputs = Inputs(language, settings.exclude)
    if isinstance(source, str):
        inputs.add_text(source, "the text")
    else:
        for path in [source] if isinstance(source, PathLike) else source:
            inputs.add_path(Path(path))
    work = compressor.compress(inputs, request, _judging(settings))
    if not _loop_is_running():
        return asyncio.run(work)
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()


@asynccontextmanager
async def _judging(settings: Settings) -> AsyncIterator[Judge]:
    async with open_engine(settings) as engine:
        yield Judge(engine)


def _loop_is_running() -> bool:
    """In a notebook an event loop is running already, and `asyncio.run` would refuse to start another."""
    try:
        return asyncio.get_running_loop().is_running()
    except RuntimeError:
        return False
