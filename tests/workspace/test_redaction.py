import ast
import json
import tomllib
from pathlib import PurePosixPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foretype.syntax.languages import identify
from foretype.workspace.document import PLACEHOLDER, Document, Encoding, Position
from foretype.workspace.paths import Location
from foretype.workspace.place import HOLDS_A_SECRET, objection, place_in
from foretype.workspace.privacy import redaction
from foretype.workspace.privacy.secret_files import is_secret
from tests.secret_shapes import ORDINARY, SHAPES, shapes

[KEY] = shapes("a.py key §")[0].values
PARSERS = {".py": ast.parse, ".json": json.loads, ".toml": tomllib.loads}


def opened(text, name="a.py"):
    return Document(Location.named(name), identify("", name), text)


def check(template, kind="key", name="a.py"):
    [shape] = shapes(f"{name} {kind} {template}")
    expected = shape.text
    for value in shape.values:
        expected = expected.replace(value, PLACEHOLDER)
    assert opened(shape.text, name).text == expected


@pytest.fixture
def searched(monkeypatch):
    """The lines that the detector is given."""
    lines, find = [], redaction.find_secrets
    monkeypatch.setattr(redaction, "find_secrets", lambda line, *a, **k: lines.append(line) or find(line, *a, **k))
    return lines


@pytest.mark.parametrize("shape", ORDINARY, ids=lambda shape: shape.text[:40])
def test_ordinary_lines_stay(shape):
    document = opened(shape.text, shape.name)
    assert document.text == shape.text
    assert not document.has_secrets


@pytest.mark.parametrize(
    "template",
    [
        'api_key: str = "§"',
        'app.config["SECRET_KEY"] = b"§"',
        'def connect(host, token="§"):⏎    return dial(host)',
        'API_KEY = (⏎    "§"⏎)',
        'url = "redis://:§@cache/0"',
        'headers = {"Authorization": "Bearer §"}',
        'text = "line\\n§"',
        'größe = "İ"; password = "§"',
    ],
)
def test_only_the_value_is_replaced(template):
    check(template)


@pytest.mark.parametrize(
    ("name", "template"),
    [("a.py", 'password: Final[str] = "§"'), ("a.rs", 'const SECRET: &\'static str = "§";'), ("a.yaml", "pwd: §")],
)
def test_its_name_alone_gives_away_a_password_of_plain_words(name, template):
    check(template, "phrase", name)


def test_a_quote_that_closes_a_string_opens_no_value():
    text = 'url = "?pwd="+word42+"&user="+name\nword = getpass("password:").strip()\n'
    assert opened(text).text == text


def test_redacted_text_has_the_same_lines_and_still_parses():
    for shape in SHAPES:
        text = opened(shape.text, shape.name).text
        assert text.count("\n") == shape.text.count("\n")
        PARSERS.get(PurePosixPath(shape.name).suffix, str)(text)


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_line_endings_and_a_byte_order_mark_make_no_difference(ending):
    for shape in SHAPES:
        saved = opened("\ufeff" + shape.text.replace("\n", ending), shape.name)
        assert saved.lines(0, 99) == opened(shape.text, shape.name).lines(0, 99)


def test_a_hunk_of_a_secret_file_is_hidden_up_to_the_next_file():
    diff = "diff --git a/{0} b/{0}\n--- a/{0}\n+++ b/{0}\n@@ -4 +4,2 @@ FIRST={1}\n SECOND={1}\n+THIRD={1}\n"
    shown = opened(diff.format("my app/.env", "plain") + diff.format("run.sh", "plain"), "COMMIT_EDITMSG").text
    assert shown == diff.format("my app/.env", PLACEHOLDER) + diff.format("run.sh", "plain")


def test_a_key_that_is_half_pasted_is_hidden():
    check("key = '''<BEGIN>⏎§⏎§", "upper")


@pytest.mark.parametrize("start", ['api_key = "', "login('ghp_", "# ghp_"])
def test_a_secret_stops_suggestions_before_half_of_it_is_typed(start):
    document = opened(line := start + KEY[:9])
    assert objection(document, Position(0, len(line)), Encoding.UTF32) == HOLDS_A_SECRET
    assert place_in(document, Position(0, len(line)), Encoding.UTF32, 10) is None


def test_a_line_that_spells_the_placeholder_holds_no_secret():
    assert not opened(f'password = "{PLACEHOLDER}"').has_secrets


def test_a_line_too_long_to_search_is_not_handed_out():
    document = opened(f'token = "{KEY}"' + " " * 10_000)
    assert KEY not in document.text + document.line(0) + document.lines(0, 1)[0]


PIECES = [*(line for shape in SHAPES if shape.text.count("\n") > 1 for line in shape.text.splitlines(True)), "\n", "x"]
POSITIONS = st.builds(Position, st.integers(0, 12), st.sampled_from([0, 0, 5, 99]))
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TEXTS, st.lists(st.tuples(POSITIONS, POSITIONS, st.sampled_from(["", *PIECES])), max_size=5))
def test_a_line_is_the_same_whatever_was_read_or_edited_before(text, edits):
    document = opened(text)
    for start, end, new in edits:
        document.lines(0, len(document))
        document.replace(start, end, new, Encoding.UTF32)
    raw = "".join(document._buffer.lines)
    assert document.lines(0, len(document)) == [opened(raw).line(row) for row in range(len(document))]


@pytest.mark.parametrize("whole_text", [False, True])
def test_a_key_has_only_its_own_line_searched(searched, whole_text):
    lines = [f"total_{row} = add(total)\n" for row in range(5000)]
    place_in(document := opened("".join(lines)), at := Position(2000, 0), Encoding.UTF32, 300)
    assert len(searched) == 401
    searched.clear()
    if whole_text:
        document.replace_all("".join([*lines[:2000], "x", *lines[2000:]]))
    else:
        document.replace(at, at, "x", Encoding.UTF32)
    place_in(document, at, Encoding.UTF32, 300)
    assert searched == ["xtotal_2000 = add(total)"]


def test_very_long_lines_shorten_the_reach_of_a_place(searched):
    place_in(opened(("a = 1; " * 1400 + "\n") * 100), Position(50, 0), Encoding.UTF32, 300)
    assert len(searched) == 3


@pytest.mark.parametrize(
    "name",
    [
        *(".env copy", "#.env#", ".#.env", ".env.swp", "Copy of .env", ".env 2", ".env~", "server.pem.bak"),
        *("secrets.yaml.1", "secrets.yaml.2024-01-31", "secrets.prod.yaml", "secrets - Copy (2).toml"),
        *("credentials (1).json", "credentials copy 2.json", "prod.tfvars.json", "terraform.tfstate.backup"),
    ],
)
def test_a_copy_of_a_secret_file_is_secret(name):
    assert is_secret(PurePosixPath(name))


@pytest.mark.parametrize(
    "name", ["copy.py", "env copy.py", "secrets.test.ts", "key.py", "credentials (1).py", "#a.py#"]
)
def test_a_copy_of_a_source_file_is_not(name):
    assert not is_secret(PurePosixPath(name))
