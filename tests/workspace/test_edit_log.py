import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foretype.workspace.document import PLACEHOLDER, Encoding, Position
from foretype.workspace.tabs import Workspace
from tests.scripted import ScriptedEngine, Typist
from tests.secret_shapes import shapes

URI = "untitled:1"
LINES = "".join(f"line_{n}\n" for n in range(40))


@pytest.fixture
def workspace():
    (workspace := Workspace()).open(URI, "python", LINES)
    return workspace


def press(tab, row, column, text, erases=0):
    tab.replace(Position(row, column - erases), Position(row, column), text, Encoding.UTF32)


def delete(tab, row, count=1):
    tab.replace(Position(row, 0), Position(row + count, 0), "", Encoding.UTF32)


def edits(workspace):
    return [(edit.rows.start, edit.before, edit.after) for edit in workspace.recent_edits(URI)]


def test_the_keys_on_one_line_are_one_edit(workspace):
    press(tab := workspace.focus(URI), 3, 4, "", erases=4)
    for column, key in enumerate("row"):
        press(tab, 3, column, key)
    assert edits(workspace) == [(3, ("line_3",), ("row_3",))]


def test_an_edit_moves_with_its_lines(workspace):
    (tab := workspace.focus(URI)).replace_all(LINES.replace("line_20", "changed"))
    press(tab, 2, 0, "pasted\n" * 30)
    assert edits(workspace) == [(50, ("line_20",), ("changed",))]


def test_an_edit_that_is_undone_is_forgotten(workspace):
    press(tab := workspace.focus(URI), 3, 0, "x")
    tab.replace_all(LINES)
    assert edits(workspace) == []


def test_lines_that_are_deleted_one_by_one_are_one_edit(workspace):
    for row in (5, 5, 4):
        delete(workspace.focus(URI), row)
    assert edits(workspace) == [(4, ("line_4", "line_5", "line_6"), ())]


def test_the_newest_edit_of_any_tab_comes_first_while_that_tab_is_context(workspace):
    workspace.open(other := "file:///b.py", "python", LINES)
    for uri, row in ((URI, 1), (other, 2), (URI, 3)):
        press(workspace.focus(uri), row, 0, "x")
    assert [edit.document.location.uri for edit in workspace.recent_edits(URI)] == [URI, other, URI]
    workspace.exclusions.set_patterns(["b.py"])
    assert [row for row, *_ in edits(workspace)] == [3, 1]


@pytest.mark.parametrize("template", ['token = "§"⏎', 'password = (⏎    "§"⏎)', "'''<BEGIN>⏎§⏎<END>'''"])
@pytest.mark.parametrize("new", ["", "0f9e8d7c6b5a49382716f5e4d3c2b1a0"])
def test_a_secret_is_redacted_before_and_after_an_edit(workspace, template, new):
    [shape] = shapes(f"a.py hex {template}")
    workspace.open(URI, "python", shape.text)
    workspace.focus(URI).replace_all(shape.text.replace(shape.values[0], new))
    [(_, [before], [after])] = edits(workspace)
    assert PLACEHOLDER in before
    assert (PLACEHOLDER in after) == bool(new)
    assert not shape.leaks_into(repr(workspace.recent_edits(URI)))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 6), st.sampled_from(["x", "\n", "y\nz", None])), max_size=4))
def test_taking_the_edits_back_gives_the_first_text(keys):
    (workspace := Workspace()).open(URI, "python", LINES)
    tab = workspace.focus(URI)
    for row, text in keys:
        press(tab, row, 2, text) if text else delete(tab, row)
    lines = tab.lines(0, len(tab))
    for edit in sorted(workspace.recent_edits(URI), key=lambda edit: (-edit.rows.start, -edit.rows.stop)):
        lines[edit.rows.start : edit.rows.stop] = edit.before
    assert "\n".join(lines) == LINES


def test_a_change_in_another_tab_reaches_the_prompt_but_the_line_being_typed_does_not():
    typist = Typist("x = ▮", ScriptedEngine(), tabs={"b.py": LINES}, sources=("edits",))
    typist.workspace.focus("file:///project/b.py").replace_all(LINES.replace("line_7", "renamed"))
    typist.type("typed")
    assert "renamed\n" in (prompt := typist.prompt())
    assert "line_7" not in prompt
    assert prompt.count("typed") == 1
