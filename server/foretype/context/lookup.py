"""Finds what a name stands for: in its own file, through an import, or else anywhere in the project."""

from collections.abc import Iterator
from dataclasses import dataclass

from foretype.context.modules import candidates
from foretype.context.outlines import Defined, Outlines
from foretype.syntax.imports import Import
from foretype.workspace.document import Document
from foretype.workspace.index import Index
from foretype.workspace.postings import declaration_of, file_of
from foretype.workspace.project import distance

# A name may be passed on by this many index files.
_HOPS = 3
_FILES_TRIED = 4
_PACKAGE_FILES = 8
# A name that is declared more often than this says nothing about which is meant.
_COMMONEST = 200


@dataclass(frozen=True)
class Lookup:
    index: Index
    outlines: Outlines

    def find(self, name: str, document: Document) -> list[Defined]:
        """Its definitions. A module's name stands for all that the module defines."""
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
        files = self._files(imported.module, importer)
        found = [defined for file in files for defined in self._in_scope(imported.original or name, file, hops)]
        if found or imported.name == "*":
            return found
        if not imported.original:
            return self._everything_in(files)
        # It may be a module of that package, or come from one of an index file's many others.
        joint = "::" if importer.language.name == "rust" else "" if imported.module.endswith(".") else "."
        inner = self._files(imported.module + joint + imported.original, importer)
        return self._by_name(imported.original, files[0]) if files and not inner else self._everything_in(inner)

    def _everything_in(self, files: list[Document]) -> list[Defined]:
        return [defined for file in files for defined in self.outlines.of(file).definitions]

    def _files(self, module: str, importer: Document) -> list[Document]:
        assert importer.language.grammar
        for candidate in candidates(importer.language.grammar.imports, module, importer.location.file):
            if candidate.endswith("/"):
                files = [file for file in self.index.project.files_in(candidate) if file.endswith(".go")]
                files = sorted(file for file in files if not file.endswith("_test.go"))[:_PACKAGE_FILES]
            else:
                files = [candidate] if self.index.project.has(candidate) else []
            if files:
                return list(self._documents(files))
        return []

    def _by_name(self, name: str, document: Document) -> list[Defined]:
        here = document.location.file
        hits = self.index.find([declaration_of(name)], document.language, _COMMONEST)
        files = {self.index.file(number) for _, spots in hits for number in file_of(spots).tolist()} - {here}
        nearest = sorted(files, key=lambda file: (name.lower() not in file.lower(), distance(file, here), file))
        found = (self.outlines.of(other).names.get(name) for other in self._documents(nearest[:_FILES_TRIED]))
        # A header may only promise a type that another file spells out.
        return max(filter(None, found), key=lambda all: any(one.definition.members for one in all), default=[])

    def _documents(self, files: list[str]) -> Iterator[Document]:
        return filter(None, map(self.index.project.document, files))
