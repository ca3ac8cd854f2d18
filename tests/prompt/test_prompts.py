import pytest
from hypothesis import given
from hypothesis import strategies as st

from foretype.prompt.formats import commented
from foretype.prompt.wishes import Section, Wish, grant
from foretype.syntax.languages import LANGUAGES, identify
from foretype.workspace.document import Position
from tests.scripted import VOCABULARY, ScriptedEngine, Typist, prompt_for

LINES = [f"value_{n} = compute({n})\n" for n in range(500)]


def test_grants_the_highest_priorities_in_document_order():
    priorities = {"c": 9, "a": 5, "b": 1, "d": 3}
    wishes = [
        Wish("above", name, (), 10, priority, (Section.ABOVE, ord(name))) for name, priority in priorities.items()
    ]
    assert [wish.label for wish in grant(wishes, 25)] == ["a", "c"]
    assert grant(wishes, 5) == []


def test_a_prompt_has_the_path_then_snippets_then_the_file():
    prompt = prompt_for("\n" * 10 + "x = parcel.▮", name="src/a.ts", tabs={"lib/b.ts": "parcel.weight\n"})
    assert prompt == (
        "// filepath: src/a.ts\n// Compare this snippet from lib/b.ts:\n// parcel.weight\n\n"
        + "\n" * 10
        + "x = parcel."
    )


def test_only_a_short_file_without_one_gets_a_shebang():
    assert prompt_for("x = ▮") == "#!/usr/bin/env python3\n# filepath: example.py\nx = "
    assert prompt_for("#!/bin/python\nx = ▮").count("#!") == 1
    assert "#!" not in prompt_for("".join(LINES[:20]) + "▮")


@pytest.mark.parametrize("uri", ["untitled:Untitled-1", "file://"])
def test_a_nameless_buffer_has_its_language_named(uri):
    typist = Typist("▮", ScriptedEngine())
    typist.workspace.open(uri, "rust", "".join(LINES))
    anchor = typist.completer.explain(typist.completer.place(uri, Position(400, 0)))
    assert anchor.frozen[0].startswith("// language: rust\n")


@given(st.integers(0, 499), st.integers(64, 2000), st.integers(0, 3000))
def test_the_prompt_fits_its_budget_and_ends_with_the_text_above_the_cursor(line, budget, typed):
    above = "".join(LINES[:line]) + "ab " * typed
    typist = Typist(above + "▮", ScriptedEngine(), tabs={"b.py": "".join(LINES)}, prompt_tokens=budget)
    anchor = typist.completer.explain(typist.place)
    assert VOCABULARY.count(typist.explained()) <= budget
    shown = anchor.above + anchor.typed(typist.place)
    assert above.endswith(shown)
    assert len(shown) >= min(len(above), budget // 4) or (len(shown) >= typed * 3 and budget < 400)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.rstrip("\n"),
    ],
)
def test_a_file_gives_the_same_prompt_however_it_was_saved(saved):
    buffer, tab = "a = 1\n\nb = parcel.▮\nc = 3\n", "parcel.weight\nparcel.height\n"
    assert prompt_for(saved(buffer), tabs={"b.py": saved(tab)}) == prompt_for(buffer, tabs={"b.py": tab})


@pytest.mark.parametrize(
    ("language", "text", "comment"),
    [
        ("css", "a */ b **// c", "/* a * / b ** // c */\n"),
        ("html", "a --> b --!> c", "<!-- a -- > b --! > c -->\n"),
        ("ocaml", "(* a *)", "(* ( * a * ) *)\n"),
        ("php", "a ?> b", "// a ? > b\n"),
        ("javascript", "a\u2028b\rc", "// a\n// b\n// c\n"),
    ],
)
def test_text_stays_inside_its_comment(language, text, comment):
    assert commented(text, identify(language)) == comment


def test_a_path_with_a_line_break_stays_on_its_line():
    assert "# filepath: a import os.py\n" in prompt_for("▮", name="a%0Aimport os.py")


def test_knows_the_comments_of_fifty_languages():
    assert len({language.name for language in LANGUAGES}) >= 50
    starts = {id: identify(id).comment.start for id in ("sql", "sh", "cs", "tex", "clojure", "typescriptreact")}
    assert list(starts.values()) == ["--", "#", "//", "%", ";;", "//"]
    assert identify("", "sub/Makefile").name == "makefile"
