"""One pattern as gitignore(5) defines it, for `.gitignore` and for `exclude`.

Patterns are matched here, because an open file needs its answer at once, and git may not be installed.
pathspec and ripgrep's matcher each differ from git: neither knows `[[:punct:]]`, for one.
"""

import re
from collections.abc import Iterable
from functools import cached_property

_TOKEN = re.compile(
    r"""(?P<folders>(?<![^/])\*{2,}/) | (?P<rest>(?<![^/])\*{2,}$) | (?P<name>\*+) | (?P<one>\?)
    | (?P<set>\[[!^]?+\]?+(?:\[:\w*:\]|\\.|[^]\\])*+\]) | (?P<broken>\[|\\$) | \\?(?P<literal>.)""",
    re.VERBOSE,
)
_FOLDERS, _NAME, _NOTHING = "(?:[^/]*/)*?", "[^/]*?", "(?!)"
_WILDCARDS = {"folders": _FOLDERS, "rest": ".*", "name": _NAME, "one": "[^/]", "broken": _NOTHING}
_IN_A_SET = re.compile(r"\[:(\w*):\]|\\?(.)(?:-\\?(.))?")
_CLASSES = {
    "alnum": r"0-9A-Za-z",
    "alpha": r"A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": r"0-9",
    "graph": r"!-~",
    "lower": r"a-z",
    "print": r" -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\n\r",
    "upper": r"A-Z",
    "xdigit": r"0-9A-Fa-f",
}


class Pattern:
    def __init__(self, line: str, ignores_case: bool) -> None:
        self.ignores, self._folders_only = not line.startswith("!"), line.endswith("/")
        glob = line.removeprefix("!").removesuffix("/")
        self._anchored, self._glob = "/" in glob, glob.removeprefix("/")
        self._flags = re.ASCII | re.DOTALL | (re.IGNORECASE if ignores_case else 0)
        # Every match has this text, so most patterns are never compiled. Compiling hundreds would delay a key.
        self.clue = max(re.split(r"\*+/?|\?|[\[\\].*", self._glob.lower()), key=len)

    def matches(self, path: str, is_folder: bool) -> bool:
        subject = path if self._anchored else path.rpartition("/")[2]
        return (is_folder or not self._folders_only) and bool(self._regex.match(subject))

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        parts = (_TOKEN.sub(_translated, self._glob) + r"\Z").split(_FOLDERS)
        return re.compile(_joined(_FOLDERS, (_joined(_NAME, part.split(_NAME)) for part in parts)), self._flags)


def _joined(wildcard: str, parts: Iterable[str]) -> str:
    """Each part stays at the first place where it fits. Trying later ones gains nothing, and takes exponential time."""
    first, *others = parts
    return first + "".join(f"(?>{wildcard}{part})" for part in others)


def _translated(token: re.Match[str]) -> str:
    if token["set"]:
        return _character_set(token["set"][1:-1])
    return re.escape(token["literal"]) if token["literal"] else _WILDCARDS[str(token.lastgroup)]


def _character_set(inside: str) -> str:
    negated, members = inside.startswith(("!", "^")), ""
    for name, first, last in _IN_A_SET.findall(inside[negated:]):
        if not first and name not in _CLASSES:
            return _NOTHING
        # Of a backward range, git matches the first end.
        members += f"{re.escape(first)}-{re.escape(max(first, last))}" if first else _CLASSES[name]
    return f"(?!/)[{'^' * negated}{members}]"
