"""The keys that type a text."""

import random
import re
from dataclasses import dataclass

_CLOSER_OF = {"(": ")", "[": "]", "{": "}", '"': '"'}
_SLIPS_PER_LETTER = 0.04


@dataclass(frozen=True)
class Key:
    text: str
    # How much of the true text stands before the cursor afterwards. None after a slip.
    progress: int | None = None
    erases: int = 0
    overwrites: int = 0
    ahead: str = ""


def steady_keys(text: str) -> list[Key]:
    """A key for each character. Enter also indents the next line, as editors do."""
    return [Key(match[0], match.end()) for match in re.finditer(r"\n[ \t]*|.", text)]


def human_keys(text: str, choose: random.Random) -> list[Key]:
    """The same in an editor that closes brackets and quotes, with slips that are deleted at once."""
    pairs, keys, done = _pairs(text), [], 0
    for key in steady_keys(text):
        if key.text.isalpha() and choose.random() < _SLIPS_PER_LETTER:
            slip = choose.choice("asdfjklm".replace(key.text, ""))
            keys += [Key(slip), Key("", done, erases=1)]
        ahead = text[pairs[done]] if done in pairs else ""
        keys.append(Key(key.text, key.progress, overwrites=done in pairs.values(), ahead=ahead))
        done += len(key.text)
    return keys


def _pairs(text: str) -> dict[int, int]:
    """From each opener's offset to its closer's, where both are on one line."""
    pairs: dict[int, int] = {}
    openers: list[int] = []
    for offset, character in enumerate(text):
        if openers and character == _CLOSER_OF[text[openers[-1]]]:
            pairs[openers.pop()] = offset
        elif character in _CLOSER_OF:
            openers.append(offset)
        elif character == "\n":
            openers.clear()
    return pairs
