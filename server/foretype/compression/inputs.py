"""Gathers the texts to compress, and notes each file that is left out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nsmallest
from pathlib import Path
from typing import BinaryIO

from foretype.compression.request import CompressionError
from foretype.syntax.languages import Language, identify
from foretype.workspace.document import Document, clean, is_readable
from foretype.workspace.excerpt import redact_ahead
from foretype.workspace.files import UNREADABLE, LeftOut, by_folder, decode, read_source, walk
from foretype.workspace.paths import Location, locate
from foretype.workspace.privacy.exclusion import Exclusions
from foretype.workspace.project import Project

MAX_INPUT_BYTES = 32_000_000
# The notes name so many of the files that are left out for one reason, and count the rest.
_MOST_NAMED = 10
# tiktoken's stack overflows on a million blank lines.
_VOID = re.compile(r"(?<!\s)\s{100000}")


@dataclass(frozen=True)
class Source:
    path: str
    language: Language
    # The redacted text, with `\n` for every line ending.
    text: str


class Inputs:
    """A path that is added twice keeps its first text. Without a language id, each file's name gives its language."""

    def __init__(self, language_id: str = "", exclude: Sequence[str] = ()) -> None:
        if language_id and not identify(language_id).endings:
            raise CompressionError(f"There is no language named {language_id}. Use an editor's id, such as python.")
        self.sources: dict[str, Source] = {}
        self._notes: list[str] = []
        # The paths that were left out, by reason.
        self._left_out: dict[str, dict[str, None]] = {}
        self._language_id, self._exclude = language_id, exclude
        self._exclusions = Exclusions.for_command(exclude, self._notes.append)
        self._size = 0

    @property
    def notes(self) -> list[str]:
        notes = list(dict.fromkeys(self._notes))
        for reason, paths in self._left_out.items():
            # A file that its folder left out may also have been named.
            missing = [path for path in paths if path not in self.sources]
            notes += [f"Left out {clean(path)}: {reason}." for path in nsmallest(_MOST_NAMED, missing)]
            if len(missing) > _MOST_NAMED:
                notes.append(f"Left out {len(missing) - _MOST_NAMED:,} more, each because {reason}.")
        return notes

    def add(self, found: Document | LeftOut) -> None:
        """Every input comes through here, so `Document` alone decides what of a text may be shown."""
        if isinstance(found, LeftOut):
            self._left_out.setdefault(found.reason, {})[found.path] = None
        elif found.location.uri not in self.sources:
            self._add_document(found)

    def add_path(self, path: Path) -> None:
        try:
            if reason := self._exclusions.of_path(path):
                self.add(LeftOut(str(path), reason))
            elif path.is_dir():
                self._add_folder(path)
            else:
                with path.open("rb") as file:
                    self.add_stream(file, path.as_posix())
        except OSError as error:
            raise CompressionError(f"Could not read {path}: {error.strerror}.") from error

    def add_stream(self, stream: BinaryIO, name: str) -> None:
        _check_size(len(data := stream.read(MAX_INPUT_BYTES + 1)))
        self.add_text(decode(data), name)

    def add_text(self, text: str, name: str) -> None:
        self.add(Document(Location.named(name), identify(self._language_id, name), text))

    def _add_document(self, document: Document) -> None:
        name = document.location.path or "untitled"
        self._size += document.size
        _check_size(self._size)
        if not is_readable(*(lines := document.lines(0, len(document)))):
            self.add(LeftOut(name, UNREADABLE))
        elif _has_a_void(text := "\n".join(lines)):
            self.add(LeftOut(name, "it has 100,000 characters of white space in a row"))
        else:
            self.sources[document.location.uri] = Source(clean(name), document.language, text)
            if document.has_secrets:
                self._notes.append(f"Hid the secrets in {clean(name)}.")

    def _add_folder(self, folder: Path) -> None:
        exclusions, files = Exclusions.for_command(self._exclude, self._notes.append, folder), []
        for found in walk(folder, exclusions):
            if isinstance(found, LeftOut):
                self.add(LeftOut((folder / found.path).as_posix() + "/" * found.path.endswith("/"), found.reason))
            elif found:
                files.append(found)
        for path in map(folder.joinpath, sorted(files, key=by_folder)):
            if reason := exclusions.of_path(path):
                self.add(LeftOut(path.as_posix(), reason))
            elif isinstance(source := read_source(path, language_id=self._language_id), LeftOut) or source.size:
                self.add(source)


def _has_a_void(text: str) -> bool:
    """Searching megabytes would stall a key, and any void covers one of these pieces whole."""
    pieces = (text[start : start + 50_000] for start in range(0, len(text), 50_000))
    return any(map(str.isspace, pieces)) and bool(_VOID.search(text))


def _check_size(size: int) -> None:
    if size > MAX_INPUT_BYTES:
        raise CompressionError(f"The input is over {MAX_INPUT_BYTES // 10**6} MB. Name fewer or smaller files.")


def add_tabs(inputs: Inputs, project: Project) -> Iterator[None]:
    """Add the editor's open files, in steps between which the server can answer a key."""
    workspace = project.workspace
    for uri in workspace.uris:
        workspace.review(uri)
        if reason := workspace.why_no_context(uri):
            inputs.add(LeftOut(locate(uri, "", workspace.folders).path or "untitled", reason))
        elif tab := workspace.document(uri):
            yield from redact_ahead(tab)
            inputs.add(tab)
        yield


def add_project(inputs: Inputs, project: Project) -> Iterator[None]:
    """Add all the project's files, in steps. They are listed afresh, since the index lags while nobody types."""
    yield from project.list_files(inputs.add)
    for file in sorted(project.listed):
        if not isinstance(found := project.read(file), LeftOut):
            yield from redact_ahead(found)
        inputs.add(found)
        yield
