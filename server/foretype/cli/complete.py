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
        suggestion = await completer.suggest(place, explicit=True) or Suggestion("")
    if options.json:
        print(json.dumps({**vars(suggestion), "line": suggestion.line_at(place)}))
    elif suggestion.text:
        print(suggestion.text)
    else:
        print("No suggestion: the model wrote nothing new that fits the text after the cursor.", file=sys.stderr)
