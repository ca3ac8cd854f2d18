"""Carries out a request: counts, keeps what must be kept, runs the method, and reports."""

import re
from asyncio import to_thread
from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import replace

from foretype.compression.budget import Selection, encoding_count, model_count, tail
from foretype.compression.chunks import split
from foretype.compression.inputs import Inputs
from foretype.compression.listing import Listing, printed
from foretype.compression.method import select
from foretype.compression.ranking import Judge, shortlist
from foretype.compression.report import Compressed, verdicts
from foretype.compression.request import CompressionError, Request
from foretype.syntax.statements import Statement
from foretype.workspace.document import clean

# A query is cut to its end, since the model reads it again after each chunk and each block.
_QUERY_TOKENS = 128
# Without a query, so many of the input's chief names stand for one.
_TOPIC_WORDS = 10
_WORD = re.compile(r"[^\W\d]\w{2,}")
# A docstring or a comment that describes the file, and is not its licence or its `#!` line.
_DESCRIPTION = re.compile(r"""(?is)\s*(\#(?!\w|!)|//|/\*|--|r?"{3}|r?'{3})(?!.*(copyright|licen[cs]e))""")


async def compress(inputs: Inputs, request: Request, judging: AbstractAsyncContextManager[Judge]) -> Compressed:
    """`judging`, which may load a model, is entered only if one is needed. Long steps leave the event loop free."""
    if not (sources := list(inputs.sources.values())):
        raise CompressionError("\n".join((*inputs.notes, "Found no source file to compress.")))
    listings = await to_thread(lambda: [Listing(source.text, source.language, source.path) for source in sources])
    notes = list(inputs.notes)
    whole = sources[0].text if len(sources) == 1 else await to_thread(printed, {each: each.rows for each in listings})
    count = await to_thread(encoding_count, request.tokenizer) if request.tokenizer else None
    # No token is shorter than a byte, so a short input is seen to fit without a model.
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
    query = clean(request.query).replace("\r\n", "\n").strip() or await to_thread(_keep_outline, listings, selection)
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


def _keep_outline(listings: Sequence[Listing], selection: Selection) -> str:
    """Keep the files' descriptions, then signatures, and return the topic: the chief names, or else words."""
    room = selection.room
    uses = Counter(word for listing in listings for word in _WORD.findall("\n".join(listing.lines)))
    for listing in listings:
        for statement in listing.whole.inner[:3]:
            if _DESCRIPTION.match(listing.text(statement.own_rows)):
                selection.offer(listing, statement.own_rows, "outline", leaving=room * 3 / 4)

    def prominence(definition: tuple[Listing, Statement]) -> tuple[bool, int, int]:
        listing, statement = definition
        return statement.name.startswith("_"), len(list(listing.around(statement))), -uses[statement.name]

    definitions = [(listing, each) for listing in listings for each in listing.whole.walk() if each.defines]
    definitions.sort(key=prominence)
    for listing, statement in definitions:
        selection.offer(listing, statement.own_rows, "outline", leaving=room / 3)
    names = list(dict.fromkeys(statement.name for _, statement in definitions if statement.name))
    return ", ".join(names[:_TOPIC_WORDS] or dict(uses.most_common(_TOPIC_WORDS)))
