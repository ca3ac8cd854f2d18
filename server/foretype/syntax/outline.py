"""What a file defines and imports, without the bodies."""

import re
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from foretype.syntax.grammars import Grammar
from foretype.syntax.imports import Import, imports_in, text_of

# In characters, a long part ends at the next line that starts at the margin, and the longest ends anywhere.
_LONG_PART = 20_000
_LONGEST_PART = 120_000
# A part with more syntax nodes is data. It is not searched for imports, which would take one long step.
_MOST_NODES = 20_000
_LONGEST_HEADER = 12
# How deep definitions are looked for: past the exports, namespaces and conditions around a class, to its members.
_DEPTH = 9
_FIELD = re.compile(r"\s*(?:self\.|this\.|@)(#?\w+)\s*(?::[^=]+)?=(?!=)")
_STARTS_A_PART = re.compile(r"[/@]|(?!\w+:\s*$|else|elif|except|finally|end\b)[^\W\d]")


@dataclass(frozen=True)
class Definition:
    name: str
    # The rows of the signature, and of the whole definition, counted from the start of its part.
    header: range
    rows: range
    is_type: bool = False
    members: tuple["Definition", ...] = ()
    # The type that it belongs to, where methods are written outside their types.
    owner: str = ""


@dataclass(frozen=True)
class Outline:
    definitions: tuple[Definition, ...]
    imports: tuple[Import, ...]


def parts(lines: Sequence[str]) -> Iterator[range]:
    """Top-level stretches that parse by themselves, so that an edit or a syntax error reaches only one."""
    start = size = 0
    for row in range(1, len(lines)):
        size += len(lines[row - 1])
        may_end = not lines[row - 1] or size >= _LONG_PART
        if (may_end and _STARTS_A_PART.match(lines[row])) or size >= _LONGEST_PART:
            yield range(start, row)
            start, size = row, 0
    yield range(start, len(lines))


def outline(grammar: Grammar, lines: Sequence[str]) -> Generator[None, None, Outline]:
    """In steps of about a millisecond."""
    root = yield from grammar.parse_in_steps("\n".join((*lines, "")).encode())
    definitions = yield from _definitions(grammar, root, lines, _DEPTH)
    return Outline(definitions, tuple(imports_in(grammar, root)) if root.descendant_count <= _MOST_NODES else ())


def _definitions(
    grammar: Grammar, parent: Node, lines: Sequence[str], depth: int
) -> Generator[None, None, tuple[Definition, ...]]:
    found: list[Definition] = []
    for node in parent.named_children if depth else ():
        yield
        kind = grammar.kinds.get(node.type)
        # `struct point p;` only names a type.
        if kind == "type" and node.type.endswith("_specifier") and not node.child_by_field_name("body"):
            continue
        is_code = kind == "function" or ("function" in node.type and not node.type.endswith("declarator"))
        inner = () if is_code else (yield from _definitions(grammar, node, lines, depth - 1))
        if not kind or not (path := re.findall(r"#?\w+", _name(grammar, node))):
            found += inner
            continue
        rows = range(node.start_point.row, min(node.end_point.row + 1, len(lines)))
        if kind == "type":
            inner = _with_fields(inner, rows, lines)
        owner = _receiver(node) or next((word for word in reversed(path[:-1]) if word != "prototype"), "")
        found.append(Definition(path[-1], _header(node, rows, inner), rows, kind == "type", inner, owner))
    return tuple(found)


def _name(grammar: Grammar, node: Node, depth: int = _DEPTH) -> str:
    if not depth:
        return ""
    if node.type.endswith(("identifier", "constant", "expression", "word")):
        return "" if node.type.startswith(("subscript", "call")) else text_of(node)
    for field in grammar.name_fields.split():
        if child := node.child_by_field_name(field):
            is_whole = not child.child_count or child.type == "variable_name"
            return text_of(child) if is_whole else _name(grammar, child, depth - 1)
    named = (child for child in node.named_children if child.type.endswith(("identifier", "declaration", "name")))
    return next((_name(grammar, child, depth - 1) for child in named), "")


def _receiver(node: Node) -> str:
    receiver = node.child_by_field_name("receiver")
    return match[1] if receiver and (match := re.search(r"(\w+)(\[.*\])?\)", text_of(receiver))) else ""


def _header(node: Node, rows: range, members: Sequence[Definition]) -> range:
    body = node.child_by_field_name("body")
    last = (body.prev_sibling or body).end_point.row if body else rows.start if members else rows[-1]
    whole = range(rows.start, last + 1)
    return whole if len(whole) <= _LONGEST_HEADER else rows[:1]


def _with_fields(members: tuple[Definition, ...], rows: range, lines: Sequence[str]) -> tuple[Definition, ...]:
    """In some languages a field is declared by assigning to it."""
    found = {member.name: member for member in reversed(members)}
    for row in rows:
        if match := _FIELD.match(lines[row]):
            found.setdefault(match[1], Definition(match[1], range(row, row + 1), range(row, row + 1)))
    return tuple(sorted(found.values(), key=lambda member: member.rows.start))
