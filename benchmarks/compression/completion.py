"""The paper's comparison: the next line of a function, after the code above it has been cut to a quarter."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmarks.compression.runs import Run
from benchmarks.quality import shares
from foretype.compression.budget import Count, Selection, model_count, tail
from foretype.compression.chunks import Chunk, split
from foretype.compression.listing import Listing
from foretype.compression.method import shrink
from foretype.compression.ranking import Judge, by_words
from foretype.engine.interface import Engine
from foretype.evaluation.scores import table
from foretype.syntax.indentation import indent
from foretype.syntax.languages import identify
from foretype.syntax.statements import Kind

CONTEXT_TOKENS = range(1150, 1451)
QUERY_TOKENS = 64
FULL = "Full method"
# A line of code that is more than a closer, a comment or a docstring.
_WORTH_ASKING = re.compile(r"\s*(?![rb]?[\"'])\w.{9,99}")


@dataclass(frozen=True)
class Case:
    name: str
    context: str
    # The function up to the line, which every method's prompt ends with.
    query: str
    line: str


async def report(run: Run) -> str:
    async with run.engine() as engine:
        count = model_count(engine)
        cases = filter(None, (_case(name, text, count) for name, text in run.texts()))
        results = await run.results("completion", cases, 200, partial(_measure, engine=engine, count=count))

    def column(method: str, figure: str) -> np.ndarray:
        return np.array([result[method][figure] for result in results], float)

    rows = [[f"{len(results)} files", "Tokens", "Edit similarity", "Exact match"]]
    rows[0] += ["Full method's lead in similarity", "In exact match"]
    for method in results[0]:
        figures = [(column(method, figure) * 100, column(FULL, figure) * 100) for figure in ("similarity", "exact")]
        leads = ["" if method == FULL else shares.mean(full - own, "+.1f") for own, full in figures]
        own = [shares.mean(own, ".1f") for own, _ in figures]
        rows.append([method, f"{column(method, 'tokens').mean():.0f}", *own, *leads])
    return table(rows)


def _case(name: str, text: str, count: Count) -> Case | None:
    """A random line, among those with enough code above their function and little of it above them."""
    listing = Listing(text, identify("", name))
    chunks = split(listing)
    places = [(chunk, row) for chunk in chunks for row in _askable_rows(chunk, count)]
    for chunk, row in random.Random(name).sample(places, len(places)):
        if context := _context(listing, [each.rows.start for each in chunks], chunk.rows.start, count):
            query = listing.text(range(chunk.rows.start, row))
            return Case(name, context, query, listing.lines[row])
    return None


def _askable_rows(chunk: Chunk, count: Count) -> Iterator[int]:
    listing, function = chunk.listing, chunk.statements[-1]
    if function.kind is not Kind.FUNCTION:
        return
    for statement in list(function.walk())[1:]:
        for row in [row for row in range(statement.start, statement.stop) if listing.lines[row].strip()][:1]:
            if count(listing.text(range(chunk.rows.start, row))) > QUERY_TOKENS:
                return
            if _WORTH_ASKING.fullmatch(listing.lines[row]):
                yield row


def _context(listing: Listing, starts: Sequence[int], stop: int, count: Count) -> str:
    """The most chunks above `stop` that fit, under the headers of the classes that they are in."""
    context = ""
    for start in reversed([start for start in starts if start < stop]):
        longer = listing.text(sorted(row for row in listing.needed(range(start, stop)) if row < stop))
        if count(longer) >= CONTEXT_TOKENS.stop:
            break
        context = longer
    return context if count(context) in CONTEXT_TOKENS else ""


async def _measure(case: Case, engine: Engine, count: Count) -> dict[str, dict]:
    results, truth = {}, case.line.strip()
    for method, context in (await _contexts(case, Judge(engine), count)).items():
        before = context.rstrip("\n") + "\n\n" if context else ""
        written = (await engine.generate((before + case.query + indent(case.line),), confidence=0)).text.strip()
        similarity = Levenshtein.normalized_similarity(written, truth)
        results[method] = {"tokens": count(context), "similarity": similarity, "exact": written == truth}
    return results


async def _contexts(case: Case, judge: Judge, count: Count) -> dict[str, str]:
    language, budget = identify("", case.name), count(case.context) // 4
    chunks = split(listing := Listing(case.context, language))
    # The engine remembers these for the full method.
    amis = dict(zip(chunks, await judge.ami([chunk.text for chunk in chunks], case.query), strict=True))

    def whole(ranked: Sequence[Chunk]) -> str:
        selection = Selection([listing], budget, count)
        for chunk in ranked:
            selection.offer(listing, chunk.rows, "ami")
        return selection.text()

    return {
        "No context": "",
        "The last tokens": tail(case.context, budget, count),
        "Random chunks": whole(random.Random(case.name).sample(chunks, len(chunks))),
        "Lexical ranking": whole(by_words(chunks, case.query)),
        "AMI alone": whole(sorted(chunks, key=amis.__getitem__, reverse=True)),
        FULL: (await shrink(case.context, language, case.query, budget, count, judge)).text,
        "No compression": case.context,
    }
