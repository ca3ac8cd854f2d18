"""The names near the cursor whose definitions would help, and the types of its variables."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from foretype.syntax.indentation import depth
from foretype.workspace.place import Place

_NEAR_LINES = 6
_DECLARATION_LINES = 150
_LONGEST_LINE = 300
_DOT = re.compile(r"[?!]?\.|->|::")
_CHAIN = re.compile(rf"\b[^\W\d]\w*(?:(?:{_DOT.pattern})\w*)*")
_TYPE = r"(?:\w+(?:\.|::))*_?[A-Z]\w+"
# `name: Type`, `name = new Type(`, Go's `name *Type`, and C's `Type *name`.
_TYPED = re.compile(
    rf"""\b(\w++)\??\s*(?::(?!=)\s*(?:&|mut\ |dyn\ |["'])*|:?=\s*(?:new\ |await\ |&)?|\ [*\[\]]*)
      ({_TYPE}(?:[<\[]{_TYPE})?)
    | \b([A-Z]\w+|\w+_t|(?<=struct\ )\w+)(?:<[^=()]*>)?[\ *&]+\$?([a-z_]\w*)\s*(?=[,;=)]|$)""",
    re.VERBOSE,
)


def mentions(place: Place) -> Iterator[str]:
    """The nearest first: those on the last few lines, then those in the headers that the cursor is under.

    A variable comes as its type too, and a member as `owner.member`.
    """
    types = _types(place)
    for line in (place.before.removesuffix(place.word)[-_LONGEST_LINE:], *_lines_that_matter(place)):
        for chain in reversed(_CHAIN.findall(line[:_LONGEST_LINE])):
            # A chain that ends in a dot ends in an empty name.
            names = _DOT.split(chain)
            for name, member in reversed(list(zip_longest(names, names[1:]))):
                # With no declaration in sight, `user_config.` is taken for a `UserConfig`.
                guess = [name.title().replace("_", "")] if member is not None and name.islower() else []
                for owner in (*types.get(name, guess), *([name] if name == names[0] else [])):
                    yield from (f"{owner}.{member}", owner) if member else (owner,)


def _lines_that_matter(place: Place) -> Iterator[str]:
    filled = [line for line in reversed(place.above[-_DECLARATION_LINES:]) if line.strip()]
    level = depth(place.before)
    for count, line in enumerate(filled):
        if count < _NEAR_LINES or depth(line) < level:
            yield line
        level = min(level, depth(line))


def _types(place: Place) -> dict[str, list[str]]:
    """Each variable's type by its last declaration. In `Optional[Config]`, `Config` comes first."""
    lines = (line[:_LONGEST_LINE] for line in (*place.above[-_DECLARATION_LINES:], place.before))
    found = (match for line in lines if not line.islower() or "_t " in line for match in _TYPED.findall(line))
    return {
        name or after: re.split(r"[<\[]", _DOT.sub(".", kind or before))[::-1] for name, kind, before, after in found
    }
