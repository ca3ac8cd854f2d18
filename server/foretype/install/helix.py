"""Helix gets the server in `languages.toml`, beside those that each language has."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from foretype.install import SetupError, places
from foretype.install.change import appended

NEXT_STEP = "Restart Helix, and type: suggestions come first in the completion menu."
LANGUAGES = "bash c c-sharp cpp go java javascript jsx kotlin lua php python ruby rust tsx typescript".split()  # noqa: SIM905
_NAME = "foretype"
# What `--health` prints changes from release to release.
_OLDEST = (25, 7)
# Helix limits the features of these languages' servers, and `--health` does not say how.
_LIMITED = ("gjs", "gts", "pkgbuild")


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
    document: Any = tomlkit.parse(text)
    msgspec.convert(document.unwrap(), _Shape)
    new: dict[str, Any] = {}
    if _NAME not in document.get("language-server", {}):
        new["language-server"] = {_NAME: {"command": places.program(), "args": ["serve"]}}
    entries = {entry["name"]: entry for entry in document.get("language", ())}
    for name in dict.fromkeys(languages):
        if name not in entries:
            new.setdefault("language", []).append({"name": name})
        entry = entries.get(name) or new["language"][-1]
        # A list of the user's replaces Helix's own, so it must repeat that.
        if "language-servers" not in entry:
            entry["language-servers"] = _default_servers(name)
        servers = entry["language-servers"]
        if not any(_NAME in (server, isinstance(server, dict) and server.get("name")) for server in servers):
            servers.append(_NAME)
    edited = appended(tomlkit.dumps(document), tomlkit.dumps(new)) if new else tomlkit.dumps(document)
    try:
        tomlkit.parse(edited)
    except tomlkit.exceptions.TOMLKitError as error:
        raise ValueError("tables cannot be added to its inline `language` or `language-server`") from error
    return edited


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
