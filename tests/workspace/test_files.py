"""Which files count as source, with git itself as the judge of what is ignored."""

import os
import random
import re
import threading

import pytest

from foretype.workspace import git as running
from foretype.workspace import tabs
from foretype.workspace.document import Document, Position
from foretype.workspace.files import LeftOut, read_source, source_files, walk
from foretype.workspace.gitignore import UNANSWERED
from foretype.workspace.privacy.exclusion import Exclusions
from foretype.workspace.tabs import Workspace
from tests.on_disk import Folder, git, write

FILES = dict.fromkeys(["a.py", "_b.py", "out/c.py", "out/in/d.py"], "")
CURSOR, ANSWER = "parcel = weigh(crate)\n▮", "parcel = weigh(crate)\nship(parcel)\n"


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (root := tmp_path / "code/shop").mkdir(parents=True)
    git(root, "init")
    return root


def by_git(root):
    listed = git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    return {path for path in listed if path.endswith(".py")}


def as_tabs(root, paths):
    """Those that are context while they are open."""
    workspace = Workspace([root.as_uri()])
    return {path for path in paths if not workspace.why_no_context(workspace.open_file(root / path))}


@pytest.mark.parametrize(
    ("files", "kept"),
    [
        ({".gitignore": "[[:punct:]]*"}, "a.py out/c.py out/in/d.py"),
        ({".gitignore": "{a,_b}.py\nout/*\n!out/in"}, "a.py _b.py out/in/d.py"),
        ({".gitignore": "out\n!out/c.py"}, "a.py _b.py"),
        ({".gitignore": "?.py", "out/.gitignore": "!in"}, "_b.py"),
        ({".gitignore": "*\n!*/\n!d.py"}, "out/in/d.py"),
        ({"../.gitignore": "out"}, " ".join(FILES)),
        ({"../../.gitconfig": "[core]\nexcludesFile = ~/mine", "../../mine": "out"}, "a.py _b.py"),
        (
            {
                "../../.gitconfig": '[includeIf "gitdir:~/code/"]\npath = work',
                "../../work": "[core]\nexcludesfile = ~/mine",
                "../../mine": "out",
            },
            "a.py _b.py",
        ),
        ({".git/config": "[core]\nexcludesFile = mine", "mine": "out"}, "a.py _b.py"),
        ({".git/config": "[core]\nignoreCase", ".gitignore": "OUT"}, "a.py _b.py"),
        ({"../../config/git/ignore": "*.py", ".git/info/exclude": "!a.py"}, "a.py"),
    ],
)
def test_what_git_ignores_is_left_out_on_disk_and_in_tabs(repository, files, kept):
    write(repository, FILES | files)
    assert set(source_files(repository)) == as_tabs(repository, FILES) == by_git(repository) == set(kept.split())


def test_random_patterns_match_as_in_git(repository):
    names = ["a", "b", "ab", "B", "a b", "[a]", "!", "-", "é", "1", "*"]
    paths = [f"{folder}{name}.py" for folder in ("", "a/", "a/b/", "b/a/ab/", "1/") for name in names]
    write(repository, dict.fromkeys(paths, ""))
    syntax = r"/ / / * * ** **/ /** ? .py .py [ ] \ \* [!a] [a-c] []a] [b-a] [^1-] [[:alpha:]] [[:x:]]"
    pieces = [*names, *syntax.split()]
    choose = random.Random(0)

    def patterns():
        lines = ("".join(choose.choices(pieces, k=choose.randint(1, 4))) for _ in range(8))
        # Some versions of git take `a**/` for `a` and `**/`, against their manual.
        lines = (line for line in lines if not re.search(r"[^/*]\*\*", line))
        return "".join(choose.choice(["", "", "!"]) + line + choose.choice(["\n", "  \n", "\r\n"]) for line in lines)

    for _ in range(100):
        write(repository, files := {".gitignore": patterns(), "a/.gitignore": patterns()})
        assert set(source_files(repository)) == by_git(repository), files


@pytest.mark.parametrize(("pattern", "start"), [("*a" * 9 + "*[b].py", "a" * 99), ("**/a/" * 9 + "[b].py", "a/" * 60)])
def test_a_pattern_of_many_wildcards_is_matched_without_trying_every_split(tmp_path, pattern, start):
    write(tmp_path, {f"{start}b.py": "", f"{start}c.py": ""})
    assert source_files(tmp_path, Exclusions.for_command([pattern], print, tmp_path)) == [f"{start}c.py"]
    write(tmp_path, {".gitignore": pattern})
    assert source_files(tmp_path) == [f"{start}c.py"]


