"""`foretype` with a scripted engine. The first argument names a file that gets all that the engine is sent."""

import asyncio
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from foretype.cli import main
from foretype.lsp import supervisor
from tests.scripted import INFILL, ScriptedEngine


class RecordedEngine:
    def __init__(self, record):
        self._record, self._engine = record, ScriptedEngine("", INFILL)

    def __getattr__(self, name):
        def call(*arguments, **options):
            print(name, arguments, options, file=self._record, flush=True)
            return getattr(self._engine, name)(*arguments, **options)

        return call

    async def failure(self):
        await asyncio.Future()


@asynccontextmanager
async def open_recorded(*_):
    with Path(sys.argv[1]).open("w", encoding="utf-8") as record:
        yield RecordedEngine(record)


if __name__ == "__main__":
    supervisor.open_engine = open_recorded
    main(sys.argv[2:])
