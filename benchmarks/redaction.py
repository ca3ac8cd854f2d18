"""How many lines of ordinary code are redacted: `python -m benchmarks.redaction [--show]`."""

import sys
import time
from collections.abc import Iterable
from pathlib import Path

import pygments

from benchmarks.projects import PROJECTS
from foretype.evaluation.scores import table
from foretype.syntax.languages import identify
from foretype.workspace.document import Document
from foretype.workspace.paths import locate


def measure(folders: Iterable[Path], show: bool) -> list[str]:
    lines = redacted = seconds = 0
    for path in sorted(path for folder in folders for path in folder.rglob("*")):
        if not (language := identify("", path.name)).endings or not path.is_file():
            continue
        text = path.read_text("utf-8", "replace")
        started = time.process_time()
        document = Document(locate(path.as_uri(), "", ()), language, text)
        shown = document.lines(0, len(document))
        seconds += time.process_time() - started
        rows = [row for row in range(len(shown)) if document.has_secret(row)] if document.has_secrets else []
        lines, redacted = lines + len(shown), redacted + len(rows)
        for row in rows if show else ():
            print(f"{path}:{row + 1}: {text.split(chr(10))[row].strip()[:160]}")
    return [f"{lines:,}", f"{redacted:,}", f"{redacted / lines * 5000:.2f}", f"{seconds / lines * 1e6:.1f}"]


if __name__ == "__main__":
    sets = {
        "The installed packages": [Path(pygments.__file__).parents[1]],
        "The benchmark's projects": [project.fetch() for group in PROJECTS.values() for project in group],
    }
    rows = [[name, *measure(folders, "--show" in sys.argv)] for name, folders in sets.items()]
    print(table([["", "Lines", "Redacted", "In 5,000", "µs a line"], *rows]))
