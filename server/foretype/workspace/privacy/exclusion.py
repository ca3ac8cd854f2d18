"""Which files are excluded, and why: by a secret name, by the user's `exclude`, or by a project's `.foretype.toml`.

Paths are written as `Location.file` is, and a folder's ends in `/`.
"""

import os
import re
import tomllib
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path, PurePosixPath

from foretype.settings import Settings, SettingsError
from foretype.workspace.gitignore import Git
from foretype.workspace.paths import Stamp, aliases_of, folders_above, in_utf8, on_disk, stamp_of
from foretype.workspace.patterns import Pattern
from foretype.workspace.privacy.secret_files import is_secret

SECRET = "files with such names hold secrets"
_PROJECT_FILE = ".foretype.toml"
_MAX_BYTES = 100_000
_ALLOWED = ("enabled", "exclude")
_SETTING = "the `exclude` setting"
_REASONS_KEPT = 1024
_FROM_THE_ROOT = re.compile(r"(!?)((?:~?/|[A-Za-z]:/).*)")


class _Patterns:
    """One `exclude` list. Case and Unicode's ways of writing one letter make no difference, as on macOS."""

    def __init__(self, lines: Iterable[str], source: str) -> None:
        self._source = source
        self._patterns = {_parsed(line, source): line for line in map(str.strip, lines) if line[:1] not in ("", "#")}

    def reason(self, path: str) -> str:
        """Why the path is excluded, if it is. Unlike in git, `!` can take a file back from an excluded folder."""
        path = _folded(path).removeprefix("/")
        folders = [path[: slash.start()] for slash in re.finditer("/", path)]
        reason, is_excluded_by_name = "", False
        for pattern, line in self._patterns.items():
            if pattern.clue not in path:
                continue
            is_named = not path.endswith("/") and pattern.matches(path, is_folder=False)
            is_inside = any(pattern.matches(folder, is_folder=True) for folder in folders)
            # Taking back a folder does not take back the files that are excluded by their own names.
            if is_named or (is_inside and (pattern.ignores or not is_excluded_by_name)):
                reason = f"it matches `{line}` in {self._source}" if pattern.ignores else ""
            if is_named:
                is_excluded_by_name = pattern.ignores
        return reason


def _parsed(line: str, source: str) -> Pattern:
    # git would take `src\keys` for `srckeys`.
    if re.search(r"\\([^\W_]|$)", line):
        raise SettingsError(f"Bad pattern `{line}` in {source}. Write / between folders, on Windows too.")
    if line == "!":
        raise SettingsError(f"Bad pattern `!` in {source}. Write after it what it takes back.")
    # git would match nothing with `./keys`, and only the subfolders with `keys/**/`.
    line = re.sub(r"(?<=[^!]/\*\*)/$", "", re.sub(r"^(!?)\./", r"\1/", line))
    return Pattern(_folded(line), ignores_case=True)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.lower())


@dataclass(frozen=True)
class _Folder:
    is_repository: bool
    # The stamp of its `.foretype.toml`, the patterns there, and why all of the folder is excluded, if it is.
    stamp: Stamp | None
    patterns: _Patterns | None = None
    off: str = ""


