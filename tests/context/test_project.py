import pytest
from hypothesis import given
from hypothesis import strategies as st

from foretype.workspace import index
from tests.on_disk import Folder
from tests.planted import SECRETS
from tests.scripted import ScriptedEngine, Typist, prompt_for

CURSOR = "parcel = weigh(crate)\n▮"
FILLER = "".join(f"value_{n} = compute({n})\n" for n in range(400))


def after_weighing(line):
    return f"{FILLER}parcel = weigh(crate)\n{line}\n{FILLER}"


async def test_a_closed_file_gives_the_line_that_follows_like_code(tmp_path):
    found = await Folder(tmp_path, {"a.py": CURSOR, "lib/b.py": after_weighing("ship(parcel)")}).prompt()
    assert "# parcel = weigh(crate)\n# ship(parcel)\n" in found
    assert "value_200" not in found


async def test_a_rare_word_outweighs_many_common_ones(tmp_path):
    files = {f"common{n}.py": f"one(two, three)\nusual_{n}()\n" for n in range(300)}
    files |= {"a.py": "one(two, three, rarity)\n▮", "b.py": "one(rarity)\nwanted()\n"}
    assert "# wanted()\n\none(two" in await Folder(tmp_path, files).prompt()


@pytest.mark.parametrize(
    "text", [after_weighing("ship(parcel)") + CURSOR, CURSOR + "\n" + after_weighing("ship(parcel)")]
)
async def test_this_file_is_searched_outside_the_window(tmp_path, text):
    assert "# ship(parcel)\n" in await Folder(tmp_path, {"a.py": text}).prompt()


async def test_only_the_authors_own_public_code_is_indexed(tmp_path):
    (outside := tmp_path / "outside.py").write_text(leak := after_weighing("leak()"))
    files = {"a.py": CURSOR, ".gitignore": "out/\n", "gen.py": "# @generated\n" + leak, "bin.py": "\0" + leak}
    files |= dict.fromkeys(["out/b.py", "node_modules/b.py", ".ssh/b.py", "b_pb2.py", "other_language.go"], leak)
    folder = Folder(tmp_path / "project", files)
    (folder.root / "link.py").symlink_to(outside)
    assert "leak" not in await folder.prompt()


async def test_it_follows_a_branch_switch(tmp_path):
    folder = Folder(tmp_path, {"a.py": CURSOR, "b.py": after_weighing("gone()"), "c.py": after_weighing("before()")})
    assert {"# gone()", "# before()"} <= set((await folder.prompt()).splitlines())
    (tmp_path / "b.py").unlink()
    folder.write("c.py", "\n" * 50 + after_weighing("changed()"))
    folder.write("d.py", after_weighing("added()"))
    await folder.completer.suggest(folder.place)
    assert not {"# gone()", "# before()"} & set("".join(folder.engine.prompts[-1]).splitlines())
    assert {"# changed()", "# added()"} <= set((await folder.prompt()).splitlines())


async def test_an_open_buffer_wins_over_its_file_until_it_is_closed(tmp_path):
    folder = Folder(tmp_path, {"a.py": CURSOR, "b.py": after_weighing("saved()")}, sources=("project",))
    folder.workspace.open(uri := (tmp_path / "b.py").as_uri(), "", "\n" * 50 + after_weighing("unsaved()"))
    assert "# unsaved()" in (found := await folder.prompt())
    assert "# saved()" not in found
    folder.workspace.close(uri)
    assert "# saved()" in await folder.prompt()


@pytest.mark.parametrize("saved", [lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text])
async def test_a_file_on_the_disk_gives_the_same_however_it_was_saved(tmp_path, saved):
    text = "class Größe:\n    maß = 1\n\nparcel = weigh(Größe)\nship()\n"
    files = {"a.py": "parcel = weigh(Größe.▮", "b.py": text}
    found = await Folder(tmp_path / "1", files).prompt()
    assert "maß" in found
    assert await Folder(tmp_path / "2", files | {"b.py": saved(text)}).prompt() == found


async def test_a_project_over_the_limit_keeps_the_nearest_files_and_says_so_once(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "MAX_FILES", 2)
    files = {"z/a.py": CURSOR, "z/b.py": after_weighing("near()"), "far/away.py": after_weighing("far()")}
    folder = Folder(tmp_path, files)
    await folder.prompt()
    assert "near()" in (found := await folder.prompt())
    assert "far()" not in found
    [notice] = folder.notices
    assert "1 are left out" in notice


