"""Go to definition: follows a name through the outlines of files, by their imports or else by the index."""

from collections import defaultdict
from collections.abc import Generator, MutableMapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from cachetools import LRUCache, TTLCache

from foretype.context.sources.signatures import declarations_of, header_of, types_in
from foretype.syntax.imports import DEFAULT, ITSELF, SYSTEMS, Import, ImportSystem
from foretype.syntax.outline import Definition, Outline, outline, parts
from foretype.workspace.document import Document
from foretype.workspace.excerpt import is_large, read_lines
from foretype.workspace.index import Index
from foretype.workspace.packages import (
    CHARACTERS_KEPT,
    PATHS_KEPT,
    SECONDS_BELIEVED,
    LibraryFile,
    Packages,
    Reach,
    weight,
)
from foretype.workspace.place import Place
from foretype.workspace.postings import declaration_of, file_of
from foretype.workspace.project import distance

_Result = TypeVar("_Result")
# Work that pauses at each step, and may be dropped at any of them.
Steps = Generator[None, None, _Result]

_SELF = {"self", "this", "cls", "Self", "super"}
_FILES_KEPT = 64
# The definitions that are kept of one file, members included. A search by a half-typed word goes through them all.
_MOST_DEFINITIONS, _MOST_LIBRARY_DEFINITIONS = 20_000, 100_000
_DEFINITIONS_PER_STEP = 200
# A name may be passed on by this many index files.
_HOPS = 8
_FILES_TRIED = 4
# A name that is declared more often than this says nothing about which is meant.
_COMMONEST = 200
# The most types that are followed from one header, and the most ancestors of one type.
_MOST_NAMED, _MOST_ANCESTORS = 8, 12
# Finding a name in a library may take hundreds of files, so the answer is kept for a while.
_ANSWERS_KEPT, _SECONDS_KEPT = 20_000, 30


@dataclass(frozen=True)
class Defined:
    """A definition in its file."""

    document: Document
    # The row that the definition's own rows count from.
    top: int
    definition: Definition

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def names(self) -> set[str]:
        """A type's name also leads to the methods that are written outside it."""
        return {self.name, self.definition.owner or self.name}

    @property
    def header(self) -> range:
        return range(self.top + self.definition.header.start, self.top + self.definition.header.stop)

    @property
    def rows(self) -> range:
        return range(self.top + self.definition.rows.start, self.top + self.definition.rows.stop)

    @property
    def members(self) -> list["Defined"]:
        return [Defined(self.document, self.top, member) for member in self.definition.members]

    @property
    def as_members(self) -> list["Defined"]:
        """What it adds to a type: its members, or itself if it is a method that is written outside the type."""
        return [self] if self.definition.owner else self.members


@dataclass(frozen=True)
class Namespace:
    """A module as a value: its name, a file that imports it by that name, and its own files."""

    module: str
    importer: Document
    files: Sequence[Document]


@dataclass(frozen=True)
class Meaning:
    """What a name stands for. What JavaScript imports as a default may be both a definition and a namespace."""

    definitions: Sequence[Defined] = ()
    namespace: Namespace | None = None

    def __bool__(self) -> bool:
        return bool(self.definitions or self.namespace)


@dataclass
class Module:
    version: object = None
    definitions: list[Defined] = field(default_factory=list)
    names: dict[str, list[Defined]] = field(default_factory=lambda: defaultdict(list))
    imports: dict[str, list[Import]] = field(default_factory=lambda: defaultdict(list))
    # The outline of each part by the hash of its text, so that an edit costs only the part that it touches.
    parts: dict[int, Outline] = field(default_factory=dict)


class Outlines:
    """What lookups keep from one search to the next."""

    def __init__(self, index: Index) -> None:
        self.index, self.packages = index, Packages(index.project)
        self.answers: MutableMapping[tuple[str, int], Meaning] = TTLCache(_ANSWERS_KEPT, _SECONDS_KEPT)
        self.resolved: MutableMapping[object, list[str]] = TTLCache(PATHS_KEPT, SECONDS_BELIEVED)
        self._modules = LRUCache[str, Module](_FILES_KEPT)
        self._libraries = LRUCache[str, tuple[int, Module]](CHARACTERS_KEPT, lambda kept: kept[0])

    def of(self, document: Document, typed_row: int | None) -> Steps[Module]:
        """The line that is being typed is left out: it seldom parses, and changes with each key."""
        file, is_library = document.location.file, isinstance(document, LibraryFile)
        version = document.revision if typed_row is None else document.revision_around(typed_row)
        if is_library:
            earlier = self._libraries.setdefault(file, (weight(document), Module()))[1]
        else:
            earlier = self._modules.setdefault(file, Module())
        if earlier.version == version:
            return earlier
        lines: list[str] = []
        if isinstance(document, LibraryFile):
            lines = yield from declarations_of(document)
        elif document.language.grammar and not is_large(document):
            lines = yield from read_lines(document)
        if typed_row is not None and typed_row < len(lines):
            lines[typed_row] = " "
        most = _MOST_LIBRARY_DEFINITIONS if is_library else _MOST_DEFINITIONS
        module = yield from _parse(document, lines, Module(version), earlier.parts, most)
        if is_library:
            self._libraries[file] = weight(document), module
        else:
            self._modules[file] = module
        return module


