"""What the plugin does with suggestions that a weak model cannot be made to give."""

import shutil
from pathlib import Path

import pytest

from tests.editors.neovim import INIT, PLUGIN, Neovim, Scripted
from tests.editors.programs import NEOVIM
from tests.editors.terminal import until


@pytest.fixture(params=NEOVIM)
def neovim(request, home):
    with Scripted(request.param, INIT) as neovim:
        yield neovim


def test_typing_through_asks_once_for_each_key_and_never_blanks_the_suggestion(neovim):
    neovim.start("x = \n")
    neovim.script(automatic=["load(path)"])
    neovim.type("A", "load(path)")
    neovim.heard("inlineCompletion")
    for typed, key in enumerate("loa", 1):
        neovim.script(automatic=["ther"] if key == "o" else [])
        neovim.type(key, "load(path)"[typed:])
        assert len(neovim.heard("inlineCompletion")) == 1
        assert neovim.ghost_text == "load(path)"[typed:]
    neovim.type("d()<Left>", "path")
    neovim.press("<Tab>", "x = load(path)\n")


@pytest.mark.parametrize(
    ("keys", "line"), [("<Tab>", "job) or x:"), ("<M-Right>", "job)"), ("<M-Right><M-Right>!", "job)!")]
)
def test_a_closer_that_the_suggestion_goes_past_is_neither_doubled_nor_lost(neovim, keys, line):
    neovim.start("if δ😀()\n")
    neovim.script(automatic=[[("job)", ""), (" or x:", "")]], overwrites=1)
    neovim.type("$i", "job) or x:")
    neovim.press(keys, f"if δ😀({line}\n")


def test_a_block_inside_braces_is_written_as_it_came(neovim):
    neovim.start("f = {}\n")
    neovim.script(automatic=["\n\tnaïve: <CR>\n"])
    neovim.type("$i", " \n    naïve: <CR>\n}")
    neovim.press("<M-Right>", "f = {\n\tnaïve}\n")
    neovim.press("<Tab>", "f = {\n\tnaïve: <CR>\n}\n")


def test_cycles_through_alternatives_and_keeps_those_that_typing_follows(neovim):
    neovim.start("x = \n")
    neovim.script(automatic=["one"], invoked=["one", "two", "three"])
    neovim.type("A", "one")
    for key, ghost_text in [("<M-]>", "two"), ("<M-]>", "three"), ("<M-]>", "one"), ("<M-[>", "three")]:
        neovim.type(key, ghost_text)
    neovim.type("t", "hree")
    neovim.type("<M-]>", "wo")
    neovim.press("<Tab>", "x = two\n")


def test_asks_again_when_the_server_has_more_lines(neovim):
    neovim.start("x = \n")
    neovim.script(automatic=["one"])
    neovim.type("A", "one")
    neovim.script(automatic=["one\ny = two"], refresh=Path("example.py").absolute().as_uri())
    neovim.type("", "one\ny = two")


def test_a_block_that_comes_in_a_pause_is_shown_where_there_was_nothing(neovim):
    neovim.start("x = \n")
    neovim.type("A", "")
    neovim.script(automatic=["one\ny = two"], refresh=Path("example.py").absolute().as_uri())
    neovim.type("", "one\ny = two")


def test_a_dismissed_suggestion_stays_away_and_tab_is_a_tab_again(neovim):
    neovim.start("x = \n")
    neovim.script(automatic=["one"])
    neovim.type("A", "one")
    neovim.type("<C-]>", "")
    neovim.heard("inlineCompletion")
    neovim.script(automatic=["one"], refresh=Path("example.py").absolute().as_uri())
    assert not neovim.heard("inlineCompletion")
    neovim.press("<Tab>", "x =     \n")


def test_in_manual_mode_it_asks_only_when_told(neovim):
    neovim.start("x =\n", manual=True)
    neovim.script(invoked=["one"])
    neovim.press("A ", "x = \n")
    assert not neovim.heard("inlineCompletion")
    neovim.type("<M-Bslash>", "one")
    neovim.type("o", "ne")
    neovim.press("<Tab>", "x = one\n")


def test_lives_beside_the_completion_menu(neovim):
    neovim.start("loader = lock = 1\nx = \n")
    neovim.command("set completeopt=menuone,noselect")
    neovim.script(automatic=["load(path)"])
    neovim.type("GA", "load(path)")
    neovim.type("l<C-n>o", "ad(path)")
    assert neovim.nvim.funcs.pumvisible()
    neovim.press("<Tab>", "loader = lock = 1\nx = load(path)\n")
    assert not neovim.nvim.funcs.pumvisible()


def test_takes_no_key_that_is_mapped_and_says_so(neovim):
    neovim.command("inoremap <Tab> mine")
    neovim.start("x = \n", keys={"accept_line": "<C-l>", "dismiss": False})
    neovim.lua("setup(...)", {"keys": {"accept_line": "<C-l>", "dismiss": False}})
    neovim.wait_for_server()
    assert not neovim.nvim.funcs.maparg("<C-]>", "i")
    neovim.script(automatic=["one"])
    neovim.type("A", "one")
    neovim.press("<C-l><Tab>", "x = onemine\n")
    neovim.nvim.input("<Esc>")
    neovim.command("checkhealth foretype")
    until(lambda: "<Tab> was already mapped, so accept has no key" in neovim.text)


