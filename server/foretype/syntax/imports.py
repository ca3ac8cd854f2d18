"""Imports: the names that a file takes from other modules, and the files that hold those modules."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Protocol

from tree_sitter import Node

from foretype.syntax.grammars import Grammar
from foretype.syntax.manifests import CompilerOptions, Manifest, mapped, strings_in

# An import may stand in a condition, a `try` or a group, but is not looked for in functions.
_DEPTH = 4
# How deep the patterns and lists within one import are followed.
_NESTING = 20
_SCRIPTS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".d.ts", ".d.mts", ".d.cts")
_SOURCE_FIRST = (".py", "/__init__.py", ".pyi", "/__init__.pyi")
_STUB_FIRST = (".pyi", "/__init__.pyi", ".py", "/__init__.py")
# The most tsconfig files that one is followed to, and the most paths that are tried for one module.
_MOST_CONFIGS, _MOST_PATHS = 8, 24
# The files that are read of one Go package: in the project, where the index finds the rest, and in a library.
_GO_FILES, _GO_LIBRARY_FILES = 8, 100
# The module of an export that only renames something in its own file.
ITSELF = "<itself>"
# The original name of whatever a module exports as a whole.
DEFAULT = "default"


@dataclass(frozen=True)
class Import:
    # The name in the importing file: `*` for all that the module has.
    name: str
    module: str
    # The name in the module: empty for the module itself.
    original: str = ""
    # The rows of the statement.
    rows: range = range(0)


class Files(Protocol):
    """What may be read on behalf of the file that is being typed in, the `origin`. Folders end in `/`."""

    @property
    def origin(self) -> str: ...
    @property
    def site_packages(self) -> list[str]: ...
    @property
    def go_modules(self) -> list[str]: ...
    @property
    def crates(self) -> list[str]: ...
    def is_installed(self, file: str) -> bool: ...
    def find(self, file: str) -> str: ...
    def files_in(self, folder: str) -> list[str]: ...
    def manifest(self, file: str) -> Manifest | None: ...


@dataclass(frozen=True)
class ImportSystem:
    # How each type of node that imports is read.
    readers: Mapping[str, Callable[[Node], Iterator[Import]]]
    # The files that hold a module, given its name and the file that imports it.
    resolve: Callable[[str, str, Files], list[str]]
    separator: str = "."
    # Where to look for a name that a file neither defines nor imports.
    implicit: Callable[[str], Import] | None = None

    def submodule(self, module: str, name: str) -> str:
        return module + name if module.endswith(self.separator) else module + self.separator + name


def imports_in(grammar: Grammar, parent: Node, depth: int = _DEPTH) -> Iterator[Import]:
    for node in parent.named_children if depth and grammar.imports else ():
        if read := SYSTEMS[grammar.imports].readers.get(node.type):
            rows = range(node.start_point.row, node.end_point.row + 1)
            yield from (replace(each, rows=rows) for each in read(node))
        elif node.type not in grammar.kinds:
            yield from imports_in(grammar, node, depth - 1)


def text_of(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def _field(node: Node, name: str) -> str:
    return text_of(node.child_by_field_name(name))


def _folders_above(file: str) -> list[str]:
    return [file[: slash.start()] for slash in re.finditer("/", file)][::-1]


def _first(bases: Iterable[str], endings: Iterable[str], files: Files) -> list[str]:
    found = (files.find(base + ending) for base in bases for ending in endings)
    return list(islice(filter(None, found), 1))


def _manifests(names: Iterable[str], file: str, files: Files) -> Iterator[tuple[str, str, Manifest]]:
    """The folder, path and content of each manifest above a file, the nearest first."""
    paths = ((folder, f"{folder}/{name}") for folder in _folders_above(file) for name in names)
    return ((folder, path, found) for folder, path in paths if (found := files.manifest(path)))


def _python(node: Node) -> Iterator[Import]:
    module = _field(node, "module_name")
    for named in node.children_by_field_name("name"):
        original = _field(named, "name") or text_of(named)
        name = _field(named, "alias") or original.rpartition(".")[2]
        yield Import(name, module, original) if module else Import(name, original)
        if not module and "." in original and not _field(named, "alias"):
            yield Import(package := original.partition(".")[0], package)
    if node.children[-1].type == "wildcard_import":
        yield Import("*", module)


def _python_files(module: str, importer: str, files: Files) -> list[str]:
    name, folders = module.lstrip("."), _folders_above(importer)
    dots, path = len(module) - len(name), name.replace(".", "/")
    is_installed = files.is_installed(importer)
    sources = [] if is_installed else [folder + root for folder in folders for root in ("", "/src", "/typings")]
    bases = (f"{root}/{path}".rstrip("/") for root in (folders[dots - 1 : dots] if dots else sources))
    if (found := _first(bases, _STUB_FIRST if is_installed else _SOURCE_FIRST, files)) or dots:
        return found
    package, slash, rest = path.partition("/")
    bases = (site + package + stubs + slash + rest for site in files.site_packages for stubs in ("-stubs", ""))
    return _first(bases, _STUB_FIRST, files)


def _ecmascript(node: Node) -> Iterator[Import]:
    """A re-export counts as an import, since it leads from an index file to the definition."""
    if module := _field(node, "source")[1:-1]:
        yield from _bound(node, module)
    elif clause := next((child for child in node.named_children if child.type == "export_clause"), None):
        yield from (each for each in _bound(clause, ITSELF) if each.name != each.original)
    elif node.child_count > 2 and node.children[1].type in (DEFAULT, "="):
        exported = node.children[2]
        if name := text_of(exported) if exported.type == "identifier" else _field(exported, "name"):
            yield Import(DEFAULT, ITSELF, name)
    elif required := next((child for child in node.named_children if child.type == "import_require_clause"), None):
        yield Import(text_of(required.children[0]), _field(required, "source")[1:-1], DEFAULT)


def _require(node: Node) -> Iterator[Import]:
    required = re.match(r"""require\(\s*['"](.+?)['"]\s*\)(?:\.(\w+))?""", _field(node, "value")[:300])
    if required and (name := node.child_by_field_name("name")):
        yield from [Import(text_of(name), required[1], required[2])] if required[2] else _bound(name, required[1])


def _bound(node: Node, module: str, depth: int = _NESTING) -> Iterator[Import]:
    match node.type:
        case "identifier":
            is_namespace = node.parent and node.parent.type.startswith("namespace")
            yield Import(text_of(node), module, "" if is_namespace else DEFAULT)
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
    paths: Iterable[str] = [f"{folder}/{module}" for folder in folders[:1]]
    if not module.startswith("."):
        # By convention `@/` and `~/` stand for the project's source folder.
        customary = (folder + module[1:] for folder in folders if module.startswith(("@/", "~/")))
        paths = chain(
            islice(_aliases(module, importer, files), _MOST_PATHS), customary, _packaged(module, importer, files)
        )
    for path in map(posixpath.normpath, paths):
        # TypeScript imports its own files by the names that they will be compiled to.
        stem = re.sub(r"\.[cm]?jsx?$", "", path)
        endings = (path[len(stem) :], *(index + ending for index in ("", "/index") for ending in _SCRIPTS))
        if found := _first([stem], endings, files):
            return found
    return []


def _aliases(module: str, importer: str, files: Files) -> Iterator[str]:
    """Where package.json's `imports`, and tsconfig.json's `paths` and `baseUrl`, send a module."""
    for folder, _, package in islice(_manifests(["package.json"], importer, files), module.startswith("#")):
        yield from (f"{folder}/{path}" for path in mapped(package.imports, module))
    nearest = _manifests(("tsconfig.json", "jsconfig.json"), importer, files)
    for _, config, _ in islice(nearest, not files.is_installed(importer)):
        options = [(folder, each) for folder, each in islice(_options(config, files), _MOST_CONFIGS) if each]
        base = [f"{folder}/{each.base_url}" for folder, each in options if each.base_url is not None][:1]
        for folder, each in options:
            yield from (f"{[*base, folder][0]}/{path}" for path in mapped(each.paths, module))
        yield from (f"{folder}/{module}" for folder in base)


def _options(config: str, files: Files) -> Iterator[tuple[str, CompilerOptions | None]]:
    """The folder and options of a tsconfig file, then of those that it extends or refers to."""
    folder = posixpath.dirname(config)
    yield folder, (manifest := files.manifest(config) or Manifest()).compiler_options
    extended = [(name, name.startswith(".")) for name in reversed(strings_in(manifest.extends))]
    for name, is_relative in (*extended, *((reference.path, True) for reference in manifest.references)):
        roots = [folder] if is_relative else [f"{above}/node_modules" for above in _folders_above(config)]
        paths = (f"{root}/{name}{ending}" for root in roots for ending in ("", ".json", "/tsconfig.json"))
        yield from _options(path, files) if (path := next(filter(files.manifest, paths), "")) else [(folder, None)]


def _packaged(module: str, importer: str, files: Files) -> Iterator[str]:
    """The paths that may hold a module of an installed package, of its `@types`, or of a package in the workspace."""
    steps = module.removeprefix("node:").split("/")
    length = 2 if module.startswith("@") else 1
    name, subpath = "/".join(steps[:length]), "/".join((".", *steps[length:]))
    for package, inner in (
        (name, subpath),
        (f"@types/{name.lstrip('@').replace('/', '__')}", subpath),
        ("@types/node", "/".join(steps)),
    ):
        folders = (f"{folder}/node_modules/{package}" for folder in _folders_above(importer))
        for folder in islice((folder for folder in folders if files.find(f"{folder}/package.json")), 1):
            yield from _entries(folder, inner, files)
    for root, _, workspace in _manifests(("package.json", "pnpm-workspace.yaml"), importer, files):
        # A package that is not linked is looked for only in a folder of its own name: a monorepo may have thousands.
        for pattern in strings_in(workspace.workspaces)[:_MOST_PATHS]:
            folder = f"{root}/{steps[:length][-1].join(re.split(r'[*]+', pattern))}"
            if (member := files.manifest(f"{folder}/package.json")) and member.name == name:
                yield from _entries(folder, subpath, files)


def _entries(folder: str, subpath: str, files: Files) -> Iterator[str]:
    package = files.manifest(f"{folder}/package.json") or Manifest()
    exports = package.exports
    is_by_path = isinstance(exports, dict) and next(iter(exports), "").startswith(".")
    paths = mapped(exports if is_by_path else {".": exports}, subpath)
    paths += strings_in([package.types, package.typings, package.main]) if subpath == "." else []
    paths = [*paths[:_MOST_PATHS], subpath.removesuffix(".") or "index"]
    # A workspace's package names files that are built from its sources, and git ignores those.
    sources = [re.sub(r"^(\./)?((dist|build|lib|out|esm|cjs|types)/)*|\.d\.[cm]?ts$", "", path) for path in paths]
    return (f"{folder}/{path}" for path in (*paths, *(f"src/{source}" for source in sources)))


def _go(node: Node) -> Iterator[Import]:
    module, name = _field(node, "path")[1:-1], _field(node, "name")
    # By custom a package is named after its path, without a major version or a `go-`.
    customary = re.sub(r"^go-|[-.]go$", "", re.sub(r"[/.]v\d+$", "", module).rpartition("/")[2])
    yield Import("*" if name == "." else name or customary, module)


def _go_files(module: str, importer: str, files: Files) -> list[str]:
    for folder in _go_folders(module, importer, files):
        if package := [file for file in files.files_in(folder) if re.search(r"(?<!_test)\.go$", file)]:
            return sorted(package)[: _GO_LIBRARY_FILES if files.is_installed(folder) else _GO_FILES]
    return []


def _go_folders(module: str, importer: str, files: Files) -> Iterator[str]:
    """A package is a folder. Its import path starts with a module's name, which only go.mod knows."""
    steps, above = module.split("/"), _folders_above(importer)
    if module == ".":
        yield from (f"{folder}/" for folder in above[:1])
    for root, _, go_mod in islice(_manifests(["go.mod"], files.origin, files), 1):
        for length in range(len(steps), 0, -1):
            if folder := go_mod.folders.get("/".join(steps[:length])):
                roots = [f"{root}/"] if folder.startswith(".") else files.go_modules
                yield from ("/".join((each + folder, *steps[length:], "")) for each in roots)
                return
    yield from (f"{root}/{'/'.join(steps[start:])}/" for start in range(1, len(steps)) for root in above)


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
    for _, _, lock in islice(_manifests(["Cargo.lock"], files.origin, files), bool(files.crates)):
        roots += [f"{registry}{lock.folders[first]}/src" for registry in files.crates if first in lock.folders]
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
    "go": ImportSystem({"import_spec": _go}, _go_files, implicit=lambda _: Import("*", ".")),
    "rust": ImportSystem(
        {"use_declaration": _rust, "mod_item": _rust}, _rust_files, "::", lambda crate: Import(crate, crate)
    ),
}
