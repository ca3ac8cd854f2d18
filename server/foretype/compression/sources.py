"""Gathers the texts to compress, without the files that are excluded."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from foretype.compression.request import CompressionError
from foretype.syntax.languages import Language, identify
from foretype.workspace.document import MAX_LINE_LENGTH, Document, clean, is_readable
from foretype.workspace.exclusion import Exclusions
from foretype.workspace.files import read_source, source_files
from foretype.workspace.paths import Location

MAX_INPUT_BYTES = 32_000_000
# tiktoken's stack overflows on a million blank lines.
_VOID = re.compile(r"(?<!\s)\s{100000}")


@dataclass(frozen=True)
class Source:
    path: str
    language: Language
    # With `\n` for every line ending.
    text: str


class Inputs:
    """A path that is added twice keeps its first text. Without a language id, each file's name gives its language."""

    def __init__(self, language_id: str = "", exclude: Sequence[str] = ()) -> None:
        if language_id and not identify(language_id).endings:
            raise CompressionError(f"There is no language named {language_id}. Use an editor's id, such as python.")
        self.sources: dict[str, Source] = {}
        self.notes: list[str] = []
        self._language_id, self._exclude = language_id, exclude
        self._exclusions = Exclusions.for_command(exclude, self._note)
        self._bytes = 0

    def add_path(self, path: Path) -> None:
        try:
            if reason := self._exclusions.of_path(path):
                self._note(f"Left out {path}: {reason}.")
            elif path.is_dir():
                self._add_folder(path)
            else:
                with path.open("rb") as file:
                    self.add_stream(file, path.as_posix())
        except OSError as error:
            raise CompressionError(f"Could not read {path}: {error.strerror}.") from error

    def add_document(self, document: Document) -> None:
        """Every input comes through here, so `Document` alone decides what of a text may be shown."""
        if (key := document.location.uri) in self.sources:
            return
        name = clean(document.location.path or "untitled")
        self._bytes += document.size
        _check_size(self._bytes)
        text = clean(document.text).replace("\r\n", "\n").replace("\r", "\n")
        if not is_readable(*text.split("\n")):
            self.notes.append(f"Left out {name}: it is binary, or has a line of over {MAX_LINE_LENGTH:,} characters.")
        elif _VOID.search(text):
            self.notes.append(f"Left out {name}: it has 100,000 characters of white space in a row.")
        else:
            self.sources[key] = Source(name, document.language, text)
            if document.has_secrets:
                self.notes.append(f"Hid the secrets in {name}.")

    def add_stream(self, stream: BinaryIO, name: str) -> None:
        _check_size(len(data := stream.read(MAX_INPUT_BYTES + 1)))
        try:
            self.add_text(data.decode("utf-8-sig"), name)
        except UnicodeDecodeError as error:
            raise CompressionError(f"{name} is not UTF-8 text (byte {error.start}). Save it as UTF-8.") from error

    def add_text(self, text: str, name: str) -> None:
        self.add_document(Document(Location.named(name), identify(self._language_id, name), text))

    def _add_folder(self, folder: Path) -> None:
        exclusions = Exclusions.for_command(self._exclude, self._note, folder)
        for path in map(folder.joinpath, source_files(folder, exclusions)):
            if not exclusions.of_path(path) and (text := read_source(path)):
                self.add_text(text, path.as_posix())

    def _note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)


def _check_size(size: int) -> None:
    if size > MAX_INPUT_BYTES:
        raise CompressionError(f"The input is over {MAX_INPUT_BYTES // 10**6} MB. Name fewer or smaller files.")
