"""Other ways to go on, each beginning with a token that came second in the likeliest line."""

from foretype.suggest.draft import Draft
from foretype.suggest.drafting import Drafter
from foretype.suggest.fitting import fit


async def alternatives(drafter: Drafter, most: int, further: float) -> list[Draft]:
    """Those that fit the buffer and differ in their first lines. Later lines must be at least `further` likely."""
    found: dict[str, Draft] = {}
    forks = [""]
    while forks and len(found) < most:
        if not (draft := await drafter.draft(fork := forks.pop(0))):
            continue
        forks += draft.forks if most > 1 and not fork else ()
        if suggestion := fit(draft := await drafter.lengthened(draft, further), drafter.place):
            found.setdefault(suggestion.text.strip().partition("\n")[0], draft)
    return list(found.values())