def _parse(document: Document, lines: list[str], module: Module, known: dict[int, Outline], most: int) -> Steps[Module]:
    grammar, count = document.language.grammar, 0
    for rows in parts(lines) if lines else ():
        assert grammar
        part = lines[rows.start : rows.stop]
        if (key := hash(tuple(part))) not in known:
            known[key] = yield from outline(grammar, part)
        yield
        if (count := count + sum(1 + len(each.members) for each in known[key].definitions)) > most:
            break
        module.parts[key] = known[key]
        for number, definition in enumerate(known[key].definitions, 1):
            if not number % _DEFINITIONS_PER_STEP:
                yield
            module.definitions.append(defined := Defined(document, rows.start, definition))
            for name in defined.names:
                module.names[name].append(defined)
        for each in known[key].imports:
            moved = range(rows.start + each.rows.start, rows.start + each.rows.stop)
            module.imports[each.name].append(Import(each.name, each.module, each.original, moved))
    return module


class Lookup:
    """One search, on behalf of one place."""

    def __init__(self, outlines: Outlines, place: Place, *, libraries: bool) -> None:
        self._outlines, self._index, self._place = outlines, outlines.index, place
        self._reach = Reach(outlines.packages, place.location.file, libraries)
        self._found: dict[tuple[str, Document], Meaning] = {}

    def module(self, document: Document) -> Steps[Module]:
        return self._outlines.of(document, self._place.line if document.location == self._place.location else None)

    def definitions(self, path: str, document: Document) -> Steps[Sequence[Defined]]:
        """As `follow`, but a module's name stands for all that the module defines."""
        found = yield from self.follow(path, document)
        everything = list(found.definitions)
        for file in found.namespace.files if found.namespace and not everything else ():
            everything += (yield from self.module(file)).definitions
        return everything

    def follow(self, path: str, document: Document) -> Steps[Meaning]:
        """What `name.member.member` stands for at the cursor. A function or a field has the members of its type."""
        first, *names = path.split(".")
        found = yield from self._type_around(document) if first in _SELF else self.find(first, document)
        for name in names:
            owners = [found]
            if found.definitions and not found.definitions[0].definition.is_type:
                # A function's result is named last in most languages.
                owners += map(Meaning, reversed((yield from self.named_by(found.definitions[0]))))
            for owner in owners:
                if found := (yield from self.member(owner, name)):
                    break
        return found

    def related(self, found: Sequence[Defined]) -> Steps[list[Sequence[Defined]]]:
        """These definitions with their ancestors, or with the types that their signature names and theirs."""
        groups = yield from self.with_ancestors(found)
        for named in (yield from self.named_by(found[0])) if found and not found[0].definition.is_type else ():
            groups += yield from self.with_ancestors(named)
        return groups

    def find(self, name: str, document: Document) -> Steps[Meaning]:
        """What a name stands for in a document."""
        if (name, document) not in self._found:
            found = yield from self._in_scope(name, document, _HOPS, set())
            # What comes from another package is not the project's own thing of that name.
            if not found and name not in (yield from self.module(document)).imports:
                found = yield from self._unimported(name, document)
            self._found[name, document] = found
        return self._found[name, document]

    def member(self, owner: Meaning, name: str) -> Steps[Meaning]:
        """What `owner.name` stands for, in a module, a type or one of its ancestors."""
        for group in (yield from self.with_ancestors(owner.definitions)):
            if found := [each for one in group for each in one.as_members if each.name == name]:
                return Meaning(found)
        if not (space := owner.namespace):
            return Meaning()
        return (yield from self._imported(name, Import(name, space.module, name), space.importer, _HOPS, set()))

    def with_ancestors(self, found: Sequence[Defined]) -> Steps[list[Sequence[Defined]]]:
        """These definitions, then those of each type that they extend, the nearest first."""
        family = [found] if found else []
        for group in family:
            for base in (yield from self.named_by(group[0])) if group[0].definition.is_type else ():
                if len(family) <= _MOST_ANCESTORS and base not in family:
                    family.append(base)
        return family

    def named_by(self, defined: Defined) -> Steps[list[Sequence[Defined]]]:
        """The types that a header names: a class's bases, a function's parameters and result, a field's type."""
        types: list[Sequence[Defined]] = []
        for first, *rest in types_in(header_of(defined.document, defined.rows))[:_MOST_NAMED]:
            found = Meaning() if [first, *rest] == [defined.name] else (yield from self.find(first, defined.document))
            for name in rest:
                # Only a namespace is looked in, since a type's members would call for its ancestors in turn.
                found = yield from self.member(Meaning((), found.namespace), name)
            if any(each.definition.is_type for each in found.definitions):
                types.append(sorted(found.definitions, key=lambda each: not each.definition.is_type))
            yield
        return types

    def _type_around(self, document: Document) -> Steps[Meaning]:
        module, row = (yield from self.module(document)), self._place.line
        # The last line of an unfinished body is not yet part of it, so this goes by where definitions start.
        last = next((each.definition for each in reversed(module.definitions) if each.header.start < row), None)
        return Meaning(module.names.get(last.owner or last.name, ()) if last and (last.owner or last.members) else ())

    def _in_scope(self, name: str, document: Document, hops: int, seen: set[tuple[str, Document]]) -> Steps[Meaning]:
        if (known := self._outlines.answers.get((name, document.revision))) is not None or (name, document) in seen:
            return known or Meaning()
        seen.add((name, document))
        module, is_library = (yield from self.module(document)), isinstance(document, LibraryFile)
        wildcards = [] if name in module.names or name == DEFAULT else module.imports.get("*", [])
        # The index finds the rest in the project. In a library, a module that is named alike is tried first.
        wildcards = (
            sorted(wildcards, key=lambda each: name not in each.module) if is_library else wildcards[:_FILES_TRIED]
        )
        found = Meaning()
        for imported in (*module.imports.get(name, ()), *wildcards) if hops else ():
            if found := (yield from self._imported(name, imported, document, hops - 1, seen)):
                break
        if not found and (is_library or name not in module.imports):
            found = Meaning(module.names.get(name, ()))
        if is_library and hops:
            self._outlines.answers[name, document.revision] = found
        return found

    def _imported(
        self, name: str, imported: Import, importer: Document, hops: int, seen: set[tuple[str, Document]]
    ) -> Steps[Meaning]:
        files = yield from self._files(imported.module, importer)
        whole = Meaning((), Namespace(imported.module, importer, files) if files else None)
        if not imported.original and imported.name != "*":
            return whole
        is_default = imported.original == DEFAULT
        for wanted in (DEFAULT, name) if is_default else (imported.original or name,):
            # In Go, a type's methods may stand in any file of its package.
            meanings = []
            for file in files:
                meanings.append((yield from self._in_scope(wanted, file, hops, seen)))
            if found := next(filter(None, meanings), None):
                definitions = [each for meaning in meanings for each in meaning.definitions]
                definitions.sort(key=lambda each: each.name != wanted)
                return Meaning(definitions, found.namespace or (whole.namespace if is_default else None))
        if is_default or imported.name == "*" or imported.module == ITSELF:
            return whole if is_default else Meaning()
        # The name may be a module of that package, or come from one of an index file's many others.
        submodule = _system(importer).submodule(imported.module, imported.original)
        if inner := (yield from self._files(submodule, importer)):
            return Meaning((), Namespace(submodule, importer, inner))
        return (yield from self._by_name(imported.original, files[0])) if files else Meaning()

    def _unimported(self, name: str, document: Document) -> Steps[Meaning]:
        if (found := (yield from self._by_name(name, document))) or not self._reach.has_libraries:
            return found
        grammar = document.language.grammar
        if grammar and grammar.imports and (implicit := _system(document).implicit):
            return (yield from self._imported(name, implicit(name), document, _HOPS, set()))
        return found

    def _by_name(self, name: str, document: Document) -> Steps[Meaning]:
        if isinstance(document, LibraryFile):
            return Meaning()
        here = document.location.file
        hits = self._index.find([declaration_of(name)], document.language, _COMMONEST)
        files = {self._index.file(number) for _, spots in hits for number in file_of(spots).tolist()} - {here}
        nearest = sorted(files, key=lambda file: (name.lower() not in file.lower(), distance(file, here), file))
        found: list[Sequence[Defined]] = []
        for other in (yield from self._documents(nearest[:_FILES_TRIED])):
            found.append((yield from self.module(other)).names.get(name, ()))
        # A header may only promise a type that another file spells out.
        return Meaning(max(filter(None, found), key=lambda all: any(one.definition.members for one in all), default=()))

    def _files(self, module: str, importer: Document) -> Steps[list[Document]]:
        if module == ITSELF:
            return [importer]
        here, resolved = importer.location.file, self._outlines.resolved
        key = module, here, self._reach, self._index.revision
        if (files := resolved.get(key)) is None:
            files = resolved[key] = _system(importer).resolve(module, here, self._reach)
        return (yield from self._documents(files))

    def _documents(self, files: list[str]) -> Steps[list[Document]]:
        documents = []
        for file in files:
            yield
            documents.append((yield from self._reach.document(file)))
        return [document for document in documents if document and document.language.grammar]


def _system(document: Document) -> ImportSystem:
    assert document.language.grammar
    return SYSTEMS[document.language.grammar.imports]
