"""Which words stand on which lines of the project, kept in step with the tabs and the disk. It holds only hashes.

A search gives only rows, which are then read from a redacted document. So closed files are hashed as they are:
redacting them first would make indexing nearly three times as slow.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from pathlib import Path

import numpy as np

from foretype.background import BackgroundTask, TimeSlicer
from foretype.syntax.languages import Language, identify
from foretype.workspace.document import Document
from foretype.workspace.excerpt import is_large, read_lines
from foretype.workspace.files import read_unredacted
from foretype.workspace.paths import Stamp, on_disk, stamp_of
from foretype.workspace.place import Place
from foretype.workspace.postings import FILE_BITS, ROW_BITS, SHARD, Postings, Shards, file_of, find, post, row_of
from foretype.workspace.project import MAX_LISTED, Project, distance
from foretype.workspace.tabs import MAX_NEIGHBOURS, Workspace

MAX_FILES = 50_000
# Each word takes eight bytes, so the index stays under 240 MB.
MAX_WORDS = 30_000_000
_FILES_PER_MERGE = 2000
# The first file numbers are kept for open documents.
_BUFFERS = MAX_NEIGHBOURS + 1
# Lines typed in a row are in the prompt anyway, so this many need not be indexed.
_TYPED_LINES = 20
# The disk is looked at only while the user is at work, and for at most this share of the time.
_DUTY = 0.05
_SHORTEST_REST = 1.0


class _Tab:
    """The postings of one open document."""

    def __init__(self, document: Document, row: int) -> None:
        self.document = document
        self.postings: Postings = np.zeros(0, np.int64)
        self._first_row = self._row = row
        self._version, self._length = document.revision_around(row), len(document)

    def follow(self, row: int) -> bool:
        """False if the document must be read again. Typing on down a long file only moves the lines below."""
        if (version := self.document.revision_around(row)) == self._version:
            return True
        added = len(self.document) - self._length
        if not (0 < added == row - self._row and self._first_row >= 0 and row - self._first_row <= _TYPED_LINES):
            return False
        self.postings = self.postings + added * (row_of(self.postings) > self._row)
        self._version, self._length, self._row = version, len(self.document), row
        return True


class Index:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._shards = Shards()
        self._numbers: dict[str, int] = {}
        self._stamps: dict[str, Stamp] = {}
        self._free = list(reversed(range(_BUFFERS, _BUFFERS + MAX_FILES)))
        self._files = [""] * (1 << FILE_BITS)
        self._families = np.zeros(1 << FILE_BITS, np.int64)
        self._buffers: dict[int, _Tab] = {}
        # The revision goes up whenever what is on the disk gives other results.
        self.revision = 0
        # What to tell the user, if the project is too large.
        self.notice = ""

    def __len__(self) -> int:
        return sum(map(len, self._arrays()))

    def file(self, number: int) -> str:
        return self._files[number]

    def buffer_number(self, file: str) -> int | None:
        return next((number for number in self._buffers if self._files[number] == file), None)

    def find(self, words: Sequence[str], language: Language, most: int) -> Iterator[tuple[str, Postings]]:
        """The spots of the rarest words, in that language's family. See `postings.find`."""
        wanted = self._families == hash(language.family)
        opened = (self._files[number] for number in self._buffers)
        wanted[[self._numbers[file] for file in opened if file in self._numbers]] = False
        for word, spots in find(self._arrays(), words, most):
            if (spots := spots[wanted[file_of(spots)]]).size:
                yield word, spots

    def follow_buffers(self, place: Place) -> Iterator[None]:
        """Read this buffer and its neighbours, where they have changed. It is safe to stop after any step."""
        workspace, uri = self.project.workspace, place.location.uri
        tabs = [tab for tab in (workspace.document(uri), *workspace.neighbours(uri)) if tab and not is_large(tab)]
        self._buffers = {number: held for number, held in self._buffers.items() if held.document in tabs}
        for tab in sorted(tabs, key=len):
            row = place.line if tab.location.uri == uri else -1
            if (number := self.buffer_number(tab.location.file)) is not None and self._buffers[number].follow(row):
                continue
            held = _Tab(tab, row)
            steps = [held.postings]
            for postings in post((yield from read_lines(tab)), 0):
                steps.append(postings)
                yield
            if (number := self.buffer_number(tab.location.file)) is None:
                number = min(set(range(_BUFFERS + 1)) - self._buffers.keys())
            if number < _BUFFERS:
                self._name(number, tab.location.file, tab.language)
                held.postings = np.sort(np.concatenate(steps) | number << ROW_BITS)
                self._buffers[number] = held

    def follow_disk(self, near: str) -> Iterator[None]:
        """Read the files that are new or changed, those nearest to `near` first. Run one at a time, to its end."""
        yield from self.project.list_files()
        stale = []
        for file, stamp in self._stamps.items():
            if file not in self.project.listed or stamp_of(file) != stamp:
                stale.append(file)
            yield
        yield from self._forget(stale)
        # Files wait in a heap for each distance, since sorting a large folder is one long step.
        by_distance: dict[int, list[str]] = {}
        for file in list(self.project.listed):
            if file not in self._stamps:
                heappush(by_distance.setdefault(distance(file, near), []), file)
            yield
        for _, heap in sorted(by_distance.items()):
            yield from self._read(heappop(heap) for _ in range(len(heap)))
        left_out = len(self.project.listed) - len(self._stamps)
        self.notice = _too_large(len(self._stamps), left_out) if left_out and self._is_full(0) else ""

    def _forget(self, files: Sequence[str]) -> Iterator[None]:
        numbers = []
        for file in files:
            numbers.append(self._numbers.pop(file))
            self._families[numbers[-1]] = 0
            del self._stamps[file]
            yield
        yield from self._shards.remove(numbers)
        self._free += numbers
        self.revision += bool(files)

    def _read(self, files: Iterable[str]) -> Iterator[None]:
        pending: dict[int, list[Postings]] = {}
        size = 0
        for file in files:
            if self._is_full(size):
                break
            yield
            if not (stamp := stamp_of(file)) or self.project.workspace.why_no_context_from(file):
                continue
            number = self._numbers[file] = self._free.pop()
            self._stamps[file], pending[number] = stamp, []
            self._name(number, file, identify("", file))
            text = read_unredacted(Path(on_disk(file)))
            for postings in post(text.split("\n") if isinstance(text, str) else (), number):
                pending[number].append(postings)
                size += len(postings)
                yield
            if size >= SHARD * 0.9 or len(pending) == _FILES_PER_MERGE:
                self._add(pending)
                pending, size = {}, 0
        self._add(pending)

    def _add(self, files: dict[int, list[Postings]]) -> None:
        if files:
            self._shards.add(files)
            self.revision += 1

    def _is_full(self, pending: int) -> bool:
        return not self._free or len(self._shards) + pending >= MAX_WORDS

    def _name(self, number: int, file: str, language: Language) -> None:
        self._files[number], self._families[number] = file, hash(language.family)

    def _arrays(self) -> list[Postings]:
        return [*self._shards.arrays, *(held.postings for held in self._buffers.values())]


