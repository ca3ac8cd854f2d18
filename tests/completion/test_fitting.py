import pytest

from tests.scripted import check


def test_reuses_the_bracket_that_the_editor_closed():
    check("print(len(▮))", model_says="items))\n", after="print(len(items))")


def test_reuses_the_quote_that_the_editor_closed():
    check('open("▮")', model_says='log.txt", "w")\n', after='open("log.txt", "w")')


@pytest.mark.parametrize("ending", ["", "\n"])
def test_keeps_a_closer_that_is_needed(ending):
    check("run(▮)", model_says="load(path)" + ending, after="run(load(path))")


def test_a_closer_inside_a_string_closes_nothing():
    check("say(▮)", model_says='":)")\n', after='say(":)")')
    check("say(▮)", model_says='":)"', after='say(":)")')


def test_reuses_a_bracket_closed_inside_a_string():
    check('print(f"{▮}")', model_says='name} left")\n', after='print(f"{name} left")')


def test_reuses_triple_quotes():
    check('"""▮"""', model_says='Add two numbers."""\n', after='"""Add two numbers."""')


def test_an_apostrophe_opens_no_string():
    check("# the user's name(▮)", model_says="as it's typed)\n", after="# the user's name(as it's typed)")
    check("fn f(▮)", model_says="s: &'a str) -> u8;\n", after="fn f(s: &'a str) -> u8;", name="a.rs")


def test_writes_past_the_closer():
    check("if ready(▮)", model_says="job):\n", after="if ready(job):")


@pytest.mark.parametrize(
    ("buffer", "says", "after"),
    [
        ("go(▮);", "a).then(b);\n", "go(a).then(b);"),
        ("go(▮);", "a) + 1\n", "go(a) + 1;"),
        ("go(▮);", "a); // why\n", "go(a); // why"),
        ("let a = ▮;", "b[1]; // why\n", "let a = b[1]; // why"),
        ("f({ ▮ })", "a: 1 })\n", "f({ a: 1 })"),
        ("f([▮], )", "1, 2", "f([1, 2], )"),
        ("f([▮],\t)", "1, 2", "f([1, 2],\t)"),
        ("f(▮\u00a0)", "a)\n", "f(a)"),
    ],
)
def test_has_each_separator_once(buffer, says, after):
    check(buffer, model_says=says, after=after, name="a.js")


def test_never_pairs_the_buffers_closer_with_a_new_opener():
    check("run(▮)", model_says="load_all(\n", after="run(load_all)")


@pytest.mark.parametrize("says", ["width * height\n", "width * height", "width", "width * depth\n"])
def test_in_the_middle_of_a_line(says):
    check("area = ▮ * height", model_says=says, after="area = width * height")


def test_in_the_middle_of_a_line_the_models_own_operators_stay():
    check("area = ▮ * height", model_says="2 * width", after="area = 2 * width * height")
    check("area = ▮ * height", model_says="2 * width * height\n", after="area = 2 * width * height")
    check("f(▮, b)", model_says="g(x, y), b)\n", after="f(g(x, y), b)")


def test_a_line_that_ignores_its_rest_is_not_offered():
    check("area = ▮ * height", model_says="compute()\n", after=None)


@pytest.mark.parametrize("says", ["width * 2\n", "width * 2  # doubled\n"])
def test_a_comment_after_the_cursor_stays(says):
    check("area = ▮  # in cm", model_says=says, after="area = width * 2  # in cm")


def test_no_suggestion_inside_a_word():
    check("tot▮al", model_says="em", after=None)


@pytest.mark.parametrize("says", ["items", "items)"])
def test_ends_before_the_closer(says):
    check("print(len(▮))", model_says=says, after="print(len(items))")


def test_the_closers_alone_are_no_suggestion():
    check("print(len(items▮))", model_says="))\n", after=None)


def test_a_closer_and_a_line_break_in_one_token():
    check("run(job▮", model_says=")\nnext()", after="run(job)")


@pytest.mark.parametrize("buffer", ["return▮", "return ▮", "return to▮"])
def test_has_one_space_before_the_word(buffer):
    check(buffer, model_says="tal\n" if "to" in buffer[6:] else " total\n", after="return total", explicit=True)
