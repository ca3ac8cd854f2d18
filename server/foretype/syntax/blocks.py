"""Finds the empty block around a line, and where a body that is written for it ends.

Indentation proposes a block and tree-sitter confirms it. Where half-typed code gives no usable tree,
indentation decides alone.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from textwrap import dedent

from tree_sitter import Node

from foretype.syntax.brackets import balance
from foretype.syntax.indentation import closer, depth, first_filled, indent, is_header, leaves_block
from foretype.syntax.languages import Language

_LINES_PARSED = 80
_LONGEST_HEADER = 20
_DOCSTRING = re.compile(r"""\A\s*[ru]?("{3}|'{3}).*?\1""", re.DOTALL)
# Preprocessor lines, labels and cases, which some styles put level with the header.
_LEVEL_WITH_HEADER = re.compile(r"\s*(#|case\b.*:|(?!else)\w+:\s*$)")


@dataclass(frozen=True)
class Block:
    language: Language
    header: str
    # Whether its `}` or `end` is in the buffer already.
    closed: bool

    def holds(self, line: str, body: Sequence[str]) -> bool:
        """Whether `line`, written after the lines of `body`, is still inside."""
        if not line.strip() or depth(line) > depth(self.header):
            return True
        if self.header.rstrip().endswith("{") and _LEVEL_WITH_HEADER.match(line):
            return True
        return bool(balance("".join(f"{earlier}\n" for earlier in body), self.language).opened)

    def closing_line(self, line: str) -> str:
        """The part of `line`, the first outside the block, that the buffer needs in order to close it."""
        if self.closed or not closer(line, self.language) or depth(line) != depth(self.header):
            return ""
        return closer(line, self.language) if balance(line, self.language).opened else line


def block_under(language: Language, above: Sequence[str], below: Sequence[str]) -> Block | None:
    """The empty block that the last line of `above` opens."""
    if not is_header(above[-1]):
        return None
    return block_around(language, above, indent(above[-1]) + "    ", below)


def block_around(language: Language, above: Sequence[str], inner: str, below: Sequence[str]) -> Block | None:
    """The empty block that a line indented by `inner` would be in. Comments and a docstring do not fill one."""
    shallower = (row for row in reversed(range(len(above))) if above[row].strip() and depth(above[row]) < depth(inner))
    if (row := next(shallower, None)) is None:
        return None
    first, last = _header_rows(language, above, row)
    if _has_statements(language, above[last + 1 :]):
        return None
    following = first_filled(below)
    if depth(following) > depth(above[first]):
        return None
    if language.grammar and _tree_rules_out(language, above[: last + 1], first, inner, below):
        return None
    closed = depth(following) == depth(above[first]) and leaves_block(following, language)
    return Block(language, indent(above[first]) + above[last].lstrip(), closed)


def is_well_formed(language: Language, above: Sequence[str], lines: Sequence[str]) -> bool:
    """Whether these are whole statements, and more than comments. The last line may close the block around them."""
    closes = depth(lines[-1]) < depth(lines[0])
    body = lines[:-1] if closes else lines
    text = dedent("\n".join((*body, "")))
    if not _has_statements(language, body) or balance(text, language).opened or block_under(language, body, ()):
        return False
    if not (grammar := language.grammar):
        return True
    # Members and fields parse only under their header.
    header = first_filled(line for line in reversed(above) if depth(line) < depth(lines[0]))
    under_header = (dedent("\n".join((header, *body, indent(header) + end, ""))) for end in grammar.closers)
    return any(not grammar.parse(source.encode()).has_error for source in (text, *under_header))


def _has_statements(language: Language, lines: Sequence[str]) -> bool:
    code = _DOCSTRING.sub("", "\n".join(lines)).split("\n")
    return any(line.strip() and not language.is_comment(line) for line in code)


def _header_rows(language: Language, lines: Sequence[str], row: int) -> tuple[int, int]:
    """A header can run over several lines inside its brackets."""

    def unmatched(first: int, last: int) -> set[str]:
        marks = balance("\n".join(lines[first : last + 1]), language)
        return {f"open {each.closer}" for each in marks.opened} | {each.text for each in marks.closed}

    up, down = range(row, -1, -1)[:_LONGEST_HEADER], range(row, len(lines))[:_LONGEST_HEADER]
    first = next((start for start in up if not unmatched(start, row) & {")", "]"}), row)
    return first, next((end for end in down if not unmatched(first, end) & {"open )", "open ]"}), row)


def _tree_rules_out(language: Language, above: Sequence[str], first: int, inner: str, below: Sequence[str]) -> bool:
    """Whether the header opens no block after all: it may be in a string, or open a literal or a call."""
    grammar = language.grammar
    assert grammar
    reach = range(first, max(first - _LINES_PARSED, -1), -1)
    top = next((row for row in reach if _starts_a_definition(above[row], language)), reach[-1])
    header_start = sum(len(line.encode()) + 1 for line in above[top:first])
    before = "\n".join(above[top:]).encode()
    after = list(takewhile(lambda line: not _starts_a_definition(line, language), below[:_LINES_PARSED]))
    for missing in ("", *grammar.closers):
        root = grammar.parse("\n".join((before.decode(), inner + grammar.filler, missing, *after, "")).encode())
        node = _node_around(root, len(before), len(before) + 1 + len(inner) + len(grammar.filler))
        opened_here = node.start_byte >= header_start or any(
            not child.is_named and child.start_byte >= header_start and child.end_byte <= len(before)
            for child in node.children
        )
        if opened_here and node.type in grammar.blocks.split():
            return False
        # Around an error, the parser can take a method's body for a literal.
        if not root.has_error:
            return True
    return False


def _starts_a_definition(line: str, language: Language) -> bool:
    return line[:1].isalpha() and not leaves_block(line, language)


def _node_around(root: Node, start: int, end: int) -> Node:
    node = root.descendant_for_byte_range(start, end) or root
    while node.start_byte >= start and node.parent:
        node = node.parent
    return node
