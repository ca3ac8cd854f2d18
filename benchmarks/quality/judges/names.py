"""Given lines of a Python project, prints the names on each that Jedi traces into its virtual environment."""

import json
import keyword
import re
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

tools, root = map(Path, sys.argv[1:])
sys.path.append(str(tools))
jedi = import_module("jedi")
project = jedi.Project(root, environment_path=str(root / ".venv"))


@cache
def script(path):
    return jedi.Script(path=root / path, project=project)


def names(path, row):
    for word in re.finditer(r"[^\W\d]\w*", (root / path).read_text().split("\n")[row]):
        found = [] if keyword.iskeyword(word[0]) else script(path).goto(row + 1, word.start() + 1, follow_imports=True)
        if found and all(each.module_path and each.module_path.is_relative_to(root / ".venv") for each in found):
            yield word[0], word.end()


print(json.dumps([list(names(*line)) for line in json.load(sys.stdin)]))
