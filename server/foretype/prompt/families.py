"""How each family of models wants its prompt laid out, and which family a model belongs to."""

from collections.abc import Mapping
from dataclasses import dataclass

from foretype.engine.vocabulary import Vocabulary
from foretype.settings import FormatName, SettingsError

# An entry with a {field} is text. Any other is the spelling of a marker.
Template = tuple[str, ...]


@dataclass(frozen=True)
class Family:
    name: FormatName
    body: Template
    # Families with these three put other files behind separators. The rest get them as comments.
    start: Template = ()
    other_file: Template = ()
    this_file: Template = ()
    # Set where other models share the markers' spellings, so that only the tokenizer's name tells them apart.
    pre_tokenizers: tuple[str, ...] = ()

    @property
    def markers(self) -> set[str]:
        return {entry for entry in (*self.body, *self.start, *self.other_file, *self.this_file) if "{" not in entry}


_QWEN = ("<|fim_prefix|>", "{prefix}", "<|fim_suffix|>", "{suffix}", "<|fim_middle|>")
_QWEN_MARKERS = ("<|fim_prefix|>", "<|fim_suffix|>", "<|fim_middle|>", "<|repo_name|>", "<|file_sep|>")

PLAIN = Family("plain", ("{prefix}",))
# The first that a model has the markers for is its family.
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


def choose_family(vocabulary: Vocabulary, name: FormatName) -> tuple[Family, Mapping[str, int]]:
    """The model's family, or the one named, and the token for each of its markers."""
    markers = dict(vocabulary.markers)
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
