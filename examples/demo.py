"""Starts the real server with the `tiny` model, types into the project in `shop/`, and shows what comes back."""

import asyncio
import sys
import time
from pathlib import Path

from foretype.evaluation.editor import Buffer, Editor, editor_for

SHOP = Path(__file__).resolve().parent / "shop"
GHOST, PLAIN = ("\033[3;36m", "\033[0m") if sys.stdout.isatty() else ("«", "»")
# A title, the text that is there when the user arrives, and the keys that they then type.
SCENES = (
    ("A whole block", "\n\ndef total_weight(items):\n", "    "),
    ("From another tab: only shipping.py has these fields", "\n\n\ndef express_cost(parcel):\n    ", "rate = look"),
    ("The rest of a line", "\n    ", "return round("),
)


async def play(editor: Editor, buffer: Buffer, arrival: str, keys: str) -> None:
    editor.type(buffer, arrival)
    await editor.ask(buffer)
    # People think before they type, and the server uses that time to read the other tabs.
    await asyncio.sleep(1)
    start, suggestion = len(buffer.before) - len(arrival.lstrip("\n")), None
    print(f"{'wait':>9}  buffer")
    for key in keys if keys.strip() else [keys]:
        editor.type(buffer, key)
        asked = time.perf_counter()
        suggestion = await editor.ask(buffer)
        wait = time.perf_counter() - asked
        shown = buffer.before[start:] + (GHOST + suggestion.text + PLAIN if suggestion else "")
        print(f"{wait * 1000:6.1f} ms  " + shown.replace("\n", "\n" + " " * 11))
        start = buffer.before.rfind("\n") + 1
        await asyncio.sleep(0.1)
    if not suggestion:
        sys.exit("The model suggested nothing here.")
    editor.type(buffer, suggestion.text, overwrites=len(suggestion.overwrites))


async def main() -> None:
    async with editor_for(SHOP, {"model": "tiny"}) as editor:
        for name in ("rates.py", "shipping.py"):
            editor.open(name, (SHOP / name).read_text())
        cart = editor.open("cart.py", (SHOP / "cart.py").read_text())
        print(f"Typing at the end of cart.py. Suggestions look like {GHOST}this{PLAIN}.")
        for title, arrival, keys in SCENES:
            print(f"\n{title}")
            await play(editor, cart, arrival, keys)


asyncio.run(main())