def test_tab_still_jumps_in_a_snippet(home):
    with Scripted("0.12", INIT) as neovim:
        neovim.start("\n")
        neovim.press("i<Cmd>lua vim.snippet.expand('f($1, $2)')<CR>", "f(, )\n")
        neovim.press("a", "f(a, )\n")
        neovim.press("<Tab>b", "f(a, b)\n")


def test_a_file_type_that_is_turned_off_never_reaches_the_server(neovim):
    neovim.start("x = 1\n", filetypes={"markdown": False})
    neovim.heard("didOpen")
    neovim.command("edit diary.md")
    assert "turned off for markdown" in neovim.told("Foretype")
    assert not neovim.heard("didOpen")
    neovim.command("Foretype toggle markdown")
    assert [params["textDocument"]["languageId"] for params in neovim.heard("didOpen")] == ["markdown"]


def test_tells_the_server_its_preferences_before_any_file_and_on_each_change(neovim):
    neovim.start("x = 1\n", filetypes={"markdown": False}, manual=True)
    heard = [each for each in neovim.lua("return call('test/heard')") if each[0].startswith(("foretype/", "text"))]
    assert heard[0] == ["foretype/preferences", {"automatic": False, "languagesOff": ["markdown"]}]
    neovim.command("Foretype manual")
    neovim.command("Foretype toggle markdown")
    assert neovim.heard("preferences") == [
        {"automatic": True, "languagesOff": ["markdown"]},
        {"automatic": True, "languagesOff": []},
    ]


def test_with_only_some_file_types_on_the_server_hears_that_the_rest_are_off(neovim):
    neovim.start("x = 1\n", filetypes={"*": False, "python": True})
    [preferences] = neovim.heard("preferences")
    assert {"python", "markdown", "rust", "*"} & set(preferences["languagesOff"]) == {"markdown", "rust"}


@pytest.mark.parametrize(
    ("options", "size", "spaces"),
    [("expandtab shiftwidth=2", 2, True), ("noexpandtab shiftwidth=0 tabstop=3", 3, False)],
)
def test_a_request_has_the_indentation_of_its_buffer(neovim, options, size, spaces):
    neovim.start("x = \n")
    neovim.command(f"setlocal {options}")
    neovim.nvim.input("A")
    request = until(lambda: neovim.heard("inlineCompletion"))[-1]
    assert request["formattingOptions"] == {"tabSize": size, "insertSpaces": spaces}


def test_tells_the_server_where_the_cursor_is_before_any_key(neovim):
    neovim.start("a = 1\nb = 2\n")
    neovim.heard("didFocus")
    neovim.nvim.input("j")
    assert until(lambda: neovim.heard("didFocus"))[-1]["position"] == {"line": 1, "character": 0}


def test_a_missing_or_dead_server_is_reported_and_not_started_again(neovim):
    neovim.lua("setup({ cmd = { 'no-such-foretype' } })")
    neovim.command("edit one.py | edit two.py")
    until(lambda: "Found no no-such-foretype" in neovim.told())
    neovim.start("x = \n")
    neovim.lua("require('foretype.server').notify('exit', { badly = true })")
    until(lambda: "exit status 3" in neovim.told("Foretype"))
    neovim.command("edit three.py")
    neovim.press("ia<Tab>", "a   \n")
    assert "exit status 3" in neovim.told("Foretype")
    assert sum("Found no" in text for text in neovim.lua("return told")) == 1


def test_goes_on_after_the_file_is_read_again(neovim):
    neovim.start("x = \n")
    neovim.edit(Path("example.py").absolute(), "y = \n")
    assert until(lambda: neovim.heard("didOpen"))[-1]["textDocument"]["text"] == "y = \n"
    neovim.script(automatic=["one"])
    neovim.type("A", "one")


def test_asks_again_for_a_key_that_came_before_the_server_knew_the_new_name(neovim):
    neovim.start("x = \n")
    neovim.heard("didOpen")
    neovim.nvim.input("A<Cmd>file renamed.py<CR>a<Cmd>doautocmd TextChangedI<CR>")
    heard = []
    until(lambda: heard.extend(neovim.lua("return call('test/heard')")) or "didOpen" in str(heard))
    heard += neovim.lua("return call('test/heard')")
    assert [method for method, *_ in heard if method.endswith(("Open", "Completion"))][-1].endswith("Completion")


def test_goes_on_after_neovim_restarts_the_server(home):
    with Scripted("0.12", INIT) as neovim:
        neovim.start("x = \n")
        neovim.command("lsp restart foretype")
        until(lambda: neovim.lua("return (require('foretype.server').client or {}).id") == 2)
        neovim.script(automatic=["one"])
        neovim.type("A", "one")


def test_a_misspelt_option_is_named(neovim):
    with pytest.raises(Exception, match='unknown action "acept"'):
        neovim.lua("setup({ keys = { acept = '<C-y>' } })")


def test_the_help_tags_are_up_to_date(home):
    shutil.copytree(PLUGIN / "doc", home / "doc")
    with Neovim("0.12", "vim.cmd.helptags('doc')"):
        assert (home / "doc/tags").read_text() == (PLUGIN / "doc/tags").read_text()
