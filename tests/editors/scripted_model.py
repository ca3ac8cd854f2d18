"""The real server, with a model that takes what to say next from the file that the argument names."""

import asyncio
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from foretype.cli import main
from foretype.lsp import supervisor
from tests.scripted import ScriptedEngine


class Engine(ScriptedEngine):
    async def generate(self, *arguments, **options):
        if (file := Path(sys.argv[1])).exists():
            self.script(file.read_text())
            file.unlink()
        return await super().generate(*arguments, **options)

    async def failure(self):
        await asyncio.Future()


@asynccontextmanager
async def open_engine(*_):
    yield Engine()


if __name__ == "__main__":
    supervisor.open_engine = open_engine
    sys.exit(main(["serve"]))
