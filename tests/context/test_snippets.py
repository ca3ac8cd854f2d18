import itertools

from hypothesis import given
from hypothesis import strategies as st

from foretype.context.sources import tabs as snippets
from foretype.context.sources.tabs import Query, Scan, SimilarSnippets, cut
from foretype.workspace.tabs import Workspace
from tests.scripted import ScriptedEngine, Typist, prompt_for

FUNCTIONS = "".join(f"def step_{n}(item):\n    item.part_{n} += 1\n    return item\n\n" for n in range(200))


def tab(text):
    workspace = Workspace()
    workspace.open("untitled:1", "python", text)
    return workspace.focus("untitled:1")


@given(st.lists(st.sampled_from(["", "a", "  b", "    c", "}"]), max_size=200), st.integers(2, 60))
def test_snippets_cover_the_file_within_their_size(lines, size):
    spans = list(cut(lines, size))
    assert {row for start, stop in spans for row in range(start, stop)} == set(range(len(lines)))
    assert all(stop - start <= size for start, stop in spans)


def test_snippets_overlap_and_begin_and_end_between_functions():
    lines = FUNCTIONS.splitlines()
    spans = list(cut(lines, 18))
    assert all(lines[start].startswith("def") and not lines[stop - 1] for start, stop in spans)
    assert all(later[0] < earlier[1] for earlier, later in itertools.pairwise(spans))


def test_the_score_is_jaccard_similarity():
    scan = Scan(tab("alpha beta gamma\nreturn alpha"), 60)
    list(scan.steps)
    [(score, _, _)] = scan.best(Query("beta gamma delta epsilon"), 2)
    assert score == 2 / 5


def test_only_what_changed_is_scanned_again(monkeypatch):
    typist = Typist("▮", ScriptedEngine(), tabs={"b.py": FUNCTIONS})
    document, similar = typist.workspace.focus("file:///project/b.py"), SimilarSnippets(typist.workspace, 20)
    list(similar.prepare(typist.place))
    scanned, words = [], snippets.words
    monkeypatch.setattr(snippets, "words", lambda text: scanned.append(text) or words(text))
    list(similar.prepare(typist.place))
    assert scanned == []
    document.replace_all(FUNCTIONS.replace("part_100 ", "renamed "))
    list(similar.prepare(typist.place))
    assert 0 < len(scanned) <= 3


def test_the_most_similar_snippet_is_nearest_to_the_cursor():
    tabs = {"best.py": "parcel.weight + parcel.height\n", "weak.py": "parcel = order.box\n", "none.py": "unrelated()\n"}
    prompt = prompt_for("size = parcel.weight * ▮", tabs=tabs, sources=("tabs",))
    assert prompt.index("weak.py") < prompt.index("best.py") < prompt.index("size =")
    assert "none.py" not in prompt


def test_a_long_tab_gives_the_part_that_matches():
    prompt = prompt_for("step_123(thing).part_123▮", tabs={"b.py": FUNCTIONS}, prompt_tokens=512, sources=("tabs",))
    assert "#     item.part_123 += 1\n" in prompt
    assert "step_20(" not in prompt


def test_minified_binary_and_secret_tabs_are_never_context():
    tabs = {"min.js": "parcel;" * 300_000, "a.bin": "parcel\0\nparcel", ".env": "parcel=hunter2"}
    assert "Compare" not in prompt_for("parcel.▮", tabs=tabs)


def test_snippets_can_be_turned_off():
    assert "b.py" not in prompt_for("parcel.▮", tabs={"b.py": "parcel"}, snippet_lines=0)
