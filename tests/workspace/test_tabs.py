import pytest

from foretype.workspace.document import Change, Position
from foretype.workspace.paths import locate
from foretype.workspace.tabs import Workspace

SECRETS = ".env .env.local prod.env id_ed25519 id_rsa.bak server.pem SERVER.PEM .npmrc .npmrc~ credentials.json"


def paths(documents):
    return [document.location.path for document in documents]


def test_neighbours_are_the_twenty_tabs_used_last():
    workspace = Workspace(["file:///p"])
    for number in range(30):
        workspace.open(f"file:///p/{number}", "", "")
    workspace.focus("file:///p/0")
    workspace.close("file:///p/28")
    assert paths(workspace.neighbours("file:///p/29")) == ["0", *map(str, range(27, 8, -1))]


@pytest.mark.parametrize(
    ("folders", "uri", "path"),
    [
        (["file:///my%20app"], "file:///my%20app/a%20b/100%25%2520.py", "a b/100%%20.py"),
        (["file:///p/"], "file:///p/%D0%B4%D0%BE%D0%BC/語.py", "дом/語.py"),
        (["file:///C:/Work"], "file:///c%3A/Work/src/a.py", "src/a.py"),
        (["file://host/share"], "file://host/share/a.py", "a.py"),
        (["file:///p", "file:///p/inner", "file:///q"], "file:///p/inner/x/a.py", "x/a.py"),
        (["file:///p"], "file:///p-other/private/a.py", "a.py"),
        (["file:///p"], "file:///p/../home/a.py", "a.py"),
        (["file:///p"], "file:///p/a%0Ab.py", "a b.py"),
        (["file:///p"], "untitled:Untitled-1", ""),
        (["file:///p"], "file://", ""),
        (["file:///p"], "file://[/a.py#\ud800", "a.py"),
    ],
)
def test_paths_are_relative_to_their_folder(folders, uri, path):
    assert locate(uri, "", folders).path == path


def test_paths_follow_a_change_of_folders():
    workspace = Workspace()
    workspace.open("file:///p/src/a.py", "", "text")
    workspace.change_folders(["file:///p"], [])
    assert [(tab.location.path, tab.text) for tab in workspace.neighbours("")] == [("src/a.py", "text")]


def test_recent_edits_outlast_a_change_of_folders():
    workspace = Workspace()
    workspace.open(uri := "file:///p/a.py", "", "one")
    workspace.change(uri, [Change("two")])
    workspace.change_folders(["file:///p"], [])
    assert [edit.before for edit in workspace.recent_edits(uri)] == [("one",)]


@pytest.mark.parametrize("name", [*SECRETS.split(), ".ssh/config", ".aws/credentials", ".docker/config.json"])
@pytest.mark.parametrize("scheme", ["file://", "git:"])
def test_secret_files_are_neither_context_nor_a_place(scheme, name):
    workspace = Workspace(["file:///p"])
    workspace.open(uri := f"{scheme}/p/{name}", "", "TOKEN=hunter2")
    assert workspace.neighbours("") == []
    assert workspace.place(uri, Position(0, 0), reach=10) is None


@pytest.mark.parametrize("name", ["environment.py", "env.py", "credentials.py", "keys.ts", "secrets.go", "id_map.c"])
def test_source_files_with_like_names_are_not_secret(name):
    assert not locate(f"file:///p/{name}", "", []).secret


def test_links_are_named_as_the_user_sees_them_and_do_not_lead_out(tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    for target in ("outside.py", "project/inside.py", "project/.env"):
        (tmp_path / target).write_text("text")
        (project / f"to-{len(target)}.py").symlink_to(tmp_path / target)
    (tmp_path / "alias").symlink_to(project)
    workspace = Workspace([(tmp_path / "alias").as_uri()])
    for link in (tmp_path / "alias").glob("to-*"):
        workspace.open_file(link)
    assert paths(workspace.neighbours("")) == [f"to-{len('project/inside.py')}.py"]
