"""Guesses the next request. The engine remembers its predictions, so a right guess is answered without the model."""

from foretype.engine.interface import Engine
from foretype.suggest.anchor import Anchor
from foretype.suggest.draft import Draft
from foretype.workspace.place import Place


async def look_ahead(engine: Engine, anchor: Anchor, place: Place, draft: Draft | None, confidence: float) -> None:
    pass
