"""Figures side by side, as a Markdown table that also reads well in a terminal."""

from collections.abc import Mapping, Sequence
from math import isnan

from foretype.evaluation.scores import FIGURES, Figures


def figures_table(columns: Mapping[str, Figures], intervals: Mapping[str, tuple[float, float]] | None = None) -> str:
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
