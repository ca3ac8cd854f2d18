"""Starts the real server with the `tiny` model, types into the project in `shop/`, and shows what comes back."""

import asyncio
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from foretype.evaluation.editor import Buffer, Editor, Key, editor_for

SHOP = Path(__file__).resolve().parent / "shop"
GHOST, PLAIN = ("\033[3;36m", "\033[0m") if sys.stdout.isatty() else ("«", "»")
# A title, the text that is there when the user arrives, and the keys that they then type.
SCENES = (
    ("A whole block", "\n\ndef total_weight(items):", ["\n    "]),
    (
        "From another tab: these fields are only in shipping.py",
        "\n\n\ndef express_cost(parcel):\n    rate = ",
        "lookup_rate(",
    ),
    ("The rest of a line, and typing through it", "\n    ", "return r"),
)


async def play(editor: Editor, buffer: Buffer, arrival: str, keys: Sequence[str]) -> None:
    editor.press(buffer, Key(arrival))
    # People think before they type, and the server reads the other tabs meanwhile.
    await asyncio.sleep(1)
    print(f"{'wait':>9}  {buffer.left if buffer.left.strip() else buffer.above[-1]}")
    suggestion = None
    for key in keys:
        pressed = time.perf_counter()
        editor.press(buffer, Key(key))
        suggestion = await editor.ask(buffer)
        wait = time.perf_counter() - pressed
        shown = buffer.left + (GHOST + suggestion.text + PLAIN if suggestion else "")
        print(f"{wait * 1000:6.1f} ms  " + shown.replace("\n", "\n" + " " * 11))
        await asyncio.sleep(0.1)
    if not suggestion:
        sys.exit("The model suggested nothing here.")
    editor.press(buffer, suggestion)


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
