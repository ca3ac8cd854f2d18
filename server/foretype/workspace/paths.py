"""From a document's URI to its name in a prompt, and to what may be done with its text."""

import os
import posixpath
import re
import stat
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from foretype.workspace.privacy.secret_files import is_secret

# Unlike `urlsplit`, this pattern takes any text.
_URI = re.compile(r"((?P<scheme>[^:/?#]+):)?(//(?P<host>[^/?#]*))?(?P<path>[^?#]*)")
_DRIVE = re.compile(r"^/([A-Za-z]):")

# A file's stamp changes whenever the file is written or replaced.
Stamp = tuple[int, int, int, int]


@dataclass(frozen=True)
class Location:
    uri: str
    # One name for the file, however it was reached: its real path, or the URI of a buffer that has none.
    file: str
    # The name in a prompt: relative to the project's folder, bare outside any, and empty for an unsaved buffer.
    path: str
    project: str
    # Each path that an exclusion may name it by: its own, its target's, and its notebook's.
    aliases: tuple[str, ...]
    secret: bool
    # Whether it is a link that leads out of the project. Such a file can be typed in, but is no other file's context.
    foreign: bool

    @classmethod
    def named(cls, name: str) -> "Location":
        """The location of a text that a command was given, which has a name and no project."""
        return cls(name, name, name, "", (), secret=False, foreign=False)


def locate(uri: str, language_id: str, folder_uris: Iterable[str], notebook_uri: str = "") -> Location:
    path = _path(uri)
    target = _target(path) if uri.startswith("file:") and path.name else path
    aliases = (*aliases_of(uri), *aliases_of(notebook_uri))
    secret = language_id == "dotenv" or any(is_secret(PurePosixPath(alias)) for alias in aliases)
    file = str(target) if uri.startswith("file:") and path.name else uri
    folders = [_path(folder) for folder in folder_uris]
    owners = [folder for folder in folders if path.is_relative_to(folder) and path != folder]
    if not owners:
        unsaved = uri.startswith("untitled:") and not path.suffix
        return Location(uri, file, "" if unsaved else _printable(path.name), "", aliases, secret, foreign=False)
    owner = max(owners, key=lambda folder: len(folder.parts))
    foreign = target != path and not any(target.is_relative_to(_target(folder)) for folder in folders)
    name = _printable(str(path.relative_to(owner)))
    return Location(uri, file, name, _printable(owner.name), aliases, secret, foreign)


def aliases_of(uri: str) -> tuple[str, ...]:
    """A URI's path, and where that leads if there are links on the way."""
    if not (path := _path(uri)).is_absolute():
        return (str(path),) if path.name else ()
    return tuple(dict.fromkeys(map(str, (path, _target(path)))))


def folders_above(path: str) -> list[str]:
    """The folders that hold a path, the outermost first, each ending in `/`. A folder is not above itself."""
    return [path[: slash.end()] for slash in re.finditer("/(?=.)", path)] if path.startswith("/") else []


def folder_name(uri: str) -> str:
    """What `Location.file` begins with for the files in that folder."""
    return str(_target(_path(uri))).rstrip("/") + "/"


def project_folder(file: Path) -> Path:
    """A command's project: the file's repository, else the working directory, else the file's own folder."""
    parents = Path(os.path.normpath(file.absolute())).parents
    repositories = (folder for folder in parents if (folder / ".git").exists())
    return next(repositories, Path.cwd() if Path.cwd() in parents else parents[0])


def on_disk(file: str) -> str:
    """A `Location.file` as the operating system takes it."""
    return _DRIVE.sub(r"\1:", file) if os.name == "nt" else os.fsdecode(file.encode(errors="surrogateescape"))


def in_utf8(name: str) -> str:
    """A name from the operating system as a URI has it, whatever the locale."""
    return name.encode(errors="surrogateescape").decode(errors="surrogateescape")


def stamp_of(file: str | Path) -> Stamp | None:
    """None if nothing is there. A link has its target's stamp, or its own if it leads nowhere."""
    path = on_disk(file) if isinstance(file, str) else file
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return None
    if stat.S_ISLNK(status.st_mode):
        with suppress(OSError):
            status = Path(path).stat()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_ino, status.st_size


def contents_of(file: Path) -> bytes:
    """Empty if the file cannot be read, or is a pipe or a device, which might never end."""
    with suppress(OSError):
        if file.is_file():
            return file.read_bytes()
    return b""


def _path(uri: str) -> PurePosixPath:
    parts = _URI.match(uri.encode(errors="replace").decode())
    assert parts
    path = unquote(parts["path"], errors="surrogateescape")
    if parts["scheme"] == "file" and parts["host"] not in (None, "", "localhost"):
        path = f"//{parts['host']}{path}"
    return _normal(posixpath.normpath(path) if path else "")


def _normal(path: str) -> PurePosixPath:
    # Editors disagree on the case of a drive's letter, even with themselves.
    return PurePosixPath(_DRIVE.sub(lambda drive: f"/{drive[1].lower()}:", path.replace("\0", "")))


def _target(path: PurePosixPath) -> PurePosixPath:
    if os.name != "nt":
        return PurePosixPath(in_utf8(os.path.realpath(on_disk(str(path)))))
    real = os.path.realpath(on_disk(str(path))).replace("\\", "/")
    return _normal(real if real.startswith("/") else f"/{real}")


def _printable(name: str) -> str:
    """A line break in a name would end the comment or the header that holds it."""
    return "".join(character if character.isprintable() else " " for character in name)
