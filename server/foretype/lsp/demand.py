"""Whether the editor is likely to ask for a suggestion, so that it is worth working ahead."""

# Edits in a row without an automatic request, after which the editor is taken to have stopped asking.
# Neovim's own client asks only once typing has paused for 200 ms.
UNASKED_EDITS = 16


class Demand:
    """Editors turn suggestions off by language, so each language is judged on its own."""

    def __init__(self) -> None:
        # Whether the editor asks as the user types, if it has said.
        self.automatic: bool | None = None
        self._edits_left: dict[str, int] = {}

    def asked(self, language: str) -> None:
        self._edits_left[language] = UNASKED_EDITS

    def after_edit(self, language: str) -> bool:
        left = self._edits_left.get(language, 0)
        self._edits_left[language] = max(left - 1, 0)
        return left > 0 if self.automatic is None else self.automatic

    def after_focus(self, language: str) -> bool:
        """An editor that has had no edit yet has had no reason to ask."""
        return self._edits_left.get(language) != 0 if self.automatic is None else self.automatic
