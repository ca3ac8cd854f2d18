"""`foretype pull`"""

import asyncio
import json
from argparse import ArgumentParser, Namespace

from foretype.cli import overrides
from foretype.cli.arguments import add_json, add_settings
from foretype.cli.loading import loaded
from foretype.settings import user_settings

SUMMARY = "download a model and check that it loads"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="MODEL")
    add_settings(parser)
    add_json(parser)


def run(options: Namespace) -> None:
    options.model = options.name or options.model
    asyncio.run(_pull(options))


async def _pull(options: Namespace) -> None:
    async with loaded(user_settings(overrides(options))) as engine:
        model = engine.describe()
    if options.json:
        print(json.dumps({"path": model.path, "device": model.device}))
    else:
        print(f"Ready on the {model.device}: {model.path}")
