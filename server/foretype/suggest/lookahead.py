"""Guesses the next requests. The engine remembers its predictions, so a right guess is answered without the model."""

from foretype.engine.interface import Engine, Urgency
from foretype.suggest.anchor import Anchor
from foretype.suggest.draft import Draft
from foretype.workspace.place import Place


async def look_ahead(engine: Engine, anchor: Anchor, place: Place, draft: Draft | None, confidence: float) -> None:
    typed = anchor.typed(place)
    if draft and draft.text and not draft.dedents:
        # The suggestion after this one, whether it is accepted or typed through.
        await engine.generate(anchor.prompt(typed + draft.text), confidence, Urgency.NEXT_KEY)
    await engine.anticipate(anchor.prompt(typed), confidence)
