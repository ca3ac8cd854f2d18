"""`foretype complete`"""

import asyncio
import json
import sys
from argparse import Namespace

from foretype.cli.cursor import at_cursor
from foretype.suggest.draft import Suggestion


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
