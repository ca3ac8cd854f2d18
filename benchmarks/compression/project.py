"""The whole command on a project of a million tokens, taken from Python's standard library."""

import tempfile
from pathlib import Path

from benchmarks.compression.runs import Run, standard_library
from foretype.compression.budget import model_count
from foretype.evaluation.scores import table

PROJECT_TOKENS = 1_000_000
QUERY = "Where is a header's value split into its parameters, and how are quotes in it handled?"


async def report(run: Run) -> str:
    async with run.engine() as engine:
        count = model_count(engine)
    with tempfile.TemporaryDirectory() as folder:
        tokens, files = 0, standard_library()
        while tokens < PROJECT_TOKENS:
            name, text = next(files)
            (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
            tokens += count(text)
        # A budget this large gives the model the most work that it ever gets.
        result, seconds = await run.command(Path(folder), "--query", QUERY, "--budget", "8000")
    figures = [f"{result[name]:,}" for name in ("input_tokens", "budget", "tokens")]
    return table([["Input (tokens)", "Budget", "Output", "The whole command (s)"], [*figures, f"{seconds:.1f}"]])
