"""`python -m benchmarks.soak`: prints a table of docs/benchmarks.md."""

import argparse
import asyncio
import os
import tempfile

from benchmarks.soak.run import soak
from foretype.evaluation.scores import table

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--operations", type=int, default=50_000)
parser.add_argument("--kills", type=int, default=50)
parser.add_argument("--seed", type=int, default=0)
with tempfile.TemporaryDirectory() as os.environ["XDG_RUNTIME_DIR"]:
    result = asyncio.run(soak(**vars(parser.parse_args())))


def by_fifths(sizes):
    return ", ".join(f"{max(sizes[start : start + 20]):.0f}" for start in range(0, 100, 20))


rows = {
    "Operations": ", ".join(f"{name} {count:,}" for name, count in result.done.most_common()),
    "Replies": ", ".join(f"{name} {count:,}" for name, count in result.outcomes.most_common()),
    "Requests not answered exactly once": f"{result.not_answered_once} of {result.requests:,}",
    "Documents unlike the editor's, in 100 checks": result.differing_documents,
    "Server's memory, the most in each fifth (MB)": by_fifths(result.server_megabytes),
    "Engine's memory, the same (MB)": by_fifths(result.engine_megabytes),
    "Processes left": result.processes_left,
}
print(table([["", ""], *([name, str(value)] for name, value in rows.items())]))
