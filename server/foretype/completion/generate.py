"""Asks the model for a line, and for the lines after it, as far as they belong to the same suggestion."""

import math
import re
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace

from foretype.completion.fitting import is_closed_below, is_closers, stopping_points
from foretype.completion.policy import best_length, copies_next_line, is_third_in_a_row
from foretype.completion.prompt_cache import Anchor
from foretype.completion.types import Candidate, Miss
from foretype.engine.interface import Engine, Line, Priority, StopReason
from foretype.syntax.blocks import Block, block_around, block_under, is_well_formed
from foretype.syntax.brackets import balance
from foretype.syntax.indentation import Indenter, depth, first_filled, indent, is_misplaced, leaves_block
from foretype.syntax.languages import Language
from foretype.workspace.document import PLACEHOLDER, Document
from foretype.workspace.place import Place

# Enough of the placeholder for a secret to know it by, even if the model misspells its end.
_REDACTED = PLACEHOLDER[:12]
# How far from the cursor a half-typed name is looked for, and how much of it must be typed.
_NAME_LINES, _NAME_CHARACTERS = 1000, 40_000
_SHORTEST_START = 2


class NotPrefilled(Exception):
    """The engine has evicted a prompt that it had prefilled: other places, or other editors, have taken the room."""


@dataclass(frozen=True)
class Sequel:
    """Lines that follow the first at its own level, or inside what it opens."""

    place: Place
    first: str
    # Whether to go on once the first line's brackets are closed, and then whether past a blank line.
    to_next_statement: bool
    to_next_paragraph: bool

    def holds(self, line: str, body: Sequence[str]) -> bool:
        """Whether `line`, written after the lines of `body`, still belongs."""
        if balance("\n".join((*body, "")), self.place.language).opened:
            return not line.strip() or depth(line) >= depth(self.first)
        if not line.strip():
            return self.to_next_paragraph
        return (
            self.to_next_statement and depth(line) >= depth(self.first) and not copies_next_line(line, self.place.below)
        )

    def closing_line(self, line: str) -> str:
        return ""


