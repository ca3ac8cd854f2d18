"""Accepting part of a suggestion, and repeating what was accepted."""

import sys
from pathlib import Path

import pytest

from tests.editors.neovim import INIT, Scripted
from tests.editors.programs import NEOVIM, ROOT

WORD, LINE = "<M-Right>", "<M-Down>"
WITH_OPEN = [("path)", ""), (" as file:\n    data = json.load(", ")"), ("file)", "")]
NESTED = [("load(", ")"), ("path)", ""), (", 2", "")]
# Text that Neovim would change if it were typed.
AWKWARD = "teh long words <Esc> \x1b\x17\x08\x16 \"\\n' | naïve 、😀:\n\t# one\n\n  else:\n0"
MEDDLING = "setlocal autoindent textwidth=12 formatoptions=tcro | iabbrev teh the| inoremap w W| cnoremap e E"


@pytest.fixture(params=NEOVIM)
def neovim(request, home):
    with Scripted(request.param, INIT) as neovim:
        yield neovim


def suggest(neovim, keys, suggestion, overwrites=0):
    """Type the keys, and only then have the suggestion come."""
    neovim.nvim.input(keys)
    neovim.heard("inlineCompletion")
    neovim.script(invoked=[suggestion], overwrites=overwrites)
    neovim.nvim.input("<M-Bslash>")
    neovim.wait_for_suggestion()


@pytest.mark.parametrize(
    ("keys", "result"),
    [
        (LINE, "with open(path) as file:▮"),
        (WORD, "with open(path▮)"),
        (LINE + WORD * 6, "with open(path) as file:\n    data = json.load(▮)"),
        (LINE + LINE, "with open(path) as file:\n    data = json.load(file)▮"),
        ("<Tab>", "with open(path) as file:\n    data = json.load(file)▮"),
        ("path)" + LINE, "with open(path) as file:▮"),
        ("path<Right>" + LINE, "with open(path) as file:▮"),
    ],
)
def test_the_closer_in_the_buffer_stays_with_its_own_opener(neovim, keys, result):
    neovim.start("with open()\n")
    suggest(neovim, "$i", WITH_OPEN, overwrites=1)
    neovim.press(keys + "▮", result + "\n")


@pytest.mark.parametrize(
    ("line", "model_says", "keys", "result"),
    [
        ("with open(▮)", "path) as file:\n    data = json.load(file)\n", LINE, "with open(path) as file:"),
        ('items.append(Item(row["▮"]))', 'name"], row["id"]))\n', WORD * 2, 'items.append(Item(row["name"],))'),
        ("run(▮)", "load(path), 2)\n", WORD * 2, "run(load())"),
    ],
)
def test_parts_of_what_the_real_server_makes_of_a_models_words(neovim, line, model_says, keys, result):
    Path("says.txt").write_text(model_says)
    cmd = [sys.executable, "-m", "tests.editors.scripted_model", str(Path("says.txt").absolute())]
    neovim.nvim.funcs.setenv("PYTHONPATH", str(ROOT))
    neovim.start(line.replace("▮", "") + "\n", cmd=cmd, manual=True)
    neovim.nvim.input(f"{line.index('▮') + 1}|i<M-Bslash>")
    neovim.wait_for_suggestion()
    neovim.press(keys + "<Esc>", result + "\n")


def test_two_words_leave_the_closers_that_are_still_open(neovim):
    neovim.start('items.append(Item(row[""]))\n')
    steps = [('name"', "]))"), ("]", "))"), (", row[", "]))"), ('"', '"]))'), ('id"', "]))"), ("]))", "")]
    suggest(neovim, "$3hi", steps, overwrites=4)
    neovim.press(WORD * 2, 'items.append(Item(row["name"],))\n')
    neovim.type("", ' row["id"]')
    neovim.press("<Tab>", 'items.append(Item(row["name"], row["id"]))\n')


