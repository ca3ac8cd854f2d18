"""How each family of models wants its prompt laid out: fill in the middle (FIM), or plain with comments."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from foretype.engine.interface import Prompt
from foretype.engine.vocabulary import Vocabulary
from foretype.prompt.wishes import Section, Wish
from foretype.settings import FormatName, SettingsError
from foretype.syntax.languages import Language
from foretype.workspace.place import Place

# In a template, an entry with a {field} is text. Any other is the spelling of a marker.
Template = tuple[str, ...]


@dataclass(frozen=True)
class Family:
    name: FormatName
    # The file around the cursor.
    body: Template
    # The prompt's start, another file, and this file's head. A family without them gets other files as comments.
    start: Template = ()
    other_file: Template = ()
    this_file: Template = ()
    # The names of its tokenizers, where other families spell their markers alike and only that tells them apart.
    pre_tokenizers: tuple[str, ...] = ()

    @property
    def markers(self) -> set[str]:
        return {entry for entry in (*self.body, *self.start, *self.other_file, *self.this_file) if "{" not in entry}


_QWEN = ("<|fim_prefix|>", "{prefix}", "<|fim_suffix|>", "{suffix}", "<|fim_middle|>")
# Qwen's spellings of the markers in `FimTokens`, in their order.
_QWEN_MARKERS = ("<|fim_prefix|>", "<|fim_suffix|>", "<|fim_middle|>", "<|repo_name|>", "<|file_sep|>")

PLAIN = Family("plain", ("{prefix}",))
# A model's family is the first whose markers it has.
FAMILIES = (
    Family(
        "qwen",
        _QWEN,
        start=("<|repo_name|>", "{project}\n"),
        other_file=("<|file_sep|>", "{path}\n", "{code}"),
        this_file=("<|file_sep|>", "{path}\n"),
    ),
    Family("codegemma", _QWEN, other_file=("{path}\n{code}", "<|file_separator|>"), this_file=("{path}\n",)),
    Family("granite4", _QWEN),
    Family(
        "mellum",
        ("<fim_suffix>", "{suffix}", "<fim_prefix>", "{prefix}", "<fim_middle>"),
        other_file=("<filename>", "{path}\n{code}"),
        this_file=("<filename>", "{path}\n"),
        pre_tokenizers=("mellum", "mellum2"),
    ),
    Family(
        "starcoder2",
        ("<fim_prefix>", "{path}\n{prefix}", "<fim_suffix>", "{suffix}", "<fim_middle>"),
        start=("<repo_name>", "{project}"),
        other_file=("<file_sep>", "{path}\n{code}"),
        this_file=("<file_sep>",),
    ),
    Family("granite", ("<fim_prefix>", "{prefix}", "<fim_suffix>", "{suffix}", "<fim_middle>")),
    Family("deepseek", ("<｜fim▁begin｜>", "{prefix}", "<｜fim▁hole｜>", "{suffix}", "<｜fim▁end｜>")),
    Family("codellama", ("▁<PRE>", " {prefix}", "▁<SUF>", "{suffix}", "▁<MID>")),
    Family("codestral", ("[SUFFIX]", "{suffix}", "[PREFIX]", " {prefix}"), pre_tokenizers=("", "default")),
    Family("seed", ("<[fim-suffix]>", "{suffix}", "<[fim-prefix]>", "{prefix}", "<[fim-middle]>")),
    PLAIN,
)


def _choose_family(vocabulary: Vocabulary, name: FormatName) -> tuple[Family, Mapping[str, int]]:
    """The model's family, or the one named, and the token for each of its markers."""
    markers = dict(vocabulary.markers)
    # A model that declares FIM markers in a spelling that no family has gets Qwen's layout.
    if vocabulary.fim:
        spelling = vocabulary.spelling(vocabulary.fim.prefix)
        if not any(spelling in family.body for family in FAMILIES if family.body != _QWEN):
            found = zip(_QWEN_MARKERS, vocabulary.fim, strict=True)
            markers |= {marker: token for marker, token in found if token is not None}
    for family in FAMILIES:
        missing = family.markers - markers.keys()
        if name == family.name and missing:
            raise SettingsError(
                f"The {name} format needs the token {min(missing)}, which this model lacks. Set format to auto."
            )
        fits = not missing and (not family.pre_tokenizers or vocabulary.pre_tokenizer in family.pre_tokenizers)
        if name == family.name or (name == "auto" and fits):
            break
    return family, markers


class Format:
    """A family's templates, filled with one model's markers."""

    def __init__(self, vocabulary: Vocabulary, name: FormatName) -> None:
        self.vocabulary = vocabulary
        self._family, self._markers = _choose_family(vocabulary, name)
        self.name = self._family.name
        self.reads_below = self._family is not PLAIN
        self.separates_files = bool(self._family.other_file)

    def snippet(self, path: str, code: str, language: Language) -> Prompt:
        """`code` from another file, laid out to go before a file in `language`."""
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


def commented(text: str, language: Language) -> str:
    """The text as comment lines, with whatever would end a comment broken by a space."""
    comment = language.comment
    for hazard in filter(None, (comment.end, *comment.hazards)):
        text = text.replace(hazard, f"{hazard[:-1]} {hazard[-1]}")
    # `splitlines` also splits at the rare characters that some languages take for a line break.
    return "".join(f"{comment.start} {line} {comment.end}".rstrip() + "\n" for line in text.splitlines())


def language_line(language: Language) -> str:
    if language.interpreter:
        return f"#!/usr/bin/env {language.interpreter}\n"
    return commented(f"language: {language.name}", language)
