import json
import math
import random
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import foretype
from foretype.cli import main
from foretype.evaluation.editor import Buffer, human_keys
from foretype.evaluation.holes import Hole, dig_holes, read_project
from foretype.evaluation.replay import Reply, Take
from foretype.evaluation.scores import Scored, figures, paired_intervals

SHOP = Path(__file__).parent.parent.parent / "examples/shop"


def scored(text, suggestions, milliseconds=10):
    """`suggestions` maps how much has been typed to what was suggested there."""
    replies = [Reply(at, milliseconds / 1000, suggestions.get(at, "")) for at in range(len(text) + 1)]
    return Scored(Take(Hole("a.py", "", text, "\nrest", {}), replies))


def test_a_right_suggestion_saves_its_keys_less_three():
    result = figures([scored("0123456789", {1: "wrong", 2: "23456789", 3: "3456789"})])
    assert (result["keys_saved"], result["right"], result["lines_right"]) == (0.5, 0.5, 1)


def test_a_suggestion_that_is_typed_through_counts_once():
    result = figures([scored("0123456789", {0: "012x", 1: "12x", 2: "2x", 7: "78"})])
    assert (result["keys_saved"], result["right"], result["mean_length"]) == (0, 0.5, 3)


def test_text_past_the_hole_must_be_right_and_saves_nothing():
    assert figures([scored("01234", {0: "01234\nrest"})])["keys_saved"] == 2 / 5
    assert figures([scored("01234", {0: "01234\nbest"})])["keys_saved"] == 0


def test_the_first_request_is_apart_and_counts_only_with_a_suggestion():
    takes = [scored("ab", {0: "x"}), scored("ab", {})]
    takes[0].take.replies[0], takes[1].take.replies[0] = Reply(0, 0.3, "x"), Reply(0, 0.1, "")
    assert (figures(takes)["first_suggestion_ms"], figures(takes)["mean_wait_ms"]) == (300, 10)


def test_a_key_has_a_suggestion_whether_it_is_right_wrong_or_typed_through():
    takes = [scored("0123", {0: "01", 1: "1", 3: "wrong"}), scored("012345", {0: "x"})]
    assert figures(takes)["keys_with_a_suggestion"] == 2 / 10


def test_a_new_place_counts_as_right_only_if_all_of_its_first_suggestion_is():
    firsts = [{0: "a"}, {0: "ab\nrest"}, {0: "ab\nbest"}, {0: "x", 1: "b"}, {1: "b"}]
    result = figures([scored("ab", suggestions) for suggestions in firsts])
    assert (result["first_suggestions"], result["first_suggestions_right"]) == (4, 2)


def test_a_figure_without_cases_has_no_interval():
    intervals = paired_intervals([scored("ab", {})] * 3, [scored("ab", {0: "a"})] * 3)
    assert all(map(math.isnan, intervals["right"]))
    assert intervals["first_suggestions_right"] == (3, 3)


def test_pairing_finds_a_small_difference_between_very_different_places():
    first, second = ([scored("abc", {}, 10 * place + extra) for place in range(20)] for extra in (0, 1))
    assert paired_intervals(first, second)["mean_wait_ms"] == pytest.approx((1, 1))


@given(st.text('ab ()[]{}"\n', max_size=40))
def test_human_keys_end_in_the_same_text(text):
    buffer = Buffer("", "", "")
    for key in human_keys(text, random.Random(len(text))):
        buffer.press(key)
        assert key.progress is None or "\n".join((*buffer.above, buffer.left)) == text[: key.progress]
    assert ("\n".join((*buffer.above, buffer.left)), buffer.right) == (text, "")


def test_holes_are_seeded_and_fit_back_into_their_files():
    files = read_project(Path(foretype.__file__).parent, seed=0)
    holes = dig_holes(files, 8, seed=1)
    assert holes == dig_holes(files, 8, seed=1) != dig_holes(files, 8, seed=2)
    assert all(hole.before + hole.text + hole.after == files[hole.path] for hole in holes)
    assert all(len(hole.tabs) == 8 and hole.path not in hole.tabs for hole in holes)
    assert holes[3].before.rstrip().endswith(":")


def test_only_the_projects_own_readable_code_is_used(tmp_path):
    files = {
        ".gitignore": "*.tmp.py\nout/\n",
        "src/.gitignore": "!kept.tmp.py\n",
        **dict.fromkeys(["a.py", "src/kept.tmp.py", "b.tmp.py", "out/c.py", "node_modules/d.js", "e.min.js"], "code"),
        "id_rsa.py": "secret",
        "made.go": "// Code generated. DO NOT EDIT.",
        "packed.js": "x" * 20_000,
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "link.py").symlink_to(__file__)
    assert list(read_project(tmp_path, seed=0)) == ["a.py", "src/kept.tmp.py"]


def test_eval_compares_two_setups_and_writes_nothing_in_the_project(tiny, tmp_path, capsys):
    project = shutil.copytree(SHOP, tmp_path / "shop")
    before = {path: path.stat().st_mtime_ns for path in (project, *project.rglob("*"))}
    options = ["--model", "tiny", "--places", "2", "--key-ms", "1", "--human", "--against", "confidence=1", "--json"]
    assert main(["eval", str(project), *options]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["setups"]["tiny"]["keys_saved"] > 0.1 > report["setups"]["confidence=1"]["keys_saved"]
    assert report["intervals"]["keys_saved"][1] < 0
    assert before == {path: path.stat().st_mtime_ns for path in (project, *project.rglob("*"))}


def test_eval_says_when_there_is_no_code(tmp_path, capsys):
    assert main(["eval", str(tmp_path)]) == 1
    assert "Found no source file" in capsys.readouterr().err
