"""What git ignores, as gitignore(5) defines it. Paths are written as `Location.file` is, and a folder's ends in `/`.

The patterns are matched here, because an open file needs its answer at once, and git may not be installed.
pathspec and ripgrep's matcher each differ from git: neither knows `[[:punct:]]`, for one.
"""

import codecs
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from foretype.workspace.git import Repository, content_stamp
from foretype.workspace.paths import folders_above, on_disk, stamp_of

_FILES_KEPT = 4096
_TOKEN = re.compile(
    rb"""(?P<folders>(?<![^/])\*{2,}/) | (?P<rest>(?<![^/])\*{2,}$) | (?P<name>\*+) | (?P<one>\?)
    | (?P<set>\[[!^]?+\]?+(?:\[:\w*:\]|\\.|[^]\\])*+\]) | (?P<broken>\[|\\$) | \\?(?P<literal>.)""",
    re.VERBOSE,
)
_WILDCARDS = {"folders": rb"(?:.*/)?", "rest": rb".*", "name": rb"[^/]*", "one": rb"[^/]", "broken": rb"(?!)"}
_IN_A_SET = re.compile(rb"\[:(\w*):\]|\\?(.)(?:-\\?(.))?")
_CLASSES = {
    b"alnum": rb"0-9A-Za-z",
    b"alpha": rb"A-Za-z",
    b"blank": rb" \t",
    b"cntrl": rb"\x00-\x1f\x7f",
    b"digit": rb"0-9",
    b"graph": rb"!-~",
    b"lower": rb"a-z",
    b"print": rb" -~",
    b"punct": rb"!-/:-@\[-`{-~",
    b"space": rb" \t\n\r",
    b"upper": rb"A-Z",
    b"xdigit": rb"0-9A-Fa-f",
}


class _Rule:
    def __init__(self, line: bytes, ignores_case: bool) -> None:
        self.ignores, self._folders_only = not line.startswith(b"!"), line.endswith(b"/")
        glob = line.removeprefix(b"!").removesuffix(b"/")
        self._anchored, self._glob = b"/" in glob, glob.removeprefix(b"/")
        self._flags = re.DOTALL | (re.IGNORECASE if ignores_case else 0)
        # Every match has this text, so most rules are never compiled. Compiling hundreds would delay a key.
        self.clue = max(re.split(rb"\*+/?|\?|[\[\\].*", self._glob.lower()), key=len)

    def matches(self, path: bytes, is_folder: bool) -> bool:
        subject = path if self._anchored else path.rpartition(b"/")[2]
        return (is_folder or not self._folders_only) and bool(self._regex.fullmatch(subject))

    @cached_property
    def _regex(self) -> re.Pattern[bytes]:
        return re.compile(_TOKEN.sub(_translated, self._glob), self._flags)


@dataclass(frozen=True)
class Ignored:
    """What is ignored in one folder."""

    # The repository's root, or the project's folder where there is no repository.
    top: str
    repository: Repository | None = None
    # Each file's rules with the folder that they start from. Of both, the strongest come first.
    rules: tuple[tuple[str, tuple[_Rule, ...]], ...] = ()
    # No rule can bring back what is in an ignored folder.
    everything: bool = False

    def has(self, path: str) -> bool:
        """Of an entry in the folder. git never ignores what it tracks."""
        return self.matches(path) and not self.tracks(path)

    def tracks(self, path: str) -> bool:
        return bool(self.repository and self.repository.tracks(path))

    def matches(self, path: str) -> bool:
        for folder, rules in self.rules:
            relative = path.removeprefix(folder).removesuffix("/").encode(errors="surrogateescape")
            lowered = relative.lower()
            for rule in rules:
                if rule.clue in lowered and rule.matches(relative, path.endswith("/")):
                    return rule.ignores
        return self.everything

    def with_rules(self, file: Path, folder: str) -> "Ignored":
        if not (stamp := content_stamp(file)):
            return self
        rules = _read(file, stamp, bool(self.repository and self.repository.ignores_case))
        return replace(self, rules=((folder, rules), *self.rules))


class Git:
    """The repositories that have been met. All else is read from the disk as it is now."""

    def __init__(self) -> None:
        self._repositories: dict[str, Repository] = {}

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
        if not stamp_of(f"{folder}.git"):
            return None
        if folder not in self._repositories:
            self._repositories[folder] = Repository(folder)
        self._repositories[folder].refresh()
        return self._repositories[folder]


@lru_cache(_FILES_KEPT)
def _read(file: Path, _stamp: object, ignores_case: bool) -> tuple[_Rule, ...]:
    with suppress(OSError):
        lines = file.read_bytes().removeprefix(codecs.BOM_UTF8).splitlines()
        trimmed = (re.sub(rb"(\\.)| +$", rb"\1", line) if line.endswith(b" ") else line for line in reversed(lines))
        return tuple(_Rule(line, ignores_case) for line in trimmed if line and not line.startswith(b"#"))
    return ()


def _translated(token: re.Match[bytes]) -> bytes:
    if token["set"]:
        return _character_set(token["set"][1:-1])
    return re.escape(token["literal"]) if token["literal"] else _WILDCARDS[str(token.lastgroup)]


def _character_set(inside: bytes) -> bytes:
    negated, members = inside.startswith((b"!", b"^")), b""
    for name, first, last in _IN_A_SET.findall(inside[negated:]):
        if not first and name not in _CLASSES:
            return _WILDCARDS["broken"]
        # Of a backward range, git matches the first end.
        members += b"%b-%b" % (re.escape(first), re.escape(max(first, last))) if first else _CLASSES[name]
    return b"(?!/)[%b%b]" % (b"^" * negated, members)
