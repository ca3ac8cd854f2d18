"""What git ignores. Paths are written as `Location.file` is, and a folder's ends in `/`."""

import codecs
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from foretype.workspace.git import Repository
from foretype.workspace.paths import Stamp, contents_of, folders_above, on_disk, stamp_of
from foretype.workspace.patterns import Pattern

IGNORED = "git ignores it"
UNANSWERED = "git has not yet said whether it ignores it"
_FILES_KEPT = 4096
# git matches bytes, and this encoding has one character for each.
_BYTES = "latin-1"
_INSTALLED = re.compile(
    r"""(^|/)((site|dist)-packages|lib/python3[.\d]*|node_modules|bower_components|\.yarn|vendor|gems|Pods|_?deps
    |pkg/mod|\.cargo|\.rustup|\.pub-cache|Cellar)/""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Ignored:
    """What is ignored in one folder."""

    # The repository's root, or the project's folder where there is no repository.
    top: str
    repository: Repository | None = None
    # Each file's rules with the folder that they start from. Of both, the strongest come first.
    rules: tuple[tuple[str, tuple[Pattern, ...]], ...] = ()
    # No rule can bring back what is in an ignored folder.
    everything: bool = False

    def has(self, path: str) -> bool:
        """Whether an entry of the folder is ignored. git never ignores what it tracks."""
        return self.matches(path) and not self.tracks(path)

    def tracks(self, path: str) -> bool:
        return bool(self.repository and self.repository.tracks(path))

    def matches(self, path: str) -> bool:
        for folder, rules in self.rules:
            relative = path.removeprefix(folder).removesuffix("/").encode(errors="surrogateescape").decode(_BYTES)
            lowered = relative.lower()
            for rule in rules:
                if rule.clue in lowered and rule.matches(relative, path.endswith("/")):
                    return rule.ignores
        return self.everything

    def with_rules(self, file: Path, folder: str) -> "Ignored":
        if not (stamp := stamp_of(file)):
            return self
        rules = _read(file, stamp, bool(self.repository and self.repository.ignores_case))
        return replace(self, rules=((folder, rules), *self.rules))


class Git:
    """The repositories that have been met. All else is read from the disk as it is now."""

    def __init__(self) -> None:
        self._repositories: dict[str, Repository] = {}

    def private(self, files: Iterable[str], roots: Collection[str]) -> dict[str, str]:
        """The files that git ignores or may ignore, each with a reason. Those of installed packages are public."""
        above = {file: folders for file in files if (folders := folders_above(file))}
        repositories = [self._repository(folder) for folder in set().union(*above.values())]
        silent = {repository.top for repository in repositories if repository and not repository.has_answered()}
        known: dict[str, Ignored | None] = {}
        reasons = {}
        for file, folders in above.items():
            if not silent.isdisjoint(folders):
                reasons[file] = UNANSWERED
                continue
            ignored = self.ignored_in(folders[-1], roots, known)
            if ignored and not _INSTALLED.search(file.removeprefix(ignored.top)) and ignored.has(file):
                reasons[file] = IGNORED
        return reasons

    def catch_up(self, *folders: str) -> Iterator[None]:
        """Steps that wait for git, so that `enter` need not."""
        for repository in filter(None, map(self._repository, folders)):
            while not repository.is_fresh():
                yield

    def ignored_in(self, folder: str, roots: Collection[str], known: dict[str, Ignored | None]) -> Ignored | None:
        """None outside repositories and `roots`. `known` keeps the folders on the way for the next call."""
        ignored = None
        for each in (*folders_above(folder), folder):
            if each not in known:
                known[each] = self.enter(ignored, each, is_root=each in roots)
            ignored = known[each]
        return ignored

    def enter(self, outer: Ignored | None, folder: str, *, is_root: bool = False) -> Ignored | None:
        if repository := self._repository(folder):
            ignored = Ignored(folder, repository)
            for file in repository.ignore_files:
                ignored = ignored.with_rules(file, folder)
        elif outer and not outer.matches(folder):
            ignored = outer
        elif is_root:
            # Whoever opens an ignored folder as a project means its files.
            ignored = Ignored(folder, outer.repository if outer else None)
        else:
            return outer and replace(outer, rules=(), everything=True)
        return ignored.with_rules(Path(on_disk(f"{folder}.gitignore")), folder)

    def _repository(self, folder: str) -> Repository | None:
        """git is run only where there is a `.git`, since macOS may answer by offering to install it."""
        if not stamp_of(f"{folder}.git"):
            return None
        if folder not in self._repositories:
            self._repositories[folder] = Repository(folder)
        self._repositories[folder].refresh()
        return self._repositories[folder]


@lru_cache(_FILES_KEPT)
def _read(file: Path, _: Stamp, ignores_case: bool) -> tuple[Pattern, ...]:
    lines = contents_of(file).removeprefix(codecs.BOM_UTF8).splitlines()
    trimmed = (re.sub(rb"(\\.)| +$", rb"\1", line) if line.endswith(b" ") else line for line in reversed(lines))
    return tuple(Pattern(line.decode(_BYTES), ignores_case) for line in trimmed if line and not line.startswith(b"#"))
