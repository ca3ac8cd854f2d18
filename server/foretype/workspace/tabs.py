"""The documents that are open, in the order that the user last used them."""

from collections import OrderedDict
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from foretype.syntax.languages import identify
from foretype.workspace.document import Document, Encoding, Position
from foretype.workspace.paths import locate
from foretype.workspace.place import Place, place_in

MAX_NEIGHBOURS = 20


class Workspace:
    def __init__(self, folder_uris: Iterable[str] = (), encoding: Encoding = Encoding.UTF32) -> None:
        self.encoding = encoding
        self.folders = set(folder_uris)
        # Each notebook's cells, by URI and in order.
        self.notebooks: dict[str, list[str]] = {}
        self._tabs: OrderedDict[str, Document] = OrderedDict()
        self._uris: dict[str, str] = {}

    @property
    def latest(self) -> str | None:
        return next(reversed(self._tabs), None)

    def document(self, uri: str) -> Document | None:
        return self._tabs.get(uri)

    def buffer_of(self, file: str) -> Document | None:
        """By its `Location.file`, if it may be context."""
        return self._tabs.get(self._uris.get(file, ""))

    def change_folders(self, added: Iterable[str], removed: Iterable[str]) -> None:
        self.folders = (self.folders - set(removed)) | set(added)
        for uri, document in list(self._tabs.items()):
            self.open(uri, document.language.name, document.text)

    def open(self, uri: str, language_id: str, text: str) -> None:
        """A secret file's text is dropped here, so nothing later can leak it."""
        self.close(uri)
        location = locate(uri, language_id, self.folders)
        if not location.secret:
            self._tabs[uri] = Document(location, identify(language_id, location.path), text)
            if not location.foreign:
                self._uris[location.file] = uri

    def open_file(self, path: Path) -> str:
        """Open a file from the disk as an editor would, and return its URI."""
        self.open(uri := path.absolute().as_uri(), "", path.read_bytes().decode("utf-8-sig"))
        return uri

    def close(self, uri: str) -> None:
        if (tab := self._tabs.pop(uri, None)) is not None and self._uris.get(tab.location.file) == uri:
            del self._uris[tab.location.file]

    def focus(self, uri: str) -> Document | None:
        if uri in self._tabs:
            self._tabs.move_to_end(uri)
        return self._tabs.get(uri)

    def place(self, uri: str, position: Position, reach: int) -> Place | None:
        """None in a file that is secret or not open, past the end of the text, and in a minified line."""
        if not (document := self.focus(uri)):
            return None
        document.cursor = position
        return place_in(document, position, self.encoding, reach)

    def likely_place(self, uri: str, reach: int) -> Place | None:
        """Where the user last was in that document, or else the end of its first screens."""
        if not (document := self._tabs.get(uri)):
            return None
        return place_in(document, document.cursor or Position(min(len(document) - 1, 60), 0), self.encoding, reach)

    def neighbours(self, uri: str) -> list[Document]:
        """The other tabs that may be context for this one, the latest first."""
        others = (tab for tab in reversed(self._tabs.values()) if tab.location.uri != uri and not tab.location.foreign)
        return list(islice(others, MAX_NEIGHBOURS))

    def earlier_cells(self, uri: str) -> list[Document]:
        """Of the notebook that has this cell, the nearest first."""
        cells = next((cells[: cells.index(uri)] for cells in self.notebooks.values() if uri in cells), [])
        return [self._tabs[cell] for cell in reversed(cells) if cell in self._tabs]
