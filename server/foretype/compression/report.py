"""The result of a compression, with what was kept and why."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from foretype.compression.budget import Reason, Selection
from foretype.compression.chunks import Chunk


@dataclass(frozen=True)
class Verdict:
    """What became of one chunk. Lines count from 1."""

    path: str
    name: str
    first_line: int
    last_line: int
    fate: Literal["whole", "trimmed", "dropped"]
    kept_lines: int
    # Why most of its kept lines were kept.
    reason: Reason | None
    # None if the model did not read the chunk.
    ami: float | None


@dataclass(frozen=True)
class Compressed:
    text: str
    # The counts are None if the input was seen to fit without counting.
    budget: int | None
    tokens: int | None
    input_tokens: int | None
    # The chunks that were kept, or that the model read, in the order of the input.
    chunks: tuple[Verdict, ...] = ()
    notes: tuple[str, ...] = ()


def verdicts(chunks: Sequence[Chunk], selection: Selection, amis: Mapping[Chunk, float]) -> Iterator[Verdict]:
    for chunk in chunks:
        listing, kept = chunk.listing, selection.kept[chunk.listing]
        rows = [row for row in chunk.rows if listing.lines[row].strip()]
        reasons = Counter(kept[row] for row in rows if row in kept)
        if rows and (reasons or chunk in amis):
            yield Verdict(
                listing.path,
                chunk.name,
                first_line=rows[0] + 1,
                last_line=rows[-1] + 1,
                fate="whole" if reasons.total() == len(rows) else "trimmed" if reasons else "dropped",
                kept_lines=reasons.total(),
                reason=max(reasons, key=reasons.__getitem__, default=None),
                ami=amis.get(chunk),
            )
