"""LongCodeZip in the editor: the model that will write the suggestion says which context tells it most."""

from dataclasses import dataclass, replace

from foretype.compression.budget import Count
from foretype.compression.method import shrink
from foretype.compression.ranking import Judge
from foretype.context.inputs import Found
from foretype.workspace.document import Document
from foretype.workspace.excerpt import Excerpt
from foretype.workspace.place import Place

# The query has as many lines as a project window shows above the row that it was found for.
_QUERY_LINES = 3
# The shares of the budget that the far part of the file and one function are shrunk to.
_FAR_SHARE, _FUNCTION_SHARE = 0.15, 0.1
# What is shrunk is at most this many lines for each token that it is shrunk to.
_LINES_PER_TOKEN = 0.5


@dataclass(frozen=True)
class Reranking:
    judge: Judge
    count: Count
    place: Place
    budget: int

    async def of(self, found: Found, document: Document, first_line: int) -> Found:
        """`first_line` is where the prompt begins in the file. What is above it competes with the windows."""
        windows, definitions = found.get("project", ()), list(found.get("definitions", ()))
        for rank, signature in enumerate(definitions):
            if signature.body:
                body = signature.body[: self._lines(_FUNCTION_SHARE)]
                shrunk = await self._shrunk(signature.document, body, _FUNCTION_SHARE)
                definitions[rank] = shrunk if shrunk.lines else signature
                break
        far = await self._shrunk(document, range(first_line)[-self._lines(_FAR_SHARE) :], _FAR_SHARE)
        rivals = [excerpt for excerpt in (*windows, far) if excerpt.lines]
        amis = dict(zip(rivals, await self.judge.ami([excerpt.code for excerpt in rivals], self._query), strict=True))
        return {**found, "definitions": definitions, "project": sorted(rivals, key=amis.__getitem__, reverse=True)}

    async def _shrunk(self, document: Document, rows: range, share: float) -> Excerpt:
        whole = Excerpt.of(document, rows)
        kept = await shrink(
            whole.code, document.language, self._query, int(self.budget * share), self.count, self.judge
        )
        return replace(whole, lines=tuple(whole.lines[row] for row in kept.rows))

    def _lines(self, share: float) -> int:
        return int(self.budget * share * _LINES_PER_TOKEN)

    @property
    def _query(self) -> str:
        return self.place.text_from(self.place.line - _QUERY_LINES)[-600:].rstrip()
