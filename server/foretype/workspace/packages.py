"""The packages that are installed for a project. Their files are only read: never run, listed or indexed."""

import os
import posixpath
import re
import stat
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from cachetools import LRUCache, TTLCache, cached

from foretype.syntax import manifests
from foretype.syntax.languages import identify
from foretype.workspace.document import Document, Encoding, Position
from foretype.workspace.files import MAX_FILE_BYTES, decode
from foretype.workspace.paths import Location, Stamp, folder_name, folders_above, on_disk, stamp_of
from foretype.workspace.project import Project
from foretype.workspace.tabs import Workspace

MAX_LIBRARY_BYTES = 4_000_000
# The text of libraries that is kept in memory. A file counts as at least a thousandth of it.
CHARACTERS_KEPT = 8_000_000
_BYTES_PER_STEP = 32_000
# What the disk said of a path is believed for this long, since each search asks about the same ones.
PATHS_KEPT, SECONDS_BELIEVED = 20_000, 5
_ENVIRONMENTS = (".venv", "venv", "env", ".env", ".conda", ".pixi/envs/default")
_SITE_PACKAGES = ("lib/py*/site-packages", "Lib/site-packages")
_DECLARATIONS = (".py", ".pyi", ".ts", ".tsx", ".mts", ".cts", ".go", ".rs")
_UP_TO_THE_PACKAGE = re.compile(r".*/(node_modules|site-packages)/")
# pnpm keeps a package in its store, and links to it from where an exclusion would name it.
_STORE = re.compile(r"/node_modules/\.[^/]+/[^/]+(?=/node_modules/)")


class LibraryFile(Document):
    def __init__(self, file: str, root: str) -> None:
        # The path goes into prompts, so it starts at the package and says nothing of the user's folders.
        path = "".join(filter(str.isprintable, file.removeprefix((_UP_TO_THE_PACKAGE.match(file) or [root])[0])))
        location = Location(Path(on_disk(file)).as_uri(), file, path, "", _aliases(file), secret=False, foreign=False)
        super().__init__(location, identify("", file), "")
        self.stamp: Stamp | None = stamp_of(file)

    def is_current(self, workspace: Workspace) -> bool:
        file = self.location.file
        return stamp_of(file) == self.stamp and not _is_excluded(file, workspace)


