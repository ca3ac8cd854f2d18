"""The signatures, fields and base classes of the names near the cursor."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice, zip_longest

from foretype.context.inputs import Source
from foretype.context.sources.lookup import Defined, Lookup, Module, Outlines
from foretype.syntax.indentation import depth
from foretype.workspace.excerpt import PAGE_CHARACTERS, Excerpt, excerpt_of
from foretype.workspace.index import Index
from foretype.workspace.place import Place
from foretype.workspace.postings import WORD

_MOST = 8
_MOST_NAMES = 40
_MOST_MEMBERS = 40
_MOST_COMPLETIONS = 6
# Each round of a search outlines the files that the last round's imports led to.
_ROUNDS = 6
_SELF = {"self", "this", "cls", "Self", "super"}
# Names are taken from this many lines above the cursor, and their declarations from this many.
_NEAR_LINES, _DECLARATION_LINES = 6, 150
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


class Definitions(Source):
    def __init__(self, index: Index) -> None:
        self._index, self._outlines = index, Outlines()
        self._lookup = Lookup(index, self._outlines)
        self._latest: list[list[Defined]] = []

    def prepare(self, place: Place) -> Iterator[None]:
        self._latest = []
        yield from self._index.follow_buffers(place)
        for _ in range(_ROUNDS):
            self._outlines.follow(place)
            latest: list[list[Defined]] = []
            for found in self._found(place):
                latest += [found] if found else []
                if len(latest) == _MOST:
                    break
                yield
            self._latest = latest
            if not self._outlines.wanted:
                return
            for document in tuple(self._outlines.wanted):
                yield from self._outlines.parse(document)

    def excerpts(self, place: Place) -> Iterator[Excerpt]:
        near = set(WORD.findall(place.text_from(place.line - 30)[-PAGE_CHARACTERS:]))
        return (_summary(found, place.word, near) for found in self._latest)

    def _found(self, place: Place) -> Iterator[list[Defined]]:
        """What the half-typed word may become, then what the names before it stand for. An empty list is a pause."""
        document = self._index.project.workspace.document(place.location.uri)
        if not document or not (module := self._outlines.of(document)).parts:
            return
        if place.word:
            everything = (each for defined in module.definitions for each in (defined, *defined.members))
            if own := [each for each in everything if each.name.startswith(place.word)]:
                yield own[:_MOST_COMPLETIONS]
        imported = [name for name in module.imports if place.word and name.startswith(place.word)]
        seen: set[str] = set()
        find = cache(partial(self._lookup.find, document=document))
        for name in islice(dict.fromkeys((*imported[:_MOST_COMPLETIONS], *mentions(place))), _MOST_NAMES):
            owner, *path = name.split(".")
            found = _type_around(place, module) if owner in _SELF else find(owner)
            for step in path:
                found = [each for one in found for each in (one, *one.members) if step in each.names]
            yield from self._with_bases(found, seen)
            yield []

    def _with_bases(self, found: list[Defined], seen: set[str], generations: int = 2) -> Iterator[list[Defined]]:
        if not found or (first := found[0]).name in seen:
            return
        seen.add(first.name)
        yield [defined for defined in found if defined.document is first.document]
        if first.definition.is_type and generations:
            header = excerpt_of(first.document, first.header).code
            for word in WORD.findall(header.partition("{")[0]):
                yield []
                bases = self._lookup.find(word, first.document) if word[0].isupper() else []
                yield from self._with_bases([base for base in bases if base.definition.is_type], seen, generations - 1)


def _type_around(place: Place, module: Module) -> list[Defined]:
    # The last line of an unfinished body is not yet part of it, so this goes by where definitions start.
    last = next((each.definition for each in reversed(module.definitions) if each.header.start < place.line), None)
    return module.names.get(last.owner or last.name, []) if last and (last.owner or last.members) else []


def _summary(found: Sequence[Defined], typed: str, near: set[str]) -> Excerpt:
    """The first definition's signature, then a line for each member. Members that are in sight come last."""
    first, *others = found
    members = [*first.members, *(member for other in others for member in (other, *other.members))]
    members.sort(key=lambda member: (not member.name.startswith(typed), member.name[:2] == "__", member.name in near))
    excerpt = excerpt_of(first.document, (*first.header, *(member.header.start for member in members[:_MOST_MEMBERS])))
    return excerpt if members or first.rows == first.header else replace(excerpt, body=first.rows)


def mentions(place: Place) -> Iterator[str]:
    """The names before the cursor, nearest first: on the last few lines, then in the headers that it is under.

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
