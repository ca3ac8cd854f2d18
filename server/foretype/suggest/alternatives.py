"""Other ways to go on, each beginning with a token that came second in the likeliest line."""

from foretype.suggest.draft import Draft
from foretype.suggest.drafting import Drafter
from foretype.suggest.fitting import fit
from foretype.suggest.miss import Miss, miss_of


async def alternatives(drafter: Drafter, most: int, further: float) -> list[Draft] | Miss:
    """Those that fit the buffer and differ in their first lines. Later lines must be at least `further` likely."""
    found: dict[str, Draft] = {}
    likeliest = await drafter.draft()
    for fork in ("", *likeliest.forks) if likeliest else ():
        draft = await drafter.draft(fork) if fork else likeliest
        if draft and (suggestion := fit(draft := await drafter.lengthened(draft, further), drafter.place)):
            found.setdefault(suggestion.text.strip().partition("\n")[0], draft)
        if most in (1, len(found)):
            break
    return list(found.values()) or miss_of(drafter.place, likeliest, None) or Miss.MISFIT
