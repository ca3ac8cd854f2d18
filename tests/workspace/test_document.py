import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foretype.workspace.document import Encoding, Position
from foretype.workspace.tabs import Workspace

CODECS = {Encoding.UTF8: ("utf-8", 1), Encoding.UTF16: ("utf-16-le", 2), Encoding.UTF32: ("utf-32-le", 4)}
CHARACTERS = ["a", " ", "\t", "é", "δ", "語", "😀", "\f", "\v", "\x1c", "\x85", "\u2028", "\ufeff"]
ENDINGS = {"LF": ["\n"], "CRLF": ["\r\n"], "CR": ["\r"], "mixed": ["\n", "\r\n", "\r"]}


def opened(text, encoding=Encoding.UTF16):
    workspace = Workspace(encoding=encoding)
    workspace.open("untitled:1", "python", text)
    return workspace, workspace.focus("untitled:1")


def position_of(text, offset, encoding):
    """As an editor computes it, with nothing of ours."""
    lines = re.split(r"\r\n|\r|\n", text[:offset])
    codec, width = CODECS[encoding]
    return Position(len(lines) - 1, len(lines[-1].encode(codec)) // width)


@pytest.mark.parametrize("encoding", Encoding)
@pytest.mark.parametrize("ending", ENDINGS)
@given(data=st.data())
def test_random_edits_keep_our_copy_equal_to_the_editors(encoding, ending, data):
    texts = st.lists(st.sampled_from(CHARACTERS + ENDINGS[ending] * 4), max_size=12).map("".join)
    editors = data.draw(texts)
    _, document = opened(editors, encoding)
    for _ in range(6):
        offsets = [at for at in range(len(editors) + 1) if at == 0 or editors[at - 1 : at + 1] != "\r\n"]
        start, end = sorted(data.draw(st.tuples(st.sampled_from(offsets), st.sampled_from(offsets))))
        text = data.draw(texts)
        document.replace(position_of(editors, start, encoding), position_of(editors, end, encoding), text, encoding)
        editors = editors[:start] + text + editors[end:]
        assert document.text == editors
        assert [document.line(number) for number in range(len(document))] == re.split(r"\r\n|\r|\n", editors)


def test_an_edit_past_an_end_lands_at_that_end():
    _, document = opened("ab\r\ncd")
    document.replace(Position(0, 99), Position(0, 99), "1", Encoding.UTF16)
    document.replace(Position(7, 0), Position(7, 0), "2", Encoding.UTF16)
    assert document.text == "ab1\r\ncd2"


@pytest.mark.parametrize(("encoding", "column"), [(Encoding.UTF8, 20), (Encoding.UTF16, 16), (Encoding.UTF32, 15)])
def test_the_cursor_is_found_after_non_ascii_text(encoding, column):
    workspace, _ = opened('naïve = "δ😀" + rest', encoding)
    place = workspace.place("untitled:1", Position(0, column), reach=10)
    assert (place.before, place.after) == ('naïve = "δ😀" + ', "rest")


def test_a_lone_surrogate_keeps_its_width_and_stays_out_of_prompts():
    workspace, document = opened("\ud83da")
    document.replace(Position(0, 1), Position(0, 1), "b", Encoding.UTF16)
    assert workspace.place("untitled:1", Position(0, 3), reach=10).before == "?ba"


def test_minified_lines_are_neither_a_place_nor_part_of_one():
    workspace, _ = opened("first\n" + "x" * 2_000_000 + "\nthird\nfourth")
    assert workspace.place("untitled:1", Position(1, 5), reach=10) is None
    assert workspace.place("untitled:1", Position(3, 0), reach=10).above == ("third",)
    assert workspace.place("untitled:1", Position(0, 0), reach=10).below == ()
