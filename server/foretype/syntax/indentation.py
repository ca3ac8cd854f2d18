"""Reads and matches the indentation of lines."""

import re
from collections.abc import Iterable

_TAB = 4
_CLOSES = re.compile(r"\s*(\}|(end|endif|endfor|endfunction|fi|done|esac)\b(?![\s\w]*[=.(\[]))")
_CONTINUES = re.compile(r"\s*(else|elif|elsif|elseif|except|finally|rescue|ensure)\b")
_MAY_BE_CONTINUED = re.compile(r"\s*(\}|(if|then|else|elif|elsif|elseif|try|except)\b)|.*\{$")


def indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def depth(line: str) -> int:
    return len(indent(line).expandtabs(_TAB))


def first_filled(lines: Iterable[str]) -> str:
    return next((line for line in lines if line.strip()), "")


def closer(line: str) -> str:
    """The start of `line` up to its `}`, `end` or the like, if it begins with one."""
    return match[0] if (match := _CLOSES.match(line)) else ""


def leaves_block(line: str) -> bool:
    return bool(closer(line) or _CONTINUES.match(line))


def is_misplaced(line: str, previous: str) -> bool:
    """Whether `line` is an `else` or a closer that stands as deep as the statement before it."""
    return 0 < depth(line) == depth(previous) and leaves_block(line) and not _MAY_BE_CONTINUED.match(previous)


def uses_tabs(lines: Iterable[str]) -> bool | None:
    """None if no line is indented."""
    lead = sum(1 if line[0] == "\t" else -1 for line in lines if line.startswith(("\t", "  ")))
    return lead > 0 if lead else None


def reindent(line: str, *, tabs: bool) -> str:
    """Leaves spaces after a tab alone, because they align."""
    if tabs and line.startswith("\t"):
        return line
    levels, spaces = divmod(depth(line), _TAB) if tabs else (0, depth(line))
    return "\t" * levels + " " * spaces + line.lstrip(" \t")