@dataclass(frozen=True)
class Generator:
    engine: Engine
    anchor: Anchor
    place: Place
    # The probability under which a line is cut short. It is zero for an explicit request.
    confidence: float
    max_lines: int
    priority: Priority

    async def likeliest(self, document: Document | None, max_prefill: int | None) -> Candidate | Miss:
        """One line, or the whole of an empty block. A model in doubt over a name is given the only one that fits."""
        candidate = await self._beginning_with("", max_prefill)
        is_silent = isinstance(candidate, Candidate) and candidate.is_cut and not candidate.text
        if is_silent and document and (name := _rest_of_name(self.place, document)):
            return await self._beginning_with(name)
        return candidate

    async def attempt(self, start: str) -> Candidate | None:
        """The model's best for an empty body or under a comment, however unsure, as far as it is well formed."""
        if isinstance(candidate := await self._beginning_with(start), Miss) or candidate.dedents:
            return None
        lines = (self.place.before + (candidate := await self.lengthened(candidate, 0)).text).split("\n")
        while lines and not is_well_formed(self.place.language, self.place.above, lines):
            lines.pop()
        text = "\n".join(lines).removeprefix(self.place.before).rstrip()
        return replace(candidate, text=text, goes_on=False, is_attempt=True) if text else None

    async def alternatives(self, further_confidence: float) -> AsyncIterator[Candidate | Miss]:
        """The likeliest, and then those that part from it where the model was least sure."""
        likeliest = await self._beginning_with("")
        for fork in ("", *(likeliest.forks if isinstance(likeliest, Candidate) else ())):
            candidate = await self._beginning_with(fork) if fork else likeliest
            yield candidate if isinstance(candidate, Miss) else await self.lengthened(candidate, further_confidence)

    async def lengthened(self, candidate: Candidate, confidence: float) -> Candidate:
        """The candidate with the lines after it, for as long as each is this likely."""
        first = self.place.before + candidate.text
        if not candidate.goes_on or not (sequel := _sequel(self.place, first)):
            return candidate
        typed, indenter = self.anchor.typed(self.place) + candidate.text, self._indenter(first)
        further = await replace(self, confidence=confidence).further_lines(sequel, [first], typed, indenter)
        return _extended(candidate, further)

    async def further_lines(
        self, extent: Block | Sequel, begun: list[str], typed: str, indenter: Indenter
    ) -> list[Line]:
        """Each line is judged by itself, since the probability of a whole block is always low."""
        body, lines, closing = list(begun), [], []
        for _ in range(self.max_lines - 1):
            line = await self._ask(typed + "\n")
            text = indenter.restyled(line.text).rstrip()
            if line.stop_reason in (StopReason.UNSURE, StopReason.ENDLESS) or is_third_in_a_row(text, body):
                break
            if not extent.holds(text, body):
                closing = [replace(line, text=closer)] if any(body) and (closer := extent.closing_line(text)) else []
                break
            body.append(text)
            lines.append(replace(line, text=text))
            typed += f"\n{line.text.rstrip()}"
            if line.stop_reason is StopReason.END or body[-2:] == ["", ""]:
                break
        return lines[: max(len(_finished(self.place.language, body)) - len(begun), 0)] + closing

    async def _beginning_with(self, start: str, max_prefill: int | None = None) -> Candidate | Miss:
        typed = self.anchor.typed(self.place)
        if (first := await self._ask(typed + start, max_prefill)).stop_reason is StopReason.UNCACHED:
            raise NotPrefilled
        if start:
            starts = ((len(start), 1.0), *((len(start) + length, chance) for length, chance in first.starts))
            first = replace(first, text=start + first.text, agreement=1, starts=starts)
        candidate = await self._shaped(self._cut(first), typed)
        return candidate if isinstance(candidate, Miss) else replace(candidate, forks=first.forks)

    def _cut(self, line: Line) -> Line:
        """The part of the line that is worth its risk."""
        is_whole = line.stop_reason in (StopReason.BREAK, StopReason.END)
        if line.stop_reason is StopReason.ENDLESS or (is_whole and not (self.confidence and line.text.strip())):
            return line
        lengths = [*stopping_points(line.text, self.place, line.doubted), *[len(line.text)] * is_whole]
        if (length := best_length(line, lengths, self.place, self.confidence)) == len(line.text) and is_whole:
            return line
        return replace(
            line, text=line.text[:length], stop_reason=StopReason.UNSURE, probability=line.probability_of(length)
        )

    async def _shaped(self, first: Line, typed: str) -> Candidate | Miss:
        place, indenter = self.place, self._indenter(typed=self.place.before)
        whole = indenter.restyled(place.before + first.text)
        text = whole[len(place.before) :]
        misplaced = is_misplaced(whole, first_filled(reversed(place.above)), place.language)
        if (misplaced or first.agreement < 0.5) and (dedented := await self._dedented(typed)):
            return Miss.COPY if copies_next_line(dedented.text, place.below) else dedented
        if misplaced or first.stop_reason is StopReason.ENDLESS:
            return Miss.MISPLACED if misplaced else Miss.ENDLESS
        if first.stop_reason is StopReason.UNSURE:
            is_copy = copies_next_line(place.before + text, place.below)
            return Miss.COPY if is_copy else Candidate(text, first.probability, is_cut=True)
        if not is_closers(place.after):
            return Candidate(text, first.probability, leads_into_rest=first.stop_reason is StopReason.END)
        line = place.before + (text := text.rstrip())
        if text and copies_next_line(line, place.below):
            return Miss.COPY
        if first.stop_reason is not StopReason.BREAK or self.max_lines == 1 or not line.strip():
            return Candidate(text, first.probability)
        if not (empty := _empty_block(place, line)):
            return Candidate(text, first.probability, goes_on=bool(text))
        body = await self.further_lines(*empty, typed + first.text.rstrip(), indenter)
        return _extended(Candidate(text, first.probability), body)

    async def _dedented(self, typed: str) -> Candidate | None:
        """The editor indents a new line like the last one, but an `else` or a closer belongs further out."""
        before = self.place.before
        if not before.isspace() or self.place.after.strip() or not typed.endswith(before):
            return None
        if depth(before) > depth(first_filled(reversed(self.place.above))):
            return None
        line = await self._ask(typed.removesuffix(before))
        text = self._indenter().restyled(line.text).rstrip()
        is_finished = line.stop_reason in (StopReason.BREAK, StopReason.END)
        if is_finished and leaves_block(text, self.place.language) and depth(text) < depth(before):
            return Candidate(text, line.probability, dedents=True)
        return None

    async def _ask(self, typed: str, max_prefill: int | None = None) -> Line:
        line = await self.engine.generate(
            self.anchor.prompt(typed), self.confidence, self.priority, max_prefill, self.anchor.lead
        )
        # The model copies the placeholder for a secret from its prompt, and that is no value.
        if (at := (typed + line.text).find(_REDACTED, max(len(typed) - len(_REDACTED) + 1, 0))) >= 0:
            return replace(line, text=line.text[: max(at - len(typed), 0)], stop_reason=StopReason.UNSURE, doubted="")
        return line

    def _indenter(self, *written: str, typed: str = "") -> Indenter:
        place = self.place
        return Indenter(place.language, (*place.above, *written), typed, place.below, place.indentation)


