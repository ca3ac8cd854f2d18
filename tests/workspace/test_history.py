from hypothesis import given
from hypothesis import strategies as st

from foretype.workspace.document import Encoding, Position
from foretype.workspace.tabs import Workspace
from tests.scripted import ScriptedEngine, Typist

LINES = "".join(f"line_{n}\n" for n in range(40))


def document():
    workspace = Workspace()
    workspace.open("untitled:1", "python", LINES)
    return workspace.focus("untitled:1")


def press(tab, row, column, text, erases=0):
    tab.replace(Position(row, column - erases), Position(row, column), text, Encoding.UTF32)


def edits(tab):
    return [(edit.replaced, tab.lines(edit.rows.start, edit.rows.stop)) for edit in tab.history.edits]


def test_the_keys_on_one_line_are_one_edit():
    press(tab := document(), 3, 4, "", erases=4)
    for column, key in enumerate("row"):
        press(tab, 3, column, key)
    assert edits(tab) == [(("line_3\n",), ["row_3"])]


def test_an_edit_moves_with_its_lines():
    (tab := document()).replace_all(LINES.replace("line_20", "changed"))
    press(tab, 2, 0, "pasted\n" * 30)
    assert edits(tab) == [(("line_20\n",), ["changed"])]


def test_an_edit_that_is_undone_is_forgotten():
    press(tab := document(), 3, 0, "x")
    tab.replace_all(LINES)
    assert edits(tab) == []


@given(st.lists(st.tuples(st.integers(0, 39), st.sampled_from(["x", "\n", "y\nz"])), max_size=4))
def test_taking_the_edits_back_gives_the_first_text(keys):
    tab = document()
    for row, text in keys:
        press(tab, row, 2, text)
    lines = tab.text.splitlines(keepends=True)
    for edit in sorted(tab.history.edits, key=lambda edit: -edit.rows.start):
        lines[edit.rows.start : edit.rows.stop] = edit.replaced
    assert "".join(lines) == LINES


def test_a_change_in_another_tab_reaches_the_prompt_but_the_line_being_typed_does_not():
    typist = Typist("x = ▮", ScriptedEngine(), tabs={"b.py": LINES}, sources=("edits",))
    typist.workspace.focus("file:///project/b.py").replace_all(LINES.replace("line_7", "renamed"))
    typist.type("typed")
    assert "renamed\n" in (prompt := typist.prompt())
    assert "line_7" not in prompt
    assert prompt.count("typed") == 1
