"""Foretype with its model on llama-server: the waits, and the work that one typist gives a server."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from benchmarks.projects import Project
from benchmarks.race import race
from benchmarks.servers import llama_server
from foretype.engine.worker.loading import default_threads
from foretype.evaluation.editor import editor_for
from foretype.evaluation.replay import Typist
from foretype.evaluation.scores import figures, figures_table


async def report(model: Path, projects: Sequence[Project], places: int) -> str:
    with llama_server(model, threads=default_threads()) as server:
        start = partial(editor_for, settings={"model": server.url, "prompt_tokens": 512})
        column = figures((await race({server.kind: start}, projects, places, Typist()))[server.kind])
        read, written = (count / column["keys"] for count in (server.tokens_read(), server.tokens_written()))
    work = f"For each key it read {read:.1f} tokens and wrote {written:.1f}, starts and new places included."
    return f"{figures_table({server.kind: column})}\n\n{work}"
