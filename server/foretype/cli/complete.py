"""`foretype complete`"""

import asyncio
import json
import sys
from argparse import ArgumentParser, Namespace

from foretype.cli.arguments import add_cursor, add_json, add_settings
from foretype.cli.cursor import at_cursor
from foretype.completion.types import Miss, Suggestion
from foretype.workspace.place import Place

SUMMARY = "print the suggestion at a cursor"


def declare(parser: ArgumentParser) -> None:
    add_cursor(parser)
    add_settings(parser)
    add_json(parser)


def run(options: Namespace) -> None:
    asyncio.run(_complete(options))


async def _complete(options: Namespace) -> None:
    async with at_cursor(options) as (completer, place):
        result = await completer.alternatives(place, 3 if options.json else 1)
    if options.json:
        nothing = {"text": "", "erases": "", "overwrites": "", "line": place.before + place.after}
        first, *rest = [nothing] if isinstance(result, Miss) else [_described(each, place) for each in result]
        print(json.dumps({**first, "alternatives": rest}))
    elif isinstance(result, Miss):
        print(f"No suggestion. {result.value}", file=sys.stderr)
    else:
        print(result[0].text)


def _described(suggestion: Suggestion, place: Place) -> dict[str, str]:
    erases, overwrites = place.text_between(suggestion.start, suggestion.end)
    return {"text": suggestion.text, "erases": erases, "overwrites": overwrites, "line": suggestion.line_at(place)}
