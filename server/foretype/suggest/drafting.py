"""Asks the model for a line, and then for the lines of a block where one is empty."""

from dataclasses import dataclass
from functools import cached_property

from foretype.engine.interface import Ending, Engine, Line, Urgency
from foretype.suggest.anchor import Anchor
from foretype.suggest.draft import Draft
from foretype.suggest.fitting import is_closers
from foretype.suggest.repeats import copies_next_line, is_third_in_a_row
from foretype.suggest.trimming import trim
from foretype.syntax import indentation
from foretype.syntax.blocks import Block, block_around, block_under
from foretype.syntax.brackets import balance
from foretype.workspace.place import Place


@dataclass(frozen=True)
class Drafter:
    engine: Engine
    anchor: Anchor
    place: Place
    # Zero for an explicit request.
    confidence: float
    max_lines: int
    urgency: Urgency

    async def draft(self) -> Draft | None:
        place, typed = self.place, self.anchor.typed(self.place)
        first = await self._ask(typed)
        whole = place.before + first.text
        if not place.before.strip() and (restyled := self._restyled(whole)).startswith(place.before):
            whole = restyled
        text = whole[len(place.before) :]
        misplaced = indentation.is_misplaced(whole, indentation.first_filled(reversed(place.above)))
        if (misplaced or first.agreement < 0.5) and (dedented := await self._dedented(typed)):
            return None if copies_next_line(dedented.text, place.below) else dedented
        if misplaced or first.ending is Ending.ENDLESS:
            return None
        if first.ending is Ending.UNSURE:
            text = trim(text, place, first.doubted)
            return None if copies_next_line(place.before + text, place.below) else Draft(text)
        if not is_closers(place.after):
            return Draft(text, leads_into_rest=first.ending is Ending.END)
        text = text.rstrip()
        if text and copies_next_line(place.before + text, place.below):
            return None
        if first.ending is Ending.BREAK and self.max_lines > 1:
            text += "".join(f"\n{line}" for line in await self._rest_of_block(place.before + text, typed + text))
        return Draft(text)

    async def _ask(self, typed: str) -> Line:
        return await self.engine.generate(self.anchor.prompt(typed), self.confidence, self.urgency)

    async def _dedented(self, typed: str) -> Draft | None:
        """The editor indents a new line like the last one, but an `else` or a closer belongs further out."""
        before = self.place.before
        if not before.isspace() or self.place.after.strip() or not typed.endswith(before):
            return None
        if indentation.depth(before) > indentation.depth(indentation.first_filled(reversed(self.place.above))):
            return None
        line = await self._ask(typed.removesuffix(before))
        text = self._restyled(line.text).rstrip()
        finished = line.ending in (Ending.BREAK, Ending.END)
        if finished and indentation.leaves_block(text) and indentation.depth(text) < indentation.depth(before):
            return Draft(text, dedents=True)
        return None

    async def _rest_of_block(self, first: str, typed: str) -> list[str]:
        language, above, below = self.place.language, self.place.above, self.place.below
        if not first.strip():
            return []
        if not self.place.before.strip() and (block := block_around(language, above, indentation.indent(first), below)):
            return (await self._body(block, [first], typed))[1:]
        if block := block_under(language, (*above, first), below):
            return await self._body(block, [], typed)
        return []

    async def _body(self, block: Block, body: list[str], typed: str) -> list[str]:
        """Each line is judged by itself: the probability of a whole block is always low."""
        for _ in range(self.max_lines - 1):
            line = await self._ask(typed + "\n")
            text = self._restyled(line.text).rstrip()
            if line.ending in (Ending.UNSURE, Ending.ENDLESS) or is_third_in_a_row(text, body):
                break
            if not block.holds(text, body):
                closing = block.closing_line(text) if any(body) else ""
                return _finished(block, body) + ([closing] if closing else [])
            body.append(text)
            typed += f"\n{text}"
            if line.ending is Ending.END or body[-2:] == ["", ""]:
                break
        return _finished(block, body)

    def _restyled(self, line: str) -> str:
        return line if self._tabs is None else indentation.reindent(line, tabs=self._tabs)

    @cached_property
    def _tabs(self) -> bool | None:
        place = self.place
        tabs = indentation.uses_tabs((*place.above, place.before, *place.below))
        return (place.language.tabs or None) if tabs is None else tabs


def _finished(block: Block, body: list[str]) -> list[str]:
    """The body without the last lines that are blank, or that begin something which it does not end."""
    while body and (
        not body[-1] or balance("\n".join(body), block.language).opened or block_under(block.language, body, ())
    ):
        body = body[:-1]
    return body
