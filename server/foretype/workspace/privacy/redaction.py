"""A buffer's lines with a placeholder for each secret. A line is redacted when it is first read, and then kept."""

import re
from bisect import bisect_left
from functools import lru_cache
from pathlib import PurePosixPath

from foretype.syntax.languages import Language
from foretype.workspace.buffer import Buffer, Splice
from foretype.workspace.privacy.detector import Span, find_secrets
from foretype.workspace.privacy.secret_files import is_secret

# What a secret is redacted to. It is a name in every language and a plain value in every format, so text still parses.
PLACEHOLDER = "FORETYPE_REDACTED"
# A longer line is minified code or data: it gets no suggestions and is never context.
MAX_LINE_LENGTH = 10_000
# A line that is too long to search for secrets is shown as this, which is as unreadable as the line.
_UNREADABLE = "\0"

# A line that starts with a value, whose name may be on one of the lines above.
_CONTINUATION = re.compile(
    r"""[+-]?\s*+(?:(?:[+-]|\|\||\?\?|or)\s)?(?:
      (?:(?:value|default)\s*+[:=]\s*+)?[br@]?["'`][^"'`]{4,}+["'`]?[\s,;)\]+\\]*+$
    | value:|<(?:value|string)>|[\w+/=-]{12,}+$)""",
    re.VERBOSE,
)
_LINES_CONTINUED = 4
_CHARACTERS_CONTINUED = 100

_KEY_MARK = "PRIVATE KEY"
_KEY_INLINE = re.compile(
    r"BEGIN[ \w]{0,20}PRIVATE KEY[ \w]{0,6}-++(?:\\++[rn]|\s)*+([\w+/=]{8}(?:[\w+/= ]|\\++[rn])*+)"
)
# A row of a key's body, bare or quoted.
_KEY_ROW = re.compile(r"""(?:^[\s#*>+-]*+|["'`])([A-Za-z\d+/=]++)(?:\\++[rn])*+(?:["'`]|\s*+$|-----END)""")
_DIFF_MARKS = ("diff -", "--- a/", "+++ ", "```")
# All of a hunk's line but the name that it sets. After `@@`, git repeats a line from above the hunk.
_HUNK_LINE = re.compile(
    r"(?!\+\+\+ |--- )(?:@@[^@]*+@@ |[ +-])\s*+(?:(?:export )?[A-Za-z_][\w.-]{0,39}\s?[=:] ?(?=[^\s=]))?(.+)"
)


class Redaction:
    """How a line is redacted depends on the buffer alone, and never on what was read before."""

    def __init__(self, buffer: Buffer, language: Language) -> None:
        self._buffer, self._language = buffer, language
        self._is_code = bool(language.endings) and not language.unquoted
        self._shown = [""] * len(buffer.lines)
        # Whether each shown line is up to date.
        self._known = bytearray(len(buffer.lines))
        # The rows that begin or end a private key, and one file's part of a diff.
        self._key_marks: list[int] = []
        self._diff_marks: list[int] = []
        self._mark(range(len(buffer.lines)))

    def lines(self, start: int, stop: int) -> list[str]:
        row = start
        while (row := self._known.find(False, row, stop)) >= 0:
            self._shown[row], self._known[row] = self._redact(self._buffer.line(row), row), True
        return self._shown[start:stop]

    def follow(self, splice: Splice) -> None:
        """Forget the lines that a change to the buffer may have a bearing on."""
        start, stop, added, growth = splice.start, splice.stop, len(splice.lines), splice.growth
        self._shown[start:stop], self._known[start:stop] = [""] * added, bytes(added)
        had_marks = False
        for marks in (self._key_marks, self._diff_marks):
            first, last = bisect_left(marks, start), bisect_left(marks, stop)
            had_marks |= first < last
            marks[first:] = [row + growth for row in marks[last:]] if growth else marks[last:]
        if self._mark(range(start, start + added)) or had_marks:
            self._known[start:] = bytes(len(self._shown) - start)
        for row, line in enumerate(self._buffer.lines[start + added : start + added + _LINES_CONTINUED], start + added):
            if _CONTINUATION.match(clean(line[: MAX_LINE_LENGTH + 2]).rstrip("\r\n")):
                self._known[row] = False
        # A key's last row is known by the row after it.
        if self._key_marks or had_marks:
            self._known[max(start - 1, 0)] = False

    def _redact(self, line: str, row: int) -> str:
        if len(line) > MAX_LINE_LENGTH:
            return _UNREADABLE
        line = clean(line)
        if self._diff_marks and _names_a_secret_file(self._nearest(self._diff_marks, row)[:1000]):
            line = _without(line, [match.span(1)] if (match := _HUNK_LINE.match(line)) else [])
        if self._key_marks or _KEY_MARK in line:
            line = _without(line, self._key_parts(line, row))
        above = self._continued(row) if _CONTINUATION.match(line) else ""
        return _without(line, find_secrets(line, above, is_code=self._is_code))

    def _mark(self, rows: range) -> bool:
        lines = self._buffer.lines
        keys = [row for row in rows if _KEY_MARK in lines[row]]
        diffs = [row for row in rows if lines[row].startswith(_DIFF_MARKS) and "/dev/null" not in lines[row]]
        for marks, found in ((self._key_marks, keys), (self._diff_marks, diffs)):
            at = bisect_left(marks, rows.start)
            marks[at:at] = found
        return bool(keys or diffs)

    def _nearest(self, marks: list[int], row: int) -> str:
        """The last marked line above a row."""
        return self._buffer.line(marks[at - 1]) if (at := bisect_left(marks, row)) else ""

    def _key_parts(self, line: str, row: int) -> list[Span]:
        if _KEY_MARK in line and (inline := [match.span(1) for match in _KEY_INLINE.finditer(line)]):
            return inline
        mark = self._nearest(self._key_marks, row)[-200:]
        if mark.rfind("BEGIN") <= mark.rfind("END") or not (match := _KEY_ROW.search(line)):
            return []
        # A key's last row can be of any length.
        is_last = any("-----END" in near[:200] for near in (line, *self._buffer.lines[row + 1 : row + 2]))
        is_base64 = len(match[1]) >= 16 and re.search(r"[\d+/]|[A-Z]{8}", match[1])
        return [match.span(1)] if is_last or is_base64 else []

    def _continued(self, row: int) -> str:
        """The text that leads up to the line at a row."""
        above = self._buffer.lines[max(row - _LINES_CONTINUED, 0) : row]
        return " ".join(line.rstrip()[-_CHARACTERS_CONTINUED:].lstrip() for line in above)


@lru_cache(64)
def _names_a_secret_file(header: str) -> bool:
    path = re.split(r'^\S+ | "?[a-z]/', header.partition("\t")[0])[-1]
    return is_secret(PurePosixPath(path.strip('"')))


def clean(text: str) -> str:
    """The text without a byte order mark, and with `?` for each lone surrogate, which has no UTF-8."""
    return text if text.isascii() else text.removeprefix("\ufeff").encode(errors="replace").decode()


def _without(line: str, spans: list[Span]) -> str:
    for start, stop in reversed(spans):
        line = line[:start] + PLACEHOLDER + line[stop:]
    return line