class Exclusions:
    def __init__(self, tell: Callable[[str], None] = lambda _: None) -> None:
        self._tell = tell
        self.git = Git()
        # The folders of the open projects.
        self.roots: set[str] = set()
        self._relative: _Patterns | None = None
        self._absolute: _Patterns | None = None
        self._folders: dict[str, _Folder] = {}
        # Goes up whenever a reason may have changed.
        self.revision = 0
        self.reason = lru_cache(_REASONS_KEPT)(self._reason)

    @classmethod
    def for_command(cls, patterns: Sequence[str], tell: Callable[[str], None], *folders: Path) -> "Exclusions":
        """No editor names the project, so the working directory counts as one."""
        exclusions = cls(tell)
        exclusions.set_patterns(patterns)
        exclusions.set_projects(folder.absolute().as_uri() for folder in (Path.cwd(), *folders))
        return exclusions

    def set_patterns(self, patterns: Sequence[str]) -> None:
        """Raises `SettingsError` for a bad pattern, and then nothing changes."""
        self._relative = _Patterns(patterns, _SETTING) if patterns else None
        self._absolute = _Patterns(absolute, _SETTING) if (absolute := list(_absolute_forms(patterns))) else None
        self._changed()

    def set_projects(self, folder_uris: Iterable[str]) -> None:
        self.roots = {f"{alias.rstrip('/')}/" for uri in folder_uris for alias in aliases_of(uri)}
        self._changed()

    def of(self, aliases: Iterable[str]) -> str:
        """Why a file is excluded under any of its names, if it is."""
        return next(filter(None, map(self.reason, aliases)), "")

    def of_path(self, path: Path) -> str:
        # `Path.is_dir` raises in a folder that may not be searched.
        ending = "/" if os.path.isdir(path) else ""  # noqa: PTH112
        return self.of(alias + ending for alias in aliases_of(path.absolute().as_uri()))

    def review_above(self, paths: Iterable[str]) -> None:
        for folder in {folder for path in paths for folder in folders_above(path)}:
            self.review(folder)

    def review(self, folder: str) -> None:
        """Read the folder's settings, if they are new or have changed."""
        if (known := self._folders.get(folder)) and known.stamp != stamp_of(folder + _PROJECT_FILE):
            del self._folders[folder]
            self._changed()
        self._folder(folder)

    def _changed(self) -> None:
        self.reason.cache_clear()
        self.revision += 1

    def _reason(self, path: str) -> str:
        if not path.endswith("/") and is_secret(PurePosixPath(path)):
            return SECRET
        return next(filter(None, self._reasons(in_utf8(path))), "")

    def _reasons(self, path: str) -> Iterator[str]:
        above = {folder: self._folder(folder) for folder in folders_above(path)}
        for folder, known in above.items():
            yield known.patterns.reason(path.removeprefix(folder)) if known.patterns else known.off
        if self._relative:
            projects = [folder for folder, known in above.items() if known.is_repository or folder in self.roots]
            # Of a file in no project, any folder above it may be the one that the user had in mind.
            yield from (self._relative.reason(path.removeprefix(folder)) for folder in projects or above or [""])
        if self._absolute:
            yield self._absolute.reason(path)

    def _folder(self, folder: str) -> _Folder:
        if folder not in self._folders:
            self._folders[folder] = _read_folder(folder, self._tell)
        return self._folders[folder]


def _absolute_forms(patterns: Iterable[str]) -> Iterator[str]:
    """The patterns that may start at the disk's root or at home, in full, and also with their links followed."""
    for match in filter(None, map(_FROM_THE_ROOT.fullmatch, map(str.strip, patterns))):
        uri = Path(match[2]).expanduser().absolute().as_uri()
        yield from (match[1] + alias for alias in aliases_of(uri))


def _read_folder(folder: str, tell: Callable[[str], None]) -> _Folder:
    """Settings that cannot be read may have been meant to exclude anything, so they exclude everything."""
    file = Path(on_disk(folder + _PROJECT_FILE))
    found = _Folder(bool(stamp_of(f"{folder}.git")), stamp_of(file))
    if not found.stamp:
        return found
    try:
        values = _values(file)
        settings = Settings().overridden({name: values[name] for name in _ALLOWED if name in values}, str(file))
        patterns = _Patterns(settings.exclude, str(file))
    except SettingsError as error:
        tell(f"{error} Until that is mended, every file in its folder is excluded.")
        return replace(found, off=f"{file} cannot be used")
    if others := [name for name in values if name not in _ALLOWED]:
        tell(ignored(others, str(file)))
    return replace(found, patterns=patterns) if settings.enabled else replace(found, off=f"{file} turns Foretype off")


def _values(file: Path) -> dict[str, object]:
    try:
        # The file may be a link to a pipe or a device.
        if not file.is_file() or file.stat().st_size > _MAX_BYTES:
            raise SettingsError(f"{file} is not a file of at most {_MAX_BYTES:,} bytes.")
        return tomllib.loads(file.read_text("utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise SettingsError(f"Could not read {file} as UTF-8 TOML: {error}.") from error


def ignored(names: Collection[str], source: str) -> str:
    """The notice for settings that a project may not set."""
    listed = ", ".join(map(repr, names))[:200]
    return (
        f"Ignored {listed} in {source}: a project can only set `exclude`, or `enabled = false`. "
        "Other settings go in your own config.toml."
    )
