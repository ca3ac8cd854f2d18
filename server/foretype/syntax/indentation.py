"""Reads the indentation of lines, and gives a model's lines that of the file."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import pairwise

from foretype.syntax.brackets import Kind, nesting_under
from foretype.syntax.languages import Language

_TAB = 4
_MAY_BE_CONTINUED = re.compile(r"\s*(\}|(if|then|else|elif|elsif|elseif|try|except)\b)|.*[{}]$")
_HEADER = re.compile(
    r"([{:=|]|[-=]>|\b(do|then|else|begin|repeat|where|of|is)|\bfunction\b.*\))\s*(\s(#|//|--).*)?$"
    r"|^\s*(def|class|module|function|if|elsif|unless|while|until|for|rescue|ensure)\b[^;]*$"
)
_OPENS_A_LIST = re.compile(r"([(\[]|^\s*<\w[^<]*[^/]>)$")
_WHOLE_STATEMENT = re.compile(r""".*;$|\s*[\w. ]+ :?= .*[\w)\]"']$""")


def indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def depth(line: str) -> int:
    return len(indent(line).expandtabs(_TAB))


def first_filled(lines: Iterable[str]) -> str:
    return next((line for line in lines if line.strip()), "")


def is_header(line: str) -> bool:
    """Whether it looks as if it opens a block."""
    return bool(_HEADER.search(line[-200:]))


def closer(line: str, language: Language) -> str:
    """The start of `line` up to its `}`, `end` or the like, if it begins with one."""
    return match[0] if (match := _keywords(language)[0].match(line)) else ""


def leaves_block(line: str, language: Language) -> bool:
    return any(keywords.match(line) for keywords in _keywords(language))


def is_misplaced(line: str, previous: str, language: Language) -> bool:
    """Whether `line` is an `else` or a closer that stands as deep as the statement before it."""
    return 0 < depth(line) == depth(previous) and leaves_block(line, language) and not _MAY_BE_CONTINUED.match(previous)


@cache
def _keywords(language: Language) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """For the start of a line that closes a block, and of one that goes on to its next branch."""
    closers, branches = ("|".join(words.split()) or "(?!)" for words in (language.closers, language.branches))
    return re.compile(rf"\s*(\}}|({closers})\b(?!:|[\s\w]*[=.(\[]))"), re.compile(rf"\s*({branches})\b")


class Indenter:
    """Takes a model's lines in order, and indents each as the file would. The model may count in other steps."""

    def __init__(self, language: Language, above: tuple[str, ...], typed: str, below: Sequence[str], unit: str) -> None:
        """The first line begins with what is `typed`. `unit` is the editor's, for a file with no indented line."""
        self._language, self._above, self._typed, self._below, self._editors_unit = language, above, typed, below, unit
        self._written: list[str] = []
        # The levels that the last line is in: the model's depth for each, and the file's indentation.
        last = first_filled(reversed(above))
        self._levels = [(depth(last), indent(last))]

    def restyled(self, line: str) -> str:
        typed, above = "" if self._written else self._typed, (*self._above, *self._written)
        if line.strip() and (typed.strip() or not nesting_under(above, self._language).is_in_text):
            style = indent(line) if typed.strip() else self._style(line, above)
            style = style if style.startswith(indent(typed)) else indent(line)
            self._levels = [*(level for level in self._levels if level[0] < depth(line)), (depth(line), style)]
            line = style + line.lstrip(" \t")
        self._written.append(line)
        return line

    def _style(self, line: str, above: tuple[str, ...]) -> str:
        if not indent(line):
            return ""
        language = self._language
        rows = (
            row for row in reversed(range(len(above))) if above[row].strip() and not language.is_comment(above[row])
        )
        row = next(rows, None)
        previous = "" if row is None else above[row].rstrip()
        if language.tab_after and line[0] != "\t" and re.match(language.tab_after, previous) and previous[-1] != "\\":
            return "\t"
        outer_depth, outer = next((level for level in reversed(self._levels) if level[0] <= depth(line)), (0, ""))
        if depth(line) == outer_depth and (outer_depth != depth(outer) or not self._has_precedent(previous, line)):
            return outer
        if self._has_precedent(previous, line):
            return indent(line)
        if depth(line) < self._levels[-1][0]:
            return outer if self._levels[-1][0] != depth(self._levels[-1][1]) and outer else self._in_kind(line)
        start, end = nesting_under(above[:row], language), nesting_under(above, language)
        if indent(previous) == outer and not start.is_in_text and end.stack[: len(start.stack)] == start.stack:
            in_brackets = any(each.kind is Kind.BRACKET and each.closer != "}" for each in end.stack[-1:])
            if _OPENS_A_LIST.search(previous) or (is_header(previous) and not in_brackets):
                return outer + self._unit if self._unit else indent(line)
            if not in_brackets and self._is_next_statement(previous, line):
                return outer
        return self._in_kind(line)

    def _is_next_statement(self, previous: str, line: str) -> bool:
        if not self._language.grammar or not re.match(r"\s*\w", line):
            return False
        return bool(_WHOLE_STATEMENT.match(previous)) or (self._language.offside and previous[-1:] not in "\\,{")

    def _has_precedent(self, previous: str, line: str) -> bool:
        """Whether the next line is at or under that level, or the file steps in as far after a line that ends alike."""
        if not self._written and indent(line) != indent(previous):
            following = indent(first_filled(self._below))
            if following.startswith(indent(line)) and (following == indent(line) or depth(line) > depth(previous)):
                return True
        return _step(previous, line) in self._steps

    def _in_kind(self, line: str) -> str:
        """In tabs or spaces. Spaces after a tab align, and stay."""
        if not self._unit or line[0] == self._unit[0] or indent(line) in map(indent, self._lines):
            return indent(line)
        levels, spaces = divmod(depth(line), _TAB)
        return self._unit * levels + " " * spaces

    @cached_property
    def _lines(self) -> list[str]:
        return [line for line in (*self._above, *self._below) if line.strip()]

    @cached_property
    def _steps(self) -> Counter[tuple[str, str]]:
        return Counter(_step(*pair) for pair in pairwise(self._lines) if depth(pair[0]) < depth(pair[1]))

    @cached_property
    def _unit(self) -> str:
        """The file's commonest step, else the typed line's, the language's or the editor's. One space only aligns."""
        steps = Counter(step for _, step in self._steps.elements() if step not in ("", " "))
        typed = indent(self._typed).removeprefix(indent(first_filled(reversed(self._above))))
        return max(steps, key=steps.__getitem__, default=typed or ("\t" if self._language.tabs else self._editors_unit))


def _step(previous: str, line: str) -> tuple[str, str]:
    """How the first line ends, and what the second adds to its indentation."""
    added = indent(line).removeprefix(indent(previous)) if line.startswith(indent(previous)) else "?"
    return re.sub(r"\w", "a", previous.rstrip()[-1:]), added
