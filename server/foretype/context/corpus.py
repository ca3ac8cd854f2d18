"""Keeps the engine supplied with the text that its n-grams come from: this file, the tabs, and the nearest files."""

import time
from collections.abc import Generator, Iterable, Iterator
from heapq import nsmallest

from foretype.context.builder import ContextBuilder
from foretype.engine.interface import GAP, Engine
from foretype.syntax.languages import identify
from foretype.workspace.document import Document
from foretype.workspace.excerpt import is_large, read_lines
from foretype.workspace.paths import stamp_of
from foretype.workspace.place import Place
from foretype.workspace.project import distance

# The engine searches all of the text for each token, so there can be only so much. These are in characters.
_MOST_TEXT = 1_000_000
_MOST_PER_FILE = 100_000
# The part of its own file that is taken on each side of the cursor.
_OWN_LINES, _OWN_CHARACTERS = 2000, 50_000
_MOST_FILES = 100
# The most seconds that the first key in a file waits for the tabs.
_PATIENCE = 0.01


class Corpus:
    def __init__(self, engine: Engine, builder: ContextBuilder) -> None:
        self._engine, self._index = engine, builder.indexer.index
        self._project, self._workspace, settings = self._index.project, builder.indexer.workspace, builder.settings
        self._is_on = settings.ngrams and settings.recipe != "copilot"
        sources = set(settings.sources) if self._is_on and settings.snippet_lines else set()
        self._uses_disk, self._uses_tabs = "project" in sources, bool(sources & {"project", "tabs"})
        self._here = ""
        self._own_version = -1, -1
        self._checked: object = None
        # For each file that the engine has: its tab and that tab's revision, or else its stamp; and its size.
        self._held: dict[str, tuple[Document | None, object, int]] = {}
        self._nearest: tuple[object, list[str]] = None, []

    @property
    def files(self) -> list[str]:
        return [*self._held, self._here]

    def follow(self, place: Place) -> None:
        """Before each request: take out all that has changed or may no longer be used, and the line being typed."""
        here, workspace = place.location.file, self._workspace
        # Asking about every file would cost each key half a millisecond.
        checked, self._checked = self._checked, (here, workspace.access, self._index.revision)
        for file, (tab, version, _) in list(self._held.items()):
            is_suspect = checked != self._checked or (tab and tab.revision != version)
            if is_suspect and (file == here or not self._is_current(file, tab, version)):
                self._drop(file)
        document = workspace.document(place.location.uri)
        if self._is_on and document and document.revision_around(place.line) != self._own_version:
            self._own_version = document.revision_around(place.line)
            self._engine.set_text("", text_around(document, range(place.line, place.line + 1)))
        if here != self._here:
            self._here, deadline = here, time.monotonic() + _PATIENCE
            for _ in self._hold_tabs(place):
                if time.monotonic() > deadline:
                    break

    def fill(self, place: Place, cited: Iterable[str] = ()) -> Iterator[None]:
        """Add what is missing, in short steps. `cited` are the files that the prompt's sources point to."""
        here, wanted = place.location.file, dict.fromkeys(self._tabs(place))
        room = yield from self._hold_tabs(place)
        if self._uses_disk:
            yield from self._find_nearest(place)
            for file in dict.fromkeys((*cited, *self._nearest[1])):
                if file not in wanted and file != here and room > 0:
                    wanted[file] = None
                    room -= yield from self._hold(file, room)
        for file in self._held.keys() - wanted.keys():
            self._drop(file)

    def clear(self) -> None:
        for file in ("", *self._held):
            self._drop(file)

    def _tabs(self, place: Place) -> list[str]:
        tabs = self._workspace.neighbours(place.location.uri) if self._uses_tabs else []
        return [tab.location.file for tab in tabs if tab.language.family == place.language.family]

    def _hold_tabs(self, place: Place) -> Generator[None, None, int]:
        """Returns the room that is left."""
        room = _MOST_TEXT
        for file in self._tabs(place):
            room -= yield from self._hold(file, room)
        return room

    def _hold(self, file: str, room: int) -> Generator[None, None, int]:
        """Returns the size of the text that the engine then has for the file."""
        yield
        tab = self._workspace.buffer_of(file)
        version = tab.revision if tab else stamp_of(file)
        if file in self._held and self._held[file][:2] == (tab, version):
            return self._held[file][2]
        self._drop(file)
        if room <= 0 or (document := self._project.document(file)) is None or is_large(document):
            return 0
        text = _stripped((yield from read_lines(document)))[:_MOST_PER_FILE]
        if file == self._here or not self._is_current(file, tab, version):
            return 0
        self._held[file] = tab, version, len(text)
        self._engine.set_text(file, text)
        return len(text)

    def _find_nearest(self, place: Place) -> Iterator[None]:
        here = place.location.file
        if (key := (here.rpartition("/")[0], place.language.family, self._index.revision)) == self._nearest[0]:
            return
        files = []
        for file in list(self._project.listed):
            if identify("", file).family == place.language.family:
                files.append((distance(file, here), file))
            yield
        self._nearest = key, [file for _, file in nsmallest(_MOST_FILES, files)]

    def _is_current(self, file: str, tab: Document | None, version: object) -> bool:
        if self._workspace.buffer_of(file) is not tab or self._workspace.why_no_context_from(file):
            return False
        return version == (tab.revision if tab else stamp_of(file))

    def _drop(self, file: str) -> None:
        if self._held.pop(file, None) or not file:
            self._engine.set_text(file, "")


def text_around(document: Document, rows: range) -> str:
    """The document without those rows, as the n-grams take it."""
    above = document.above(rows.start, _OWN_LINES, _OWN_CHARACTERS)
    return f"{_stripped(above)}{GAP}{_stripped(document.below(rows[-1], _OWN_LINES, _OWN_CHARACTERS))}"


def _stripped(lines: Iterable[str]) -> str:
    return "".join([f"{line}\n" for line in map(str.strip, lines) if line])
