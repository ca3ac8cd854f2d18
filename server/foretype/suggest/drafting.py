"""Asks the model for a line, and for the lines after it."""

from dataclasses import dataclass, replace

from foretype.engine.interface import Engine, Line, Priority, StopReason
from foretype.suggest.anchor import Anchor
from foretype.suggest.draft import Draft
from foretype.suggest.extent import Sequel, empty_block, sequel
from foretype.suggest.fitting import is_closers, trim
from foretype.suggest.repeats import copies_next_line, is_third_in_a_row
from foretype.syntax import indentation
from foretype.syntax.blocks import Block, block_under
from foretype.syntax.brackets import balance
from foretype.syntax.indentation import Indenter
from foretype.syntax.languages import Language
from foretype.workspace.place import Place
from foretype.workspace.privacy import PLACEHOLDER

# Enough of the placeholder to know it by, even if the model misspells its end.
_REDACTED = PLACEHOLDER[:12]


class Forgotten(Exception):
    """The engine no longer has the prompt that it read: other places, or other editors, have taken the room."""


@dataclass(frozen=True)
class Drafter:
    engine: Engine
    anchor: Anchor
    place: Place
    # Zero for an explicit request.
    confidence: float
    max_lines: int
    priority: Priority

    async def draft(self, fork: str = "", max_prefill: int | None = None) -> Draft | None:
        """One line that begins with `fork`, or the whole of an empty block."""
        typed = self.anchor.typed(self.place)
        if (first := await self._ask(typed + fork, max_prefill)).stop_reason is StopReason.UNCACHED:
            raise Forgotten
        draft = await self._shaped(replace(first, text=fork + first.text, agreement=1) if fork else first, typed)
        return draft and replace(draft, forks=first.forks)

    async def lengthened(self, draft: Draft, confidence: float) -> Draft:
        """With the lines after it, for as long as each is this likely."""
        first = self.place.before + draft.text
        if not draft.goes_on or not (extent := sequel(self.place, first)):
            return draft
        typed = self.anchor.typed(self.place) + draft.text
        indenter = self._indenter((*self.place.above, first))
        lines = await replace(self, confidence=confidence)._body(extent, [first], typed, indenter)
        return replace(draft, text="\n".join((draft.text, *lines[1:])), goes_on=False)

    async def _shaped(self, first: Line, typed: str) -> Draft | None:
        place = self.place
        indenter = self._indenter(place.above, place.before)
        whole = indenter.restyled(place.before + first.text)
        text = whole[len(place.before) :]
        misplaced = indentation.is_misplaced(whole, indentation.first_filled(reversed(place.above)), place.language)
        if (misplaced or first.agreement < 0.5) and (dedented := await self._dedented(typed)):
            return None if copies_next_line(dedented.text, place.below) else dedented
        if misplaced or first.stop_reason is StopReason.ENDLESS:
            return None
        if first.stop_reason is StopReason.UNSURE:
            text = trim(text, place, first.doubted)
            return None if copies_next_line(place.before + text, place.below) else Draft(text, cut=True)
        if not is_closers(place.after):
            return Draft(text, leads_into_rest=first.stop_reason is StopReason.END)
        text = text.rstrip()
        if text and copies_next_line(place.before + text, place.below):
            return None
        if first.stop_reason is not StopReason.BREAK or self.max_lines == 1 or not (place.before + text).strip():
            return Draft(text)
        if not (empty := empty_block(place, place.before + text)):
            return Draft(text, goes_on=bool(text))
        block, begun = empty
        body = await self._body(block, begun, typed + first.text.rstrip(), indenter)
        return Draft("\n".join((text, *body[len(begun) :])))

    async def _ask(self, typed: str, max_prefill: int | None = None) -> Line:
        line = await self.engine.generate(self.anchor.prompt(typed), self.confidence, self.priority, max_prefill)
        # The model copies what stands in for a secret in its prompt, and that is no value.
        if (at := (typed + line.text).find(_REDACTED, max(len(typed) - len(_REDACTED) + 1, 0))) >= 0:
            return replace(line, text=line.text[: max(at - len(typed), 0)], stop_reason=StopReason.UNSURE, doubted="")
        return line

    async def _dedented(self, typed: str) -> Draft | None:
        """The editor indents a new line like the last one, but an `else` or a closer belongs further out."""
        before = self.place.before
        if not before.isspace() or self.place.after.strip() or not typed.endswith(before):
            return None
        if indentation.depth(before) > indentation.depth(indentation.first_filled(reversed(self.place.above))):
            return None
        line = await self._ask(typed.removesuffix(before))
        text = self._indenter(self.place.above).restyled(line.text).rstrip()
        finished = line.stop_reason in (StopReason.BREAK, StopReason.END)
        if (
            finished
            and indentation.leaves_block(text, self.place.language)
            and indentation.depth(text) < indentation.depth(before)
        ):
            return Draft(text, dedents=True)
        return None

    async def _body(self, block: Block | Sequel, begun: list[str], typed: str, indenter: Indenter) -> list[str]:
        """Each line is judged by itself: the probability of a whole block is always low."""
        body, language = list(begun), self.place.language
        for _ in range(self.max_lines - 1):
            line = await self._ask(typed + "\n")
            text = indenter.restyled(line.text).rstrip()
            if line.stop_reason in (StopReason.UNSURE, StopReason.ENDLESS) or is_third_in_a_row(text, body):
                break
            if not block.holds(text, body):
                closing = block.closing_line(text) if any(body) else ""
                return _finished(language, body) + ([closing] if closing else [])
            body.append(text)
            typed += f"\n{line.text.rstrip()}"
            if line.stop_reason is StopReason.END or body[-2:] == ["", ""]:
                break
        return _finished(language, body)

    def _indenter(self, above: tuple[str, ...], typed: str = "") -> Indenter:
        return Indenter(self.place.language, above, typed, self.place.below, self.place.indentation)


def _finished(language: Language, body: list[str]) -> list[str]:
    """The body without the last lines that are blank, or that begin something which it does not end."""
    while body and (not body[-1] or balance("\n".join(body), language).opened or block_under(language, body, ())):
        body = body[:-1]
    return body
