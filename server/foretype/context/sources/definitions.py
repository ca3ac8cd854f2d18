"""The project's own definitions of the names near the cursor: signatures, fields, ancestors and the types they name."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from foretype.context.inputs import Source
from foretype.context.sources.lookup import Defined, Lookup, Outlines, Steps
from foretype.context.sources.mentions import MOST_COMPLETIONS, names_near, typed_name
from foretype.workspace.excerpt import PAGE_CHARACTERS, Excerpt, excerpt_of
from foretype.workspace.place import Place
from foretype.workspace.postings import WORD

_MOST_EXCERPTS = 8
_MOST_MEMBERS = 40
# The types in a signature are shown for this many of the nearest names.
_SIGNATURES_FOLLOWED = 2


class Definitions(Source):
    def __init__(self, outlines: Outlines) -> None:
        self._outlines = outlines
        self._latest: list[Sequence[Defined]] = []

    def prepare(self, place: Place) -> Iterator[None]:
        latest = self._latest = []
        yield from self._outlines.index.follow_buffers(place)
        if not (document := self._outlines.index.project.workspace.document(place.location.uri)):
            return
        lookup, typed = Lookup(self._outlines, place, libraries=False), typed_name(place)
        if not (module := (yield from lookup.module(document))).parts:
            return
        everything = (each for defined in module.definitions for each in (defined, *defined.members))
        if typed and (own := [each for each in everything if each.name.startswith(typed)]):
            latest.append(own[:MOST_COMPLETIONS])
        seen: set[str] = set()
        for name in names_near(place, module.imports):
            found = yield from lookup.definitions(name, document)
            for group in (yield from _related(lookup, found, typed, len(seen) < _SIGNATURES_FOLLOWED)):
                if group[0].name not in seen and len(latest) < _MOST_EXCERPTS:
                    seen.add(group[0].name)
                    latest.append([defined for defined in group if defined.document is group[0].document])
            if len(latest) == _MOST_EXCERPTS:
                return
            yield

    def excerpts(self, place: Place) -> Iterator[Excerpt]:
        near = set(WORD.findall(place.text_from(place.line - 30)[-PAGE_CHARACTERS:]))
        return (_summary(found, place.word, near) for found in self._latest)


def _related(lookup: Lookup, found: Sequence[Defined], typed: str, is_near: bool) -> Steps[list[Sequence[Defined]]]:
    """An ancestor that has what is being typed comes before its heirs."""
    groups = yield from lookup.related(found) if is_near else lookup.with_ancestors(found)
    return sorted(groups, key=lambda group: not (typed and any(m.name.startswith(typed) for m in group[0].members)))


def _summary(found: Sequence[Defined], typed: str, near: set[str]) -> Excerpt:
    """The first definition's signature, then a line for each member. Members that are in sight come last."""
    first, *others = found
    members = [*first.members, *(member for other in others for member in (other, *other.members))]
    members.sort(key=lambda member: (not member.name.startswith(typed), member.name[:2] == "__", member.name in near))
    excerpt = excerpt_of(first.document, (*first.header, *(member.header.start for member in members[:_MOST_MEMBERS])))
    return excerpt if members or first.rows == first.header else replace(excerpt, body=first.rows)
