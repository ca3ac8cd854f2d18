"""What the files that describe a package say about where its imports lead."""

import re
from contextlib import suppress

from msgspec import DecodeError, Struct, json

# tsconfig.json allows comments and trailing commas. Strings are matched first, since they may hold either.
_NOT_JSON = re.compile(r'("(?:[^"\\]|\\.)*+"?)|//.*|/\*(?s:.*?)(?:\*/|\Z)')
_LAST_COMMA = re.compile(r",(?=\s*+[}\]])")
_GO_NAME = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)
_GO_REQUIREMENT = re.compile(r"^(?:require)?[ \t]++(\S++)[ \t]++(v\S++)[ \t]*+(?://|$)", re.MULTILINE)
_GO_REPLACEMENT = re.compile(r"^(?:replace)?[ \t]++(\S++)(?: v\S++)? => (\S++)(?: (v\S++))?", re.MULTILINE)
_CRATE = re.compile(r'^name = "(.+)"\nversion = "(.+)"\n(?:source.*|((?:.++\n)*+))', re.MULTILINE)
_LISTED = re.compile(r"""^[ \t]*+- ++["']?([^\s"']+)""", re.MULTILINE)


class CompilerOptions(Struct, rename="camel"):
    base_url: str | None = None
    paths: dict[str, list[str]] | None = None


class Reference(Struct):
    path: str = ""


class Manifest(Struct, rename="camel"):
    name: str = ""
    # package.json. Each of these is a path, or lists and conditions that hold paths.
    types: object = None
    typings: object = None
    main: object = None
    exports: object = None
    imports: object = None
    workspaces: object = None
    # tsconfig.json
    extends: object = None
    references: list[Reference] = []
    compiler_options: CompilerOptions | None = None
    # go.mod and Cargo.lock: the folder of each dependency, in the cache of downloads or, after a dot, in the project.
    folders: dict[str, str] = {}


def parse(name: str, text: str) -> Manifest | None:
    """None for a file that is no manifest, or is not well formed."""
    if name == "go.mod":
        return _go_mod(text)
    if name == "Cargo.lock":
        return _cargo_lock(text)
    if name == "pnpm-workspace.yaml":
        return Manifest(workspaces=_LISTED.findall(text))
    with suppress(DecodeError, RecursionError):
        plain = text if name == "package.json" else _LAST_COMMA.sub("", _NOT_JSON.sub(r"\1", text))
        return json.decode(plain, type=Manifest)
    return None


def strings_in(value: object, depth: int = 6) -> list[str]:
    """The paths in a field of a JSON manifest. Those under the condition `types` come first."""
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value, key="types".__ne__)]
    if isinstance(value, list) and depth:
        return [string for each in value for string in strings_in(each, depth - 1)]
    return [value] if isinstance(value, str) else []


def mapped(patterns: object, name: str) -> list[str]:
    """Where `paths`, `exports` or `imports` send a name: by its own entry, or the pattern with the longest start."""
    if not isinstance(patterns, dict):
        return []
    if name in patterns:
        return strings_in(patterns[name])
    split = (pattern.partition("*") for pattern in patterns if "*" in pattern)
    if not (fitting := [(start, end) for start, _, end in split if name.startswith(start) and name.endswith(end)]):
        return []
    start, end = max(fitting, key=lambda ends: len(ends[0]))
    return [
        path.replace("*", name[len(start) : len(name) - len(end)]) for path in strings_in(patterns[f"{start}*{end}"])
    ]


def _go_mod(text: str) -> Manifest:
    def cached(module: str, version: str) -> str:
        # The module cache writes a capital as `!` and its small letter, for disks that ignore case.
        return re.sub("[A-Z]", lambda capital: f"!{capital[0].lower()}", f"{module}@{version}")

    folders = {module: cached(module, version) for module, version in _GO_REQUIREMENT.findall(text)}
    folders |= {old: cached(new, version) if version else new for old, new, version in _GO_REPLACEMENT.findall(text)}
    return Manifest(folders=folders | dict.fromkeys(_GO_NAME.findall(text), "."))


def _cargo_lock(text: str) -> Manifest:
    """Where a crate is locked at several versions, the project's own packages name the one that they use."""
    crates = _CRATE.findall(text)
    used = [pair for _, _, own in crates for pair in re.findall(r'^ "(\S+) ([^\s"]+)', own, re.MULTILINE)]
    return Manifest(folders={name.replace("-", "_"): f"{name}-{version}" for name, version, *_ in (*crates, *used)})
