"""A project in a real folder, with the cursor at `▮` in one of its files."""

import subprocess

from foretype.completion.inline import Completer
from foretype.settings import Settings
from foretype.workspace.document import Position
from foretype.workspace.index import Indexer
from foretype.workspace.tabs import Workspace
from tests.scripted import ScriptedEngine


def git(folder, *arguments, **options):
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True, **options).stdout


def write(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text.encode())


class Folder:
    def __init__(self, root, files, **settings):
        self.root, self.notices, self.engine = root, [], ScriptedEngine()
        self.workspace = Workspace([root.as_uri()], tell=self.notices.append)
        self.workspace.exclusions.set_patterns(settings.get("exclude", ()))
        self.indexer = Indexer(self.workspace, self.notices.append)
        self.completer = Completer(self.indexer, self.engine, Settings(**settings))
        for path, text in files.items():
            self.write(path, text.replace("▮", ""))
            if "▮" in text:
                *above, before = text.partition("▮")[0].split("\n")
                self.uri, self.cursor = self.workspace.open_file(root / path), Position(len(above), len(before))

    def write(self, path, text):
        write(self.root, {path: text})

    @property
    def place(self):
        return self.completer.place(self.uri, self.cursor)

    async def prompt(self):
        await self.completer.prefetcher.catch_up(place := self.place, patience=60)
        anchor = self.completer.explain(place)
        return anchor.format.spelled(anchor.prompt(anchor.typed(place)))
