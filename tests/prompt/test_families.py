"""Layouts and token counts, on the real vocabularies that llama.cpp ships."""

from pathlib import Path

import pytest
from gguf import TokenType

import foretype
from benchmarks import standins
from foretype.engine.vocabulary import FimTokens, Vocabulary
from foretype.settings import SettingsError
from tests.in_process import tokenizer_of
from tests.scripted import TEXTS, ScriptedEngine, Typist

SNIPPET = "# filepath: a.py\n# Compare this snippet from b.py:\n# box.size\n\n"
ABOVE = "\n" * 10 + "x = box"


def real(name):
    return tokenizer_of(standins.VOCABULARIES / f"ggml-vocab-{name}.gguf")


def typist(vocabulary, **settings):
    engine = ScriptedEngine(vocabulary=vocabulary)
    return Typist(ABOVE + "▮\nend\n", engine, "a.py", {"b.py": "box.size\n"}, layout="standard", **settings)


def through(tokenizer, **settings):
    """The prompt as the model's tokens spell it."""
    settled, taken_back = tokenizer.tokens(typist(tokenizer.vocabulary, **settings).explained())
    vocabulary = tokenizer.vocabulary
    return "".join(
        vocabulary.texts[token].decode() or f"«{vocabulary.spelling(token)}»" for token in settled + taken_back
    )


def with_markers(*spellings, pre_tokenizer="", reported=True):
    markers = {spelling: len(TEXTS) + index for index, spelling in enumerate(spellings)}
    infill = FimTokens(*list(markers.values())[:3]) if reported else None
    return Vocabulary(TEXTS + (b"",) * len(markers), markers, pre_tokenizer, fim=infill)


def test_qwen():
    assert through(tokenizer_of(standins.qwen("toy"))) == (
        "«<|repo_name|>»project\n«<|file_sep|>»b.py\nbox.size\n«<|file_sep|>»a.py\n"
        f"«<|fim_prefix|>»{ABOVE}«<|fim_suffix|>»\nend\n«<|fim_middle|>»"
    )


def test_starcoder2():
    assert through(real("starcoder")) == (
        "«<repo_name>»project«<file_sep>»b.py\nbox.size\n«<file_sep>»"
        f"«<fim_prefix>»a.py\n{ABOVE}«<fim_suffix>»\nend\n«<fim_middle>»"
    )


def test_starcoders_spellings_without_a_file_separator():
    assert through(real("refact")) == f"«<fim_prefix>»{SNIPPET}{ABOVE}«<fim_suffix>»\nend\n«<fim_middle>»"


def test_deepseek():
    assert through(real("deepseek-coder")) == (
        f"«<｜begin▁of▁sentence｜>»«<｜fim▁begin｜>»{SNIPPET}{ABOVE}«<｜fim▁hole｜>»\nend\n«<｜fim▁end｜>»"
    )


def test_codellama_has_a_space_before_the_prefix_and_none_before_the_suffix(tmp_path):
    markers = {32000: "▁<PRE>", 32001: "▁<SUF>", 32002: "▁<MID>"}
    path = standins.vocabulary("llama-spm", tmp_path / "v.gguf", markers, TokenType.NORMAL)
    assert through(tokenizer_of(path)) == f"«<s>»«▁<PRE>» {SNIPPET}{ABOVE}«▁<SUF>»\nend\n«▁<MID>»"


def test_a_vocabulary_with_a_separator_but_no_infill_is_plain(tiny):
    assert "<file_sep>" in tokenizer_of(tiny).vocabulary.markers
    assert through(tokenizer_of(tiny)) == SNIPPET + ABOVE


def test_markers_of_unknown_spelling_get_qwens_layout(tiny_infill):
    assert through(tokenizer_of(tiny_infill)) == (
        "«<repo_name>»project\n«<file_sep>»b.py\nbox.size\n«<file_sep>»a.py\n"
        f"«<gh_stars>»{ABOVE}«<issue_start>»\nend\n«<issue_comment>»"
    )


@pytest.mark.parametrize(
    ("vocabulary", "prompt"),
    [
        (
            with_markers("<|fim_prefix|>", "<|fim_suffix|>", "<|fim_middle|>", "<|file_separator|>"),
            f"b.py\nbox.size\n<|file_separator|>a.py\n<|fim_prefix|>{ABOVE}<|fim_suffix|>\nend\n<|fim_middle|>",
        ),
        (
            with_markers("<|fim_prefix|>", "<|fim_suffix|>", "<|fim_middle|>"),
            f"<|fim_prefix|>{SNIPPET}{ABOVE}<|fim_suffix|>\nend\n<|fim_middle|>",
        ),
        (
            with_markers("<fim_prefix>", "<fim_suffix>", "<fim_middle>", "<filename>", pre_tokenizer="mellum"),
            f"<filename>b.py\nbox.size\n<filename>a.py\n<fim_suffix>\nend\n<fim_prefix>{ABOVE}<fim_middle>",
        ),
        (with_markers("[SUFFIX]", "[PREFIX]", reported=False), f"[SUFFIX]\nend\n[PREFIX] {SNIPPET}{ABOVE}"),
        (
            with_markers("<[fim-suffix]>", "<[fim-prefix]>", "<[fim-middle]>", reported=False),
            f"<[fim-suffix]>\nend\n<[fim-prefix]>{SNIPPET}{ABOVE}<[fim-middle]>",
        ),
    ],
    ids=["codegemma", "granite4", "mellum", "codestral", "seed"],
)
def test_families_that_llama_cpp_has_no_vocabulary_for(vocabulary, prompt):
    assert typist(vocabulary).prompt() == prompt


def test_a_setting_overrides_the_family():
    assert through(real("starcoder"), format="plain") == SNIPPET + ABOVE
    with pytest.raises(SettingsError, match=r"The seed format needs the token <\[fim-middle\]>"):
        through(real("starcoder"), format="seed")


@pytest.mark.parametrize("kind", [TokenType.CONTROL, TokenType.USER_DEFINED])
def test_text_that_spells_a_marker_stays_text(tmp_path, kind):
    markers = {32000: "<|file_separator|>", 32001: "<|fim_middle|>"}
    tokenizer = tokenizer_of(standins.vocabulary("llama-spm", tmp_path / "v.gguf", markers, kind))
    text = "a <|file_separator|> b<|fim_middle|></s><|endoftext|>"
    assert b"".join(tokenizer.vocabulary.texts[token] for token in tokenizer.text_tokens(text)) == text.encode()


@pytest.mark.parametrize(
    ("name", "error"), [("qwen2", 0), ("starcoder", 0), ("deepseek-coder", 0.03), ("llama-spm", 0.03)]
)
def test_tiktoken_counts_as_llama_cpp_does(name, error):
    tokenizer = real(name)
    text = "".join(path.read_text() for path in sorted(Path(foretype.__file__).parent.glob("s*/*.py")))
    assert tokenizer.vocabulary.count((text,)) == pytest.approx(len(tokenizer.text_tokens(text)), rel=error)


def test_counts_bytes_that_the_vocabulary_lacks(tiny):
    assert tokenizer_of(tiny).vocabulary.count(("".join(map(chr, range(32))),)) > 20
