"""From a replay's replies to figures (waits, keys saved, suggestions right), their intervals, and tables."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isnan, nan

import numpy as np

from foretype.evaluation.editor import steady_keys
from foretype.evaluation.replay import Take

# The keys that it costs to read a suggestion and accept it.
_ACCEPTING = 3
_RESAMPLES = 1000

# Each figure's name, heading and format.
FIGURES = {
    "mean_wait_ms": ("Mean wait per key (ms)", ".1f"),
    "median_wait_ms": ("Median wait (ms)", ".1f"),
    "p95_wait_ms": ("p95 wait (ms)", ".1f"),
    "first_suggestion_ms": ("First suggestion at a new place (ms)", ".0f"),
    "first_reply_ms": ("First reply there, empty ones included (ms)", ".0f"),
    "cpu_ms": ("CPU time per key (ms)", ".0f"),
    "keys_saved": ("Keys saved", ".1%"),
    "right": ("Suggestions right", ".1%"),
    "keys_with_a_suggestion": ("Keys with a suggestion", ".1%"),
    "mean_length": ("Mean length (characters)", ".1f"),
    "lines_right": ("Lines with their whole rest right", ".1%"),
    "blocks_right": ("Multi-line suggestions right", ".1%"),
    "keys": ("Keys", ".0f"),
    "first_suggestions": ("New places with a suggestion", ".0f"),
    "first_suggestions_right": ("New places with a right suggestion", ".0f"),
}
Figures = dict[str, float]
Interval = tuple[float, float]


@dataclass(frozen=True)
class Scored:
    """A take with its counts, which are kept because a bootstrap sums them a thousand times."""

    take: Take

    @cached_property
    def waits(self) -> list[float]:
        return [reply.seconds * 1000 for reply in self.take.replies[1:]]

    @cached_property
    def counts(self) -> Counter[str]:
        """Follows a user who accepts each suggestion that is wholly right and spares more keys than it costs."""
        hole, first = self.take.hole, self.take.replies[0]
        counts = Counter(keys=len(steady_keys(hole.text)), lines=hole.text.count("\n") + 1)
        counts.update(firsts=bool(first.text), first_microseconds=round(first.seconds * 1e6) * bool(first.text))
        counts["right_firsts"] = bool(first.text) and (hole.text + hole.after).startswith(first.text)
        counts["shown"] = sum(bool(reply.text) for reply in self.take.replies[1:])
        accepted_to, met, finished_lines = 0, set[str](), set[int]()
        for reply in self.take.replies:
            if not reply.text or reply.progress is None or not accepted_to <= reply.progress < len(hole.text):
                continue
            typed, truth = hole.text[: reply.progress], hole.text[reply.progress :] + hole.after
            right = truth.startswith(reply.text)
            # What is left of a suggestion while it is typed through is the same suggestion.
            if typed + reply.text not in met:
                met.add(typed + reply.text)
                block = "\n" in reply.text.strip()
                counts.update(met=1, right=right, length=len(reply.text), blocks=block, right_blocks=block and right)
            spared = len(steady_keys(hole.text[reply.progress :][: len(reply.text)]))
            if right and spared > _ACCEPTING:
                counts["saved"] += spared - _ACCEPTING
                accepted_to = reply.progress + len(reply.text)
                ended = reply.text.count("\n") + truth[len(reply.text) :].startswith("\n")
                finished_lines.update(range(typed.count("\n"), min(typed.count("\n") + ended, counts["lines"])))
        counts["right_lines"] = len(finished_lines)
        return counts


def figures(scored: Sequence[Scored]) -> Figures:
    waits = np.concatenate([each.waits for each in scored])
    total = sum((each.counts for each in scored), Counter[str]())

    def share(part: str, whole: str) -> float:
        return total[part] / total[whole] if total[whole] else nan

    return {
        "mean_wait_ms": float(waits.mean()),
        "median_wait_ms": float(np.median(waits)),
        "p95_wait_ms": float(np.percentile(waits, 95)),
        "first_suggestion_ms": share("first_microseconds", "firsts") / 1000,
        "first_reply_ms": float(np.mean([each.take.replies[0].seconds for each in scored])) * 1000,
        "cpu_ms": sum(each.take.cpu_seconds for each in scored) * 1000 / len(waits),
        "keys_saved": share("saved", "keys"),
        "right": share("right", "met"),
        "keys_with_a_suggestion": total["shown"] / len(waits),
        "mean_length": share("length", "met"),
        "lines_right": share("right_lines", "lines"),
        "blocks_right": share("right_blocks", "blocks"),
        "keys": len(waits),
        "first_suggestions": total["firsts"],
        "first_suggestions_right": total["right_firsts"],
    }


def paired_intervals(first: Sequence[Scored], second: Sequence[Scored]) -> dict[str, Interval]:
    """For each figure of `second` less that of `first`. Whole holes are resampled, since the keys in one are alike."""

    def differences(sample: list[int]) -> list[float]:
        one, other = (figures([side[index] for index in sample]) for side in (first, second))
        return [other[name] - one[name] for name in FIGURES]

    return dict(zip(FIGURES, bootstrap(differences, len(first)), strict=True))


def bootstrap(statistics: Callable[[list[int]], Sequence[float]], cases: int) -> Iterator[Interval]:
    """A 95% interval for each of the statistics, which are given the indexes of a resample of the cases."""
    samples = np.random.default_rng(0).integers(cases, size=(_RESAMPLES, cases)).tolist()
    for values in zip(*map(statistics, samples), strict=True):
        low, high = np.percentile([value for value in values if not isnan(value)] or [nan], (2.5, 97.5))
        yield float(low), float(high)


def figures_table(columns: Mapping[str, Figures], intervals: Mapping[str, Interval] | None = None) -> str:
    rows = [["", *columns, *(["Difference, 95% interval"] if intervals else [])]]
    for name in next(iter(columns.values())):
        heading, form = FIGURES[name]
        rows.append([heading, *(_number(column[name], form) for column in columns.values())])
        if intervals:
            low, high = intervals[name]
            rows[-1].append("" if isnan(low) or name == "keys" else f"{low:+{form}} to {high:+{form}}")
    return table(rows)


def table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(len(cell) for cell in (*column, "---")) for column in zip(*rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    lines = (
        [row[0].ljust(widths[0]), *(cell.rjust(width) for cell, width in zip(row[1:], widths[1:], strict=True))]
        for row in (rows[0], rule, *rows[1:])
    )
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _number(value: float, form: str) -> str:
    return "none" if isnan(value) else format(value, form)
