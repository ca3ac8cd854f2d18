"""The command and the Python function, with the real model."""

import errno
import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import tiktoken

import foretype
from foretype.cli import main
from foretype.compression.inputs import MAX_INPUT_BYTES
from tests.samples import AREAS, SHIPPING

CODE = AREAS.removesuffix("def area_of_door(door):\n") + SHIPPING
QUERY = "Looks up the rate for a parcel, by country and weight"
KEYED = f"key = 'AKIA{'Q7Z2' * 4}'\nconnect()\n"
NO_MODEL = ("--model", "missing.gguf")


@pytest.fixture
def run(tiny, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FORETYPE_MODEL", tiny)
    Path("shop.py").write_text(CODE)
    Path(".env").write_text("parcel_rate=hunter2")
    Path("logo.png").write_bytes(b"\x89PNG\0")

    def run(*arguments):
        return main(["compress", *arguments]), *capsys.readouterr()

    return run


@pytest.fixture
def byte_encoding(monkeypatch):
    ranks = {bytes([byte]): byte for byte in range(256)}
    encoding = tiktoken.Encoding(
        "gpt2", pat_str=r"\s|\S+", mergeable_ranks=ranks, special_tokens={"<|endoftext|>": 256}
    )
    monkeypatch.setitem(tiktoken.registry.ENCODINGS, "gpt2", encoding)


def test_prints_the_code_that_the_query_describes_and_reports_apart(run):
    status, output, report = run("shop.py", "--query", QUERY, "--budget", "45")
    assert (status, output) == (0, f"# ...\n\n\n{SHIPPING}")
    assert "whole    ami        shop.py:11-13 cost" in report
    assert "for a budget of 45" in report


def test_a_terminal_gets_no_escape_sequence_and_a_pipe_gets_the_text(run, monkeypatch):
    Path("a.py").write_text("red = '\x1b[31m'\n")
    Path("\x1b[2J.pem").touch()
    _, output, report = run("a.py", "\x1b[2J.pem", "--budget", "99")
    assert output == "red = '\x1b[31m'\n"
    assert report.startswith(r"Left out \x1b[2J.pem")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert run("a.py", "--budget", "99")[1] == "red = '\\x1b[31m'\n"


def test_reads_standard_input_and_prints_json(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CODE.replace("\n", "\r\n").encode("utf-8-sig"))))
    result = json.loads(run("--language", "python", "--query", QUERY, "--rate", "0.5", "--json")[1])
    assert result["text"].endswith(SHIPPING)
    assert result["tokens"] <= result["budget"] == result["input_tokens"] // 2
    assert [chunk["fate"] for chunk in result["chunks"]] == ["dropped", "dropped", "whole"]


def test_counts_in_a_tiktoken_encoding(run, byte_encoding):
    Path("shop.py").write_text(f"END = '<|endoftext|>'\n\n\n{CODE}")
    result = json.loads(run("shop.py", "--query", QUERY, "--budget", "130", "--tokenizer", "gpt2", "--json")[1])
    assert len(SHIPPING) < result["tokens"] == len(result["text"]) <= 130


def test_says_when_an_encoding_cannot_be_downloaded(run, monkeypatch):
    def offline(_):
        raise ConnectionError("no route")

    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    monkeypatch.setattr("tiktoken.load.read_file", offline)
    assert "Could not download the o200k_base encoding: no route" in run("shop.py", "--tokenizer", "o200k_base")[2]


def test_what_fits_is_unchanged_and_needs_no_model(run):
    assert run("shop.py", "--budget", "1000", *NO_MODEL) == (0, CODE, "The input already fits.\n")


