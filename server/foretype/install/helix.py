"""Helix gets the server in `languages.toml`, beside those that each language has."""

import re
import shutil
import subprocess
import tempfile
import tomllib
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from foretype.install import SetupError, places
from foretype.install.change import appended

NEXT_STEP = "Restart Helix, and type: suggestions come first in the completion menu."
LANGUAGES = "bash c c-sharp cpp go java javascript jsx kotlin lua php python ruby rust tsx typescript".split()  # noqa: SIM905
_NAME = "foretype"
# The oldest Helix that can be set up: what `--health` prints changes from release to release.
_OLDEST = (25, 7)
# Helix limits the features of these languages' servers, and `--health` does not say how.
_LIMITED = ("gjs", "gts", "pkgbuild")
_KEY = "language-servers"
_TOKEN = re.compile(
    r"""\#.* | "{3}(?:\\[\s\S]|[^\\])*?"{3,5} | '{3}[\s\S]*?'{3,5} | "(?:\\.|[^"\\])*" | '[^']*' | [\w.+:-]+ | \S""",
    re.VERBOSE,
)


class _Language(msgspec.Struct, rename="kebab"):
    name: str
    language_servers: list[str | dict[str, object]] = []


class _Shape(msgspec.Struct, rename="kebab"):
    """The part of the file that is edited."""

    language: list[_Language] = []
    language_server: dict[str, object] = {}


def default_file() -> Path:
    return places.config_home("APPDATA") / "helix/languages.toml"


def edit(text: str, languages: Sequence[str] = LANGUAGES) -> str:
    """Only inserts text. tomlkit would draw the `[[language]]` tables together, away from their comments."""
    document = tomllib.loads(text)
    msgspec.convert(document, _Shape)
    new: dict[str, Any] = {}
    if _NAME not in document.get("language-server", {}):
        new["language-server"] = {_NAME: {"command": places.program(), "args": ["serve"]}}
    entries: dict[str, Any] = {
        entry["name"]: (index, entry) for index, entry in enumerate(document.get("language", ()))
    }
    try:
        for name in dict.fromkeys(languages):
            index, entry = entries.get(name, (None, {}))
            if _KEY not in entry:
                # A list of the user's replaces Helix's own, so it must repeat that.
                entry[_KEY] = [*_default_servers(name), _NAME]
                if index is None:
                    new.setdefault("language", []).append({"name": name, **entry})
                else:
                    text = _with_list(text, index, entry[_KEY])
            elif not any(_NAME in (each, isinstance(each, dict) and each.get("name")) for each in entry[_KEY]):
                entry[_KEY].append(_NAME)
                text = _with_server(text, index or 0)
        is_right = tomllib.loads(text) == document
        tomllib.loads(text := appended(text, tomlkit.dumps(new)) if new else text)
    except tomllib.TOMLDecodeError:
        is_right = False
    if not is_right:
        raise ValueError("tables cannot be added to its inline `language` or `language-server`")
    return text


def _with_list(text: str, language: int, servers: list[str]) -> str:
    """Add the list of servers on the line after the language's name."""
    name = _tokens_from(text, language, "name")[0]
    end = name.end() + len(text[name.end() :].partition("\n")[0])
    return f"{text[:end]}\n{tomlkit.dumps({_KEY: servers}).strip()}{text[end:]}"


def _with_server(text: str, language: int) -> str:
    """Add our server at the end of the language's list: on a line of its own, if the closing bracket has one."""
    tokens = _tokens_from(text, language, _KEY)
    length = list(accumulate((token[0] == "[") - (token[0] == "]") for token in tokens)).index(0)
    last, closer = tokens[length - 1 : length + 1]
    before, after = text[: last.end()] + ("" if last[0] in "[," else ","), text[last.end() :]
    if (line_end := after.rfind("\n", 0, closer.start() - last.end())) < 0:
        return f'{before}{"" if last[0] == "[" else " "}"{_NAME}"{after}'
    indent = re.findall(r"^[ \t]*", before, re.MULTILINE)[-1] or "  "
    return f'{before}{after[:line_end]}\n{indent}"{_NAME}",{after[line_end:]}'


def _tokens_from(text: str, language: int, key: str) -> list[re.Match[str]]:
    """The tokens from the start of that language's value on, without comments.

    tomllib gives no positions. So it reads a copy in which each string value is its token's number, and each list
    starts with its own.
    """
    tokens = [token for token in _TOKEN.finditer(text) if token[0][0] != "#"]
    pieces: list[str] = []
    done = 0
    for number, (previous, token) in enumerate(pairwise(tokens), 1):
        if previous[0] == "=" and token[0][0] in "[\"'":
            pieces += text[done : token.start()], f"[{number}," if token[0] == "[" else f"[{number}]"
            done = token.end()
    entries = [entry for entry in tomllib.loads("".join(pieces) + text[done:])["language"] if isinstance(entry, dict)]
    return tokens[entries[language][key][0] :]


def _default_servers(language: str) -> list[str]:
    if language in _LIMITED:
        raise SetupError(f"First copy the language-servers of {language} from Helix's own languages.toml into yours.")
    if tuple(map(int, re.findall(r"\d+", _ask_helix("--version"))[:2])) < _OLDEST:
        raise SetupError("This needs Helix 25.07 or later. For an older one, add the server to languages.toml by hand.")
    _, known, report = _ask_helix("--health", language).partition("Configured language servers:")
    if not known:
        raise SetupError(f"Helix does not know the language {language}. `hx --health languages` lists those it does.")
    return re.findall(r"^\s+[✓✘] ([^:\n]+):", report.partition("Configured debug adapter")[0], re.MULTILINE)


def _ask_helix(*arguments: str) -> str:
    if not (helix := shutil.which("hx") or shutil.which("helix")):
        raise SetupError("Found no hx on PATH. It is asked which servers each language has, so that they are kept.")
    # In a project's folder, that project's own settings would count.
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run([helix, *arguments], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    return re.sub(r"\x1b\[[\d;]*m", "", done.stdout.decode())
