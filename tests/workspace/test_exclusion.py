"""The user's patterns and a project's own settings, as a prompt shows them."""

import os
from pathlib import Path

import pytest

from foretype.settings import SettingsError
from foretype.workspace.document import Change, Position
from foretype.workspace.privacy.exclusion import Exclusions
from foretype.workspace.tabs import Workspace
from tests.on_disk import Folder

FILES = {"a.py": "parcel = weigh(crate)\n▮", "inner/b.py": "parcel = weigh(crate)\nship(parcel)\n"}


def is_excluded(pattern, path, project="/p"):
    workspace = Workspace([Path(project).as_uri()])
    workspace.exclusions.set_patterns(pattern.split(","))
    workspace.open(uri := Path(path).expanduser().as_uri(), "", "")
    return workspace.document(uri) is None


@pytest.mark.parametrize(
    ("pattern", "excluded", "kept"),
    [
        ("*.sql", "/p/x/a.sql", "/p/x/a.py"),
        ("keys/", "/p/x/keys/y/a.py", "/p/keys.py"),
        ("/keys", "/p/keys/a.py", "/p/x/keys/a.py"),
        ("./keys", "/p/keys/a.py", "/p/x/keys/a.py"),
        ("x/*.py", "/p/x/a.py", "/p/y/x/a.py"),
        ("x/*.py", "/elsewhere/y/x/a.py", "/elsewhere/a.py"),
        ("p/", "/p/p/a.py", "/p/a.py"),
        ("*.py,!a.py", "/p/b.py", "/p/a.py"),
        ("keys/,!keys/a.py", "/p/keys/b.py", "/p/keys/a.py"),
        ("*.py,x/,!x/", "/p/x/a.py", "/p/x/a.go"),
        ("*.py,!x/", "/p/x/a.py", "/p/x/a.go"),
        ("keys/**/", "/p/keys/a.py", "/p/a.py"),
        ("caf?.py", "/p/café.py", "/p/caf.py"),
        ("!.env", "/p/.env", "/p/a.py"),
        ("/p/keys/", "/p/keys/a.py", "/p/a.py"),
        ("~/clients/*", "~/clients/x/a.py", "~/mine/a.py"),
        ("Cafe\u0301/ ", "/p/café/a.py", "/p/cafe/a.py"),
    ],
)
def test_a_pattern(pattern, excluded, kept):
    assert is_excluded(pattern, excluded)
    assert not is_excluded(pattern, kept)


def test_patterns_hold_from_the_repositorys_root_when_a_folder_inside_is_opened(tmp_path):
    (tmp_path / ".git").mkdir()
    assert is_excluded("/apps/keys", tmp_path / "apps/keys/a.py", project=tmp_path / "apps/keys")


@pytest.mark.parametrize(("pattern", "message"), [("src\\keys", "Write / between folders"), ("!", "Bad pattern")])
def test_a_pattern_that_would_match_nothing_is_refused(pattern, message):
    with pytest.raises(SettingsError, match=message):
        Exclusions().set_patterns([pattern])


def test_a_cell_is_excluded_with_its_notebook():
    workspace = Workspace(["file:///p"])
    workspace.exclusions.set_patterns(["*.ipynb"])
    workspace.notebooks["file:///p/a.ipynb"] = ["cell:1", "cell:2"]
    workspace.open("cell:1", "python", "text")
    assert workspace.earlier_cells("cell:2") == workspace.neighbours("") == []


@pytest.mark.parametrize("is_open", [False, True])
async def test_a_file_leaves_the_prompt_in_use_and_comes_back(tmp_path, is_open):
    folder = Folder(tmp_path, FILES)
    if is_open:
        folder.workspace.open_file(tmp_path / "inner/b.py")
    assert "ship(" in await folder.prompt()
    folder.workspace.exclusions.set_patterns(["inner/"])
    await folder.completer.suggest(folder.place)
    assert "ship(" not in "".join(folder.engine.prompts[-1]) + await folder.prompt()
    folder.workspace.exclusions.set_patterns([])
    assert "ship(" in await folder.prompt()


