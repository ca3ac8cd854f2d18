"""The project's source files, open or not. An open buffer always stands in for its file."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path

from rapidfuzz.distance import Prefix

from foretype.workspace.document import Document
from foretype.workspace.excerpt import Excerpt
from foretype.workspace.files import LeftOut, read_source, walk
from foretype.workspace.paths import Location, Stamp, folder_name, locate, on_disk, stamp_of
from foretype.workspace.tabs import Workspace

# A folder with more source files is a whole disk, and the rest is not looked at.
MAX_LISTED = 200_000
_FILES_KEPT = 64


class Project:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        # Only listed files are ever read, so what is ignored, excluded or linked stays out.
        self.listed: set[str] = set()
        self._by_folder: dict[str, list[str]] = {}
        self._real_folders: list[str] = []
        self._is_in = lru_cache(_FILES_KEPT)(lambda excerpt, document, _: excerpt.is_in(document))
        self._read = lru_cache(_FILES_KEPT)(self._read_afresh)

    def list_files(self, left_out: Callable[[LeftOut], None] = lambda _: None) -> Iterator[None]:
        """Bring `listed` up to date, in short steps."""
        folders = [folder_name(uri) for uri in sorted(self.workspace.folders) if uri.startswith("file:")]
        self._real_folders = [Path(on_disk(folder)).as_uri() for folder in folders]
        listed, by_folder = set[str](), defaultdict(list)
        for folder in folders:
            for found in walk(Path(on_disk(folder)), self.workspace.exclusions):
                if isinstance(found, LeftOut):
                    left_out(found)
                elif found and len(listed) == MAX_LISTED:
                    left_out(LeftOut(f"{found} and the rest", f"the project has over {MAX_LISTED:,} source files"))
                    break
                elif found:
                    listed.add(file := folder + found)
                    by_folder[file[: file.rfind("/") + 1]].append(file)
                    self.listed.add(file)
                yield
        self.listed, self._by_folder = listed, by_folder

    def files_in(self, folder: str) -> list[str]:
        return self._by_folder.get(folder, [])

    def has(self, file: str) -> bool:
        return file in self.listed or self.workspace.buffer_of(file) is not None

    def document(self, file: str) -> Document | None:
        """A file as it is now, if it may be context."""
        if buffer := self.workspace.buffer_of(file):
            return buffer
        return found if file in self.listed and isinstance(found := self.read(file), Document) else None

    def read(self, file: str) -> Document | LeftOut:
        """A listed file as it is now, or why it is no context."""
        if reason := self.workspace.why_no_context_from(file):
            return LeftOut(self._locate(file).path, reason)
        return self.workspace.buffer_of(file) or self._read(file, stamp_of(file))

    def still_has(self, excerpt: Excerpt) -> bool:
        document = self.workspace.quotable(excerpt.document.location.uri) or self.document(excerpt.file)
        if document is None:
            return False
        if document.revision == excerpt.revision:
            return True
        # This is asked on every key, and a key changes only its own line.
        row = document.cursor.line if document.cursor else -1
        near = any(row in (at, at + len(document) - excerpt.document_lines) for at in excerpt.rows)
        return bool(self._is_in(excerpt, document, document.revision if near else document.revision_around(row)))

    def _read_afresh(self, file: str, _: Stamp | None) -> Document | LeftOut:
        # A link may have taken the place of the file, or of its folder, since it was listed.
        if (location := self._locate(file)).file != file:
            return LeftOut(location.path, "it is a link")
        return read_source(Path(on_disk(file)), location)

    def _locate(self, file: str) -> Location:
        return locate(Path(on_disk(file)).as_uri(), "", self._real_folders)


def distance(file: str, other: str) -> int:
    """How many folders lie between two files."""
    shared = file.count("/", 0, Prefix.similarity(file, other))
    return file.count("/") + other.count("/") - 2 * shared
