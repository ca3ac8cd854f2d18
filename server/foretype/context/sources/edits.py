"""The latest edits, so that a change made in one place is suggested in the next.

Only the new lines are shown. Shown a diff, a small model takes up the name that was just removed.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from foretype.context.inputs import Source
from foretype.workspace.excerpt import Excerpt, excerpt_of
from foretype.workspace.place import Place
from foretype.workspace.tabs import Workspace

_MOST_EDITS = 3


@dataclass(frozen=True)
class RecentEdits(Source):
    workspace: Workspace

    def excerpts(self, place: Place) -> Iterator[Excerpt]:
        uri = place.location.uri
        written = [
            edit
            for edit in self.workspace.recent_edits(uri)
            if edit.rows and (edit.document.location.uri != uri or place.line not in edit.rows)
        ]
        for edit in written[:_MOST_EDITS]:
            yield excerpt_of(edit.document, (*edit.rows, max(edit.rows.start - 1, 0), edit.rows.stop))
