"""Compares ways of choosing context, at the same cursors and with the same budget."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace
from tqdm import tqdm

from benchmarks.quality.cursors import Cursor
from benchmarks.quality.shares import difference, ratio, share
from benchmarks.quality.trial import outcomes
from foretype.engine.interface import Engine
from foretype.evaluation.scores import table
from foretype.settings import Settings

_FEWEST_FOR_A_RATIO = 60


def without(settings: Settings, *sources: str) -> Settings:
    return replace(settings, sources=tuple(name for name in settings.sources if name not in sources))


async def compared(engine: Engine, cursors: Sequence[Cursor], setups: Mapping[str, Settings]) -> str:
    """The first setup's lead is over each of the others."""
    rows, first = [], None
    for name, settings in tqdm(setups.items(), unit="setup", disable=None):
        results = await outcomes(engine, cursors, replace(settings, block_lines=1))
        exact, reached, names = map(list, zip(*results, strict=True))
        leads = (difference(first[0], exact), difference(first[1], reached, names)) if first else ("", "")
        rows.append([name, share(exact), leads[0], share(reached, names), leads[1]])
        if first and sum(exact) >= _FEWEST_FOR_A_RATIO:
            rows.append([f"Ratio to {name}", ratio(first[0], exact), "", "", ""])
        first = first or (exact, reached)
    return table([[f"{len(cursors)} cursors", "Rest of line right", "Lead", f"Of {sum(names)} names", "Lead"], *rows])
