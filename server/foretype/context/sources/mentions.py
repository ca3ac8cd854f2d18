"""The names in the code around the cursor, each as the path that leads to its definition."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, islice, pairwise, zip_longest

from foretype.context.sources.signatures import CHAIN, DOT
from foretype.syntax.brackets import Kind, Nesting
from foretype.syntax.indentation import depth
from foretype.syntax.languages import Language
from foretype.syntax.lexing import Role, runs
from foretype.workspace.place import Place

# Names are taken from this many lines above and below the cursor, and their declarations from this many above it.
_LINES_ABOVE, _LINES_BELOW, _DECLARATION_LINES = 6, 3, 150
_LONGEST_LINE = 300
_MOST_NAMES, MOST_COMPLETIONS = 40, 6
_TYPE = r"(?:\w+(?:\.|::))*_?[A-Z]\w+"
# `name: Type`, `name = new Type(`, Go's `name *Type`, and C's `Type *name`.
_TYPED = re.compile(
    rf"""\b(\w++)\??\s*(?::(?!=)\s*(?:&|mut\ |dyn\ |["'])*|:?=\s*(?:new\ |await\ |&)?|\ [*\[\]]*)
      ({_TYPE}(?:[<\[]{_TYPE})?)
    | \b([A-Z]\w+|\w+_t|(?<=struct\ )\w+)(?:<[^=()]*>)?[\ *&]+\$?([a-z_]\w*)\s*(?=[,;=)]|$)""",
    re.VERBOSE,
)
# `name = function(`, where the name has the type of the function's result.
_CALLED = re.compile(r"\b(\w++)(?:, \w++)? :?= (?:await )?((?:\w++(?:\.|::))*+[a-z_]\w*+)[(<]")
_QUOTE = re.compile("[\"'`]")
# A line that may open a string or comment of several lines, and one that is surely outside any.
_MAY_OPEN = re.compile(r"""\"{3}|'{3}|`|/\*|<<|\[\[|^[^"]*+(?:"[^"]*+"[^"]*+)*+"[^"]*+$""")
_OUTSIDE = re.compile(r"\s*(?:async |export |pub )*(?:def|class|fn|func|function) .*[({:]$")


def names_near(place: Place, imported: Iterable[str]) -> Iterator[str]:
    """The imported names that the half-typed word may become, then the names around it, each once."""
    typed = typed_name(place)
    completions = [name for name in imported if typed and name.startswith(typed)]
    return islice(dict.fromkeys((*completions[:MOST_COMPLETIONS], *_mentions(place))), _MOST_NAMES)


def _mentions(place: Place) -> Iterator[str]:
    """The nearest first: the cursor's line, the last few lines, the headers that it is under, and the next lines.

    A variable comes as its type too, and a member as `owner.member`.
    """
    types = _types(place)
    for line in _code_around(place):
        for chain in reversed(CHAIN.findall(line)):
            # A chain that ends in a dot ends in an empty name.
            names = DOT.split(chain)
            if len(whole := [*types.get(names[0], names)[:1], *filter(None, names[1:])]) > 2:
                yield ".".join(whole)
            for name, member in reversed(list(zip_longest(names, names[1:]))):
                # With no declaration in sight, `user_config.` is taken for a `UserConfig`.
                guess = [name.title().replace("_", "")] if member is not None and name.islower() else []
                for owner in (*types.get(name, guess), *([name] if name == names[0] else [])):
                    yield from (f"{owner}.{member}", owner) if member else (owner,)


def typed_name(place: Place) -> str:
    """The half-typed word, unless it stands in a string."""
    nesting = _open_strings(place.above[-_DECLARATION_LINES:], place.language)[-1]
    return place.word if _code(place.before[-_LONGEST_LINE:], nesting).endswith(place.word) else ""


def _code_around(place: Place) -> Iterator[str]:
    *nestings, nesting = _open_strings(above := place.above[-_DECLARATION_LINES:], place.language)
    before, after = place.before[-_LONGEST_LINE:], place.after[:_LONGEST_LINE]
    own = _code(before + after, nesting)
    yield own[: len(before) - len(place.word)]
    level = depth(place.before)
    for count, row in enumerate(row for row in reversed(range(len(above))) if above[row].strip()):
        if count < _LINES_ABOVE or depth(above[row]) < level:
            yield _code(above[row][:_LONGEST_LINE], nestings[row])
        if not nestings[row].stack:
            level = min(level, depth(above[row]))
    yield own[len(before) :]
    for passed, line in pairwise((before + after, *place.below[:_LINES_BELOW])):
        yield _code(line[:_LONGEST_LINE], nesting := _past(nesting, passed))


@lru_cache(4)
def _open_strings(lines: tuple[str, ...], language: Language) -> list[Nesting]:
    """The strings and comments that are open at the start of each line, and after the last."""
    return list(accumulate(lines, _past, initial=Nesting(language)))


def _past(nesting: Nesting, line: str) -> Nesting:
    """Lexing every line would be one long step, so only those that may open or close a string are lexed."""
    if not (nesting.stack[-1].closer in line if nesting.stack else _MAY_OPEN.search(line)):
        return Nesting(nesting.language) if nesting.stack and _OUTSIDE.match(line) else nesting
    stack = nesting.past([line]).stack
    return Nesting(nesting.language, tuple(each for each in stack if each.kind in (Kind.QUOTE, Kind.RUN)))


@lru_cache(256)
def _code(line: str, nesting: Nesting) -> str:
    """The line with a space for each character that is in a string."""
    if not nesting.stack and not _QUOTE.search(line):
        return line
    # The lines that opened a string put the lexer inside it.
    lead = "".join(dict.fromkeys(f"{each.line}\n" for each in nesting.stack))
    text = lead + line
    pieces = ((text[run.start : run.stop], run.role) for run in runs(text, nesting.language))
    return "".join(" " * len(piece) if role in (Role.STRING, Role.LITERAL) else piece for piece, role in pieces)[
        len(lead) :
    ]


def _types(place: Place) -> dict[str, list[str]]:
    """Each variable's type by its last declaration. In `Optional[Config]`, `Config` comes first."""
    types = {}
    for line in (line[:_LONGEST_LINE] for line in (*place.above[-_DECLARATION_LINES:], place.before)):
        for name, function in _CALLED.findall(line) if "= " in line else ():
            types[name] = [DOT.sub(".", function)]
        for name, kind, before, after in _TYPED.findall(line) if not line.islower() or "_t " in line else ():
            types[name or after] = re.split(r"[<\[]", DOT.sub(".", kind or before))[::-1]
    return types