def test_a_key_does_not_wait_for_git_and_a_tab_is_no_context_until_git_answers(repository, monkeypatch):
    may_answer = threading.Event()
    monkeypatch.setattr(running, "_git", lambda *_: b"" if may_answer.wait(10) else pytest.fail("A key waited."))
    workspace = Workspace([repository.as_uri()])
    first, *_, last = uris = [(repository / f"{number}.py").as_uri() for number in range(30)]
    for uri in uris:
        workspace.open(uri, "python", "")
    assert workspace.place(last, Position(0, 0), reach=1)
    assert workspace.why_no_context(first) == UNANSWERED
    may_answer.set()
    list(workspace.exclusions.git.catch_up(f"{repository}/"))
    workspace.place(last, Position(0, 0), reach=1)
    assert not workspace.why_no_context(first)


def test_git_is_not_run_outside_a_repository(tmp_path, monkeypatch):
    runs = []
    monkeypatch.setattr(running, "_git", lambda *arguments: runs.append(arguments) or b"")
    write(tmp_path, FILES | {".gitignore": "out"})
    assert set(source_files(tmp_path)) == as_tabs(tmp_path, FILES) == {"a.py", "_b.py"}
    assert runs == []


def test_a_worktree_shares_its_repositorys_rules(repository, tmp_path):
    git(repository, "commit", "--allow-empty", "-m", "first")
    git(repository, "worktree", "add", worktree := tmp_path / "branch")
    write(repository, {".git/info/exclude": "out"})
    write(worktree, FILES)
    git(worktree, "add", "-f", "out/c.py")
    assert set(source_files(worktree)) == as_tabs(worktree, FILES) == by_git(worktree) == {"a.py", "_b.py", "out/c.py"}


def test_a_repository_inside_the_folder_has_its_own_rules(repository):
    write(repository, FILES | {".git/info/exclude": "out"})
    assert source_files(repository.parent) == ["shop/_b.py", "shop/a.py"]


def test_without_git_the_ignore_files_still_hold(repository, monkeypatch):
    write(repository, FILES | {".git/info/exclude": "out", ".gitignore": "[[:punct:]]*"})
    monkeypatch.setenv("PATH", "")
    assert set(source_files(repository)) == as_tabs(repository, FILES) == {"a.py"}


def test_a_project_gets_no_program_run(repository, monkeypatch):
    write(repository, FILES | {"git": f"#!/bin/sh\n: > '{repository}/ran'\n", ".gitignore": "out"})
    (repository / "git").chmod(0o755)
    git(repository, "add", "-f", "out/c.py")
    git(repository, "config", "core.fsmonitor", repository / "git")
    git(repository, "ls-files")
    (repository / "ran").unlink()
    monkeypatch.chdir(repository)
    monkeypatch.setenv("PATH", os.pathsep.join((".", "", str(repository), os.environ["PATH"])))
    assert "out/c.py" in source_files(repository)
    assert not (repository / "ran").exists()


@pytest.mark.parametrize("is_tracked", [False, True])
def test_ordinary_words_in_a_path_do_not_hide_a_file(repository, is_tracked):
    kept = "file-lock.ts get-min.ts a.min.ts app/vendor/page.tsx src/target/x86.rs src/dist/normal.py".split()  # noqa: SIM905
    others = "vendor/a.go web/static/vendor/a.js web/dist/a.js node_modules/a.js a.min.js package-lock.json a.pb.go"
    write(repository, dict.fromkeys([*kept, *others.split(), "web/package.json"], ""))
    if is_tracked:
        git(repository, "add", ".")
    assert set(source_files(repository)) == {*kept, "web/package.json"}


def test_a_tracked_file_is_source_though_hidden_or_under_an_ignore_rule(repository):
    tracked = [".github/ci.yml", "out/c.py", "target/arm.rs"]
    untracked = [".github/mine.yml", "out/c.pyi", "out/b.py", "out.d/c.py", "dist/a.js"]
    write(repository, dict.fromkeys(tracked + untracked, "") | {".gitignore": "out*"})
    git(repository, "add", "-f", *tracked)
    assert source_files(repository) == tracked