def weight(document: Document) -> int:
    return max(document.size, CHARACTERS_KEPT // 1000)


class Packages:
    """What has been read of the packages and manifests, for every file of a project."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.documents = LRUCache[str, LibraryFile](CHARACTERS_KEPT, weight)
        self.real = cached(TTLCache(PATHS_KEPT, SECONDS_BELIEVED))(_real)
        self.stamp = cached(TTLCache(PATHS_KEPT, SECONDS_BELIEVED))(stamp_of)
        self.glob = cached(TTLCache(PATHS_KEPT, SECONDS_BELIEVED))(_glob)
        self.manifest = cached(LRUCache(1000))(_manifest)


@dataclass(frozen=True)
class Reach:
    """The files that the imports of one file may lead to.

    Imports and manifests are a stranger's text. So a path is looked at only if it is written inside one of the `roots`,
    and read only if it is still inside one with every link followed.
    """

    packages: Packages
    origin: str
    # Without libraries, only the project's own files are found.
    has_libraries: bool

    @cached_property
    def site_packages(self) -> list[str]:
        """Of the nearest virtual environment, or else of the one that was active when the editor started."""
        nearby = [folder + name + "/" for folder in reversed(folders_above(self.origin)) for name in _ENVIRONMENTS]
        active = [_folder(os.environ[name]) for name in ("VIRTUAL_ENV", "CONDA_PREFIX") if os.environ.get(name)]
        sites = (self.packages.glob(folder, pattern) for folder in nearby + active for pattern in _SITE_PACKAGES)
        return [f"{site}/" for site in next(filter(None, sites), [])] if self._uses("python") else []

    @cached_property
    def go_modules(self) -> list[str]:
        gopath = os.environ.get("GOPATH", "").split(os.pathsep)[0] or "~/go"
        return [_folder(os.environ.get("GOMODCACHE") or f"{gopath}/pkg/mod")] if self._uses("go") else []

    @cached_property
    def crates(self) -> list[str]:
        home = os.environ.get("CARGO_HOME") or "~/.cargo"
        return (
            [f"{each}/" for each in self.packages.glob(_folder(home), "registry/src/*")] if self._uses("rust") else []
        )

    @cached_property
    def roots(self) -> tuple[str, ...]:
        node_modules = (f"{folder}node_modules/" for folder in folders_above(self.origin))
        return (*node_modules, *self.site_packages, *self.go_modules, *self.crates)

    def is_installed(self, file: str) -> bool:
        return file.startswith(self.roots) and "\\" not in file

    def find(self, file: str) -> str:
        """The file's one name, if it may be read. A link in `node_modules` may lead back into the project."""
        project = self.packages.project
        if self.is_installed(file := posixpath.normpath(file)):
            if not (real := self.packages.real(file)) or project.workspace.exclusions.reason(file):
                return ""
            if self.has_libraries and self.is_installed(file := real):
                return real if real.endswith((*_DECLARATIONS, "/package.json")) else ""
            file = real
        return file if project.has(file) else ""

    def files_in(self, folder: str) -> list[str]:
        if self.has_libraries and self.is_installed(folder := posixpath.normpath(folder) + "/"):
            return self.packages.glob(folder, "*")
        return self.packages.project.files_in(posixpath.normpath(folder) + "/")

    def manifest(self, file: str) -> manifests.Manifest | None:
        """No text of a manifest is ever quoted, so git may ignore it, and it may stand above the project's folder."""
        if not self._may_describe(file := posixpath.normpath(file)) or not (real := self.packages.real(file)):
            return None
        is_allowed = self._may_describe(real) and not self.packages.project.workspace.exclusions.reason(real)
        return self.packages.manifest(real, self.packages.stamp(real)) if is_allowed else None

    def document(self, file: str) -> Generator[None, None, Document | None]:
        """A file that `find` or `files_in` named, as it is now. A library's is read in short steps."""
        workspace = self.packages.project.workspace
        if not (self.has_libraries and self.is_installed(file)):
            return self.packages.project.document(file)
        if (known := self.packages.documents.get(file)) and known.is_current(workspace):
            return known
        # A link may have taken the place of the file, or of its folder, since it was found.
        if not file.endswith(_DECLARATIONS) or _real(file) != file or _is_excluded(file, workspace):
            return None
        document = LibraryFile(file, next(filter(file.startswith, self.roots)))
        for text in _pages(file):
            end = Position(len(document) - 1, 0)
            document.replace(end, end, text, Encoding.UTF32)
            yield
        self.packages.documents[file] = document
        return document

    def _uses(self, language: str) -> bool:
        return self.has_libraries and identify("", self.origin).name == language

    def _may_describe(self, file: str) -> bool:
        is_above = self.origin.startswith(file[: file.rfind("/") + 1]) and file.startswith("/")
        return "\\" not in file and (is_above or self.is_installed(file) or file.startswith(self._folders))

    @cached_property
    def _folders(self) -> tuple[str, ...]:
        return tuple(folder_name(uri) for uri in self.packages.project.workspace.folders if uri.startswith("file:"))


def _aliases(file: str) -> tuple[str, ...]:
    return file, _STORE.sub("", file)


def _is_excluded(file: str, workspace: Workspace) -> bool:
    return any(map(workspace.why_no_context_from, _aliases(file)))


def _folder(path: str) -> str:
    return folder_name(Path(path).expanduser().absolute().as_uri())


def _real(file: str) -> str:
    """With every link followed. Empty unless it is an ordinary file, since reading a pipe would never end."""
    with suppress(OSError, ValueError):
        if stat.S_ISREG((path := Path(on_disk(file))).stat().st_mode):
            return folder_name(path.as_uri()).rstrip("/")
    return ""


def _glob(folder: str, pattern: str) -> list[str]:
    with suppress(OSError, ValueError):
        top = Path(on_disk(folder))
        return sorted(folder + path.relative_to(top).as_posix() for path in top.glob(pattern))
    return []


def _bytes(file: str, most: int) -> bytes:
    with suppress(OSError):
        if (path := Path(on_disk(file))).stat().st_size <= most:
            return path.read_bytes()
    return b""


def _pages(file: str) -> Iterator[str]:
    """Whole lines at a time."""
    data, start = _bytes(file, MAX_LIBRARY_BYTES), 0
    while start < len(data):
        stop = data.find(b"\n", start + _BYTES_PER_STEP) + 1 or len(data)
        yield decode(data[start:stop])
        start = stop


def _manifest(file: str, _: Stamp | None) -> manifests.Manifest | None:
    return manifests.parse(posixpath.basename(file), decode(_bytes(file, MAX_FILE_BYTES)))
