"""Whether a file is excluded, and why: by its name, by the user's patterns, or by a project's own settings."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath

from foretype.workspace import project_settings
from foretype.workspace.gitignore import Git, Ignored
from foretype.workspace.paths import Stamp, aliases_of, folders_above, in_utf8, on_disk, stamp_of
from foretype.workspace.patterns import Patterns
from foretype.workspace.privacy import is_secret
from foretype.workspace.project_settings import ProjectSettings

SECRET = "files with such names hold secrets"
_SETTING = "the `exclude` setting"
_REASONS_KEPT = 1024
_FROM_THE_ROOT = re.compile(r"(!?)((?:~?/|[A-Za-z]:/).*)")
_INSTALLED = re.compile(
    r"""(^|/)((site|dist)-packages|lib/python3[.\d]*|node_modules|bower_components|\.yarn|vendor|gems|Pods|_?deps
    |pkg/mod|\.cargo|\.rustup|\.pub-cache|Cellar)/""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class _Folder:
    is_repository: bool
    stamp: Stamp | None
    settings: ProjectSettings | None


class Exclusions:
    """Paths are written as `Location.file` is, and a folder's ends in `/`."""

    def __init__(self, tell: Callable[[str], None] = lambda _: None) -> None:
        self._tell = tell
        self.git = Git()
        self._roots: set[str] = set()
        self._relative: Patterns | None = None
        self._absolute: Patterns | None = None
        self._folders: dict[str, _Folder] = {}
        self.reason = lru_cache(_REASONS_KEPT)(self._reason)

    @classmethod
    def for_command(cls, patterns: Sequence[str], tell: Callable[[str], None], *folders: Path) -> "Exclusions":
        """No editor names the project, so the working directory counts as one."""
        exclusions = cls(tell)
        exclusions.set_patterns(patterns)
        exclusions.set_projects(folder.absolute().as_uri() for folder in (Path.cwd(), *folders))
        return exclusions

    def set_patterns(self, patterns: Sequence[str]) -> None:
        """Raises `SettingsError` for a bad one, and then nothing changes."""
        self._relative = Patterns(patterns, _SETTING) if patterns else None
        self._absolute = Patterns(absolute, _SETTING) if (absolute := list(_absolute_forms(patterns))) else None
        self.reason.cache_clear()

    def set_projects(self, folder_uris: Iterable[str]) -> None:
        self._roots = {f"{alias.rstrip('/')}/" for uri in folder_uris for alias in aliases_of(uri)}
        self.reason.cache_clear()

    def of(self, aliases: Iterable[str]) -> str:
        """Empty unless the file is excluded under one of its names."""
        return next(filter(None, map(self.reason, aliases)), "")

    def of_path(self, path: Path) -> str:
        # `Path.is_dir` raises in a folder that may not be searched.
        ending = "/" if os.path.isdir(path) else ""  # noqa: PTH112
        return self.of(alias + ending for alias in aliases_of(path.absolute().as_uri()))

    def kept_from_git(self, paths: Iterable[str]) -> set[str]:
        """Those of the files that git ignores, other than the files of installed packages, which are public."""
        known: dict[str, Ignored | None] = {}
        found = set()
        for path in {path for path in paths if path.startswith("/")}:
            ignored = self.git.ignored_in(path[: path.rfind("/") + 1], self._roots, known)
            if ignored and not _INSTALLED.search(path.removeprefix(ignored.top)) and ignored.has(path):
                found.add(path)
        return found

    def review_above(self, paths: Iterable[str]) -> None:
        for folder in {folder for path in paths for folder in folders_above(path)}:
            self.review(folder)

    def review(self, folder: str) -> None:
        """Read the folder's settings, if they are new or have changed."""
        if (known := self._folders.get(folder)) and known.stamp != stamp_of(folder + project_settings.NAME):
            del self._folders[folder]
            self.reason.cache_clear()
        self._folder(folder)

    def _reason(self, path: str) -> str:
        if not path.endswith("/") and is_secret(PurePosixPath(path)):
            return SECRET
        return next(filter(None, self._reasons(in_utf8(path))), "")

    def _reasons(self, path: str) -> Iterator[str]:
        above = {folder: self._folder(folder) for folder in folders_above(path)}
        for folder, known in above.items():
            if known.settings:
                yield known.settings.reason(path.removeprefix(folder))
        if self._relative:
            projects = [folder for folder, known in above.items() if known.is_repository or folder in self._roots]
            # Of a file in no project, any folder above it may be the one that the user had in mind.
            yield from (self._relative.reason(path.removeprefix(folder)) for folder in projects or above or [""])
        if self._absolute:
            yield self._absolute.reason(path)

    def _folder(self, folder: str) -> _Folder:
        if folder not in self._folders:
            stamp = stamp_of(file := folder + project_settings.NAME)
            settings = project_settings.read(Path(on_disk(file)), self._tell) if stamp else None
            self._folders[folder] = _Folder(bool(stamp_of(f"{folder}.git")), stamp, settings)
        return self._folders[folder]


def _absolute_forms(patterns: Iterable[str]) -> Iterator[str]:
    """Of those that may start at the disk's root or at home. Links on the way there are followed too."""
    for match in filter(None, map(_FROM_THE_ROOT.fullmatch, map(str.strip, patterns))):
        uri = Path(match[2]).expanduser().absolute().as_uri()
        yield from (match[1] + alias for alias in aliases_of(uri))
