"""Where words occur. A posting is one number: a word's hash, then a file's number, then a row."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from foretype.workspace.excerpt import LONGEST_QUOTED_LINE, pages

Postings = NDArray[np.int64]

ROW_BITS = FILE_BITS = 16
_SPOT_BITS = FILE_BITS + ROW_BITS
WORD = re.compile(r"[^\W\d]\w+")
_WORD_OR_BREAK = re.compile(rf"{WORD.pattern}|\n")
# Parsing every file would take too long. This pattern finds the files worth parsing for a name.
_DECLARED = re.compile(
    r"""\n(?:
        [ \t]{0,8}(?:[a-z]+[ ]){0,4}(?:class|struct|enum|interface|trait|type|record|object|module|\#define)[ ]
      | [ \t]{0,8}(?:[\w<>\[\],:]+[ *&]+){1,5}(?:\w+[.:]+)*   # after a keyword or a type
      | \}[ ]                                                 # after a typedef's body
      |                                                       # at the margin
    )(\w+)(?=[ ]?[({<:;\n]|[ ][=\w])""",
    re.VERBOSE,
)
# A window may reach this far below its row, and must not spill into the next file's number.
_MOST_ROWS = (1 << ROW_BITS) - 200
# The postings in one shard are few enough to sort between two keys.
SHARD = 600_000


def declaration_of(name: str) -> str:
    """The word under which the places that may declare `name` are posted."""
    return f"{name} "


def post(lines: Sequence[str], file: int) -> Iterator[Postings]:
    """The postings of a file's lines, in steps of under a millisecond."""
    for page in pages(map(len, lines[:_MOST_ROWS])):
        short = [line if len(line) <= LONGEST_QUOTED_LINE else "" for line in lines[page.start : page.stop]]
        text = "\n".join(("", *short, ""))
        hashes = _hashes(_WORD_OR_BREAK.findall(text))
        breaks = hashes == hashes[0]
        spots = (file << ROW_BITS) + page.start - 1 + breaks.cumsum()
        declared = _hashes([declaration_of(name) for name in set(_DECLARED.findall(text))])
        yield np.concatenate(((hashes | spots)[~breaks], declared | file << ROW_BITS))


def file_of(postings: Postings) -> Postings:
    return postings >> ROW_BITS & (1 << FILE_BITS) - 1


def row_of(postings: Postings) -> Postings:
    return postings & (1 << ROW_BITS) - 1


def find(shards: Sequence[Postings], words: Sequence[str], most: int) -> Iterator[tuple[str, Postings]]:
    """The spots of each word, as file and row in one number. The rarest come first, up to `most` spots in all."""
    if not shards or not words:
        return
    hashes = _hashes(words)
    limits = np.column_stack((hashes, hashes | (1 << _SPOT_BITS) - 1))
    starts, stops = np.array([shard.searchsorted(limits) for shard in shards]).transpose(2, 0, 1)
    counts = (stops - starts).sum(axis=0)
    order = counts.argsort(kind="stable")
    for index in order[(counts[order] > 0) & (counts[order].cumsum() <= most)]:
        spans = zip(shards, starts[:, index].tolist(), stops[:, index].tolist(), strict=True)
        found = np.concatenate([shard[start:stop] for shard, start, stop in spans if start < stop])
        yield words[index], found & (1 << _SPOT_BITS) - 1


class Shards:
    """The postings of many files, in sorted arrays that are each quick to rebuild."""

    def __init__(self) -> None:
        self.arrays: list[Postings] = []
        self._shard_of: dict[int, int] = {}

    def __len__(self) -> int:
        return sum(map(len, self.arrays))

    def add(self, files: Mapping[int, Sequence[Postings]]) -> None:
        new = [postings for steps in files.values() for postings in steps]
        room = SHARD - sum(map(len, new))
        index = next((index for index, shard in enumerate(self.arrays) if len(shard) <= room), len(self.arrays))
        merged = np.concatenate((np.zeros(0, np.int64), *self.arrays[index : index + 1], *new))
        merged.sort()
        self.arrays[index : index + 1] = [merged]
        self._shard_of |= dict.fromkeys(files, index)

    def remove(self, files: Sequence[int]) -> Iterator[None]:
        stays = np.ones(1 << FILE_BITS, np.bool_)
        stays[files] = False
        for index in {self._shard_of.pop(file) for file in files if file in self._shard_of}:
            self.arrays[index] = self.arrays[index][stays[file_of(self.arrays[index])]]
            yield


def _hashes(words: Sequence[str]) -> Postings:
    return np.fromiter(map(hash, words), np.int64, len(words)) << _SPOT_BITS
