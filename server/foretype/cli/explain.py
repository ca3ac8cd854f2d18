"""`foretype explain`"""

import asyncio
import json
import re
from argparse import ArgumentParser, Namespace
from operator import attrgetter

from foretype.cli.arguments import add_cursor, add_json, add_settings
from foretype.cli.cursor import at_cursor

SUMMARY = "print the prompt for a cursor, and what was left out of it"


def declare(parser: ArgumentParser) -> None:
    add_cursor(parser)
    add_settings(parser)
    add_json(parser)


def run(options: Namespace) -> None:
    asyncio.run(_explain(options))


async def _explain(options: Namespace) -> None:
    async with at_cursor(options) as (completer, place):
        anchor = completer.explain(place)
    selection, prompt = anchor.selection, anchor.format.spelled(anchor.prompt(anchor.typed(place)))
    wishes = [
        {
            "source": wish.section.name.lower(),
            "label": wish.label,
            "priority": round(wish.priority, 3),
            "tokens": wish.tokens,
            "fate": "kept" if wish in selection.granted else "dropped",
        }
        for wish in sorted(selection.wishes, key=attrgetter("priority"), reverse=True)
    ]
    spent = sum(wish.tokens for wish in selection.granted)
    summary = {"format": anchor.format.name, "budget": selection.budget, "tokens": spent}
    if options.json:
        print(json.dumps({"prompt": prompt, **summary, "wishes": wishes}))
        return
    # A terminal would obey escape sequences in the user's text.
    print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda control: ascii(control[0])[1:-1], prompt) + "▮\n")
    print("{format} format, {tokens} of {budget} tokens".format_map(summary))
    print("priority  tokens  fate     source    wish")
    for wish in wishes:
        print("{priority:8.3f}  {tokens:6}  {fate:7}  {source:8}  {label}".format_map(wish))
