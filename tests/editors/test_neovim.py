"""The plugin in real Neovim, with the real server and the real model."""

import sys
from pathlib import Path

import pytest

from foretype.cli import main
from tests.editors.neovim import Neovim
from tests.editors.programs import NEOVIM, ROOT
from tests.editors.terminal import until
from tests.samples import AREAS, BLOCK, EXPRESS, EXPRESS_REST, LINE_REST, LINE_START, SHIPPING

LINE = LINE_START + LINE_REST + "\n"


@pytest.fixture(scope="module", params=NEOVIM)
def running(request, tiny, tmp_path_factory):
    """As a plugin manager leaves it: the repository's root is on the runtime path."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME"):
            patch.setenv(name, str(tmp_path_factory.mktemp("neovim")))
        init = f"""
        vim.opt.runtimepath:append([[{ROOT}]])
        local cmd = {{ [[{Path(sys.executable).with_name("foretype")}]], "serve" }}
        require("foretype").setup({{ cmd = cmd, settings = {{ model = "tiny", threads = 1 }} }})
        """
        with Neovim(request.param, init) as neovim:
            yield neovim


@pytest.fixture
def neovim(running):
    suggest_up_to(running, lines=1)
    yield running
    running.close_all()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "areas.py"


def suggest_up_to(neovim, lines):
    neovim.lua("require('foretype.server').configure('block_lines', ...)", lines)


def wait_for(neovim, state):
    until(lambda: neovim.lua("return require('foretype').statusline()") == f"Foretype: {state}")


def test_accepts_a_line_as_an_undo_step_of_its_own(neovim, path):
    neovim.edit(path, AREAS)
    neovim.type("Gosize = door.", LINE_REST)
    neovim.press("<Tab> + 1", AREAS + LINE_START + LINE_REST + " + 1\n")
    neovim.press("<Esc>u", AREAS + LINE)
    neovim.press("u", AREAS + LINE_START + "\n")


def test_accepts_a_block_in_a_file_with_crlf(neovim, path):
    suggest_up_to(neovim, lines=16)
    neovim.edit(path, AREAS.replace("\n", "\r\n"))
    neovim.type("Go", BLOCK)
    neovim.nvim.input("<Tab>")
    assert neovim.saved(path) == f"{AREAS}    {BLOCK}\n".replace("\n", "\r\n")


def test_accepts_after_other_scripts_on_the_same_line(neovim, path):
    neovim.edit(path, AREAS)
    neovim.type('Go"δ😀"; size = door.', LINE_REST)
    neovim.press("<Tab>", f'{AREAS}    "δ😀"; size = door.{LINE_REST}\n')


def test_accepts_inside_a_closed_bracket(neovim, path):
    neovim.edit(path, AREAS + LINE)
    neovim.type("Goreturn round()<Left>", "size, 2")
    neovim.press("<Tab>", AREAS + LINE + "    return round(size, 2)\n")


def test_accepts_a_word_then_a_line_then_the_rest(neovim, path):
    suggest_up_to(neovim, lines=16)
    neovim.edit(path, AREAS)
    neovim.type("Go", BLOCK)
    neovim.press("<M-Right>", AREAS + "    size\n")
    neovim.press("<M-Right>", AREAS + "    size =\n")
    neovim.press("<M-Down>", AREAS + LINE)
    neovim.press("<Tab>", f"{AREAS}    {BLOCK}\n")


@pytest.mark.parametrize(("key", "result"), [("w", LINE_REST), ("x", "x")])
def test_accepting_right_after_one_more_key_doubles_and_erases_nothing(neovim, path, key, result):
    neovim.edit(path, AREAS)
    neovim.type("Gosize = door.", LINE_REST)
    neovim.type(f"{key}<Tab><Esc>", "")
    assert neovim.text.rstrip() == AREAS + LINE_START + result


def test_buffers_with_no_name_are_kept_apart_and_can_be_saved(neovim, path):
    for lines in (AREAS.splitlines(), ["other = 1"]):
        neovim.command("new | set filetype=python")
        neovim.wait_for_server()
        neovim.nvim.current.buffer[:] = lines
    neovim.command("wincmd p")
    neovim.wait_for_server()
    neovim.type("Gosize = door.", LINE_REST)
    neovim.type("<Esc>", "")
    neovim.saved(path)
    neovim.type("Aw", LINE_REST[1:])
    neovim.type("<Esc>", "")
    neovim.command(f"file {path.with_name('renamed.py')}")
    neovim.type("Ai", LINE_REST[2:])


def test_one_server_draws_on_the_buffers_of_every_project(neovim, tmp_path):
    for project in ("one", "two"):
        (tmp_path / project / ".git").mkdir(parents=True)
        (tmp_path / project / "src").mkdir()
    neovim.edit(tmp_path / "one/src/areas.py", AREAS)
    neovim.edit(tmp_path / "two/src/shipping.py", SHIPPING)
    neovim.edit(tmp_path / "two/src/express.py", EXPRESS)
    neovim.type("GA<M-Bslash>", EXPRESS_REST)
    assert neovim.lua("return #vim.lsp.get_clients()") == 1
    neovim.nvim.input("<Esc>:Foretype prompt<CR>")
    until(lambda: "plain format" in neovim.text)
    assert "src/express.py" in neovim.text
    assert "src/shipping.py" in neovim.text


def test_says_why_there_is_no_suggestion(neovim, tmp_path):
    assert "no file type" in neovim.told("Foretype")
    neovim.edit(tmp_path / "secrets.yaml", "key: value\n")
    until(lambda: "This file is excluded. Ready: smollm2" in neovim.told("Foretype"))


def test_the_status_is_that_of_the_file_in_view(neovim, path):
    neovim.edit(path, AREAS)
    neovim.edit(path.with_name("secrets.yaml"), "key: value\n")
    wait_for(neovim, "off")
    neovim.command("buffer #")
    wait_for(neovim, "ready")
    assert "excluded" not in neovim.told("Foretype")


def test_an_error_in_the_settings_stays_in_every_buffer_until_it_is_mended(neovim, path):
    neovim.edit(path, AREAS)
    suggest_up_to(neovim, lines=0)
    wait_for(neovim, "error")
    for command in ("edit " + str(path.with_name("other.py")), "enew"):
        neovim.command(command)
        assert "block_lines" in neovim.told("Foretype")
    neovim.edit(path, AREAS)
    suggest_up_to(neovim, lines=1)
    wait_for(neovim, "ready")


def test_turns_off_and_on_and_chooses_a_model_and_restarts(neovim, path):
    neovim.edit(path, AREAS)
    neovim.command("Foretype toggle")
    wait_for(neovim, "off")
    neovim.command("Foretype model /no/such.gguf")
    neovim.command("Foretype toggle")
    wait_for(neovim, "error")
    assert "/no/such.gguf" in neovim.told("Foretype")
    neovim.lua("""vim.ui.select = function(models, _, choose)
        choose(vim.iter(models):find(function(model) return model.name == "tiny" end))
    end""")
    neovim.command("Foretype model")
    wait_for(neovim, "ready")
    [before] = neovim.lua("return { vim.lsp.get_clients()[1].id }")
    neovim.command("Foretype restart")
    neovim.type("Gosize = door.", LINE_REST)
    assert neovim.lua("return vim.tbl_map(function(client) return client.id end, vim.lsp.get_clients())") != [before]


@pytest.mark.parametrize("version", NEOVIM)
def test_after_setup_the_screen_shows_a_block_with_the_cursor_at_its_start(home, terminal, version):
    assert main(["setup", "neovim", "--yes"]) == 0
    (home / "areas.py").write_text(AREAS)
    terminal.run(NEOVIM[version], "areas.py")
    terminal.see("area_of_door")
    terminal.press("Go")
    terminal.see(f"(door):\n    {BLOCK}\n")
    assert terminal.cursor_column == 4
    terminal.press("C-c")
    terminal.see_no("door.width")
