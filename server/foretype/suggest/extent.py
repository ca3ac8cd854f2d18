"""How far a suggestion may go on after its first line."""

from collections.abc import Sequence
from dataclasses import dataclass

from foretype.suggest.fitting import is_closed_below
from foretype.suggest.repeats import copies_next_line
from foretype.syntax.blocks import Block, block_around, block_under
from foretype.syntax.brackets import balance
from foretype.syntax.indentation import depth, first_filled, indent
from foretype.workspace.place import Place


@dataclass(frozen=True)
class Sequel:
    """Lines that follow the first at its own level, or inside what it opens."""

    place: Place
    first: str
    # Whether to go on once its brackets are closed, and then whether past a blank line.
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


def empty_block(place: Place, first: str) -> tuple[Block, list[str]] | None:
    """The block that the line begins to fill or else opens, and the lines that it has so far."""
    language, above, below = place.language, place.above, place.below
    if not place.before.strip() and (block := block_around(language, above, indent(first), below)):
        return block, [first]
    return (block, []) if (block := block_under(language, (*above, first), below)) else None


def sequel(place: Place, first: str) -> Sequel | None:
    """In an open call or literal, through the rest of a body, and for the paragraph after a comment."""
    following, comment = first_filled(place.below), place.language.comment.start
    is_open = bool(balance(first, place.language).opened)
    if depth(following) > depth(first) or first.lstrip().startswith(comment):
        return None
    if is_open and is_closed_below(first.removeprefix(place.before), place):
        return None
    if not is_open and not first.endswith(place.after.strip()):
        return None
    ends_body = depth(following) < depth(first)
    after_comment = any(line.lstrip().startswith((comment, "*/")) for line in place.above[-1:])
    return (
        Sequel(place, first, ends_body or after_comment, ends_body) if is_open or ends_body or after_comment else None
    )
