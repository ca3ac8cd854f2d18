import pytest

from tests.scripted import check


def test_stops_at_the_end_of_the_line():
    check("a = ▮", model_says="1 + 2\nb = 3\n", after="a = 1 + 2")


def test_stops_at_a_marker():
    check("▮", model_says="done()", after="done()")


@pytest.mark.parametrize("says", ["b = 2\nc = 3\n", "b=2;\n", "b = 2¿ + 1\n"])
def test_does_not_copy_the_next_lines(says):
    check("a = 1\n▮\nb = 2\nc = 3", model_says=says, after=None)


def test_does_not_copy_a_next_line_with_a_small_difference():
    check("▮\nlog.info('the job has started', job)", model_says='log.info("the job has started.", job)\n', after=None)


def test_a_line_that_only_resembles_the_next_is_offered():
    check("▮\nassert f(2) == 2", model_says="assert f(1) == 1\n", after="assert f(1) == 1\nassert f(2) == 2")


@pytest.mark.parametrize("explicit", [False, True])
@pytest.mark.parametrize("says", ["0, " * 400, "".join(f"{n}, " for n in range(400))])
def test_shows_nothing_endless(says, explicit):
    check("x = [▮", model_says=says, after=None, explicit=explicit)


def test_a_short_row_of_zeros_is_no_loop():
    check("x = [▮", model_says="0, 0, 0, 0]\n", after="x = [0, 0, 0, 0]")


def test_does_not_offer_a_line_a_third_time_unasked():
    check("step()\nstep()\n▮", model_says="step()\n", after=None)
    check("step()\nstep()\n▮", model_says="step()\n", after="step()\nstep()\nstep()", explicit=True)
    check("go()\nstep()\n▮", model_says="step()\n", after="go()\nstep()\nstep()")


def test_never_shows_half_a_character():
    check('s = "▮"', model_says="naïve \udcf0\udc9f", after='s = "naïve"')


def test_never_shows_a_control_character():
    check("a = ▮", model_says="first\x1b[2J\n", after="a = first")


@pytest.mark.parametrize(
    ("says", "after"),
    [
        ("width + ¿height\n", "a = width + "),
        ("width + hei¿ght\n", "a = width + "),
        ("width¿ + height\n", "a = width"),
        ("measure(box, ¿unit)\n", "a = measure"),
        ('name + "¿text"\n', "a = name + "),
        ("size(box) * ¿2\n", "a = size(box) * "),
        ("ab¿ + c\n", None),
        ("¿width\n", None),
    ],
)
def test_an_unsure_line_is_cut_where_it_reads_well(says, after):
    check("a = ▮", model_says=says, after=after)


def test_an_explicit_request_is_never_held_back():
    check("a = ▮", model_says="¿width + 1\n", after="a = width + 1", explicit=True)


def test_an_else_goes_to_its_own_column():
    check("if a:\n    b()\n    ▮", model_says="⇤else:\n    c()\n", after="if a:\n    b()\nelse:")


@pytest.mark.parametrize(("typed", "says"), [("", "else:\n"), ("el", "se:\n"), ("", "except Error:\n")])
def test_an_else_is_never_left_indented(typed, says):
    check(f"if a:\n    b()\n    {typed}▮", model_says=says, after=None)


def test_an_else_after_a_one_line_if_stays_level():
    check("def f():\n    if a: b()\n    ▮", model_says="else: c()\n", after="def f():\n    if a: b()\n    else: c()")


def test_the_users_indentation_wins_for_an_ordinary_statement():
    check("if a:\n    b()\n    ▮", model_says="⇤done()\n", after="if a:\n    b()\n    done()", confidence=0.1)


def test_a_model_in_doubt_is_given_the_only_name_that_fits():
    check(
        "parcel_weight = 1\nx = par▮", model_says="¿cel_weight + 1\n", after="parcel_weight = 1\nx = parcel_weight + 1"
    )
    check("parcel_weight = part\nx = par▮", model_says="¿cel_weight + 1\n", after=None)
