"""What the file imports, and the signatures in installed libraries of the names near the cursor.

A library has far more members than a prompt has room for. So each is ranked by how near its owner is to the cursor and
by how much the project uses it, and is shown on one line.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from itertools import chain, islice
from math import log1p
from operator import attrgetter

from foretype.context.inputs import Source
from foretype.context.sources.lookup import Defined, Lookup, Meaning, Outlines, Steps
from foretype.context.sources.mentions import names_near, typed_name
from foretype.context.sources.signatures import abridged, signature_of
from foretype.syntax.imports import ITSELF
from foretype.workspace.document import Document
from foretype.workspace.excerpt import PAGE_CHARACTERS, Excerpt, excerpt_of, quotable
from foretype.workspace.index import Index
from foretype.workspace.packages import LibraryFile
from foretype.workspace.place import Place
from foretype.workspace.postings import WORD, file_of

# The names that are looked up in libraries, and what each counts for beside the one before it.
_MOST_MEANINGS, _FADE = 6, 0.6
# What a constructor and a member count for beside their owner, and a type's members beside those of the type before.
_CONSTRUCTOR, _MEMBER, _ANCESTOR = 0.5, 0.4, 0.85
_CONSTRUCTORS = ("__init__", "__new__", "constructor")
# What a name counts for if the half-typed word is its start, if it is in sight, and if it is imported but not yet used.
_TYPED, _IN_SIGHT, _UNUSED = 10, 0.1, 3
# The lines around the cursor that a prompt is taken to show anyway.
_SIGHT_ABOVE, _SIGHT_BELOW = 25, 12
# The members of one name, and the imports of one file: how many are ranked, and how many may be shown.
_MEMBERS_RANKED, _MEMBERS_SHOWN = 1500, 16
_IMPORTS_RANKED, _IMPORTS_SHOWN = 300, 40
# The characters in a signature of the two nearest names, in any other, and in all of them together.
_LONG_SIGNATURE, _SHORT_SIGNATURE, _MOST_CHARACTERS = 240, 60, 600
_NAMES_PER_STEP, _SPOTS_PER_STEP = 30, 20_000


class _Ranking:
    """How likely names are to be written at a place."""

    def __init__(self, index: Index, place: Place) -> None:
        self._index, self._place, self.typed = index, place, typed_name(place)
        around = (place.text_from(place.line - _SIGHT_ABOVE)[-PAGE_CHARACTERS:], *place.below[:_SIGHT_BELOW])
        self.in_sight = set(WORD.findall("\n".join(around)[: 2 * PAGE_CHARACTERS]))

    def of_imports(self, names: Sequence[str]) -> Steps[dict[str, float]]:
        uses = yield from self._uses(names)
        return {name: self._factor(name) * (log1p(here) if here > 1 else _UNUSED) for name, (here, _) in uses.items()}

    def of_members(self, names: Sequence[str]) -> Steps[dict[str, float]]:
        uses = (yield from self._uses(names)).items()
        return {name: self._factor(name) * (log1p(here) + 0.3 * (1 + log1p(total))) for name, (here, total) in uses}

    def _factor(self, name: str) -> float:
        return (_TYPED if self.typed and name.startswith(self.typed) else 1) * (
            _IN_SIGHT if name in self.in_sight else 1
        )

    def _uses(self, names: Sequence[str]) -> Steps[dict[str, tuple[int, int]]]:
        """How often each name stands in this file, and in the whole project."""
        uses, here = dict.fromkeys(names, (0, 0)), self._index.buffer_number(self._place.location.file)
        for start in range(0, len(names), _NAMES_PER_STEP):
            some = names[start : start + _NAMES_PER_STEP]
            for name, spots in self._index.find(some, self._place.language, _SPOTS_PER_STEP):
                uses[name] = int((file_of(spots) == here).sum()), len(spots)
            yield
        return uses


class SlowSource(Source):
    """A key gets what was last found in idle time, if that was for the same file."""

    is_slow = True

    def __init__(
        self, outlines: Outlines, find: Callable[[Lookup, Document, Place, _Ranking], Steps[list[Excerpt]]]
    ) -> None:
        self._outlines, self._find = outlines, find
        self._latest: dict[str, list[Excerpt]] = {}

    def prepare(self, place: Place) -> Iterator[None]:
        yield from (index := self._outlines.index).follow_buffers(place)
        if document := index.project.workspace.document(place.location.uri):
            lookup = Lookup(self._outlines, place, libraries=True)
            self._latest = {
                place.location.uri: (yield from self._find(lookup, document, place, _Ranking(index, place)))
            }

    def excerpts(self, place: Place) -> list[Excerpt]:
        return self._latest.get(place.location.uri, [])


def imports(lookup: Lookup, document: Document, _: Place, ranking: _Ranking) -> Steps[list[Excerpt]]:
    """The file's own lines that import the likeliest names."""
    imported = islice((yield from lookup.module(document)).imports.items(), _IMPORTS_RANKED)
    statements = {name: first.rows for name, (first, *_) in imported if first.module != ITSELF}
    scores = yield from ranking.of_imports([name for name in statements if name not in ranking.in_sight])
    rows: list[int] = []
    for name in nlargest(_IMPORTS_SHOWN, scores, scores.__getitem__):
        statement = statements[name]
        named = (row for row, line in quotable(document, statement[:_IMPORTS_RANKED]) if name in WORD.findall(line))
        rows += (statement[0], *islice(named, 1), statement[-1])
        yield
    return [excerpt] if (excerpt := excerpt_of(document, dict.fromkeys(rows))).lines else []


