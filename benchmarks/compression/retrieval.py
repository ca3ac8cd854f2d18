"""The whole command on Python files of about 5,000 tokens: its time, and whether it keeps the function asked about."""

import ast
import random
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import llama_cpp

from benchmarks.compression.runs import Run
from benchmarks.quality import shares
from foretype.compression.budget import Count, model_count
from foretype.engine.worker.loading import default_threads
from foretype.evaluation.scores import table

FILE_TOKENS = range(4500, 5501)


@dataclass(frozen=True)
class Case:
    name: str
    # Without the function's docstring, whose first paragraph is the query.
    text: str
    function: str
    query: str
    # Reading a file takes as long as compressing it, so only every fourth one is timed.
    timed: bool = False


async def report(run: Run) -> str:
    async with run.engine() as engine:
        count, model = model_count(engine), engine.describe().path
    threads = run.threads or default_threads()
    options = {"n_ctx": FILE_TOKENS.stop, "n_threads": threads, "n_threads_batch": threads, "flash_attn": True}
    reader = llama_cpp.Llama(model, verbose=False, **options)
    cases = filter(None, (_case(name, text, count) for name, text in run.texts() if name.endswith(".py")))
    cases = (replace(case, timed=not index % 4) for index, case in enumerate(cases))
    results = await run.results("retrieval", cases, 24, partial(_measure, run=run, reader=reader))
    timed = [result for result in results if result["reading"]]
    figures = {
        "The whole command (s)": ([result["command"] for result in timed], ".1f"),
        "llama.cpp reading the file once (s)": ([result["reading"] for result in timed], ".1f"),
        "Ratio": ([result["command"] / result["reading"] for result in timed], ".2f"),
        "The function keeps half its lines or more": ([result["kept"] >= 0.5 for result in results], ".0%"),
        "Share of its lines kept": ([result["kept"] for result in results], ".0%"),
    }
    rows = [[name, str(len(values)), shares.mean(values, form)] for name, (values, form) in figures.items()]
    return table([["", "Files", "Mean (95% interval)"], *rows])


def _case(name: str, text: str, count: Count) -> Case | None:
    """A random function with a name of its own, a docstring of five words or more, and five lines without it."""
    if count(text) not in FILE_TOKENS:
        return None
    functions, lines, cases = _functions(text), text.split("\n"), []
    names = Counter(function.name for function in functions)
    for function in functions:
        words, docstring = (ast.get_docstring(function) or "").split("\n\n")[0].split(), function.body[0]
        if len(words) >= 5 and names[function.name] == 1 and function.end_lineno - docstring.end_lineno >= 4:
            without = "\n".join(lines[: docstring.lineno - 1] + lines[docstring.end_lineno :])
            cases.append(Case(name, without, function.name, " ".join(words)))
    return random.Random(name).choice(cases) if cases else None


async def _measure(case: Case, run: Run, reader: llama_cpp.Llama) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, Path(case.name).name)).write_text(case.text, "utf-8")
        result, seconds = await run.command(path, f"--query={case.query}", "--rate", "0.25")
    before, after = (_lines_of(case.function, text) for text in (case.text, result["text"]))
    kept = (before & after).total() / before.total()
    return {"command": seconds, "reading": _reading_time(case.text, reader) if case.timed else 0, "kept": kept}


def _reading_time(text: str, reader: llama_cpp.Llama) -> float:
    tokens = reader.tokenize(text.encode())
    reader.reset()
    started = time.perf_counter()
    reader.eval(tokens)
    return time.perf_counter() - started


def _functions(text: str) -> list[ast.FunctionDef | ast.AsyncFunctionDef]:
    return [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]


def _lines_of(name: str, text: str) -> Counter[str]:
    spans = [(function.lineno - 1, function.end_lineno) for function in _functions(text) if function.name == name]
    return Counter(line for start, stop in spans for line in text.split("\n")[start:stop] if line.strip())
