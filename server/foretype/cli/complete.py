"""`foretype complete`"""

import asyncio
import json
import sys
from argparse import ArgumentParser, Namespace

from foretype.cli.arguments import add_cursor, add_json, add_settings
from foretype.cli.cursor import at_cursor
from foretype.suggest.draft import Suggestion

SUMMARY = "print the suggestion at a cursor"


def declare(parser: ArgumentParser) -> None:
    add_cursor(parser)
    add_settings(parser)
    add_json(parser)


def run(options: Namespace) -> None:
    asyncio.run(_complete(options))


async def _complete(options: Namespace) -> None:
    async with at_cursor(options) as (completer, place):
        suggestion, *others = await completer.alternatives(place, 3 if options.json else 1) or [Suggestion("")]
        miss = completer.miss
    if options.json:
        first, *rest = (
            {"text": each.text, "erases": each.erases, "overwrites": each.overwrites, "line": each.line_at(place)}
            for each in (suggestion, *others)
        )
        print(json.dumps({**first, "alternatives": rest}))
    elif suggestion.text:
        print(suggestion.text)
    elif miss:
        print(f"No suggestion. {miss.value}", file=sys.stderr)
