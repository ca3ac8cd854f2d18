"""Holes: the lines that are taken out of a copy of a project, to be typed back."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from foretype.syntax.blocks import block_under
from foretype.syntax.indentation import depth, indent
from foretype.syntax.languages import Language, identify
from foretype.workspace.document import Document
from foretype.workspace.files import read_unredacted, source_files
from foretype.workspace.paths import Location
from foretype.workspace.privacy.exclusion import Exclusions

_TABS = 8
_LONGEST_BODY = 6
_LONGEST_LINE = 120
# Every fourth hole is a function's body.
_BODY_EVERY = 4
# The files that are read are enough for any sample, and keep a monorepo out of memory.
_MOST_FILES = 2000
FUNCTION = re.compile(r"\s*(?!(?:\W*else|if|elif|for|while|switch|with|catch|except|class)\b).*\w\s*(<.*>)?\(.*\)")


@dataclass(frozen=True)
class Hole:
    path: str
    before: str
    text: str
    after: str
    # Related files to have open, the most related last.
    tabs: Mapping[str, str]


def read_project(root: Path, seed: int, exclusions: Exclusions | None = None) -> dict[str, str]:
    paths = [path for path in source_files(root, exclusions) if identify("", path).is_code]
    sample = random.Random(seed).sample(paths, min(len(paths), _MOST_FILES))
    texts = {path: read_unredacted(root / path) for path in sorted(sample)}
    return {path: text for path, text in texts.items() if text and isinstance(text, str)}


def dig_holes(files: Mapping[str, str], count: int, seed: int) -> list[Hole]:
    """Holes of three lines or a function's body. There are fewer than `count` only if the project is too small."""
    choose, paths = random.Random(seed), list(files)
    holes: dict[tuple[str, int], Hole] = {}
    # Files are weighted by their lines, so that each line of the project is as likely as any other.
    sizes = [files[path].count("\n") + 1 for path in paths]
    for attempt in range(count * 2000 if paths else 0):
        [path] = choose.choices(paths, sizes)
        lines, language = files[path].split("\n"), identify("", path)
        start = choose.randrange(len(lines))
        wants_body = len(holes) % _BODY_EVERY == _BODY_EVERY - 1 and attempt < count * 1000
        stop = _end_of_body(lines, start, language) if wants_body else start + 3
        if start < stop <= len(lines) and _is_code(lines, start, stop, language):
            before = "\n".join((*lines[:start], indent(lines[start])))
            text, after = "\n".join(lines[start:stop]).lstrip(), "\n".join(("", *lines[stop:]))
            holes[path, start] = Hole(path, before, text, after, _related(path, before + after, files))
        if len(holes) == count:
            break
    return list(holes.values())


def _end_of_body(lines: Sequence[str], start: int, language: Language) -> int:
    """The row after the function's body that begins at `start`, or `start` if none does."""
    if not start or not FUNCTION.match(header := lines[start - 1]):
        return start
    outside = (row for row in range(start, len(lines)) if lines[row].strip() and depth(lines[row]) <= depth(header))
    stop = next(outside, len(lines))
    while stop > start and not lines[stop - 1].strip():
        stop -= 1
    return stop if stop - start <= _LONGEST_BODY and block_under(language, lines[:start], lines[stop:]) else start


def _is_code(lines: Sequence[str], start: int, stop: int, language: Language) -> bool:
    in_docstring = sum(line.count('"""') for line in lines[:start]) % 2
    prose = (language.comment.start, "/*", "*", '"""')
    typed = lines[start:stop]
    return (
        not in_docstring
        and all(line.strip() and len(line) <= _LONGEST_LINE and not line.lstrip().startswith(prose) for line in typed)
        and bool(re.search(r"\b[^\W\d]{2}", typed[0]))
        # Typed a key at a time, a secret would reach the model before it could be known for one.
        and not any(map(Document(Location.named(""), language, "\n".join(lines)).has_secret, range(start, stop)))
    )


def _related(path: str, text: str, files: Mapping[str, str]) -> dict[str, str]:
    """The tabs for a file: those that it names, then those beside it. The removed text has no say."""
    words, here = set(re.findall(r"[\w-]+", text)), PurePosixPath(path)

    def closeness(other: str) -> tuple[bool, bool, bool]:
        there = PurePosixPath(other)
        return there.stem in words, there.parent == here.parent, there.suffix == here.suffix

    return {other: files[other] for other in sorted((p for p in files if p != path), key=closeness)[-_TABS:]}


@contextmanager
def copy_of(project: Mapping[str, str]) -> Iterator[Path]:
    with TemporaryDirectory(prefix="foretype-") as scratch:
        root = Path(scratch) / "project"
        for path, text in project.items():
            _write(root / path, text)
        yield root


@contextmanager
def with_hole(root: Path, hole: Hole) -> Iterator[None]:
    """The hole's text must be missing from the disk too, or the index would give it away."""
    whole = (path := root / hole.path).read_bytes()
    _write(path, hole.before + hole.after)
    yield
    path.write_bytes(whole)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
