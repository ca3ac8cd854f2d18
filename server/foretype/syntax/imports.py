"""Imports: the names that a file takes from other modules, and the files that hold those modules."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Protocol

from tree_sitter import Node

from foretype.syntax.grammars import Grammar

# An import may stand in a condition, a `try` or a group, but is not looked for in functions.
_DEPTH = 4
# How deep the patterns and lists within one import are followed.
_NESTING = 20
_SCRIPTS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".d.ts")
_GO_PACKAGE_FILES = 8


@dataclass(frozen=True)
class Import:
    # The name in the importing file: `*` for all that the module has.
    name: str
    module: str
    # The name in the module: empty for the module itself.
    original: str = ""


class Files(Protocol):
    def has(self, file: str) -> bool: ...
    def files_in(self, folder: str) -> list[str]: ...


@dataclass(frozen=True)
class ImportSystem:
    # How each type of node that imports is read.
    readers: Mapping[str, Callable[[Node], Iterator[Import]]]
    # The files that hold a module, given its name and the file that imports it.
    resolve: Callable[[str, str, Files], list[str]]
    separator: str = "."

    def submodule(self, module: str, name: str) -> str:
        return module + name if module.endswith(self.separator) else module + self.separator + name


def imports_in(grammar: Grammar, parent: Node, depth: int = _DEPTH) -> Iterator[Import]:
    for node in parent.named_children if depth and grammar.imports else ():
        if read := SYSTEMS[grammar.imports].readers.get(node.type):
            yield from read(node)
        elif node.type not in grammar.kinds:
            yield from imports_in(grammar, node, depth - 1)


def text_of(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def _field(node: Node, name: str) -> str:
    return text_of(node.child_by_field_name(name))


def _folders_above(file: str) -> list[str]:
    return [file[: slash.start()] for slash in re.finditer("/", file)][::-1]


def _first(bases: Iterable[str], endings: Iterable[str], files: Files) -> list[str]:
    return next(([base + ending] for base in bases for ending in endings if files.has(base + ending)), [])


def _python(node: Node) -> Iterator[Import]:
    module = _field(node, "module_name")
    for named in node.children_by_field_name("name"):
        original = _field(named, "name") or text_of(named)
        name = _field(named, "alias") or original.rpartition(".")[2]
        yield Import(name, module, original) if module else Import(name, original)
    if node.children[-1].type == "wildcard_import":
        yield Import("*", module)


def _python_files(module: str, importer: str, files: Files) -> list[str]:
    name, folders = module.lstrip("."), _folders_above(importer)
    dots, path = len(module) - len(name), name.replace(".", "/")
    roots = folders[dots - 1 : dots] if dots else [root for folder in folders for root in (folder, f"{folder}/src")]
    return _first((f"{root}/{path}".rstrip("/") for root in roots), (".py", "/__init__.py", ".pyi"), files)


def _ecmascript(node: Node) -> Iterator[Import]:
    """A re-export counts as an import, since it leads from an index file to the definition."""
    if module := _field(node, "source")[1:-1]:
        yield from _bound(node, module)


def _require(node: Node) -> Iterator[Import]:
    required = re.match(r"""require\(\s*['"](.+?)['"]\s*\)(?:\.(\w+))?""", _field(node, "value")[:300])
    if required and (name := node.child_by_field_name("name")):
        yield from [Import(text_of(name), *required.groups())] if required[2] else _bound(name, required[1])


def _bound(node: Node, module: str, depth: int = _NESTING) -> Iterator[Import]:
    match node.type:
        case "identifier":
            yield Import(text_of(node), module)
        case "shorthand_property_identifier_pattern":
            yield Import(text_of(node), module, text_of(node))
        case "import_specifier" | "export_specifier":
            yield Import(_field(node, "alias") or _field(node, "name"), module, _field(node, "name"))
        case "pair_pattern":
            yield Import(_field(node, "value"), module, _field(node, "key"))
        case "*" if node.parent and node.parent.type == "export_statement":
            yield Import("*", module)
        case _:
            for child in node.children if depth else ():
                yield from _bound(child, module, depth - 1)


def _ecmascript_files(module: str, importer: str, files: Files) -> list[str]:
    folders = _folders_above(importer)
    # By convention `@/` and `~/` stand for the project's source folder.
    path, aliased = re.subn(r"^[@~]/", "", module)
    # TypeScript imports its own files by the names that they will be compiled to.
    stem = re.sub(r"\.[cm]?jsx?$", "", path)
    endings = (path[len(stem) :], *(index + ending for index in ("", "/index") for ending in _SCRIPTS))
    roots = folders if aliased else folders[:1] if module.startswith(".") else ()
    return _first((posixpath.normpath(f"{root}/{stem}") for root in roots), endings, files)


def _go(node: Node) -> Iterator[Import]:
    module, name = _field(node, "path")[1:-1], _field(node, "name")
    yield Import("*" if name == "." else name or module.rpartition("/")[2], module)


def _go_files(module: str, importer: str, files: Files) -> list[str]:
    """A package is a folder. Its import path starts with the module's name, which no folder need have."""
    steps, roots = module.split("/"), _folders_above(importer)
    for folder in (f"{root}/{'/'.join(steps[start:])}/" for start in range(1, len(steps)) for root in roots):
        if package := [file for file in files.files_in(folder) if re.search(r"(?<!_test)\.go$", file)]:
            return sorted(package)[:_GO_PACKAGE_FILES]
    return []


def _rust(node: Node, prefix: str = "", depth: int = _NESTING) -> Iterator[Import]:
    match node.type:
        case "use_declaration" | "use_list":
            for child in node.named_children if depth else ():
                if child.type != "visibility_modifier":
                    yield from _rust(child, prefix, depth - 1)
        case "scoped_use_list":
            yield from _rust(node.children[-1], f"{prefix}{_field(node, 'path')}::", depth)
        case "mod_item":
            yield Import(_field(node, "name"), f"self::{_field(node, 'name')}")
        case _:
            path = prefix + (_field(node, "path") if node.type == "use_as_clause" else text_of(node))
            module, _, original = path.removesuffix("::self").rpartition("::")
            yield Import(_field(node, "alias") or original, module, original.strip("*"))


def _rust_files(module: str, importer: str, files: Files) -> list[str]:
    first, *steps = module.split("::")
    here = re.sub(r"(/(mod|lib|main))?\.rs$", "", importer)
    roots = {"crate": _folders_above(importer), "self": [here], "super": [f"{here}/.."]}.get(first, [f"{here}/{first}"])
    path = "/".join(".." if step == "super" else step for step in steps)
    bases = (posixpath.normpath(f"{root}/{path}") for root in roots)
    return _first(bases, (".rs", "/mod.rs", "/lib.rs", "/main.rs"), files)


# By the name that a grammar gives as its `imports`.
SYSTEMS = {
    "python": ImportSystem({"import_statement": _python, "import_from_statement": _python}, _python_files),
    "ecmascript": ImportSystem(
        {"import_statement": _ecmascript, "export_statement": _ecmascript, "variable_declarator": _require},
        _ecmascript_files,
    ),
    "go": ImportSystem({"import_spec": _go}, _go_files),
    "rust": ImportSystem({"use_declaration": _rust, "mod_item": _rust}, _rust_files, separator="::"),
}
