"""Carries out a request: counts, keeps what must be kept, runs the method, and reports."""

import re
from asyncio import to_thread
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import replace

from foretype.compression.chunks import split
from foretype.compression.counting import encoding_count, model_count, tail
from foretype.compression.judge import Judge
from foretype.compression.listing import Listing, printed
from foretype.compression.method import select
from foretype.compression.report import Compressed, verdicts
from foretype.compression.request import CompressionError, Request
from foretype.compression.selection import Selection
from foretype.compression.shortlist import shortlist
from foretype.compression.sources import Inputs
from foretype.compression.summary import keep_outline
from foretype.workspace.document import clean

# The model reads the query again after each chunk and each block.
_QUERY_TOKENS = 128


async def compress(inputs: Inputs, request: Request, judging: AbstractAsyncContextManager[Judge]) -> Compressed:
    """`judging`, which may load a model, is entered only if one is needed. Long steps leave the event loop free."""
    if not (sources := list(inputs.sources.values())):
        raise CompressionError("\n".join((*inputs.notes, "Found no source file to compress.")))
    listings = await to_thread(lambda: [Listing(source.text, source.language, source.path) for source in sources])
    notes = list(inputs.notes)
    whole = sources[0].text if len(sources) == 1 else await to_thread(printed, {each: each.rows for each in listings})
    count = await to_thread(encoding_count, request.tokenizer) if request.tokenizer else None
    # No token is shorter than a byte.
    tokens = await to_thread(count, whole) if count else len(whole.encode())
    if tokens <= request.budget_for(tokens):
        counted = tokens if count else None
        return Compressed(whole, request.budget or counted, counted, counted, notes=tuple(notes))
    async with judging as judge:
        if not count:
            count = await to_thread(model_count, judge.engine)
            tokens = await to_thread(count, whole)
        if tokens <= (budget := request.budget_for(tokens)):
            return Compressed(whole, budget, tokens, tokens, notes=tuple(notes))
        return await _cut(Selection(listings, budget, count), tokens, request, judge, notes)


async def _cut(selection: Selection, tokens: int, request: Request, judge: Judge, notes: list[str]) -> Compressed:
    listings, count = list(selection.kept), selection.count
    chunks = await to_thread(lambda: [chunk for listing in listings for chunk in split(listing)])
    await to_thread(_preserve, request.preserve, selection, notes)
    query = clean(request.query).replace("\r\n", "\n").strip() or await to_thread(keep_outline, listings, selection)
    if (asked := tail(query, _QUERY_TOKENS, count)) != query:
        notes.append(f"The model read only the last {count(asked)} tokens of the query.")
    candidates = await to_thread(shortlist, chunks, query, count(asked), selection)
    if len(candidates) < len(chunks):
        notes.append(
            f"The input is large, so its {len(chunks):,} chunks were first ranked by the words that they share "
            f"with the query. The model read {len(candidates):,} of them."
        )
    amis = await select(candidates, asked, selection, replace(judge, in_prose=request.is_prose))
    if not (text := await to_thread(selection.text)):
        raise CompressionError(f"Nothing fits in {selection.budget} tokens. Raise the budget.")
    report = await to_thread(tuple, verdicts(chunks, selection, amis))
    return Compressed(text, selection.budget, count(text), tokens, report, tuple(notes))


def _preserve(patterns: Sequence[str], selection: Selection, notes: list[str]) -> None:
    """Keep each statement that has a matching line, with all that is in it."""
    for pattern in patterns:
        search = re.compile(pattern).search
        found = [(each, each.owner(row)) for each in selection.kept for row in each.rows if search(each.lines[row])]
        if not found:
            notes.append(f"No line matches {pattern!r}, so it preserves nothing.")
        for listing, statement in found:
            selection.keep(listing, range(statement.start, statement.stop), "preserved")
    if (tokens := selection.count(printed(selection.kept))) > selection.budget:
        raise CompressionError(
            f"What is preserved takes {tokens:,} tokens, and the budget is {selection.budget:,}. "
            "Raise the budget, or preserve less."
        )
