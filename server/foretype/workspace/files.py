"""The source files of a project on disk that its authors wrote, and that hold no secrets."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from pathspec import GitIgnoreSpec

from foretype.syntax.languages import identify
from foretype.workspace.document import is_readable
from foretype.workspace.privacy import is_secret

MAX_FILE_BYTES = 1_000_000
_OTHERS_CODE = {"node_modules", "vendor", "third_party", "site-packages", "__pycache__", "dist", "target"}
_GENERATED_NAME = re.compile(r"[.-](min|lock|pb|generated)\.|_pb2")
_GENERATED_HEAD = re.compile(r"@generated|do not edit|auto-?generated", re.IGNORECASE)


def source_files(root: Path) -> Iterator[str]:
    """Relative paths, in order. Obeys `.gitignore` files, and follows no link."""
    return _walk(root, "", ())


def read_source(path: Path) -> str | None:
    """Its text with `\\n` line endings, unless it is huge, generated, minified or not text."""
    with suppress(OSError, UnicodeDecodeError):
        if path.stat().st_size <= MAX_FILE_BYTES:
            text = path.read_text("utf-8-sig")
            if not _GENERATED_HEAD.search(text, 0, 500) and is_readable(*text.split("\n")):
                return text
    return None


def _walk(root: Path, folder: str, rules: tuple[tuple[str, GitIgnoreSpec], ...]) -> Iterator[str]:
    try:
        entries = sorted(os.scandir(root / folder), key=lambda entry: entry.name)
    except OSError:
        return
    with suppress(OSError):
        lines = (root / folder / ".gitignore").read_text("utf-8-sig", errors="replace").splitlines()
        rules = ((folder, GitIgnoreSpec.from_lines(filter(_is_valid, lines))), *rules)
    for entry in entries:
        path = folder + entry.name
        if entry.name.startswith(".") or entry.is_symlink():
            continue
        if entry.is_dir():
            if entry.name not in _OTHERS_CODE and not _is_ignored(f"{path}/", rules):
                yield from _walk(root, f"{path}/", rules)
        elif entry.is_file() and _is_source(path) and not _is_ignored(path, rules):
            yield path


def _is_valid(pattern: str) -> bool:
    """git passes over a line such as `build\\`, where pathspec would give up on the whole file."""
    try:
        GitIgnoreSpec.from_lines([pattern])
    except (ValueError, re.error):
        return False
    return True


def _is_source(path: str) -> bool:
    return bool(identify("", path).endings) and not _GENERATED_NAME.search(path) and not is_secret(PurePosixPath(path))


def _is_ignored(path: str, rules: tuple[tuple[str, GitIgnoreSpec], ...]) -> bool:
    """The deepest file with a word on it decides."""
    verdicts = (spec.check_file(path.removeprefix(folder)).include for folder, spec in rules)
    return next((verdict for verdict in verdicts if verdict is not None), False)