def test_what_is_typed_in_an_excluded_document_is_there_afterwards():
    workspace = Workspace(["file:///p"])
    workspace.exclusions.set_patterns(["a.py"])
    workspace.open(uri := "file:///p/a.py", "", "one")
    workspace.change(uri, [Change(" two", (Position(0, 3), Position(0, 3)))])
    assert workspace.place(uri, Position(0, 7), reach=1) is None
    workspace.exclusions.set_patterns([])
    assert workspace.place(uri, Position(0, 7), reach=1).before == "one two"


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".foretype.toml", 'exclude = ["inner/b.py"]'),
        (".foretype.toml", '\ufeffexclude = [\r\n\t"inner/",\r\n]\r\n'),
        ("../.foretype.toml", 'exclude = ["/shop/inner"]'),
        ("inner/.foretype.toml", "enabled = false"),
    ],
)
async def test_a_projects_settings_hold_for_as_long_as_they_are_there(tmp_path, file, text):
    folder = Folder(tmp_path / "shop", FILES)
    assert "ship(" in await folder.prompt()
    folder.write(file, text)
    assert "ship(" not in await folder.prompt()
    (folder.root / file).unlink()
    assert "ship(" in await folder.prompt()
    assert folder.notices == []


async def test_settings_that_are_a_link_are_read_again_when_the_target_changes(tmp_path):
    (tmp_path / ".foretype.toml").symlink_to("shared.toml")
    folder = Folder(tmp_path, {"shared.toml": ""} | FILES)
    assert "ship(" in await folder.prompt()
    folder.write("shared.toml", 'exclude = ["inner/"]')
    assert "ship(" not in await folder.prompt()


async def test_a_project_can_neither_choose_a_model_nor_lift_the_users_patterns(tmp_path):
    settings = 'model = "http://models.invalid"\nenabled = true\nexclude = ["!inner/", "!b.py"]'
    folder = Folder(tmp_path, {".foretype.toml": settings} | FILES, exclude=("inner/",))
    assert "ship(" not in await folder.prompt()
    [notice] = folder.notices
    assert notice.startswith(f"Ignored 'model' in {tmp_path}/.foretype.toml: a project can only")


@pytest.mark.parametrize(
    "make",
    [
        lambda file: file.write_text('exclude = ["inner'),
        lambda file: file.write_text('exclude = "inner"'),
        lambda file: file.write_text("exclude = ['inner\\b.py']"),
        lambda file: file.write_text("exclude = " + "[" * 5000),
        lambda file: file.write_text("#" * 200_000),
        lambda file: file.write_text("exclude = []", "utf-16"),
        lambda file: file.symlink_to("nowhere"),
        os.mkfifo,
    ],
)
def test_settings_that_cannot_be_read_exclude_everything_and_say_so(tmp_path, make):
    make(tmp_path / ".foretype.toml")
    folder = Folder(tmp_path, FILES)
    assert folder.place is None
    [notice] = folder.notices
    assert ".foretype.toml" in notice
    assert notice.endswith("every file in its folder is excluded.")


@pytest.mark.parametrize("is_open", [False, True])
async def test_a_language_that_is_turned_off_is_no_context(tmp_path, is_open):
    folder = Folder(tmp_path, {"a.ts": FILES["a.py"], "b.jsx": FILES["inner/b.py"]})
    if is_open:
        folder.workspace.open_file(tmp_path / "b.jsx")
    assert "ship(" in await folder.prompt()
    folder.workspace.turn_off(["jsx"])
    await folder.completer.suggest(folder.place)
    assert "ship(" not in "".join(folder.engine.prompts[-1]) + await folder.prompt()
    folder.workspace.turn_off(["markdown"])
    assert "ship(" in await folder.prompt()


def test_an_open_document_goes_by_its_own_id(tmp_path):
    workspace = Folder(tmp_path, FILES).workspace
    for language_id in ("sh", "zsh"):
        workspace.open(f"untitled:{language_id}", language_id, "")
    workspace.turn_off(["zsh"])
    assert [workspace.exclusion(uri) for uri in ("untitled:sh", "untitled:zsh")] == [
        "",
        "Foretype is turned off for zsh",
    ]


async def test_an_unknown_language_is_that_of_the_documents_opened_with_its_id(tmp_path):
    folder = Folder(tmp_path, FILES)
    folder.workspace.open(uri := (tmp_path / "inner/b.py").as_uri(), "plaintext", FILES["inner/b.py"])
    folder.workspace.turn_off(["plaintext"])
    assert folder.workspace.exclusion(uri) == "Foretype is turned off for plaintext"
    assert "ship(" not in await folder.prompt()
