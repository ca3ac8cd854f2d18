"""Prints tables of docs/benchmarks.md. Nothing else should run meanwhile."""

import argparse
import asyncio

from benchmarks.compression import completion, project, retrieval
from benchmarks.compression.runs import Run
from benchmarks.projects import PROJECTS

PARTS = {"completion": completion.report, "retrieval": retrieval.report, "project": project.report}

parser = argparse.ArgumentParser(prog="python -m benchmarks.compression", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", default=list(PARTS), help=", ".join(PARTS))
parser.add_argument("--projects", choices=PROJECTS, default="reporting")
parser.add_argument("--files", type=int, help="how many (default: 200 for completion, 24 for retrieval)")
parser.add_argument("--threads", type=int, default=0)
parser.add_argument("--fresh", action="store_true", help="forget the results of earlier runs")
options = parser.parse_args()
run = Run(options.projects, options.files, options.threads, options.fresh)
for name in options.parts:
    print(f"## {name}\n\n{asyncio.run(PARTS[name](run))}\n", flush=True)
