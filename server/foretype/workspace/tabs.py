"""The documents that are open, in the order that the user last used them."""

import time
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterable
from itertools import islice
from pathlib import Path

from foretype.syntax.languages import identify
from foretype.workspace.document import Change, Document, Encoding, Position
from foretype.workspace.edit_log import Edit, EditLog
from foretype.workspace.files import decode
from foretype.workspace.gitignore import UNANSWERED
from foretype.workspace.paths import Location, aliases_of, folders_above, locate
from foretype.workspace.place import Place, place_in
from foretype.workspace.privacy.exclusion import SECRET, Exclusions

MAX_NEIGHBOURS = 20
MAX_OPEN = 10_000
MAX_CHARACTERS = 20_000_000
TOO_LARGE = f"it has over {MAX_CHARACTERS:,} characters. Split it, and open it again"
TOO_MANY = f"{MAX_OPEN:,} others are open. Close some, and open it again"
_SECONDS_BETWEEN_REVIEWS = 1.0
# A key looks through only this many tabs, or earlier cells, for those that may be context.
_MOST_SEARCHED = 100


class Workspace:
    """No method hands out an excluded document. Its text is still followed, since the exclusion may be lifted."""

    def __init__(
        self,
        folder_uris: Iterable[str] = (),
        encoding: Encoding = Encoding.UTF32,
        tell: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.encoding = encoding
        self.folders: set[str] = set()
        self.exclusions = Exclusions(tell)
        # Each notebook's cells, by URI and in order.
        self.notebooks: dict[str, list[str]] = {}
        self._tabs: OrderedDict[str, Document] = OrderedDict()
        self._log = EditLog()
        # The URI of each open document, by its `Location.file`.
        self._uris: dict[str, str] = {}
        # The language id that each document was opened with, by URI.
        self._language_ids: dict[str, str] = {}
        # The editor's ids of the languages that are turned off, and our names for them. Several ids share a name.
        self._ids_off: set[str] = set()
        self._languages_off: set[str] = set()
        # Why each of the open documents whose text was dropped is excluded.
        self._dropped: dict[str, str] = {}
        # The open documents that git ignores or may ignore, by URI, each with a reason.
        self._ignored: dict[str, str] = {}
        self._review_due = 0.0
        self._opens_and_closes = 0
        self.change_folders(folder_uris, ())

    @property
    def uris(self) -> list[str]:
        """The URI of every open document, excluded or not. Of those with text, the latest comes last."""
        return [*self._dropped, *self._tabs]

    @property
    def latest(self) -> str | None:
        return next(reversed(self._tabs), None)

    @property
    def access(self) -> object:
        """A value that changes whenever a file may have been opened, closed or barred from being context."""
        return self._opens_and_closes, self.exclusions.revision, self._ids_off, tuple(self._ignored)

    def document(self, uri: str) -> Document | None:
        return None if self.exclusion(uri) else self._tabs.get(uri)

    def exclusion(self, uri: str) -> str:
        """Why that open document is excluded, if it is."""
        if (tab := self._tabs.get(uri)) is None:
            return self._dropped.get(uri, "")
        if (reason := self.exclusions.of(tab.location.aliases)) or not self._languages_off:
            return reason
        if language_id := self._language_ids[uri]:
            return _turned_off(language_id, self._ids_off)
        return _turned_off(tab.language.name, self._languages_off)

    def why_no_context(self, uri: str) -> str:
        """Why that open document is no context for other files, if it is not. It may still get suggestions."""
        if (reason := self.exclusion(uri)) or (tab := self._tabs.get(uri)) is None:
            return reason
        if tab.location.foreign:
            return "it is a link that leads out of the project"
        return self._ignored.get(uri, "")

    def why_no_context_from(self, file: str) -> str:
        """Why a `Location.file`, open or not, is no context. An open one has the language that the editor gave it."""
        if uri := self._uris.get(file):
            return self.why_no_context(uri)
        return self.exclusions.reason(file) or _turned_off(identify("", file).name, self._languages_off)

    def quotable(self, uri: str) -> Document | None:
        """The document, if the latest tab may quote it. A file or notebook that git ignores may quote itself."""
        if (tab := self.document(uri)) is None or uri not in self._ignored:
            return tab
        shared = set(tab.location.aliases) & set(self._tabs[self.latest or uri].location.aliases)
        return tab if any(path.startswith("/") for path in shared) else None

    def turn_off(self, language_ids: Iterable[str]) -> None:
        """Exclude the files of these languages, in place of those that were turned off before."""
        self._ids_off = set(map(str.lower, language_ids))
        self._languages_off = {identify(language_id).name for language_id in self._ids_off}

    def buffer_of(self, file: str) -> Document | None:
        """The open document of a `Location.file`, if it may be context."""
        uri = self._uris.get(file, "")
        return None if uri in self._ignored else self.document(uri)

    def change_folders(self, added: Iterable[str], removed: Iterable[str]) -> None:
        self.exclusions.set_projects(folders := (self.folders - set(removed)) | set(added))
        self.folders = folders
        for uri, tab in self._tabs.items():
            tab.location = self._locate(uri, self._language_ids[uri])
        self._uris = {tab.location.file: uri for uri, tab in self._tabs.items() if not tab.location.foreign}
        self._review_ignored(self._tabs.values())

    def review(self, uri: str = "") -> None:
        """Look again at the projects' own settings and at what git ignores, for that document or for those in use."""
        if uri:
            in_use = [self._tabs[uri]] if uri in self._tabs else []
        else:
            in_use = [*islice(reversed(self._tabs.values()), MAX_NEIGHBOURS + 1), *self.neighbours(self.latest or "")]
            in_use += [self._tabs[each] for each, reason in self._ignored.items() if reason == UNANSWERED]
            self._review_due = time.monotonic() + _SECONDS_BETWEEN_REVIEWS
        self.exclusions.review_above(path for tab in in_use for path in tab.location.aliases)
        self._review_ignored(in_use)

    def open(self, uri: str, language_id: str, text: str) -> None:
        """A secret file's text is dropped here, so nothing later can leak it."""
        self.close(uri)
        location = self._locate(uri, language_id)
        self.exclusions.review_above(location.aliases)
        if reason := SECRET if location.secret else _excess(len(text), len(self._tabs) + 1):
            self._dropped[uri] = reason
            return
        self._tabs[uri] = Document(location, identify(language_id, location.path), text)
        self._tabs[uri].on_splice = self._log.record
        self._language_ids[uri] = language_id.lower()
        self._review_ignored([self._tabs[uri]])
        if not location.foreign:
            self._uris[location.file] = uri

    def open_file(self, path: Path) -> str:
        """Open a file from the disk for a command, which can wait for git, and return its URI."""
        with path.open("rb") as file:
            # No character takes more than four bytes.
            data = file.read(4 * (MAX_CHARACTERS + 1))
        uri = path.absolute().as_uri()
        for _ in self.exclusions.git.catch_up(*(each for alias in aliases_of(uri) for each in folders_above(alias))):
            pass
        # Read as Latin-1, an image or UTF-16 would pass for text. Both have NULs, and neither is UTF-8.
        self.open(uri, "", data.decode("utf-8-sig") if b"\0" in data else decode(data))
        return uri

    def change(self, uri: str, changes: Iterable[Change]) -> None:
        if (document := self._tabs.get(uri)) is None:
            return
        self.focus(uri)
        for change in changes:
            document.apply(change, self.encoding)
        if reason := _excess(document.size, len(self._tabs)):
            self.close(uri)
            self._dropped[uri] = reason

    def close(self, uri: str) -> None:
        self._opens_and_closes += 1
        self._dropped.pop(uri, None)
        self._language_ids.pop(uri, None)
        self._ignored.pop(uri, None)
        if (tab := self._tabs.pop(uri, None)) is None:
            return
        self._log.forget(tab)
        if self._uris.get(tab.location.file) == uri:
            del self._uris[tab.location.file]

    def focus(self, uri: str) -> Document | None:
        if uri in self._tabs and uri != self.latest:
            self._tabs.move_to_end(uri)
            self._review_due = 0
        if time.monotonic() >= self._review_due:
            self.review()
        return self.document(uri)

    def place(self, uri: str, position: Position, reach: int) -> Place | None:
        """None in a file that is excluded or not open, past the end of the text, and in a minified or secret line."""
        if not (document := self.focus(uri)):
            return None
        document.cursor = position
        return place_in(document, position, self.encoding, reach)

    def likely_place(self, uri: str, reach: int) -> Place | None:
        """Where the user last was in that document, or else the end of its first screens."""
        if not (document := self.document(uri)):
            return None
        return place_in(document, document.cursor or Position(min(len(document) - 1, 60), 0), self.encoding, reach)

    def neighbours(self, uri: str) -> list[Document]:
        """The other tabs that may be context for this one, the latest first."""
        others = (other for other in islice(reversed(self._tabs), _MOST_SEARCHED) if other != uri)
        return list(islice((self._tabs[other] for other in others if not self.why_no_context(other)), MAX_NEIGHBOURS))

    def recent_edits(self, uri: str) -> list[Edit]:
        """The edits in this document and its neighbours, the newest first."""
        documents = {self.document(uri), *self.neighbours(uri)}
        return [edit for edit in self._log.edits if edit.document in documents]

    def earlier_cells(self, uri: str) -> list[Document]:
        """The cells above this one in its notebook, the nearest first."""
        cells = next((cells[: cells.index(uri)] for cells in self.notebooks.values() if uri in cells), [])
        return list(filter(None, map(self.document, reversed(cells[-_MOST_SEARCHED:]))))

    def _review_ignored(self, tabs: Collection[Document]) -> None:
        files = (file for tab in tabs for file in tab.location.aliases)
        private = self.exclusions.git.private(files, self.exclusions.roots)
        for tab in tabs:
            self._ignored.pop(tab.location.uri, None)
            if reason := next(filter(None, map(private.get, tab.location.aliases)), ""):
                self._ignored[tab.location.uri] = reason
        if UNANSWERED in private.values():
            self._review_due = 0

    def _locate(self, uri: str, language_id: str) -> Location:
        notebook = next((notebook for notebook, cells in self.notebooks.items() if uri in cells), "")
        return locate(uri, language_id, self.folders, notebook)


def _turned_off(language: str, off: Collection[str]) -> str:
    return f"Foretype is turned off for {language}" if language in off else ""


def _excess(characters: int, documents: int) -> str:
    if characters > MAX_CHARACTERS:
        return TOO_LARGE
    return TOO_MANY if documents > MAX_OPEN else ""