@pytest.mark.parametrize("keys", [WORD * 2, "load(", "load()<Left>"])
def test_an_opener_gets_one_closer_whether_it_was_accepted_typed_or_paired(neovim, keys):
    neovim.start("run()\n")
    suggest(neovim, "$i", NESTED)
    neovim.press(keys + WORD + "▮", "run(load(path▮))\n")


def test_a_word_is_one_character_of_a_script_without_spaces(neovim):
    neovim.start("# \n")
    suggest(neovim, "A", "naïve今天。カタカナです 한국어 ok")
    text = "# "
    for word in ["naïve", "今", "天", "。", "カタカナ", "です", " 한국어"]:
        text += word
        neovim.press(WORD, text + "\n")


def test_dot_repeats_a_change_with_what_was_accepted(neovim):
    neovim.start("limit = limit + limit\n")
    suggest(neovim, "*Nciwd", "eadline")
    neovim.press("<Tab>s<Esc>n.n.", "deadlines = deadlines + deadlines\n")
    neovim.press("u", "deadlines = deadlines + limit\n")


@pytest.mark.parametrize(("record", "repeat"), [("", "Gk."), ("qq", "qGk@q")])
def test_the_text_is_written_and_repeated_exactly(neovim, record, repeat):
    neovim.start("    a = \n    b = \nend\n")
    neovim.command(MEDDLING)
    suggest(neovim, record + "A", AWKWARD)
    neovim.press("<Tab><Esc>", f"    a = {AWKWARD}\n    b = \nend\n")
    neovim.press(repeat, f"    a = {AWKWARD}\n    b = {AWKWARD}\nend\n")


@pytest.mark.parametrize(("record", "repeat"), [("", "G$."), ("qq", "qG$@q")])
def test_parts_are_repeated_with_their_closers(neovim, record, repeat):
    neovim.start("with open()\nwith gzip.open()\n")
    suggest(neovim, f"${record}i", WITH_OPEN, overwrites=1)
    body = "(path) as file:\n    data = json.load(f)\n"
    neovim.press(f"{LINE}{WORD * 6}f<Esc>{repeat}", f"with open{body}with gzip.open{body}")


def test_repeating_overwrites_nothing_but_the_same_closers(neovim):
    neovim.start("if f()\nif g(y\n")
    suggest(neovim, "$i", "x) or ", overwrites=1)
    neovim.press("<Tab><Esc>j$.", "if f(x) or \nif g(x) or y\n")


def test_after_a_cursor_key_dot_repeats_what_came_since(neovim):
    neovim.start("a\nb()\n")
    suggest(neovim, "A()<Left>", "one")
    neovim.press("<Tab><Esc>j$.", "a(one)\nb(one)\n")


def test_a_macro_keeps_a_tab_that_was_a_tab_and_drops_the_keys_that_chose(neovim):
    neovim.start("a\nb\nc\nd\n")
    neovim.command(
        "setlocal noexpandtab softtabstop=0 | inoremap <expr> ;; v:lua.require'foretype'.accept() ? '' : ';'"
    )
    neovim.nvim.input("qqA<Tab>")
    neovim.script(invoked=["one", "two"])
    neovim.type("<M-Bslash>", "one")
    neovim.type("<M-]>", "two")
    neovim.press(";;<Tab>!<Esc>jq2@q", "a\ttwo\t!\nb\ttwo\t!\nc\ttwo\t!\nd\n")
    neovim.press(".", "a\ttwo\t!\nb\ttwo\t!\nc\ttwo\t!\nd\ttwo\t!\n")


def test_accepting_is_one_edit_and_other_pastes_reach_their_own_handler(neovim):
    neovim.start("x = \n")
    neovim.lua("pasted = {}; vim.paste = function(lines) vim.list_extend(pasted, lines) return true end")
    suggest(neovim, "A", "one")
    neovim.press("<Tab>", "x = one\n")
    assert [change["text"] for each in neovim.heard("didChange") for change in each["contentChanges"]] == ["one"]
    neovim.nvim.api.paste("two", False, -1)
    assert neovim.lua("return pasted") == ["two"]