def _too_large(indexed: int, left_out: int) -> str:
    more = " or more" if indexed + left_out >= MAX_LISTED else ""
    return (
        f"This project is too large to index whole. Snippets come from the open tabs and the {indexed:,} files nearest "
        f"to the one that you began in; {left_out:,}{more} are left out. Open a smaller folder, or add to `exclude`."
    )


class Indexer:
    """Keeps an index in step with the disk, in the time that keys leave free."""

    def __init__(self, workspace: Workspace, tell: Callable[[str], None] = lambda _: None) -> None:
        self.workspace, self.index = workspace, Index(Project(workspace))
        self.slicer, self._tell = TimeSlicer(), tell
        self._task = BackgroundTask()
        self._steps: Iterator[None] | None = None
        self._due = 0.0
        self._told = False

    def follow(self, near: str, *, now: bool = False) -> None:
        """Look the disk over, if that is due, starting near the file that the user is at work in."""
        if not self._task.running and (now or self._steps or time.monotonic() >= self._due):
            self._steps = self._steps or self.index.follow_disk(near)
            self._task.start(self._run(self._steps))

    async def caught_up(self, patience: float) -> None:
        await self._task.finished(patience)

    def stop(self) -> None:
        self._task.stop()

    async def _run(self, steps: Iterator[None]) -> None:
        started, revision = time.monotonic(), self.index.revision
        await self.slicer.run(steps)
        # Only a look that found nothing new shows what looking costs.
        cost = time.monotonic() - started if revision == self.index.revision else 0
        self._steps, self._due = None, time.monotonic() + max(cost / _DUTY, _SHORTEST_REST)
        if self.index.notice and not self._told:
            self._told = True
            self._tell(self.index.notice)
