"""Wishes that say which file this is, and in which language."""

from collections.abc import Iterator

from foretype.context.scene import Scene
from foretype.prompt.comments import commented, language_line
from foretype.prompt.wishes import Priority, Section, Wish

_SHORT_FILE_LINES = 10


def wishes(scene: Scene) -> Iterator[Wish]:
    place, path = scene.place, scene.place.location.path
    # Formats with file separators have a place of their own for the path.
    named_by_format = bool(path) and scene.format.separates_files
    if path and not named_by_format:
        yield scene.wish("path", (commented(f"filepath: {path}", place.language),), Priority.PATH, Section.PATH)

    # Files with a shebang are mostly scripts, so it would mislead where the text shows the language anyway.
    short = place.line + len(place.below) < _SHORT_FILE_LINES
    has_shebang = (*place.above, place.before)[0].startswith("#!")
    if (short or not path) and not named_by_format and not has_shebang:
        priority = Priority.LANGUAGE if path else Priority.PATH
        yield scene.wish("language", (language_line(place.language),), priority, Section.LANGUAGE)
