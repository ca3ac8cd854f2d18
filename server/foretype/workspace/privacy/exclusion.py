"""Patterns, as in `.gitignore`, of the files that a user or a project excludes."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath

from foretype.settings import Settings, SettingsError
from foretype.workspace.gitignore import Git, Ignored
from foretype.workspace.paths import Stamp, aliases_of, folders_above, in_utf8, on_disk, stamp_of
from foretype.workspace.privacy.secret_files import is_secret

NAME = ".foretype.toml"
MAX_BYTES = 100_000
_ALLOWED = ("enabled", "exclude")
SECRET = "files with such names hold secrets"
_SETTING = "the `exclude` setting"
_REASONS_KEPT = 1024
_FROM_THE_ROOT = re.compile(r"(!?)((?:~?/|[A-Za-z]:/).*)")
_INSTALLED = re.compile(
    r"""(^|/)((site|dist)-packages|lib/python3[.\d]*|node_modules|bower_components|\.yarn|vendor|gems|Pods|_?deps
    |pkg/mod|\.cargo|\.rustup|\.pub-cache|Cellar)/""",
    re.VERBOSE,
)


class Patterns:
    """Case and Unicode's ways of writing one letter make no difference, as on macOS."""

    def __init__(self, patterns: Iterable[str], source: str) -> None:
        # It would delay the reply to `initialize`.
        from pathspec import GitIgnoreSpec

        self._source = source
        self._patterns = [pattern.strip() for pattern in patterns if pattern.strip()]
        for pattern in self._patterns:
            # git would take `src\keys` for `srckeys`, and match nothing with `./keys`.
            if re.search(r"\\[^\W_]", pattern):
                raise SettingsError(f"Bad pattern `{pattern}` in {source}. Write / between folders, on Windows too.")
        try:
            self._spec = GitIgnoreSpec.from_lines(_folded(re.sub(r"^(!?)\./", r"\1/", each)) for each in self._patterns)
        except (ValueError, re.error) as error:
            raise SettingsError(f"Bad pattern in {source}: {error}. Write it as in .gitignore.") from error

    def reason(self, path: str) -> str:
        """Empty unless the path is excluded. A folder's ends in `/`."""
        result = self._spec.check_file(_folded(path))
        if not result.include or result.index is None:
            return ""
        return f"it matches `{self._patterns[result.index]}` in {self._source}"


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.lower())


@dataclass(frozen=True)
class ProjectSettings:
    patterns: Patterns | None = None
    # Why all of its folder is excluded, if it is.
    off: str = ""

    def reason(self, path: str) -> str:
        return self.patterns.reason(path) if self.patterns else self.off


def read(file: Path, tell: Callable[[str], None]) -> ProjectSettings:
    """One that cannot be read may have been meant to exclude anything, so it excludes everything."""
    try:
        values = _values(file)
        settings = Settings().overridden({name: values[name] for name in _ALLOWED if name in values}, str(file))
        patterns = Patterns(settings.exclude, str(file))
    except SettingsError as error:
        tell(f"{error} Until that is mended, every file in its folder is excluded.")
        return ProjectSettings(off=f"{file} cannot be used")
    if others := [name for name in values if name not in _ALLOWED]:
        tell(ignored(others, str(file)))
    return ProjectSettings(patterns) if settings.enabled else ProjectSettings(off=f"{file} turns Foretype off")


def ignored(names: Collection[str], source: str) -> str:
    listed = ", ".join(map(repr, names))[:200]
    return (
        f"Ignored {listed} in {source}: a project can only set `exclude`, or `enabled = false`. "
        "Other settings go in your own config.toml."
    )


def _values(file: Path) -> dict[str, object]:
    try:
        # It may be a link to a pipe or a device.
        if not file.is_file() or file.stat().st_size > MAX_BYTES:
            raise SettingsError(f"{file} is not a file of at most {MAX_BYTES:,} bytes.")
        return tomllib.loads(file.read_text("utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise SettingsError(f"Could not read {file} as UTF-8 TOML: {error}.") from error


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
        if (known := self._folders.get(folder)) and known.stamp != stamp_of(folder + NAME):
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
            stamp = stamp_of(file := folder + NAME)
            settings = read(Path(on_disk(file)), self._tell) if stamp else None
            self._folders[folder] = _Folder(bool(stamp_of(f"{folder}.git")), stamp, settings)
        return self._folders[folder]


def _absolute_forms(patterns: Iterable[str]) -> Iterator[str]:
    """Of those that may start at the disk's root or at home. Links on the way there are followed too."""
    for match in filter(None, map(_FROM_THE_ROOT.fullmatch, map(str.strip, patterns))):
        uri = Path(match[2]).expanduser().absolute().as_uri()
        yield from (match[1] + alias for alias in aliases_of(uri))
