"""`foretype explain`"""

import asyncio
import json
from argparse import ArgumentParser, Namespace

from foretype.cli.arguments import add_cursor, add_json, add_settings
from foretype.cli.cursor import at_cursor
from foretype.cli.terminal import inert
from foretype.completion.explanation import Explanation

SUMMARY = "print the prompt for a cursor, and what was left out of it"


def declare(parser: ArgumentParser) -> None:
    add_cursor(parser)
    add_settings(parser)
    add_json(parser)


def run(options: Namespace) -> None:
    asyncio.run(_explain(options))


async def _explain(options: Namespace) -> None:
    async with at_cursor(options) as (completer, place):
        explanation = Explanation.at(place, completer)
    if options.json:
        print(json.dumps(vars(explanation)))
        return
    print(inert(f"{explanation.prompt}▮\n\n{explanation.report}"))
