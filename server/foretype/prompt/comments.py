"""Dresses text as comments, so that it can stand in a file of any language."""

from foretype.syntax.languages import Language


def commented(text: str, language: Language) -> str:
    comment = language.comment
    for hazard in filter(None, (comment.end, *comment.hazards)):
        text = text.replace(hazard, f"{hazard[:-1]} {hazard[-1]}")
    # `splitlines` also splits at the rare characters that some languages take for a line break.
    return "".join(f"{comment.start} {line} {comment.end}".rstrip() + "\n" for line in text.splitlines())


def language_line(language: Language) -> str:
    if language.interpreter:
        return f"#!/usr/bin/env {language.interpreter}\n"
    return commented(f"language: {language.name}", language)
