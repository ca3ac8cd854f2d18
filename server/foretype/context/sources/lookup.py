"""Go to definition: follows a name through the outlines of files, by their imports or else by the index."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from cachetools import LRUCache

from foretype.syntax.imports import SYSTEMS, Import
from foretype.syntax.outline import Definition, Outline, outline, parts
from foretype.workspace.document import Document
from foretype.workspace.excerpt import is_large, read_lines
from foretype.workspace.index import Index
from foretype.workspace.place import Place
from foretype.workspace.postings import declaration_of, file_of
from foretype.workspace.project import distance

_FILES_KEPT = 64
# The definitions that are kept of one file, members included. A search by a half-typed word goes through them all.
_MOST_DEFINITIONS = 20_000
_DEFINITIONS_PER_STEP = 200
# A name may be passed on by this many index files.
_HOPS = 3
_FILES_TRIED = 4
# A name that is declared more often than this says nothing about which is meant.
_COMMONEST = 200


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


@dataclass
class Module:
    version: object = None
    definitions: list[Defined] = field(default_factory=list)
    names: dict[str, list[Defined]] = field(default_factory=lambda: defaultdict(list))
    imports: dict[str, list[Import]] = field(default_factory=lambda: defaultdict(list))
    # The outline of each part by the hash of its text, so that an edit costs only the part that it touches.
    parts: dict[int, Outline] = field(default_factory=dict)


class Outlines:
    def __init__(self) -> None:
        self._modules = LRUCache[str, Module](_FILES_KEPT)
        # The documents whose outlines were asked for before they were ready.
        self.wanted: list[Document] = []
        self._place: Place | None = None

    def follow(self, place: Place) -> None:
        """The line that is being typed is left out: it seldom parses, and changes with each key."""
        self._place = place
        self.wanted.clear()

    def of(self, document: Document) -> Module:
        """The module is empty until `parse` has been through this revision."""
        module = self._modules.get(document.location.file)
        if module and module.version == self._version(document):
            return module
        if document not in self.wanted:
            self.wanted.append(document)
        return Module()

    def parse(self, document: Document) -> Iterator[None]:
        file, grammar, module = document.location.file, document.language.grammar, Module(self._version(document))
        known = self._modules.setdefault(file, Module()).parts
        lines = (yield from read_lines(document)) if grammar and not is_large(document) else []
        if (row := self._typed_row(document)) is not None and row < len(lines):
            lines[row] = " "
        count = 0
        for rows in parts(lines) if lines else ():
            assert grammar
            part = lines[rows.start : rows.stop]
            if (key := hash(tuple(part))) not in known:
                known[key] = yield from outline(grammar, part)
            yield
            if (count := count + sum(1 + len(each.members) for each in known[key].definitions)) > _MOST_DEFINITIONS:
                break
            module.parts[key] = known[key]
            for number, definition in enumerate(known[key].definitions, 1):
                if not number % _DEFINITIONS_PER_STEP:
                    yield
                module.definitions.append(defined := Defined(document, rows.start, definition))
                for name in defined.names:
                    module.names[name].append(defined)
            for imported in known[key].imports:
                module.imports[imported.name].append(imported)
        self._modules[file] = module

    def _typed_row(self, document: Document) -> int | None:
        return self._place.line if self._place and self._place.location == document.location else None

    def _version(self, document: Document) -> object:
        return document.revision if (row := self._typed_row(document)) is None else document.revision_around(row)


@dataclass(frozen=True)
class Lookup:
    index: Index
    outlines: Outlines

    def find(self, name: str, document: Document) -> list[Defined]:
        """The definitions of a name that a document uses. A module's name stands for all that the module defines."""
        if found := self._in_scope(name, document, _HOPS):
            return found
        # What comes from another package is not the project's own thing of that name.
        return [] if name in self.outlines.of(document).imports else self._by_name(name, document)

    def _in_scope(self, name: str, document: Document, hops: int) -> list[Defined]:
        module = self.outlines.of(document)
        for imported in (*module.imports.get(name, ()), *module.imports.get("*", [])[:_FILES_TRIED]) if hops else ():
            if imported.name == "*" and name in module.names:
                break
            if found := self._imported(name, imported, document, hops - 1):
                return found
        return [] if name in module.imports else module.names.get(name, [])

    def _imported(self, name: str, imported: Import, importer: Document, hops: int) -> list[Defined]:
        assert importer.language.grammar
        system, here = SYSTEMS[importer.language.grammar.imports], importer.location.file
        files = self._documents(system.resolve(imported.module, here, self.index.project))
        found = [defined for file in files for defined in self._in_scope(imported.original or name, file, hops)]
        if found or imported.name == "*":
            return found
        if not imported.original:
            return self._everything_in(files)
        # The name may be a module of that package, or come from one of an index file's many others.
        submodule = system.submodule(imported.module, imported.original)
        inner = self._documents(system.resolve(submodule, here, self.index.project))
        return self._by_name(imported.original, files[0]) if files and not inner else self._everything_in(inner)

    def _everything_in(self, files: list[Document]) -> list[Defined]:
        return [defined for file in files for defined in self.outlines.of(file).definitions]

    def _by_name(self, name: str, document: Document) -> list[Defined]:
        here = document.location.file
        hits = self.index.find([declaration_of(name)], document.language, _COMMONEST)
        files = {self.index.file(number) for _, spots in hits for number in file_of(spots).tolist()} - {here}
        nearest = sorted(files, key=lambda file: (name.lower() not in file.lower(), distance(file, here), file))
        found = (self.outlines.of(other).names.get(name) for other in self._documents(nearest[:_FILES_TRIED]))
        # A header may only promise a type that another file spells out.
        return max(filter(None, found), key=lambda all: any(one.definition.members for one in all), default=[])

    def _documents(self, files: list[str]) -> list[Document]:
        return list(filter(None, map(self.index.project.document, files)))
