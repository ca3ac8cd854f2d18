"""From the module that an import names to the files that may hold it, the likeliest first."""

import posixpath
import re
from collections.abc import Callable, Iterator

_SCRIPTS = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".d.ts")


def candidates(kind: str, module: str, importer: str) -> Iterator[str]:
    """A Go package is a folder, so its candidates end in `/`."""
    return _RESOLVERS[kind](module, importer) if "/" in importer else iter(())


def _python(module: str, importer: str) -> Iterator[str]:
    name = module.lstrip(".")
    dots, path = len(module) - len(name), name.replace(".", "/")
    folders = _folders_above(importer)
    roots = folders[dots - 1 : dots] if dots else [root for folder in folders for root in (folder, f"{folder}/src")]
    for root in roots:
        base = f"{root}/{path}".rstrip("/")
        yield from (f"{base}.py", f"{base}/__init__.py", f"{base}.pyi")


def _ecmascript(module: str, importer: str) -> Iterator[str]:
    folders = _folders_above(importer)
    # By convention `@/` and `~/` stand for the project's source folder.
    path, aliased = re.subn(r"^[@~]/", "", module)
    for root in folders if aliased else folders[:1] if module.startswith(".") else ():
        base = posixpath.normpath(f"{root}/{path}")
        # TypeScript imports its own files by the names that they will be compiled to.
        stem = re.sub(r"\.[cm]?jsx?$", "", base)
        yield from (base, *(f"{stem}{index}{ending}" for index in ("", "/index") for ending in _SCRIPTS))


def _go(module: str, importer: str) -> Iterator[str]:
    """An import starts with the module's name, which no folder need have. The standard library's have no dot."""
    steps = module.split("/")
    for start in range(1, len(steps)):
        yield from (f"{folder}/{'/'.join(steps[start:])}/" for folder in _folders_above(importer))


def _rust(module: str, importer: str) -> Iterator[str]:
    first, *steps = module.split("::")
    here = re.sub(r"(/(mod|lib|main))?\.rs$", "", importer)
    roots = {"crate": _folders_above(importer), "self": [here], "super": [f"{here}/.."]}.get(first, [f"{here}/{first}"])
    for root in roots:
        base = posixpath.normpath("/".join((root, *(".." if step == "super" else step for step in steps))))
        yield from (f"{base}.rs", f"{base}/mod.rs", f"{base}/lib.rs", f"{base}/main.rs")


def _folders_above(file: str) -> list[str]:
    return [file[: slash.start()] for slash in re.finditer("/", file)][::-1]


_RESOLVERS: dict[str, Callable[[str, str], Iterator[str]]] = {
    "python": _python,
    "ecmascript": _ecmascript,
    "go": _go,
    "rust": _rust,
}
