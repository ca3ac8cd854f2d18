import json
import os
import subprocess
import sys

import pytest

from foretype import __version__
from foretype.cli import main
from tests.samples import AREAS, BLOCK, EXPRESS, EXPRESS_REST, SHIPPING


@pytest.fixture
def run(tiny, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "express.py").write_text(EXPRESS)
    (tmp_path / "shipping.py").write_text(SHIPPING)
    (tmp_path / ".env").write_text("parcel_rate=hunter2")
    (tmp_path / "logo.png").write_bytes(b"\x89PNG\0")

    def run(*arguments):
        return main([*arguments, "--model", "tiny"]), *capsys.readouterr()

    return run


def test_complete_prints_the_suggestion(run):
    assert run("complete", "express.py:2:19", "--tab", "shipping.py") == (0, EXPRESS_REST + "\n    return rate\n", "")


def test_complete_prints_json_for_a_file_saved_on_windows(run, tmp_path):
    (tmp_path / "a: b.py").write_text(AREAS + "    ", "utf-8-sig", newline="\r\n")
    assert json.loads(run("complete", "a: b.py:12:5", "--json")[1])["text"] == BLOCK


def test_explain_shows_the_prompt_and_each_wishs_fate(run):
    report = json.loads(run("explain", "express.py:2:19", "--tab", "shipping.py", "--tab", ".env", "--json")[1])
    assert "# Compare this snippet from shipping.py:\n# def cost(parcel):" in report["prompt"]
    assert report["prompt"].endswith(EXPRESS)
    assert "hunter2" not in report["prompt"]
    assert [wish["source"] for wish in report["wishes"]] == ["above", "above", "path", "project", "language"]
    _, table, _ = run("explain", "express.py:2:19", "--tab", "shipping.py", "--set", "prompt_tokens=64")
    assert "dropped  project      shipping.py:" in table


def test_pull_says_where_the_model_is(run, tiny):
    assert json.loads(run("pull", "tiny", "--json")[1])["path"] == tiny


@pytest.mark.parametrize(
    ("cursor", "message"),
    [
        ("express.py", "Expected FILE:LINE:COL"),
        ("express.py:0:1", "counted from 1"),
        ("missing.py:1:1", "Could not read missing.py: No such file"),
        ("express.py:9:1", "ends at line 2"),
        ("express.py:2:40", "ends at column 19"),
        (".env:1:1", "hold secrets"),
        ("logo.png:1:1", "not UTF-8 text"),
    ],
)
def test_a_bad_cursor_gets_a_clear_error(run, cursor, message):
    status, output, error = run("complete", cursor)
    assert (status, output) == (1, "")
    assert message in error


def test_a_project_cannot_put_its_own_modules_in_the_workers_way(run, tmp_path):
    (tmp_path / "numpy.py").write_text("raise SystemExit(3)")
    assert run("pull")[0] == 0


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", ["doctor --model /no/such.gguf", "compress a.py --rate 1", "setup neovim --file b"])
def test_output_that_cannot_be_written_gives_no_traceback(tmp_path, monkeypatch, command, unbuffered):
    (tmp_path / "a.py").write_text(AREAS)

    arguments = [sys.executable, "-m", "foretype", *command.split()]
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)

    def outcome(output):
        done = subprocess.run(arguments, input=b"", stdout=output, stderr=subprocess.PIPE, cwd=tmp_path)
        return done.returncode, done.stderr.decode()

    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed_pipe, (tmp_path / "a.py").open() as unwritable:
        assert outcome(closed_pipe) == (141, "")
        assert outcome(unwritable) == (1, "Could not finish: Bad file descriptor. Mend that, and run this again.\n")


def test_version(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"foretype {__version__}\n"
