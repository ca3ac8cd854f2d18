"""Pairs brackets, quotes and tags in text that is too unfinished to parse.

The lexer says which of them are code. Editors also close those in strings, comments and prose, so these are paired too,
but only among themselves and within a line.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache, reduce
from typing import NamedTuple

from foretype.syntax.languages import Language
from foretype.syntax.lexing import Role, Run, runs

# Lexing takes about two microseconds a character, so a key can afford only so much of it.
_LONGEST_LINE = 1000
_CHARACTERS_ABOVE = 6000
_DEEPEST = 50
# A line that is surely outside any string or comment, where lexing can begin.
_DEFINITION = re.compile(r"\s*(async |export |pub )*(def|class|fn|func|function|public|private|impl) .*[({:]$")
_CLOSER_OF = {"(": ")", "[": "]", "{": "}"}
_MARK = re.compile(
    r"""(?P<opener>[(\[{]) | (?P<closer>[)\]}]) | (?P<separator>[;,:]) | (?P<newline>\n)
    | (?P<escape>\\*)(?P<quote>\"{3}|'{3}|`{3}|["'`])
    | (?P<end_tag></[\w.:-]*>) | (?<!<)(?P<angle><)(?![\s<=])(?=(?P<name>[A-Za-z][\w.:-]*|(?=>))?)
    | (?<![-=])(?P<angle_end>>)""",
    re.VERBOSE,
)
# The start of a string of C++ or Rust that can hold its own kind of quote.
_RAW_STRING = re.compile(r'\w*R"|\w*#+"')
_VOID_TAG = re.compile(r"area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
# Elements that hold another language.
_EMBEDDING = ("</script>", "</style>")
# The offset of a mark on an earlier line.
ABOVE = -(1 << 30)


class Kind(Enum):
    BRACKET = auto()
    QUOTE = auto()
    # From `<` to `>`, around a tag's name or a type's arguments.
    ANGLE = auto()
    ELEMENT = auto()
    # A comment or a string that goes on past its line.
    RUN = auto()


class Opener(NamedTuple):
    # Of its last character. For an element that is the `>`, on which editors add the end tag.
    offset: int
    closer: str
    kind: Kind
    # Of the text around it.
    role: Role
    # The line that it is in. For a bracket, the line that its statement begins on.
    line: str
    # The element that follows, if this opens a tag.
    tag: str | None = None


class Closer(NamedTuple):
    offset: int
    text: str
    role: Role
    opener: Opener | None

    @property
    def stop(self) -> int:
        return self.offset + len(self.text)

    @property
    def is_foreign(self) -> bool:
        """Whether it closes something that the text itself did not open."""
        return not self.opener or self.opener.offset < 0


@dataclass(frozen=True)
class Balance:
    """Offsets count from the start of the text, so they are negative for what came before it."""

    # All that is open at the end, the outermost first.
    unclosed: tuple[Opener, ...]
    closers: tuple[Closer, ...]
    # Where `;`, `,` and `:` stand outside all that the text opens.
    separators: tuple[int, ...]
    # Where the comment starts that the text ends with, and whether it would take in what follows the text.
    comment: int | None
    is_in_comment: bool

    @property
    def opened(self) -> list[Opener]:
        """What the text opens and leaves open. A lone `<` may be a comparison."""
        return [each for each in self.unclosed if each.offset >= 0 and (each.kind is not Kind.ANGLE or each.tag)]

    @property
    def closed(self) -> list[Closer]:
        return [closer for closer in self.closers if closer.is_foreign]


class Nesting(NamedTuple):
    """What is open at the start of a line."""

    language: Language
    stack: tuple[Opener, ...] = ()

    @property
    def is_in_text(self) -> bool:
        return any(opener.kind in (Kind.QUOTE, Kind.RUN) for opener in self.stack)

    def balance(self, text: str, before: str = "", after: str = "") -> Balance:
        """Of `text`, which stands between two parts of a line."""
        return _balance(self, text, before[-_LONGEST_LINE:], after[:_LONGEST_LINE])

    def past(self, lines: Iterable[str]) -> "Nesting":
        return reduce(_past, lines, self)

    def strays(self, lines: tuple[str, ...]) -> list[Closer]:
        """The closers in code, in the lines that begin here, which those lines do not open."""
        text = "\n".join(lines)[:_CHARACTERS_ABOVE]
        closers = _balance(Nesting(self.language, _modal(self.stack)), text, "", "").closed
        return [closer for closer in closers if closer.role is Role.CODE or closer.text.startswith("</")]


def balance(text: str, language: Language) -> Balance:
    return Nesting(language).balance(text[-_CHARACTERS_ABOVE:])


@lru_cache(8)
def nesting_under(above: tuple[str, ...], language: Language) -> Nesting:
    start, size = len(above), 0
    while start and (size := size + len(above[start - 1]) + 1) < _CHARACTERS_ABOVE:
        start -= 1
        if language.grammar and _DEFINITION.match(above[start]):
            break
    return Nesting(language).past(above[start:])


@lru_cache(2048)
def _past(nesting: Nesting, line: str) -> Nesting:
    if not line or len(line) > _LONGEST_LINE:
        return nesting
    stack = _Scanner(nesting, f"{line}\n", "", "").scan().unclosed[-_DEEPEST:]
    return Nesting(nesting.language, tuple(opener._replace(offset=ABOVE) for opener in stack))


@lru_cache(64)
def _balance(nesting: Nesting, text: str, before: str, after: str) -> Balance:
    return _Scanner(nesting, text, before, after).scan()


def _modal(stack: Sequence[Opener]) -> tuple[Opener, ...]:
    """The openers that change how the text after them is lexed."""
    return tuple(each for each in stack if each.kind in (Kind.QUOTE, Kind.RUN, Kind.ANGLE) or each.closer in _EMBEDDING)


class _Scanner:
    def __init__(self, nesting: Nesting, text: str, before: str, after: str) -> None:
        self._language, self._stack = nesting.language, list(nesting.stack)
        # These few lines put the lexer into the state that it would have after all the lines above.
        lead = "".join(dict.fromkeys(f"{opener.line}\n" for opener in _modal(nesting.stack)))
        self._source = lead + before + text + after
        self._first, self._zero, self._stop = len(lead), len(lead + before), len(lead + before + text)
        self._closers: list[Closer] = []
        self._separators: list[int] = []
        # The first line of the statement, where this line has closed a bracket from an earlier one.
        self._statement = ""

    def scan(self) -> Balance:
        going_on = self._stack.pop() if self._stack and self._stack[-1].kind is Kind.RUN else None
        source, comment, is_in_comment = self._source, None, False
        for run in runs(source, self._language):
            if run.stop <= self._first or run.start >= self._stop:
                continue
            for mark in _MARK.finditer(source, max(run.start, self._first), min(run.stop, self._stop)):
                self._take(mark, run)
            if source[run.start : min(run.stop, self._stop)].strip():
                comment = run.start - self._zero if run.role is Role.COMMENT else None
                is_in_comment = comment is not None and comment >= 0 and run.stop > self._stop
            if not _is_quoted(run.role):
                continue
            if run.stop > len(source) + 1 and not self._string():
                self._stack.append(going_on if going_on and run.start < self._first else self._opener(run.start, run))
            elif (run.stop < self._stop or run.stop == self._stop < len(source)) and run.role is not Role.STRING:
                self._stack = [opener for opener in self._stack if opener.role is not run.role]
        return Balance(tuple(self._stack), tuple(self._closers), tuple(self._separators), comment, is_in_comment)

    def _take(self, mark: re.Match[str], run: Run) -> None:
        at, text, top = mark.start(), mark[0], self._stack[-1] if self._stack else None
        # Lexers take an attribute with no quotes for a string, and what follows the first `}` in a template's code.
        if run.role is Role.STRING and not (
            mark["quote"] or self._string() or "\n" in self._source[run.start : run.stop]
        ):
            run = run._replace(role=Role.PROSE)
        if mark["opener"]:
            opener = self._opener(at, run, _CLOSER_OF[text], Kind.BRACKET)
            self._stack.append(opener._replace(line=self._statement or opener.line))
        elif mark["closer"] or mark["end_tag"]:
            self._close(at, text, run.role)
        elif mark["quote"]:
            self._take_quote(mark, run)
        elif mark["angle"]:
            tag = mark["name"] if self._begins_a_tag(at, run) else None
            self._stack.append(self._opener(at, run, ">", Kind.ANGLE)._replace(tag=tag))
        elif mark["angle_end"] and top and top.kind is Kind.ANGLE and _is_quoted(top.role) == _is_quoted(run.role):
            self._close(at, text, run.role)
            if top.tag is not None and self._source[at - 1] != "/" and not _VOID_TAG.fullmatch(top.tag):
                self._stack.append(self._opener(at, run, f"</{top.tag}>", Kind.ELEMENT)._replace(line=top.line))
        elif mark["separator"] and at >= self._zero:
            is_own = top and top.offset >= 0 and top.kind is not Kind.ANGLE
            if not is_own and (run.role is not Role.COMMENT or run.start < self._zero):
                self._separators.append(at - self._zero)
        elif mark["newline"]:
            self._statement = ""
            self._stack = [opener for opener in self._stack if _outlasts_its_line(opener, run)]

    def _take_quote(self, mark: re.Match[str], run: Run) -> None:
        at, quote, string = mark.start("quote"), mark["quote"], self._string()
        # A backslash escapes nothing where the lexer ends the string, as in C#'s `@"C:\"`, unless code is put in there.
        ends_the_string = mark.end() == run.stop and not self._source.startswith(("$", "#{", "{", "`"), run.stop)
        if len(mark["escape"]) % 2 and not (string and run.role is Role.STRING and ends_the_string):
            return
        if run.role is Role.STRING and not string:
            self._stack.append(self._opener(mark.end() - 1, run, quote, Kind.QUOTE)._replace(role=Role.CODE))
        elif string and quote.startswith(string.closer) and _may_end_a_string(mark, run):
            self._close(at, string.closer, Role.CODE)
        elif run.role is Role.CODE:
            return
        elif self._opener_of(quote, run.role) is not None and not self._is_apostrophe(mark):
            self._close(at, quote, run.role)
        elif run.role is Role.LITERAL or not self._source[at - 1 : at].isalnum():
            self._stack.append(self._opener(mark.end() - 1, run, quote, Kind.QUOTE))

    def _close(self, at: int, text: str, role: Role) -> None:
        opener = None
        if (index := self._opener_of(text, role)) is not None:
            opener, self._stack = self._stack[index], self._stack[:index]
            if opener.kind is Kind.BRACKET and role is Role.CODE:
                self._statement = opener.line
        if at >= self._zero and (opener or not _is_quoted(role)):
            self._closers.append(Closer(at - self._zero, text, role, opener))

    def _opener_of(self, closer: str, role: Role) -> int | None:
        """Its index in the stack. Only a bracket in code keeps a closer from what is open outside it."""
        for index in reversed(range(len(self._stack))):
            opener = self._stack[index]
            if _is_quoted(role) and opener.role is not role:
                break
            if opener.closer == closer and _is_quoted(role) == _is_quoted(opener.role):
                return index
            if opener.kind is Kind.BRACKET and opener.role is Role.CODE and closer not in _EMBEDDING:
                break
        return None

    def _string(self) -> Opener | None:
        """The quote of the string that is open here, unless this is code within it."""
        opener = next((opener for opener in reversed(self._stack) if opener.role is Role.CODE), None)
        return opener if opener and opener.kind is Kind.QUOTE else None

    def _is_apostrophe(self, mark: re.Match[str]) -> bool:
        around = self._source[max(mark.start() - 1, 0) : mark.end() + 1]
        return bool(re.fullmatch(r"[a-z]'[a-z]", around))

    def _begins_a_tag(self, at: int, run: Run) -> bool:
        """In a script, `ref<string>` names a type."""
        if not self._language.has_tags or _is_quoted(run.role):
            return False
        in_script = self._language.grammar or any(opener.closer in _EMBEDDING for opener in self._stack)
        return not (in_script and self._source[at - 1 : at].isalnum())

    def _opener(self, at: int, run: Run, closer: str = "", kind: Kind = Kind.RUN) -> Opener:
        line = self._source[self._source.rfind("\n", 0, at) + 1 :].partition("\n")[0]
        return Opener(at - self._zero, closer, kind, run.role, line)


def _may_end_a_string(quote: re.Match[str], run: Run) -> bool:
    if run.role is Role.STRING and _RAW_STRING.match(quote.string, run.start):
        return not quote.string[quote.end() : run.stop].strip("#")
    return run.role not in (Role.COMMENT, Role.LITERAL)


def _is_quoted(role: Role) -> bool:
    return role is not Role.CODE and role is not Role.PROSE


def _outlasts_its_line(opener: Opener, line_break: Run) -> bool:
    if opener.kind is Kind.QUOTE:
        return opener.role is Role.CODE and (line_break.role is Role.STRING or opener.closer not in ("'", '"'))
    if opener.kind is Kind.ANGLE:
        return opener.tag is not None and opener.role is Role.CODE
    return opener.role is Role.CODE or opener.kind is Kind.ELEMENT
