"""The way into suggestions, for the server, the commands and the benchmarks alike."""

import re
import time
from dataclasses import dataclass, replace

from foretype.context import heading, surroundings
from foretype.context.scene import Scene
from foretype.context.similar import SimilarSnippets
from foretype.engine.interface import Engine
from foretype.prompt.counting import TokenCounter
from foretype.prompt.formats import Format
from foretype.settings import Settings
from foretype.suggest.anchor import Anchor, At, drop_anchor
from foretype.suggest.draft import Draft, Suggestion
from foretype.suggest.drafting import Drafter
from foretype.suggest.fitting import fit, is_closers
from foretype.suggest.repeats import is_third_in_a_row
from foretype.suggest.selection import Selection, select
from foretype.workspace.document import Position
from foretype.workspace.place import Place
from foretype.workspace.tabs import Workspace

# The longest that a key waits for tabs to be scanned. Those that are left join a later prompt.
_SCAN_SECONDS = 0.02
# How far the text may outgrow its budget before the context is chosen again.
_GROWTH_TOKENS = 300


@dataclass(frozen=True)
class _Offer:
    """The last draft, which answers for as long as the keys follow it."""

    anchor: Anchor
    place: Place
    draft: Draft

    def remainder(self, anchor: Anchor, place: Place) -> Draft | None:
        then, now = (self.anchor.selection.text_above(at) for at in (self.place, place))
        same_rest = place.after == self.place.after or (is_closers(place.after) and is_closers(self.place.after))
        if anchor.selection is not self.anchor.selection or not same_rest or place.below != self.place.below:
            return None
        if self.draft.dedents or not now.startswith(then) or not (then + self.draft.text).startswith(now):
            return None
        text = self.draft.text[len(now) - len(then) :]
        return replace(self.draft, text=text) if text.strip() else None


class Completer:
    def __init__(self, workspace: Workspace, engine: Engine, settings: Settings) -> None:
        self._workspace = workspace
        self._engine = engine
        self._count = TokenCounter(engine.describe().vocabulary)
        self._similar = SimilarSnippets()
        self.configure(settings)

    def configure(self, settings: Settings) -> None:
        description = self._engine.describe()
        self._format = Format(description.vocabulary, settings.format)
        self._settings = settings
        self._budget = min(settings.prompt_tokens, max(description.window - 1024, description.window // 2))
        self._anchor: Anchor | None = None
        self._offer: _Offer | None = None

    def place(self, uri: str, position: Position) -> Place | None:
        # Lines of code average well over four tokens.
        return self._workspace.place(uri, position, reach=self._budget // 4 + 50)

    async def suggest(self, place: Place, *, explicit: bool) -> Suggestion | None:
        """An explicit request gets fresh context, and is never held back for low confidence."""
        if not explicit and re.match(r"\w", place.after):
            return None
        anchor = self.anchor(place, explicit=explicit)
        draft = self._offer.remainder(anchor, place) if self._offer and not explicit else None
        if not draft:
            confidence = 0 if explicit else self._settings.confidence
            if not (
                draft := await Drafter(self._engine, anchor, place, confidence, self._settings.block_lines).draft()
            ):
                return None
            self._offer = _Offer(anchor, place, draft)
        suggestion = fit(draft, place)
        if suggestion and not explicit and is_third_in_a_row(suggestion.line_at(place), place.above):
            return None
        return suggestion

    def anchor(self, place: Place, *, explicit: bool) -> Anchor:
        """The anchor for a request here: the last one if it holds, else the nearest thing to it."""
        standard = self._settings.layout == "standard"
        at = At.CURSOR if standard else At.LAST_PIECE if explicit else At.LINE_START
        last, neighbours = self._anchor, self._workspace.neighbours(place.location.uri)
        if last and not explicit and last.selection.serves(place, neighbours):
            if last.holds(place) and not standard:
                return last
            self._anchor = drop_anchor(last.selection, self._format, place, at)
            if self._count(self._anchor.frozen) <= self._budget + _GROWTH_TOKENS:
                return self._anchor
        self._anchor = drop_anchor(self._select(place, patient=explicit), self._format, place, at)
        return self._anchor

    def _select(self, place: Place, *, patient: bool) -> Selection:
        neighbours = self._workspace.neighbours(place.location.uri)
        deadline = time.monotonic() + _SCAN_SECONDS
        for _ in self._similar.scan(neighbours, self._settings.snippet_lines):
            if not patient and time.monotonic() > deadline:
                break
        scene = Scene(place, neighbours, self._settings, self._format, self._count, self._budget)
        sources = (heading.wishes, self._similar.wishes, surroundings.wishes)
        return select(scene, (wish for source in sources for wish in source(scene)))
