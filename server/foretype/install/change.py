"""An edit to one of the user's files, which can be shown before it is made."""

import difflib
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from foretype.install import SetupError

_BOM = "\ufeff"


@dataclass(frozen=True)
class Change:
    path: Path
    before: str
    after: str

    @classmethod
    def of(cls, path: Path, edit: Callable[[str], str]) -> Self:
        """`edit` need not think of a byte order mark or of CRLF, and the file keeps both."""
        before = _read(path)
        text = before.removeprefix(_BOM)
        ending = "\r\n" if 0 < text.count("\r\n") == text.count("\n") else "\n"
        try:
            edited = edit(text.replace(ending, "\n")).replace("\n", ending)
        except ValueError as error:
            raise SetupError(f"Could not understand {path}: {error}. Mend it, and run this again.") from error
        return cls(path, before, before.removesuffix(text) + edited)

    @property
    def diff(self) -> str:
        """The change as a diff, empty if there is nothing to do."""
        before, after = (text.removeprefix(_BOM).splitlines() for text in (self.before, self.after))
        return "\n".join(difflib.unified_diff(before, after, str(self.path), str(self.path), lineterm=""))

    def apply(self) -> None:
        """Write the file whole or not at all. A link stays a link."""
        if _read(self.path) != self.before:
            raise SetupError(f"{self.path} has changed meanwhile. Run this again.")
        target = self.path.resolve()
        if target.exists() and not os.access(target, os.W_OK):
            raise SetupError(f"{target} is read-only. Make the change where that file comes from.")
        unfinished = target.with_name(f"{target.name}.{os.getpid()}.unfinished")
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                unfinished.touch()
                if target.exists():
                    shutil.copymode(target, unfinished)
                unfinished.write_bytes(self.after.encode())
                unfinished.replace(target)
            finally:
                unfinished.unlink(missing_ok=True)
        except OSError as error:
            raise SetupError(f"Could not write {target}: {error.strerror}.") from error


def appended(text: str, addition: str) -> str:
    """The text and its addition, with a blank line between them."""
    if not text or text.endswith("\n\n"):
        return text + addition
    return text + ("\n" if text.endswith("\n") else "\n\n") + addition


def _read(path: Path) -> str:
    try:
        return path.read_bytes().decode()
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise SetupError(f"Could not read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise SetupError(f"{path} is not UTF-8 text (byte {error.start}). Save it as UTF-8.") from error
