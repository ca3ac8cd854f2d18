"""A definition's header as one line, and a library's text without what only slows its parsing."""

import re
from collections.abc import Generator, Iterator

from foretype.workspace.document import MAX_LINE_LENGTH, Document
from foretype.workspace.excerpt import LONGEST_QUOTED_LINE, read_lines

DOT = re.compile(r"[?!]?\.|->|::")
CHAIN = re.compile(rf"\b[^\W\d]\w*(?:(?:{DOT.pattern})\w*)*")
_HEADER_LINES, _HEADER_CHARACTERS = 80, 3000
_LINES_PER_STEP = 300
_COMMENT = re.compile(r"(?<!\S)(?:#\s|//).*|/\*(?s:.*?)\*/")
_MARK = re.compile(r"""=>|->|<-|:\ \{|"[^"]*"|'[^']*'|[(\[<{)\]>}:;=,]""")
# The group is a type that Python writes as a string.
_STRING = re.compile(r"""(?:: |-> |\[)["']([\w.]++)["']|("{3}|'{3}|["'`])(?:\\.|.)*?(?:\2|$)""")
_DOCSTRING = re.compile(r"""(\s*)[rRuU]?("{3}|'{3})""")
_NAMESPACE = re.compile(r"(?:export )?(?:declare )?(?:namespace|module|global)\b[^{]*\{$")
_IMPORT = re.compile(r"(?:import|export) (?:type )?\{")


def header_of(document: Document, rows: range) -> str:
    """Up to where the body begins. What is assigned to a name is kept, since it may show the name's type."""
    assert document.language.grammar
    # Where a body ends with `end`, nothing marks its start but the line's end.
    count = 1 if "end" in document.language.grammar.closers else min(len(rows), _HEADER_LINES)
    lines = document.below(rows.start - 1, count, _HEADER_CHARACTERS)
    text = "\n".join(map(str.strip, _COMMENT.sub("", "\n".join(lines)).split("\n")))
    is_offside = document.language.offside and text.startswith(("def ", "async def ", "class "))
    # A file of declarations has no bodies, so a type that takes one line is given whole.
    is_whole = len(rows) == 1 and ".d." in document.location.path
    stop = _first_outside_brackets(text, (":",) if is_offside else (";",) if is_whole else ("{", ";"))
    return re.sub(r"(?<=[(\[<])\n+|,?\n+(?=[)\]>])", "", text[:stop]).replace("\n", " ").rstrip()


def types_in(header: str) -> list[list[str]]:
    """The path of each name in a header that is written as a type is, outside of strings."""
    paths = map(DOT.split, dict.fromkeys(CHAIN.findall(_STRING.sub(r" \1 ", header))))
    return [path for path in paths if re.match(r"_?[A-Z].", path[-1])]


def signature_of(document: Document, rows: range, *, is_type: bool) -> str:
    """Without the value of a variable or a constant."""
    header = re.sub(r"^(?:export |declare )+", "", header_of(document, rows))
    return " ".join(header[: None if is_type else _first_outside_brackets(header, ("=",))].split())


def abridged(signature: str, length: int) -> str:
    """A signature that is too long loses the types and defaults of its parameters, and then its end."""
    if len(signature) > length and (opener := _first_outside_brackets(signature, ("(",))) is not None:
        name, rest = signature[: opener + 1], signature[opener + 1 :]
        stop = _first_outside_brackets(rest, (")",))
        signature = (
            name + ",".join(map(_parameter, _split(rest[:stop], ","))) + (rest[stop:] if stop is not None else "")
        )
    return signature if len(signature) <= length else signature[:length].rsplit(" ", 1)[0] + " ..."


def _parameter(text: str) -> str:
    """Its name. For an object whose type is written out, such as a component's props, the names of its fields."""
    if (start := _first_outside_brackets(text, (": {",))) is not None:
        return "{" + ",".join(map(_parameter, _split(text[start + 3 : text.rfind("}")].rstrip("; "), ";"))) + " }"
    return text[: _first_outside_brackets(text, (":", "="))].rstrip()


def _split(text: str, separator: str) -> Iterator[str]:
    while (stop := _first_outside_brackets(text, (separator,))) is not None:
        yield text[:stop]
        text = text[stop + 1 :]
    yield text


def _first_outside_brackets(text: str, marks: tuple[str, ...]) -> int | None:
    depth = 0
    for mark in _MARK.finditer(text):
        if depth <= 0 and mark[0] in marks:
            return mark.start()
        depth += (mark[0] in ("(", "[", "<", "{", ": {")) - (mark[0] in (")", "]", ">", "}"))
    return None


def declarations_of(document: Document) -> Generator[None, None, list[str]]:
    """A library's lines, each on its row, without documentation and outside of any namespace.

    A file is parsed in parts that start at the margin and have a limit on their size. In a library, one class or
    namespace is often over that limit, mostly by its documentation.
    """
    lines = yield from read_lines(document)
    closer, margin = "", 0
    for row, line in enumerate(lines):
        if not row % _LINES_PER_STEP:
            yield
        if line == " " and (long := document.below(row - 1, 1, MAX_LINE_LENGTH)) and len(long[0]) > LONGEST_QUOTED_LINE:
            # A bundler puts all that a file imports or exports on one line.
            lines[row] = long[0] if _IMPORT.match(long[0]) else " "
            yield
        elif closer:
            lines[row], closer = " " if lines[row - 1] else "", "" if closer in line else closer
        elif document.language.offside:
            if (docstring := _DOCSTRING.match(line)) and line.count(docstring[2]) == 1:
                lines[row], closer = f"{docstring[1]}...", docstring[2]
            elif line.count('"""') % 2:
                lines[row], closer = line[: line.rindex('"""')] + '""', '"""'
        elif line.lstrip().startswith(("//", "/*")):
            # An empty line lets a part end, so only a comment at the margin leaves one.
            lines[row] = "" if len(line) - len(line.lstrip()) <= margin else " "
            closer = "*/" if line.lstrip().startswith("/*") and "*/" not in line else ""
        elif not margin and _NAMESPACE.match(line):
            lines[row], margin = "", -1
        elif margin and line.startswith("}"):
            lines[row], margin = "", 0
        elif margin and line.strip():
            margin = len(line) - len(line.lstrip()) if margin < 0 else margin
            lines[row] = line[min(margin, len(line) - len(line.lstrip())) :]
    return lines
