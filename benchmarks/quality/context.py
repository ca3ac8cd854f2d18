"""Compares ways of choosing context, at the same cursors and with the same budget."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace
from tqdm import tqdm

from benchmarks.quality.cursors import Cursor
from benchmarks.quality.shares import difference, ratio, share
from benchmarks.quality.trial import outcomes
from foretype.engine.interface import Engine
from foretype.evaluation.table import table
from foretype.settings import Settings


def without(settings: Settings, *sources: str) -> Settings:
    return replace(settings, sources=tuple(name for name in settings.sources if name not in sources))


async def compared(engine: Engine, cursors: Sequence[Cursor], setups: Mapping[str, Settings]) -> str:
    """The first setup is set against each of the others."""
    rows, first = [], None
    for name, settings in tqdm(setups.items(), unit="setup", disable=None):
        results = await outcomes(engine, cursors, replace(settings, block_lines=1))
        exact, reached, names = map(list, zip(*results, strict=True))
        rows.append([name, share(exact), "", "", share(reached, names), ""])
        if first:
            rows[-1][2:4] = difference(first[0], exact), ratio(first[0], exact)
            rows[-1][5] = difference(first[1], reached, names)
        first = first or (exact, reached)
    heading = [
        f"{len(cursors)} cursors",
        "Rest of line right",
        "Lead",
        "Ratio",
        f"Names reached, of {sum(names)}",
        "Lead",
    ]
    return table([heading, *rows])