def invites_a_block(place: Place) -> bool:
    """Whether the cursor is alone on its line, in an empty body or under a comment."""
    if (place.before + place.after).strip() or not place.above or place.nesting.is_in_text:
        return False
    is_under_a_comment = place.language.is_comment(place.above[-1]) and not place.above[-1].startswith("#!")
    return is_under_a_comment or bool(block_around(place.language, place.above, place.before, place.below))


def _extended(candidate: Candidate, lines: Sequence[Line]) -> Candidate:
    text = "\n".join((candidate.text, *(line.text for line in lines)))
    probability = math.prod((line.probability for line in lines), start=candidate.probability)
    return replace(candidate, text=text, probability=probability, goes_on=False)


def _finished(language: Language, body: list[str]) -> list[str]:
    """The body without the last lines that are blank, or that begin something which it does not end."""
    while body and (not body[-1] or balance("\n".join(body), language).opened or block_under(language, body, ())):
        body = body[:-1]
    return body


def _empty_block(place: Place, first: str) -> tuple[Block, list[str]] | None:
    """The block that the line begins to fill or else opens, and the lines that it has so far."""
    language, above, below = place.language, place.above, place.below
    if not place.before.strip() and (block := block_around(language, above, indent(first), below)):
        return block, [first]
    return (block, []) if (block := block_under(language, (*above, first), below)) else None


def _sequel(place: Place, first: str) -> Sequel | None:
    """A suggestion goes on in an open call or literal, through the rest of a body, and after a comment."""
    following, language = first_filled(place.below), place.language
    if depth(following) > depth(first) or language.is_comment(first):
        return None
    is_open = bool(balance(first, language).opened)
    if is_closed_below(first.removeprefix(place.before), place) if is_open else not first.endswith(place.after.strip()):
        return None
    ends_body = depth(following) < depth(first)
    after_comment = any(language.is_comment(line) or line.lstrip().startswith("*/") for line in place.above[-1:])
    goes_on = ends_body or after_comment
    return Sequel(place, first, goes_on, ends_body) if is_open or goes_on else None


def _rest_of_name(place: Place, document: Document) -> str:
    """Empty unless exactly one name in the file begins with the word before the cursor."""
    if len(word := place.word) < _SHORTEST_START or word[0].isdigit():
        return ""
    above = document.above(place.line, _NAME_LINES, _NAME_CHARACTERS)
    below = document.below(place.line, _NAME_LINES, _NAME_CHARACTERS)
    text = "\n".join((*above, place.before.removesuffix(word), *below)).replace(PLACEHOLDER, " ")
    # A pattern that starts with a literal is found many times faster than one that starts with `\b`.
    rests = set(re.findall(rf"{word}(?<!\w{word})(\w*)", text))
    return rests.pop() if len(rests) == 1 else ""
