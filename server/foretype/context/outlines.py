"""The outlines of the files that definitions were last looked for in."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from foretype.syntax.imports import Import
from foretype.syntax.outline import Definition, Outline, outline, parts
from foretype.workspace.document import Document
from foretype.workspace.paging import is_large, read_lines
from foretype.workspace.place import Place

_FILES_KEPT = 64
# In one file, members included. A search by a half-typed word goes through them all.
_MOST_DEFINITIONS = 20_000
_DEFINITIONS_PER_STEP = 200


@dataclass(frozen=True)
class Defined:
    document: Document
    # The row that its part starts on.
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
    # By the hash of their text, so that an edit costs only the part that it touches.
    parts: dict[int, Outline] = field(default_factory=dict)


class Outlines:
    def __init__(self) -> None:
        self._modules: dict[str, Module] = {}
        # Those that were asked for before they were ready.
        self.wanted: list[Document] = []
        self._place: Place | None = None

    def follow(self, place: Place) -> None:
        """The line that is being typed is left out: it seldom parses, and changes with each key."""
        self._place = place
        self.wanted.clear()

    def of(self, document: Document) -> Module:
        """Empty until `parse` has been through this revision."""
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
        self._modules.pop(file, None)
        self._modules = dict([*self._modules.items(), (file, module)][-_FILES_KEPT:])

    def _typed_row(self, document: Document) -> int | None:
        return self._place.line if self._place and self._place.location == document.location else None

    def _version(self, document: Document) -> object:
        return document.revision if (row := self._typed_row(document)) is None else document.revision_around(row)
