"""Types real lines half way, has a scripted model say the true rest, and checks what accepting makes of them.

python -m benchmarks.round_trip FOLDER... [--lines 20000] [--seed 0]
"""

import argparse
import asyncio
import random
import re
from collections import Counter, defaultdict
from pathlib import Path

from foretype.evaluation.scores import table
from foretype.syntax.languages import identify
from tests.round_trip import Outcome, last_column, round_trip


def files_by_language(folders: list[Path]) -> dict[str, list[Path]]:
    found = defaultdict(list)
    for path in sorted(path for folder in folders for path in folder.rglob("*")):
        if (language := identify("", path.name)).endings and path.is_file() and 200 < path.stat().st_size < 200_000:
            found[language.name].append(path)
    return found


async def report(folders: list[Path], lines: int, seed: int) -> str:
    files, choose, counts = files_by_language(folders), random.Random(seed), defaultdict(Counter)
    done = 0
    while done < lines:
        # A language with few files gets few turns, or the same lines would come again and again.
        [language] = choose.choices(list(files), [min(len(paths), 10) for paths in files.values()])
        path = choose.choice(files[language])
        text = path.read_text("utf-8-sig", errors="replace").split("\n")
        row = choose.randrange(len(text))
        if len(text[row]) > 1000 or last_column(text[row]) < 0 or re.search("[\0\ufffd]", text[row]):
            continue
        trip = await round_trip(path.name, text, row, choose.randint(0, last_column(text[row])))
        counts[language][trip.outcome] += 1
        counts["all"][trip.outcome] += 1
        done += 1
        if trip.outcome is not Outcome.RIGHT:
            print(
                f"{trip.outcome.value} {path}:{row + 1} {trip.remark}\n  {trip.typed}\n  {text[row]}\n  {trip.result}"
            )
    rows = [[name, *(str(count[outcome]) for outcome in Outcome)] for name, count in sorted(counts.items())]
    return table([[f"{len(counts) - 1} languages", *(outcome.value for outcome in Outcome)], *rows])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--lines", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    print(asyncio.run(report(**vars(parser.parse_args()))))
