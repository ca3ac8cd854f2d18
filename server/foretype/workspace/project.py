"""The project's source files, open or not. An open buffer always stands in for its file."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from rapidfuzz.distance import Prefix

from foretype.syntax.languages import identify
from foretype.workspace.document import Document
from foretype.workspace.excerpt import Excerpt
from foretype.workspace.files import read_source, source_files
from foretype.workspace.paths import Stamp, folder_name, locate, on_disk, stamp_of
from foretype.workspace.tabs import Workspace

# A folder with more is a whole disk, and the rest is not looked at.
MAX_LISTED = 200_000
_FILES_KEPT = 64


class Project:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        # Only these are ever read, so what is ignored, excluded or linked stays out.
        self.listed: set[str] = set()
        self._by_folder: dict[str, list[str]] = {}
        self._real_folders: list[str] = []
        self._is_in = lru_cache(_FILES_KEPT)(lambda excerpt, document, _: excerpt.is_in(document))
        self._read = lru_cache(_FILES_KEPT)(self._read_afresh)

    def list_files(self) -> Iterator[None]:
        """Bring `listed` up to date, in short steps."""
        folders = [folder_name(uri) for uri in sorted(self.workspace.folders) if uri.startswith("file:")]
        self._real_folders = [Path(on_disk(folder)).as_uri() for folder in folders]
        exclusions = self.workspace.exclusions
        found = (folder + path for folder in folders for path in source_files(Path(on_disk(folder)), exclusions))
        listed, by_folder = set(), defaultdict(list)
        for file in islice(found, MAX_LISTED):
            listed.add(file)
            by_folder[file[: file.rfind("/") + 1]].append(file)
            self.listed.add(file)
            yield
        self.listed, self._by_folder = listed, by_folder

    def files_in(self, folder: str) -> list[str]:
        return self._by_folder.get(folder, [])

    def has(self, file: str) -> bool:
        return file in self.listed or self.workspace.buffer_of(file) is not None

    def document(self, file: str) -> Document | None:
        """As it is now."""
        if buffer := self.workspace.buffer_of(file):
            return buffer
        if file not in self.listed or self.workspace.exclusion_of_file(file):
            return None
        return self._read(file, stamp) if (stamp := stamp_of(file)) else None

    def still_has(self, excerpt: Excerpt) -> bool:
        document = self.workspace.document(excerpt.document.location.uri) or self.document(excerpt.file)
        if document is None:
            return False
        if document.revision == excerpt.revision:
            return True
        # This is asked on every key, and a key changes only its own line.
        row = document.cursor.line if document.cursor else -1
        near = any(row in (at, at + len(document) - excerpt.document_lines) for at in excerpt.rows)
        return bool(self._is_in(excerpt, document, document.revision if near else document.revision_around(row)))

    def _read_afresh(self, file: str, _: Stamp) -> Document | None:
        path = Path(on_disk(file))
        location = locate(path.as_uri(), "", self._real_folders)
        # A link may have taken the place of the file, or of its folder, since it was listed.
        if location.file != file or (text := read_source(path)) is None:
            return None
        return Document(location, identify("", file), text)


def distance(file: str, other: str) -> int:
    """How many folders lie between them."""
    shared = file.count("/", 0, Prefix.similarity(file, other))
    return file.count("/") + other.count("/") - 2 * shared