@dataclass(frozen=True)
class _Entry:
    score: float
    defined: Defined
    # The type whose header goes above it.
    owner: Defined | None = None
    length: int = _SHORT_SIGNATURE


def signatures(lookup: Lookup, document: Document, place: Place, ranking: _Ranking) -> Steps[list[Excerpt]]:
    if not (module := (yield from lookup.module(document))).parts:
        return []
    seen, entries = list[Meaning](), list[_Entry]()
    for name in names_near(place, module.imports):
        meaning = yield from lookup.follow(name, document)
        if meaning not in seen and (found := (yield from _entries(lookup, meaning, ranking, len(seen)))):
            entries += (replace(entry, score=entry.score * _FADE ** len(seen)) for entry in found)
            seen.append(meaning)
        if len(seen) == _MOST_MEANINGS:
            break
        yield
    return (yield from _excerpts(entries))


def _entries(lookup: Lookup, meaning: Meaning, ranking: _Ranking, distance: int) -> Steps[list[_Entry]]:
    """A name's own signature, its constructor, and its likeliest members."""
    length = _LONG_SIGNATURE if distance < 2 else _SHORT_SIGNATURE
    entries = [_Entry(1, each, None, length) for each in meaning.definitions[:1] if _is_installed(each)]
    members = yield from _members(lookup, meaning)
    if entries and meaning.definitions[0].definition.is_type:
        constructors = [members[name] for name in _CONSTRUCTORS if name in members]
        entries += [replace(each, score=_CONSTRUCTOR, length=length) for each in constructors[:1]]
    # A module's names are ranked before they are followed, since each may lead to another file.
    weights = {name: entry.score for name, entry in members.items()}
    for file in meaning.namespace.files if meaning.namespace else ():
        if isinstance(file, LibraryFile):
            module = yield from lookup.module(file)
            weights |= dict.fromkeys(islice(chain(module.names, module.imports), _MEMBERS_RANKED), _MEMBER)
    names = [name for name in weights if name[0].isalpha() or ranking.typed.startswith("_")]
    names.sort(key=lambda name: not name.startswith(ranking.typed))
    likelihoods = yield from ranking.of_members(names[:_MEMBERS_RANKED])
    scores = {name: weights[name] * likelihood for name, likelihood in likelihoods.items()}
    for name in nlargest(_MEMBERS_SHOWN, scores, scores.__getitem__):
        if name in members:
            entries.append(replace(members[name], score=scores[name]))
        else:
            found = yield from lookup.member(Meaning((), meaning.namespace), name)
            entries += [_Entry(scores[name], each) for each in found.definitions[:1] if _is_installed(each)]
    return entries


def _members(lookup: Lookup, meaning: Meaning) -> Steps[dict[str, _Entry]]:
    """Those in libraries: of a type and its ancestors, or of the types that a signature names."""
    members: dict[str, _Entry] = {}
    for distance, group in enumerate((yield from lookup.related(meaning.definitions))):
        for one in filter(_is_installed, group):
            for member in one.as_members[:_MEMBERS_RANKED]:
                members.setdefault(member.name, _Entry(_MEMBER * _ANCESTOR**distance, member, group[0]))
            yield
    return members


def _is_installed(defined: Defined) -> bool:
    return isinstance(defined.document, LibraryFile)


def _excerpts(entries: Iterable[_Entry]) -> Steps[list[Excerpt]]:
    """One for each file, of the best entries that there is room for."""
    lines, room = defaultdict[Document, dict[int, str]](dict), _MOST_CHARACTERS
    for entry in sorted(entries, key=attrgetter("score"), reverse=True):
        document, wanted = entry.defined.document, [(entry.defined, "", entry.length)]
        if entry.owner and entry.owner.document is document and not entry.defined.definition.owner:
            wanted = [(entry.owner, "", _SHORT_SIGNATURE), (entry.defined, "  ", entry.length)]
        room -= 0 if document in lines else len(document.location.path)
        for defined, indent, length in wanted:
            if (row := defined.rows.start) not in lines[document]:
                signature = signature_of(document, defined.rows, is_type=defined.definition.is_type)
                lines[document][row] = indent + abridged(signature, length)
                room -= len(lines[document][row])
        if room <= 0:
            break
        yield
    return [Excerpt(each, each.revision, len(each), tuple(shown.items())) for each, shown in lines.items()]
