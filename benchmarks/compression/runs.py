"""What the parts share: the files, the command and saved results."""

import asyncio
import json
import random
import subprocess
import sys
import sysconfig
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import psutil
from tqdm import tqdm

from benchmarks.projects import PROJECTS
from benchmarks.standins import BUILD
from foretype.engine.catalogue import CATALOGUE
from foretype.engine.ipc.process import address_of, engines
from foretype.engine.opening import open_engine
from foretype.evaluation.holes import read_project
from foretype.settings import Settings
from foretype.workspace.files import read_unredacted, source_files

_NOT_THE_LIBRARY = {"test", "tests", "idle_test", "encodings", "pydoc_data"}


@dataclass(frozen=True)
class Run:
    projects: str
    files: int | None
    threads: int
    fresh: bool

    def engine(self):
        return open_engine(Settings(model="tiny", threads=self.threads, prompt_tokens=1024))

    def texts(self) -> Iterator[tuple[str, str]]:
        """Names and texts: the projects' files, then, for reporting, those of Python's standard library."""
        projects = PROJECTS[self.projects]
        files = [(f"{p.package}/{path}", text) for p in projects for path, text in read_project(p.fetch(), 0).items()]
        yield from random.Random(0).sample(files, len(files))
        if self.projects == "reporting":
            yield from standard_library()

    async def command(self, path: Path, *arguments: str) -> tuple[dict, float]:
        """What `foretype compress` prints, and the seconds from its start to its end."""
        options = ["--json", "--quiet", "--model", "tiny", "--set", f"threads={self.threads}"]
        # Each command must load the model itself, and find nothing remembered.
        await asyncio.to_thread(psutil.wait_procs, engines(address_of(CATALOGUE["tiny"].path)))
        started = time.perf_counter()
        output = subprocess.check_output([sys.executable, "-m", "foretype", "compress", path, *arguments, *options])
        return json.loads(output), time.perf_counter() - started

    async def results(self, part: str, cases: Iterable, count: int, measure: Callable[..., Awaitable]) -> list[dict]:
        """Each is saved under its case's name as it is made, so a run that was stopped goes on from there."""
        path = BUILD / "compression" / f"{part}-{self.projects}.json"
        path.parent.mkdir(exist_ok=True)
        saved = json.loads(path.read_text()) if path.exists() and not self.fresh else {}
        cases = list(islice(cases, self.files or count))
        for case in tqdm([case for case in cases if case.name not in saved], part, unit="file"):
            saved[case.name] = await measure(case)
            path.with_suffix(".new").write_text(json.dumps(saved, indent=1))
            path.with_suffix(".new").replace(path)
        return [saved[case.name] for case in cases]


def standard_library() -> Iterator[tuple[str, str]]:
    """In a fixed random order."""
    root = Path(sysconfig.get_path("stdlib"))
    paths = [
        path for path in source_files(root) if path.endswith(".py") and _NOT_THE_LIBRARY.isdisjoint(path.split("/"))
    ]
    for path in random.Random(0).sample(paths, len(paths)):
        if isinstance(text := read_unredacted(root / path), str) and text:
            yield f"python/{path}", text
