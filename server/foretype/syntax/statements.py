"""Divides a text into nested statements, any of which can give way to a placeholder without breaking the syntax."""

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from itertools import accumulate, groupby

from tree_sitter import Node

from foretype.syntax.grammars import Grammar
from foretype.syntax.indentation import indent
from foretype.syntax.languages import Language

# Deeper than this, a statement is not divided.
_DEEPEST = 40
# After a statement that has its lines to itself: a separator, and a comment that ends with the line.
_LINE_END = r"\s*(?P<separator>[;,])?\s*({}(?!\[=*\[).*|/\*((?!\*/).)*\*/\s*)?"
# A child of a body in any other field, such as a condition, is no statement.
_STATEMENT_FIELDS = (None, "body", "member", "local_declaration")


class Kind(Enum):
    FUNCTION = "function"
    CLASS = "class"
    COMMENT = "comment"
    CODE = "code"


@dataclass(frozen=True, eq=False)
class Statement:
    """Whole lines, from the blank ones before it. It can be kept without any of its `inner` statements."""

    start: int
    stop: int
    inner: tuple["Statement", ...] = ()
    kind: Kind = Kind.CODE
    name: str = ""
    indent: str = ""
    # What must stand in its place where a comment would leave a block empty.
    filler: str = ""

    @property
    def defines(self) -> bool:
        return self.kind in (Kind.FUNCTION, Kind.CLASS)

    @cached_property
    def own_rows(self) -> list[int]:
        """Those in no inner statement: a signature, an `else`, a closing brace."""
        starts = (self.start, *(statement.stop for statement in self.inner))
        stops = (*(statement.start for statement in self.inner), self.stop)
        return [row for start, stop in zip(starts, stops, strict=True) for row in range(start, stop)]

    def walk(self) -> Iterator["Statement"]:
        yield self
        for statement in self.inner:
            yield from statement.walk()


def divide(lines: Sequence[str], language: Language) -> Statement:
    """The whole text as one statement. Without a grammar or a usable tree, it holds paragraphs, and they lines."""
    if language.grammar:
        source = "".join(f"{line}\n" for line in lines).encode()
        root = language.grammar.parse(source)
        inner, _ = _Tree(source, lines, language.grammar, language.comment.start).inside(root, 0)
        whole = Statement(0, len(lines), inner)
        if not root.has_error or len(whole.own_rows) * 10 < len(lines):
            return whole
    return Statement(0, len(lines), tuple(_paragraphs(lines)))


def _paragraphs(lines: Sequence[str]) -> Iterator[Statement]:
    start = 0
    for filled, rows in groupby(range(len(lines)), lambda row: bool(lines[row].strip())):
        if filled:
            first, *rest = (Statement(row, row + 1, indent=indent(lines[row])) for row in rows)
            yield replace(first, start=start, stop=(start := first.stop + len(rest)), inner=tuple(rest))


class _Tree:
    def __init__(self, source: bytes, lines: Sequence[str], grammar: Grammar, comment: str) -> None:
        self._source, self._lines, self._grammar = source, lines, grammar
        self._offsets = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]
        self._line_end = re.compile(_LINE_END.format(re.escape(comment)).encode())

    def inside(self, node: Node, depth: int) -> tuple[tuple[Statement, ...], list[Node]]:
        """The outermost statements in a node, and the nodes passed on the way to them, the shallowest first."""
        found: list[Statement] = []
        passed, waiting = [node], deque([node] if depth < _DEEPEST else [])
        while waiting:
            parent = waiting.popleft()
            for first, child, field in _children(parent, self._grammar):
                if statement := self._statement(parent, first, child, field, depth):
                    found.append(statement)
                else:
                    passed.append(child)
                    if self._row(child.start_byte) < self._row(child.end_byte):
                        waiting.append(child)
        return tuple(sorted(found, key=lambda statement: statement.start)), passed

    def _statement(self, parent: Node, first: Node, node: Node, field: str | None, depth: int) -> Statement | None:
        grammar = self._grammar
        comment, element = _is(node, grammar.comments), _is(parent, grammar.lists)
        in_body = (parent.is_error or _is(parent, grammar.bodies)) and field in _STATEMENT_FIELDS
        if not (comment or element or in_body) or _is(node, grammar.fixed):
            return None
        end = first.start_byte + len(self._source[first.start_byte : node.end_byte].rstrip())
        start, last = self._row(first.start_byte), self._row(end)
        before = self._source[self._offsets[start] : first.start_byte]
        after = self._line_end.fullmatch(self._source, end, self._offsets[last + 1] - 1)
        if before.strip() or not after or end == first.start_byte:
            return None
        # An element must take its comma with it, and a comment must not take another's.
        if (comment or element) and after["separator"] != (None if comment else b","):
            return None
        if grammar.heredoc and re.compile(grammar.heredoc).search(self._source, self._offsets[last], end):
            return None
        while start and not self._lines[start - 1].strip():
            start -= 1
        if comment:
            return Statement(start, last + 1, kind=Kind.COMMENT, indent=before.decode())
        inner, passed = self.inside(node, depth + 1)
        filler = grammar.no_op if depth and in_body else ""
        return Statement(start, last + 1, inner, *_definition(passed, grammar), before.decode(), filler)

    def _row(self, offset: int) -> int:
        return bisect_right(self._offsets, offset) - 1


def _is(node: Node, types: str) -> bool:
    return f" {node.type} " in f" {types} "


def _children(parent: Node, grammar: Grammar) -> Iterator[tuple[Node, Node, str | None]]:
    """Each named child, after the first of the decorators that stand before it, and with its field's name."""
    first, cursor = None, parent.walk()
    # Asking the parent for a child's field would go through all the children before it.
    moved = cursor.goto_first_child()
    while moved and (child := cursor.node):
        if _is(child, grammar.decorators) or (first and _is(child, grammar.comments)):
            first = first or child
        elif child.is_named:
            yield first or child, child, cursor.field_name
            first = None
        moved = cursor.goto_next_sibling()


def _definition(passed: Sequence[Node], grammar: Grammar) -> tuple[Kind, str]:
    """What a statement defines, and under which name."""
    functions = f"{grammar.functions} {grammar.anonymous_functions}"
    types = f"{grammar.types} {grammar.anonymous_types}"
    for index, node in enumerate(passed):
        # In C, `struct point p;` has the same node as the definition.
        if _is(node, functions) or (_is(node, types) and node.start_point.row < node.end_point.row):
            name = next(filter(None, map(_name, passed[index::-1])), "")
            return Kind.FUNCTION if _is(node, functions) else Kind.CLASS, name
    return Kind.CODE, ""


def _name(node: Node) -> str:
    """In C, declarators wrap the name."""
    texts = []
    for _ in range(_DEEPEST):
        if not (inner := node.child_by_field_name("name") or node.child_by_field_name("declarator")):
            break
        texts.append(((node := inner).text or b"").decode().partition("\n")[0].partition("(")[0])
    return next(filter(None, reversed(texts)), "")
