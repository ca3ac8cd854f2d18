"""A line typed half way in an editor that closes brackets, finished by a model that says the true rest.

The editor here knows nothing of the server's lexer: it goes by the characters beside the cursor, as real ones do.
"""

import asyncio
import re
from dataclasses import dataclass
from enum import Enum

from rapidfuzz.distance import LCSseq

from foretype.engine.interface import Line, StopReason
from tests.scripted import ScriptedEngine, Typist

PAIRS = {"(": ")", "[": "]", "{": "}", '"': '"', "'": "'", "`": "`"}
# Where `'` is a lifetime or a symbol, editors leave it alone.
LONE_QUOTES = (".rs", ".lisp", ".el", ".clj", ".scm", ".rkt", ".hs", ".ml", ".mli", ".sv", ".v", ".vb", ".fs", ".tex")
MARKUP = (".html", ".htm", ".xml", ".svg", ".vue", ".svelte", ".astro", ".jsx", ".tsx")
VOID = ("area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr")


class Outcome(Enum):
    RIGHT = "right"
    # A true start of the rest, with the buffer's closers after it.
    SHORT = "short"
    NONE = "none"
    # The true line is not indented as the rest of its file is, and the suggestion is.
    REINDENTED = "reindented"
    WRONG = "wrong"


@dataclass(frozen=True)
class Trip:
    outcome: Outcome
    typed: str
    result: str = ""
    remark: str = ""


class TrueRest(ScriptedEngine):
    """Says the rest of one line whole, and is unsure of all lines after it."""

    async def generate(self, prompt, confidence, *_, **__):
        says, self._says = self._says, ""
        return Line(says, StopReason.BREAK if says else StopReason.UNSURE)


def typed(keys, name, left="", right=""):
    """What stands on each side of the cursor after the keys."""
    for key in keys:
        is_quote, escaped = key in "\"'`", left.endswith("\\") and not left.endswith("\\\\")
        if key != "<" and right.startswith(key) and not (is_quote and escaped):
            right = right[1:]
        elif key in PAIRS and not (key == "'" and name.endswith(LONE_QUOTES)):
            after_a_word = re.search(r"\w$", left) and not re.search(r"\b[rbfu]{1,2}$", left)
            if not is_quote or not (after_a_word or escaped or left.endswith(key)):
                right = PAIRS[key] + right
        elif key == ">" and name.endswith(MARKUP) and not left.endswith(("/", "=")):
            tag = re.search(r"(?<!\w)<([a-zA-Z][\w.-]*)(\s[^<>]*)?$", left)
            right = f"</{tag[1]}>{right}" if tag and tag[1] not in VOID and not right[:1].strip("<)") else right
        left += key
        if end_tag := re.search(r"</[\w.-]+>$", left):
            right = right.removeprefix(end_tag[0])
    return left, right


def accepted_start(suggestion, overwritten, count):
    """What takes the place of the overwritten text when so many characters are accepted: these, and a tail."""
    tail, covered = overwritten, 0
    for step in suggestion.steps:
        if (covered := covered + len(step.text)) <= count:
            tail = step.tail
    return suggestion.text[:count], tail if count < len(suggestion.text) else ""


async def round_trip(name, lines, row, column):
    line = lines[row].rstrip()
    # Nobody types an end tag that the editor has written.
    column = next((tag.start() for tag in re.finditer(r"</[\w.-]+>", line) if tag.start() < column < tag.end()), column)
    left, right = auto_closed(line, column, name)
    shown, above, below = f"{left}▮{right}", lines[max(row - 400, 0) : row], lines[row + 1 : row + 200]
    buffer = "\n".join((*above, shown, *below))
    typist = Typist(buffer if buffer.count("▮") == 1 else shown, TrueRest(line[column:]), name, snippet_lines=0)
    suggestion = await typist.ask() if typist.place else None
    typist.completer.close()
    # Its cancelled tasks hold on to it until they have run.
    await asyncio.sleep(0)
    if not suggestion:
        return Trip(Outcome.NONE, shown, remark=str(typist.place and typist.miss))
    erased, overwritten = typist.replaced_by(suggestion)
    result = left.removesuffix(erased) + suggestion.text + right.removeprefix(overwritten)
    if result == line:
        outcome = Outcome.RIGHT
    elif not left.strip() and result.lstrip() == line.lstrip():
        outcome = Outcome.REINDENTED
    else:
        is_true = line.startswith(result.removesuffix(right)) and _has(result[column:], right)
        is_paired = not right or _unpaired(result) == _unpaired(left + right)
        outcome = Outcome.SHORT if is_true and is_paired else Outcome.WRONG
    if outcome is not Outcome.WRONG and (fault := _fault_by_words(suggestion, overwritten, left, right, result)):
        return Trip(Outcome.WRONG, shown, left + fault, "by word")
    return Trip(outcome, shown, result)


def last_column(line):
    """After it there are only closers to say, or the short tail of a word, and so no suggestion to check."""
    return len(re.sub(r"((</[\w.-]+>|\W)*+|(?<=\w)\w{1,4}\s*)$", "", line, count=1)) - 1


def auto_closed(line, column, name):
    """The closers of what the line leaves open are not beside the cursor: Enter has moved them to the lines below."""
    left, right = typed(line[:column], name)
    _, moved = typed(line[column:], name, left, right)
    common = next(count for count in range(len(moved), -1, -1) if right.endswith(moved[len(moved) - count :]))
    return left, right[: len(right) - common]


def _fault_by_words(suggestion, overwritten, left, right, line):
    """After any word, the line has every closer that it had, and those after the cursor close their own openers."""
    for word in re.finditer(r"\s*(\w+|\S)", suggestion.text):
        taken, tail = accepted_start(suggestion, overwritten, word.end())
        tail += right.removeprefix(overwritten)
        # The simple pairing here can judge only a line that it understands both before and after.
        can_judge = _unpaired(left + right) == _unpaired(line) == "" and re.search(r"[])}]", tail)
        can_judge = (
            can_judge
            and 'R"' not in line
            and not re.search(r"""["']{2}|\\.?$""", taken + suggestion.text[word.end() :][:1])
        )
        if not _has(taken + tail, right) or (can_judge and _unpaired(left + taken + tail)):
            return f"{taken}▮{tail}"
    return ""


def _unpaired(text):
    text = re.sub(r"""[^][(){}]""", "", re.sub(r""""(\\.|[^"\\])*"|(?<!\w)'(\\.|[^'\\])*'""", "", text))
    while (shorter := re.sub(r"\(\)|\[\]|\{\}", "", text)) != text:
        text = shorter
    return text


def _has(text, characters):
    wanted = "".join(characters.split())
    return LCSseq.similarity(text, wanted) == len(wanted)
