"""The choice of what goes into the prompt, which then serves for as long as typing stays near."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from foretype.context.scene import Scene
from foretype.prompt.wishes import Section, Wish, grant
from foretype.workspace.document import Document
from foretype.workspace.excerpt import Excerpt
from foretype.workspace.paths import Location
from foretype.workspace.place import Place

_FEWEST_LINES_ABOVE = 12


@dataclass(frozen=True)
class Selection:
    location: Location
    line: int
    # The other tabs as they were.
    revisions: frozenset[int]
    budget: int
    wishes: tuple[Wish, ...]
    granted: tuple[Wish, ...]
    # The file's own text is kept as a range and read afresh for each request, so it is never stale.
    first_line: int
    skipped_characters: int
    lines_below: int

    @property
    def context(self) -> list[Wish]:
        return [wish for wish in self.granted if wish.section < Section.ABOVE]

    @property
    def best_snippet(self) -> Excerpt | None:
        return next((wish.excerpt for wish in reversed(self.context) if wish.excerpt), None)

    def covers(self, place: Place) -> bool:
        """Whether its part of the file includes the cursor, and enough lines above it."""
        enough = min(self.first_line + _FEWEST_LINES_ABOVE, self.line) if self.first_line else 0
        return (
            place.location == self.location
            and place.top <= self.first_line
            and place.line >= enough
            and (not self.skipped_characters or len(place.before) > self.skipped_characters + 100)
        )

    def is_true(self, neighbours: Sequence[Document]) -> bool:
        """Whether the other tabs still have the text that it took from them."""
        return all(wish.excerpt.is_in(neighbours) for wish in self.context if wish.excerpt)

    def serves(self, place: Place, neighbours: Sequence[Document]) -> bool:
        """Whether it covers the cursor, and the other tabs are just as they were."""
        return self.covers(place) and revisions(neighbours) == self.revisions

    def having_seen(self, neighbours: Sequence[Document]) -> "Selection":
        return replace(self, revisions=revisions(neighbours))

    def text_above(self, place: Place) -> str:
        return place.text_from(self.first_line)[self.skipped_characters :]


def select(scene: Scene, wishes: Iterable[Wish]) -> Selection:
    place, wishes = scene.place, tuple(wishes)
    markers = scene.count(scene.format.prompt(place, (), "", ""))
    granted = tuple(grant(wishes, scene.budget - markers))
    above = [wish for wish in granted if wish.section is Section.ABOVE]
    below = [wish for wish in granted if wish.section is Section.BELOW]
    return Selection(
        place.location,
        place.line,
        revisions(scene.neighbours),
        scene.budget,
        wishes,
        granted,
        first_line=above[0].position[1] if above else place.line,
        skipped_characters=len(place.before) - (len(scene.format.spelled(above[-1].parts)) if above else 0),
        lines_below=below[-1].position[1] - place.line if below else 0,
    )


def revisions(neighbours: Sequence[Document]) -> frozenset[int]:
    return frozenset(tab.revision for tab in neighbours)
