"""OpenAI's HumanEval infilling sets, by exact match. No code from them is run."""

import gzip
import json
from pathlib import Path

from msgspec.structs import replace
from tqdm import tqdm

from benchmarks.quality.shares import difference, share
from foretype.completion.inline import Completer
from foretype.completion.types import Suggestion
from foretype.engine.interface import Engine
from foretype.evaluation.scores import table
from foretype.settings import Settings
from foretype.workspace.document import Position
from foretype.workspace.index import Indexer
from foretype.workspace.tabs import Workspace

_URI = "untitled:solution.py"


async def report(engine: Engine, settings: Settings, data: Path, every: int) -> str:
    with gzip.open(data, "rt", encoding="utf-8") as lines:
        tasks = [json.loads(line) for line in lines][::every]
    asked, typed = [], {"anchored": [], "standard": []}
    for task in tqdm(tasks, unit="task", disable=None):
        asked.append(await _is_right(engine, settings, task, half_typed=False))
        for layout, results in typed.items():
            results.append(await _is_right(engine, replace(settings, layout=layout), task, half_typed=True))
    return table(
        [
            [f"{data.name.partition('.')[0]}, {len(tasks):,} tasks", "Exact match"],
            ["Asked for at the gap", share(asked)],
            ["Half of a line typed, anchored layout", share(typed["anchored"])],
            ["Half of a line typed, standard layout", share(typed["standard"])],
            ["Anchored less standard", difference(typed["anchored"], typed["standard"])],
        ]
    )


async def _is_right(engine: Engine, settings: Settings, task: dict[str, str], *, half_typed: bool) -> bool:
    missing = task["canonical_solution"].removesuffix("\n")
    after = task["canonical_solution"][len(missing) :] + task["suffix"]
    first = missing.partition("\n")[0]
    cut = len(first) - len(first.lstrip()) // 2 if half_typed else 0
    workspace = Workspace()
    lines = settings.block_lines if "\n" in missing else 1
    completer = Completer(Indexer(workspace), engine, replace(settings, block_lines=lines, confidence=0))

    def place_after(before: str):
        workspace.open(_URI, "python", before + after)
        return completer.place(_URI, Position(before.count("\n"), len(before.rpartition("\n")[2])))

    # As when a user arrives at the gap: the anchor is dropped there, and stays while they type.
    found = await completer.alternatives(place := place_after(task["prompt"]), 1)
    if half_typed:
        found = [await completer.suggest(place := place_after(task["prompt"] + missing[:cut]))]
    completer.close()
    suggestion = found[0] if isinstance(found, list) else found
    got = suggestion.line_at(place) if isinstance(suggestion, Suggestion) else place.before + place.after
    return got.strip() == (place.before + missing[cut:] + place.after).strip()