def test_several_files_have_headers_and_private_ones_stay_out(run):
    for name in ("lib/a.js", "lib/secrets.yaml", "lib/ignored.py", ".aws/keys.py"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("one();\n" if name == "lib/a.js" else "hunter2\n")
    Path("lib/.gitignore").write_text("ignored.py\n")
    Path("link.py").symlink_to(".env")
    _, output, report = run("shop.py", "lib", "lib/a.js", ".env", "link.py", ".aws", "--rate", "1", *NO_MODEL)
    assert output == f"# File: shop.py\n{CODE}\n// File: lib/a.js\none();\n"
    assert "Left out .env" in report


def test_a_folder_has_a_note_for_each_source_file_that_it_leaves_out(run):
    files = {"out.py": "", "api.py": "# @generated", "big.py": "a\n" * 600_000, "a.min.js": "", "dist/a.js": ""}
    files |= {".hidden/a.py": "", "node_modules/a.js": "", "secrets.yaml": "", "nul.c": "\0", "notes.xyz": ""}
    for name, text in (files | {".gitignore": "out.py"}).items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    Path("link.py").symlink_to("shop.py")
    status, output, report = run(".", "--rate", "1", *NO_MODEL)
    assert (status, output) == (0, CODE)
    named = re.findall(r"Left out (\S+): ", report)
    assert set(named) == {re.sub("/.*", "/", name) for name in (*files, "link.py")}


def test_many_files_that_are_left_out_for_one_reason_are_counted(run):
    for number in range(50):
        Path(f"m{number:02}_pb2.py").touch()
    *named, rest = foretype.compress(Path(), rate=1).notes
    assert named == [f"Left out m{number:02}_pb2.py: it is generated." for number in range(10)]
    assert rest == "Left out 40 more, each because it is generated."


@pytest.mark.parametrize("can_be_listed", [False, True])
def test_a_subfolder_that_cannot_be_read_is_a_note(run, monkeypatch, can_be_listed):
    Path("locked").mkdir()
    Path("locked/a.py").write_text("a = 1")

    def refusing(call, inside):
        def guarded(path, *arguments, **options):
            if inside.search(str(path)):
                raise PermissionError(errno.EACCES, "Permission denied")
            return call(path, *arguments, **options)

        return guarded

    for name in ("stat", "lstat"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name), re.compile("locked/.")))
    if not can_be_listed:
        monkeypatch.setattr(os, "scandir", refusing(os.scandir, re.compile("locked/?$")))
    status, output, report = run(".", "--rate", "1", *NO_MODEL)
    assert (status, output) == (0, CODE)
    assert re.search(r"Left out locked/(a.py)?: it cannot be read \(Permission denied\)", report)


@pytest.mark.parametrize("path", ["lib", "lib/a.py"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [("# café\n", "latin-1"), ("# coding: cp1251\nname = 'дом'\n", "cp1251"), ("# coding: hex\n# é\n", "utf-8")],
)
def test_a_file_in_another_encoding_is_read(run, path, text, encoding):
    Path("lib").mkdir()
    Path("lib/a.py").write_text(text, encoding)
    assert run(path, "--rate", "1", *NO_MODEL)[1] == text


@pytest.mark.parametrize("source", [Path("lib"), Path("lib/a.py"), KEYED])
def test_secrets_are_hidden_in_every_kind_of_input(run, source):
    Path("lib").mkdir()
    Path("lib/a.py").write_text(KEYED)
    result = foretype.compress(source, rate=1)
    assert "connect()" in result.text
    assert "AKIA" not in result.text
    assert result.notes == (f"Hid the secrets in {'the text' if source == KEYED else 'lib/a.py'}.",)


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("missing.py", "Could not read missing.py: No such file"),
        ("logo.png", "it is binary"),
        (".env", "hold secrets"),
        ("empty", "Found no source file"),
        ("bundle.js", "has a line of over 10,000 characters"),
        ("blank.py", "white space in a row"),
        ("huge.py", "over 32 MB"),
    ],
)
def test_a_bad_input_gets_a_clear_error_before_a_model_is_loaded(run, path, message):
    Path("empty").mkdir()
    Path("bundle.js").write_text("a();" * 5000)
    Path("blank.py").write_text("a" + "\n" * 1_200_000 + "b")
    with Path("huge.py").open("wb") as huge:
        huge.truncate(MAX_INPUT_BYTES + 1)
    status, output, error = run(path, *NO_MODEL)
    assert (status, output) == (1, "")
    assert message in error


def test_the_function_takes_code_or_paths(run):
    assert foretype.compress(CODE, QUERY, budget=45, language="python").text.endswith(SHIPPING)
    assert foretype.compress(Path("shop.py"), rate=1).text == foretype.compress(["."], budget=1000).text == CODE
    with pytest.raises(foretype.CompressionError, match="budget"):
        foretype.compress(CODE, budget=-1)


async def test_the_function_works_where_an_event_loop_is_running(run):
    assert foretype.compress(Path("shop.py"), QUERY, budget=45).text.endswith(SHIPPING)


def test_importing_the_package_imports_nothing_else():
    check = "import foretype, sys; assert [name for name in sys.modules if 'foretype' in name] == ['foretype']"
    subprocess.run([sys.executable, "-c", check], check=True)
