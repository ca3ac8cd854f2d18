"""`make bench`: prints the tables of docs/benchmarks.md. Run nothing else meanwhile."""

import argparse
import asyncio

from benchmarks import adaptation, batches, engines, overhead, pauses, remote, sharing, standins
from benchmarks.chart import draw_waits
from benchmarks.projects import PROJECTS
from benchmarks.race import calibrate, ours, race
from benchmarks.rivals import CopilotRecipe, InfillFirstToken, LlamaVim, starter
from foretype.engine.catalogue import CATALOGUE
from foretype.evaluation.replay import Typist
from foretype.evaluation.scores import figures, figures_table, paired_intervals, table

TINY = CATALOGUE["tiny"].path
# Another install of Foretype, if one is named.
EARLIER = {}


async def typing(projects, places):
    starters = {
        "Foretype": ours(TINY),
        **EARLIER,
        "llama.vim": starter(LlamaVim, TINY),
    }
    scored = await race(starters, projects, places, Typist())
    draw_waits({name: takes for name, takes in scored.items() if name not in EARLIER}, standins.BUILD / "waits.png")
    return compared(scored)


async def recipe(projects, places):
    starters = {"Foretype": ours(TINY), "Copilot's recipe": starter(CopilotRecipe, TINY)}
    return compared(await race(starters, projects, max(places // 3, 1), Typist()))


async def blocks(projects, places):
    return await pauses.report(TINY, projects, places * 2)


async def adapting(projects, places):
    return await adaptation.report(TINY, projects, max(places // 2, 1))


async def arrival(projects, places):
    """Few first replies hold a suggestion, so this part visits many places and types next to nothing."""
    starters = {"Foretype": ours(TINY), **EARLIER, "llama.vim": starter(LlamaVim, TINY)}
    return compared(await race(starters, projects, places * 3, Typist(seed=3), keys=1), only="first")


async def human(projects, places):
    starters = {"Foretype": ours(TINY), "llama.vim": starter(LlamaVim, TINY)}
    return compared(await race(starters, projects, max(places // 3, 1), Typist(human=True, seed=1)))


async def infill(projects, places):
    model = standins.with_infill(TINY)
    starters = {"Foretype": ours(model), "/infill, first token": starter(InfillFirstToken, model)}
    return compared(await race(starters, projects, max(places // 6, 1), Typist(seed=2)))


async def editors(projects, places):
    starters = {
        "Among five editors": sharing.among_others(TINY, 4),
        "Alone": ours(TINY),
        "Beside compression": sharing.beside_compression(TINY),
        "llama.vim, alone": starter(LlamaVim, TINY),
    }
    return compared(await race(starters, projects, max(places // 3, 1), Typist()))


async def typists(projects, places):
    scored = {str(count): await sharing.together(TINY, count, projects, max(places // 6, 1)) for count in (1, 2, 4)}
    return figures_table({count: figures(takes) for count, takes in scored.items()})


async def idle(projects, _):
    return table(await sharing.idle(TINY, projects[0]))


async def served(projects, places):
    return await remote.report(TINY, projects, max(places // 3, 1))


async def own(projects, _):
    return await overhead.report(projects[-1].fetch())


async def engine(*_):
    return await engines.report({"tiny": TINY, **{f"{size} shape": standins.qwen(size) for size in ("0.5b", "1.5b")}})


async def batch(*_):
    return batches.report({"tiny": TINY, "0.5b shape": standins.qwen("0.5b")})


def compared(scored, only=""):
    """The interval is for the first column less the second."""
    first, second, *_ = scored.values()
    columns = {name: {k: v for k, v in figures(takes).items() if only in k} for name, takes in scored.items()}
    return figures_table(columns, paired_intervals(second, first))


PARTS = {
    part.__name__: part
    for part in (
        typing,
        arrival,
        recipe,
        blocks,
        adapting,
        human,
        infill,
        editors,
        typists,
        idle,
        served,
        own,
        engine,
        batch,
    )
}

parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", default=list(PARTS), help=", ".join(PARTS))
parser.add_argument("--projects", choices=PROJECTS, default="reporting")
parser.add_argument("--places", type=int, default=6, help="in each project")
parser.add_argument("--against", metavar="PROGRAM", help="another install's `foretype`, to race it too")
options = parser.parse_args()
if options.against:
    EARLIER["Earlier"] = ours(TINY, (options.against, "serve"))
asyncio.run(calibrate(ours(TINY), TINY))
for name in options.parts:
    print(f"## {name}\n\n{asyncio.run(PARTS[name](PROJECTS[options.projects], options.places))}\n", flush=True)