@pytest.mark.parametrize(
    ("header", "is_source"),
    [
        ('"""Invoices, with auto-generated numbers."""', True),
        ('"""Auto-generated numbers for invoices. Do not edit them by hand."""', True),
        ("# Do not edit the order of these.", True),
        ("# Finds the @generated marks.", True),
        ("// Code generated by stringer; DO NOT EDIT.", False),
        ("# -*- coding: utf-8 -*-\n# Generated by the protocol buffer compiler.  DO NOT EDIT!", False),
        ("/*\n * This file was automatically generated.\n * Do not modify it.\n */", False),
        ("/* DO NOT EDIT - generated by make */", False),
        ("/** @generated */", False),
        ("// <auto-generated />", False),
    ],
)
def test_only_a_generators_mark_makes_a_file_generated(tmp_path, header, is_source):
    write(tmp_path, {"a.py": header})
    assert isinstance(read_source(tmp_path / "a.py"), Document) == is_source


@pytest.mark.parametrize(("encoding", "header"), [("latin-1", ""), ("cp1252", "# coding: cp1252\n"), ("utf-8-sig", "")])
def test_a_command_opens_a_file_as_the_index_reads_it(tmp_path, encoding, header):
    (path := tmp_path / "a.py").write_text(text := f"{header}name = 'café'\n", encoding)
    workspace = Workspace()
    assert workspace.document(workspace.open_file(path)).text == read_source(path).text == text


async def test_a_file_with_a_latin_1_byte_is_indexed(tmp_path):
    (tmp_path / "b.py").write_text(f"{ANSWER}# café\n", "latin-1")
    assert "ship(parcel)\n# # café" in await Folder(tmp_path, {"a.py": CURSOR}).prompt()


@pytest.mark.parametrize(
    ("path", "is_context"),
    [("local_settings.py", False), ("env/lib/site-packages/post.py", True), ("node_modules/post.py", True)],
)
async def test_an_ignored_tab_is_context_only_if_it_is_of_an_installed_package(repository, path, is_context):
    folder = Folder(repository, {".gitignore": "local_*\nenv\nnode_modules", path: ANSWER, "a.py": CURSOR})
    uri = folder.workspace.open_file(repository / path)
    assert ("ship(" in await folder.prompt()) == is_context
    assert folder.completer.place(uri, Position(2, 0))


async def test_an_ignored_file_is_context_for_itself(repository):
    filler = "".join(f"value_{n} = compute({n})\n" for n in range(400))
    folder = Folder(repository, {".gitignore": "a.py", "a.py": ANSWER + filler + CURSOR})
    assert "# ship(parcel)" in await folder.prompt()


async def test_a_tab_leaves_the_prompt_once_git_ignores_it(repository, monkeypatch):
    monkeypatch.setattr(tabs, "_SECONDS_BETWEEN_REVIEWS", 0)
    folder = Folder(repository, {"b.py": ANSWER, "a.py": CURSOR})
    folder.workspace.open_file(repository / "b.py")
    assert "ship(" in await folder.prompt()
    write(repository, {".gitignore": "b.py"})
    await folder.completer.suggest(folder.place)
    assert "ship(" not in "".join(folder.engine.prompts[-1]) + await folder.prompt()


def test_the_cells_of_an_ignored_notebook_are_context_only_for_each_other(repository):
    write(repository, {".gitignore": "*.ipynb"})
    workspace = Workspace([repository.as_uri()])
    workspace.notebooks[(repository / "a.ipynb").as_uri()] = ["cell:1", "cell:2"]
    for uri in ("cell:1", "cell:2"):
        workspace.open(uri, "python", "text")
    assert [workspace.quotable("cell:1")] == workspace.earlier_cells("cell:2") != []
    workspace.open("untitled:1", "python", "")
    assert workspace.quotable("cell:1") is None
    assert workspace.neighbours("untitled:1") == []


def test_a_link_that_leads_to_itself_hides_no_other_file(tmp_path):
    write(tmp_path, FILES)
    (tmp_path / "out/loop").symlink_to("loop")
    assert [found for found in walk(tmp_path, Exclusions()) if isinstance(found, LeftOut)] == [
        LeftOut("out/loop", "it is a link, a pipe or a device")
    ]
    assert set(source_files(tmp_path)) == set(FILES)