@pytest.mark.parametrize("secret", SECRETS)
async def test_a_secret_in_ordinary_source_is_left_out_of_its_snippet(tmp_path, secret):
    found = await Folder(tmp_path, {"a.py": CURSOR, "b.py": after_weighing(SECRETS[secret])}).prompt()
    assert "# parcel = weigh(crate)" in found
    assert secret not in found


@given(st.integers(0, 399), st.integers(200, 3000))
def test_no_line_is_in_the_prompt_twice(line, budget):
    lines = [f"def step_{n}(a=step_{n * 7 % 400}): ...\n" for n in range(400)]
    buffer = "".join((*lines[:line], "▮\n", *lines[line:]))
    found = prompt_for(buffer, tabs={"b.py": "".join(lines).replace("def step", "def hop")}, prompt_tokens=budget)
    shown = [text.removeprefix("# ") for text in found.splitlines() if "def " in text]
    assert len(shown) == len(set(shown))


def test_copilots_recipe_has_long_snippets_of_open_tabs_and_nothing_else():
    typist = Typist(
        after_weighing("ship()") + CURSOR, ScriptedEngine(), tabs={"b.py": FILLER.replace("=", ":=")}, recipe="copilot"
    )
    [excerpt] = typist.completer.explain(typist.place).plan.excerpts
    assert excerpt.document.location.path == "b.py"
    assert len(excerpt.lines) > 30


def test_windows_below_the_cursor_keep_their_place_as_lines_are_typed():
    typist = Typist("▮\n" + after_weighing("ship(parcel)"), ScriptedEngine(), sources=("project",), prompt_tokens=600)
    for line in ["a = 1\n"] * 12 + ["parcel = weigh(crate)\n"]:
        typist.prompt()
        typist.type(line)
    assert "# parcel = weigh(crate)\n# ship(parcel)\n" in typist.prompt()


@pytest.mark.parametrize(
    "start", [b"# Auto-generated: do not edit\n", b"build\\\n!\n[z-a]\n", b"# caf\xe9\r\n", b"\xef\xbb\xbf"]
)
async def test_any_gitignore_that_git_takes_is_obeyed(tmp_path, start):
    folder = Folder(tmp_path, {"a.py": CURSOR, "b.py": after_weighing("ship()"), "out/b.py": after_weighing("leak()")})
    (tmp_path / ".gitignore").write_bytes(start + b"out/\n")
    assert "ship()" in (found := await folder.prompt())
    assert "leak()" not in found


@pytest.mark.parametrize("file", [".gitignore", "apps/.gitignore", ".git/info/exclude", "../config/git/ignore"])
async def test_what_git_ignores_from_outside_the_folder_is_left_out(tmp_path, file):
    files = {"a.py": CURSOR, "b.py": after_weighing("ship()"), "out/b.py": after_weighing("leak()")}
    folder = Folder(tmp_path / "repository/apps/shop", files | {"../../.git/HEAD": "", f"../../{file}": "out/\n"})
    assert "ship()" in (found := await folder.prompt())
    assert "leak()" not in found


async def test_an_ignored_folder_that_the_user_opens_is_indexed(tmp_path):
    files = {"a.py": CURSOR, "b.py": after_weighing("ship()"), "../.git/HEAD": "", "../.gitignore": "*\n"}
    assert "ship()" in await Folder(tmp_path / "home/shop", files).prompt()


async def test_a_row_that_the_index_finds_is_read_without_its_secret(tmp_path):
    key = "q7Zp2LmX9vRt4KsB8wNc"
    files = {"a.py": "parcel = weigh(crate, api_key)\n▮", "b.py": after_weighing(f'api_key = "{key}"')}
    assert "# api_key = " in (found := await Folder(tmp_path, files).prompt())
    assert key not in found


@pytest.mark.parametrize("query", ["SELECT ▮\nFROM invoices;\n", "SELECT ▮ FROM invoices;\n"])
@pytest.mark.parametrize("source", ["project", "tabs"])
async def test_the_text_after_the_cursor_helps_to_choose(tmp_path, query, source):
    names = [*(f"table_{n}" for n in range(40)), "invoices", *(f"table_{n}" for n in range(40, 80))]
    schema = "".join(
        f"CREATE TABLE {name} (\n" + "".join(f"  {name}_{n} int,\n" for n in range(6)) + ");\n\n" for name in names
    )
    folder = Folder(tmp_path, {"schema.sql": schema, "report.sql": query}, sources=(source,))
    if source == "tabs":
        folder.workspace.open_file(tmp_path / "schema.sql")
    assert "invoices_5 int" in await folder.prompt()
