"""Lays out context and the file's own text the way that one model expects."""

from collections.abc import Sequence

from foretype.engine.interface import Prompt
from foretype.engine.vocabulary import Vocabulary
from foretype.prompt.comments import commented
from foretype.prompt.families import PLAIN, Template, choose_family
from foretype.prompt.wishes import Section, Wish
from foretype.settings import FormatName
from foretype.syntax.languages import Language
from foretype.workspace.place import Place


class Format:
    def __init__(self, vocabulary: Vocabulary, name: FormatName) -> None:
        self.vocabulary = vocabulary
        self._family, self._markers = choose_family(vocabulary, name)
        self.name = self._family.name
        self.reads_below = self._family is not PLAIN
        self.separates_files = bool(self._family.other_file)

    def snippet(self, path: str, code: str, language: Language) -> Prompt:
        """`code` from another file, dressed to go before a file in `language`."""
        if self.separates_files:
            return self._fill(self._family.other_file, path=path, code=code)
        # The blank line keeps a final backslash from joining the comment to what follows.
        return (commented(f"Compare this snippet from {path}:\n{code}", language) + "\n",)

    def prompt(self, place: Place, context: Sequence[Wish], prefix: str, suffix: str) -> Prompt:
        """Everything up to where the model, or the user, writes."""
        files: Prompt = ()
        comments = ""
        for wish in context:
            if self.separates_files and wish.section is Section.SNIPPET:
                files += wish.parts
            else:
                comments += self.spelled(wish.parts)
        family, bos = self._family, self.vocabulary.bos
        path = place.location.path or "untitled" + place.language.endings.partition(" ")[0]
        return (
            *(() if bos is None else (bos,)),
            *self._fill(family.start, project=place.location.project or "project"),
            *files,
            *self._fill(family.this_file + family.body, path=path, prefix=comments + prefix, suffix=suffix),
        )

    def spelled(self, prompt: Prompt) -> str:
        return "".join(part if isinstance(part, str) else self.vocabulary.spelling(part) for part in prompt)

    def _fill(self, template: Template, **fields: str) -> Prompt:
        return tuple(entry.format_map(fields) if "{" in entry else self._markers[entry] for entry in template)
