"""Draws the distribution of waits."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from foretype.evaluation.scores import Scored


def draw_waits(scored: dict[str, list[Scored]], path: Path) -> None:
    figure = Figure(figsize=(7.5, 3.4), layout="constrained")
    axes = figure.subplots()
    for (name, takes), colour in zip(scored.items(), ("#0b6bcb", "#d9730d"), strict=True):
        waits = np.concatenate([take.waits for take in takes])
        axes.ecdf(waits.clip(0.5), label=f"{name}: mean {waits.mean():.1f} ms", color=colour, linewidth=2)
    axes.set(xscale="log", xlim=(0.5, 2000), xlabel="Wait (ms)", ylabel="Keys answered by then")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(path, dpi=130)
