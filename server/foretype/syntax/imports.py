"""The names that a file imports, and the files that may hold each module."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tree_sitter import Node

from foretype.syntax.grammars import Grammar

# An import may stand in a condition, a `try` or a group, but is not looked for in functions.
_DEPTH = 4
# Of the patterns and lists within one import.
_NESTING = 20
_SCRIPTS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".d.ts")


@dataclass(frozen=True)
class Import:
    # What this file calls it: `*` for all that the module has.
    name: str
    module: str
    # What the module calls it: empty for the module itself.
    original: str = ""


def imports_in(grammar: Grammar, parent: Node, depth: int = _DEPTH) -> Iterator[Import]:
    for node in parent.named_children if depth and grammar.imports else ():
        if read := _READERS.get((grammar.imports, node.type)):
            yield from read(node)
        elif node.type not in grammar.kinds:
            yield from imports_in(grammar, node, depth - 1)


def text_of(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def _field(node: Node, name: str) -> str:
    return text_of(node.child_by_field_name(name))


def _python(node: Node) -> Iterator[Import]:
    module = _field(node, "module_name")
    for named in node.children_by_field_name("name"):
        original = _field(named, "name") or text_of(named)
        name = _field(named, "alias") or original.rpartition(".")[2]
        yield Import(name, module, original) if module else Import(name, original)
    if node.children[-1].type == "wildcard_import":
        yield Import("*", module)


def _ecmascript(node: Node) -> Iterator[Import]:
    """Also re-exports, which lead from an index file to the definition."""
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


def _go(node: Node) -> Iterator[Import]:
    module, name = _field(node, "path")[1:-1], _field(node, "name")
    yield Import("*" if name == "." else name or module.rpartition("/")[2], module)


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


_READERS: dict[tuple[str, str], Callable[[Node], Iterator[Import]]] = {
    ("python", "import_statement"): _python,
    ("python", "import_from_statement"): _python,
    ("ecmascript", "import_statement"): _ecmascript,
    ("ecmascript", "export_statement"): _ecmascript,
    ("ecmascript", "variable_declarator"): _require,
    ("go", "import_spec"): _go,
    ("rust", "use_declaration"): _rust,
    ("rust", "mod_item"): _rust,
}


def candidates(kind: str, module: str, importer: str) -> Iterator[str]:
    """A Go package is a folder, so its candidates end in `/`."""
    return _RESOLVERS[kind](module, importer) if "/" in importer else iter(())


def _python_files(module: str, importer: str) -> Iterator[str]:
    name = module.lstrip(".")
    dots, path = len(module) - len(name), name.replace(".", "/")
    folders = _folders_above(importer)
    roots = folders[dots - 1 : dots] if dots else [root for folder in folders for root in (folder, f"{folder}/src")]
    for root in roots:
        base = f"{root}/{path}".rstrip("/")
        yield from (f"{base}.py", f"{base}/__init__.py", f"{base}.pyi")


def _ecmascript_files(module: str, importer: str) -> Iterator[str]:
    folders = _folders_above(importer)
    # By convention `@/` and `~/` stand for the project's source folder.
    path, aliased = re.subn(r"^[@~]/", "", module)
    for root in folders if aliased else folders[:1] if module.startswith(".") else ():
        base = posixpath.normpath(f"{root}/{path}")
        # TypeScript imports its own files by the names that they will be compiled to.
        stem = re.sub(r"\.[cm]?jsx?$", "", base)
        yield from (base, *(f"{stem}{index}{ending}" for index in ("", "/index") for ending in _SCRIPTS))


def _go_files(module: str, importer: str) -> Iterator[str]:
    """An import starts with the module's name, which no folder need have. The standard library's have no dot."""
    steps = module.split("/")
    for start in range(1, len(steps)):
        yield from (f"{folder}/{'/'.join(steps[start:])}/" for folder in _folders_above(importer))


def _rust_files(module: str, importer: str) -> Iterator[str]:
    first, *steps = module.split("::")
    here = re.sub(r"(/(mod|lib|main))?\.rs$", "", importer)
    roots = {"crate": _folders_above(importer), "self": [here], "super": [f"{here}/.."]}.get(first, [f"{here}/{first}"])
    for root in roots:
        base = posixpath.normpath("/".join((root, *(".." if step == "super" else step for step in steps))))
        yield from (f"{base}.rs", f"{base}/mod.rs", f"{base}/lib.rs", f"{base}/main.rs")


def _folders_above(file: str) -> list[str]:
    return [file[: slash.start()] for slash in re.finditer("/", file)][::-1]


_RESOLVERS: dict[str, Callable[[str, str], Iterator[str]]] = {
    "python": _python_files,
    "ecmascript": _ecmascript_files,
    "go": _go_files,
    "rust": _rust_files,
}
