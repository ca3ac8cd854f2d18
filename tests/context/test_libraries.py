import json
import os
import subprocess

import pytest

from foretype.context.builder import recipe
from foretype.settings import Settings
from foretype.workspace import packages
from tests.context.test_stalls import most_calls_in_a_step, record
from tests.on_disk import Folder, write

SITE = ".venv/lib/python3.12/site-packages"
PYTHON = 'class Client:\n    """Documented.\n\nAt length.\n    """\n    def send(self, url): return inside()\n'
TYPES = "/**\nDocumented.\n*/\nexport declare class Client {\n  /** Documented. */\n  send(url: string): void;\n}\n"
GO = "package web\n\n// Documented.\ntype Client struct{}\n\nfunc (c *Client) send(url string) { inside() }\n"
RUST = "/// Documented.\npub struct Client {}\n\nimpl Client {\n    pub fn send(url: &str) { inside() }\n}\n"
USES_PYTHON = "from web import Client\nc = Client()\nc.▮"


def uses(module):
    return f"import {{ Client }} from '{module}'\nconst c = new Client()\nc.▮"


def package(folder, files, **manifest):
    return {f"{folder}/{path}": text for path, text in {"package.json": json.dumps(manifest), **files}.items()}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "GOPATH", "GOMODCACHE", "CARGO_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def root(tmp_path):
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


async def prompt(root, files, **settings):
    return await Folder(root, files, sources=("definitions",), **settings).prompt()


def shows_the_signature_alone(text):
    return "send(" in text and "inside" not in text and "Documented" not in text


@pytest.mark.parametrize(
    "file",
    [
        f"{SITE}/web.py",
        f"{SITE}/web/__init__.pyi",
        f"{SITE}/web-stubs/__init__.pyi",
        "venv/Lib/site-packages/web/__init__.py",
        ".pixi/envs/default/lib/python3.13t/site-packages/web.py",
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
async def test_a_python_package_is_found_in_the_environment(root, file, ending, monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", None)
    found = await prompt(root, {"src/a.py": USES_PYTHON, file: "\ufeff" + PYTHON.replace("\n", ending)})
    assert shows_the_signature_alone(found)
    assert "site-packages" not in found


async def test_the_active_environment_serves_a_project_that_has_none(root, home, monkeypatch):
    write(home, {"envs/a/lib/python3.11/site-packages/web.py": PYTHON})
    monkeypatch.setenv("VIRTUAL_ENV", str(home / "envs/a"))
    assert "send(" in await prompt(root, {"a.py": USES_PYTHON})
    assert "send(" not in await prompt(root, {"a.py": USES_PYTHON, f"{SITE}/other.py": ""})


async def test_a_stub_comes_before_the_code(root):
    files = {f"{SITE}/web/__init__.py": PYTHON, f"{SITE}/web-stubs/__init__.pyi": PYTHON.replace("url", "typed: str")}
    assert "send(self, typed: str)" in await prompt(root, {"a.py": USES_PYTHON} | files)


@pytest.mark.parametrize("text", ["import web as w\nw.▮", "import web.api\nweb.api.▮", "import web\nweb.send(▮"])
async def test_a_module_brings_what_it_passes_on(root, text):
    files = {
        f"{SITE}/web/__init__.py": "from .api import send\n",
        f"{SITE}/web/api.py": "def send(\n    url,  # Documented.\n    retries=3,\n):\n    inside()\n",
    }
    assert "def send(url, retries=3)\n" in await prompt(root, {"a.py": text} | files)


async def test_the_result_of_a_call_has_the_members_of_its_type(root):
    files = {f"{SITE}/web.py": f"{PYTHON}\ndef connect() -> Client: ...\n"}
    assert "send(" in await prompt(root, {"a.py": "import web\nc = web.connect()\n" + "pass\n" * 9 + "c.▮"} | files)


async def test_of_many_members_those_that_are_typed_or_used_elsewhere_are_shown(root):
    library = "".join(f"def {verb}_{n}(): ...\n" for n in range(100) for verb in ("get", "put"))
    files = {f"{SITE}/web.py": library, "b.py": "web.get_77()\n"}
    assert "def get_77()" in await prompt(root, files | {"a.py": "import web\nweb.▮"})
    assert "def put_93()" in await prompt(root, files | {"a.py": "import web\nweb.put_9▮"})


async def test_imports_that_are_out_of_sight_are_shown(root):
    text = "from web import (\n    Client,\n)\n" + "print(1, 2, 3)\n" * 2000 + "▮"
    assert "# from web import (\n#     Client,\n# )\n" in await prompt(root, {"a.py": text})


@pytest.mark.parametrize(
    ("module", "files"),
    [
        ("web", package("node_modules/web", {"index.d.ts": TYPES})),
        ("web", package("node_modules/web", {"dist/a.d.ts": TYPES}, types="dist/a.d.ts")),
        ("web", package("node_modules/web", {"lib/a.d.ts": TYPES, "lib/a.js": "inside()"}, main="lib/a.js")),
        ("web", package("node_modules/web", {"a.d.mts": TYPES}, exports={"import": "./a.mjs"}, main=False)),
        ("web", package("node_modules/web", {"t.d.ts": TYPES}, exports={".": {"import": {"types": "./t.d.ts"}}})),
        ("@a/web/x/y", package("node_modules/@a/web", {"t/y.d.ts": TYPES}, exports={"./x/*": "./t/*.js", "./*": None})),
        ("@a/web", package("node_modules/@a/web", {}) | package("node_modules/@types/a__web", {"index.d.ts": TYPES})),
        ("node:web", package("node_modules/@types/node", {"web.d.ts": f'declare module "web" {{\n{TYPES}}}\n'})),
        (
            "web",
            package(
                "node_modules/web",
                {
                    "index.d.ts": "export { " + "a, " * 500 + "C as Client } from './chunk.js';\n",
                    "chunk.d.ts": TYPES.replace("export ", "") + "export { Client as C };\n",
                },
            ),
        ),
        (
            "web",
            package("node_modules/web", {f"m{n}.d.ts": TYPES * (n == 29) for n in range(30)})
            | {"node_modules/web/index.d.ts": "".join(f"export * from './m{n}';\n" for n in range(30))},
        ),
    ],
)
async def test_a_packages_types_are_found_in_node_modules(root, module, files):
    assert shows_the_signature_alone(await prompt(root, {"src/a.ts": uses(module)} | files))


async def test_a_package_in_pnpms_store_is_found_and_can_be_excluded_by_its_link(root):
    write(root, package(store := "node_modules/.pnpm/web@1/node_modules/web", {"index.d.ts": TYPES}))
    (root / "node_modules/web").symlink_to(root / store)
    folder = Folder(root, {"a.ts": uses("web")}, sources=("definitions",))
    assert "send(" in await folder.prompt()
    folder.workspace.exclusions.set_patterns(["/node_modules/web"])
    assert "send(" not in await folder.prompt()


async def test_a_namespace_and_a_components_props_are_found(root):
    types = (
        "export = UI;\ndeclare namespace UI {\n    interface Base { hidden: boolean }\n"
        "    interface Props extends Base {\n        label: string;\n    }\n"
        "    function Button(props: Props): void;\n}\n"
    )
    files = package("node_modules/@types/ui", {"index.d.ts": types})
    found = await prompt(root, files | {"a.tsx": "import UI from 'ui'\nconst a = <UI.Button\n  ▮"})
    assert "label: string" in found
    assert "hidden: boolean" in found


@pytest.mark.parametrize(("variable", "cache"), [("", "go/pkg/mod"), ("GOPATH", "x/pkg/mod"), ("GOMODCACHE", "x")])
async def test_a_go_package_is_found_at_the_required_version(root, home, monkeypatch, variable, cache):
    if variable:
        monkeypatch.setenv(variable, str(home / "x"))
    module = f"{cache}/x.io/!big/web/v2"
    type_, _, method = GO.partition("func")
    write(home, {f"{module}@v2.1.0/z.go": type_, f"{module}@v2.1.0/b.go": f"package web\nfunc{method}"})
    write(home, {f"{module}@v2.9.0/z.go": GO.replace("send", "newer")})
    files = {
        "go.mod": "module app\n\nrequire (\n\tx.io/Big/web/v2 v2.1.0 // indirect\n)\n",
        "cmd/a.go": 'package a\nimport "x.io/Big/web/v2"\nfunc f(c *web.Client) {\n\tc.▮\n}',
    }
    assert shows_the_signature_alone(found := await prompt(root, files))
    assert "newer" not in found
    assert str(home) not in found


@pytest.mark.parametrize(
    "text", ["use my_web::Client;\nfn f(c: Client) {\n  c.▮\n}", "fn f(c: my_web::Client) {\n  c.▮\n}"]
)
async def test_a_crate_is_found_at_the_locked_version(root, home, text):
    for version, code in (("1.0.0", RUST), ("2.0.0", RUST.replace("send", "newer"))):
        crate = f".cargo/registry/src/index-1a2b/my-web-{version}/src"
        write(home, {f"{crate}/lib.rs": "mod client;\npub use crate::client::Client;\n", f"{crate}/client.rs": code})
    lock = '[[package]]\nname = "app"\nversion = "0.1.0"\ndependencies = [\n "my-web 1.0.0",\n]\n' + "".join(
        f'\n[[package]]\nname = "my-web"\nversion = "{n}.0.0"\nsource = "registry"\n' for n in (1, 2)
    )
    assert shows_the_signature_alone(found := await prompt(root, {"Cargo.lock": lock, "src/main.rs": text}))
    assert "newer" not in found


async def test_no_value_or_secret_of_a_library_is_shown(root):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    library = f'HOST = "inside"\ndef send(token="{token}"): ...\n'
    found = await prompt(root, {"a.py": "import web\nweb.send(▮", f"{SITE}/web.py": library})
    assert shows_the_signature_alone(found)
    assert "HOST" in found
    assert token not in found


@pytest.mark.parametrize("pattern", [".venv", "web.py", "**/site-packages/"])
async def test_an_excluded_library_is_not_read(root, pattern, monkeypatch):
    read = record(monkeypatch, packages, "_pages", str)
    assert "send(" not in await prompt(root, {"a.py": USES_PYTHON, f"{SITE}/web.py": PYTHON}, exclude=(pattern,))
    assert read == [0]


async def test_a_library_is_not_indexed_and_is_read_again_when_it_changes(root):
    folder = Folder(root, {"a.py": USES_PYTHON, f"{SITE}/web.py": PYTHON})
    assert "send(" in await folder.prompt()
    assert not list(folder.indexer.index.find(["send"], folder.place.language, 100))
    folder.write(f"{SITE}/web.py", PYTHON.replace("send", "deliver"))
    assert "send(" not in (found := await folder.prompt())
    assert "deliver(" in found


@pytest.mark.parametrize(
    ("module", "files", "links"),
    [
        ("../home/private/index", {}, {}),
        ("web/../../../home/private", package("node_modules/web", {}), {}),
        ("web", package("node_modules/web", {}, types="../../../home/private/index.d.ts"), {}),
        ("web", package("node_modules/web", {"index.d.ts": "export * from '../../../home/private'"}), {}),
        ("web", package("node_modules/web", {}, types="../../local/a.d.ts") | {"local/a.d.ts": TYPES}, {}),
        ("web", {"tsconfig.json": '{"compilerOptions": {"paths": {"web": ["../home/private"]}}}'}, {}),
        ("private", {"tsconfig.json": '{"compilerOptions": {"baseUrl": "../home"}}'}, {}),
        ("private", {"package.json": '{"workspaces": ["../home/*"]}'}, {}),
        ("web", {"node_modules/other": ""}, {"node_modules/web": "private"}),
        ("web", package("node_modules/web", {}), {"node_modules/web/index.d.ts": "private/index.d.ts"}),
        ("private", {}, {"node_modules": ""}),
    ],
)
async def test_no_import_manifest_or_link_leads_to_any_other_file(root, home, module, files, links):
    write(home, package("private", {"index.d.ts": TYPES}, name="private"))
    write(root, files | {".gitignore": "local\n"})
    for link, target in links.items():
        (root / link).symlink_to(home / target)
    assert "send(" not in await prompt(root, {"a.ts": uses(module)})


async def test_nor_does_an_environment_or_a_go_module_that_leads_out(root, home):
    write(home, {"lib/python3.12/site-packages/web.py": PYTHON, "web/a.go": GO, "go/pkg/mod/kept": ""})
    (root / ".venv").symlink_to(home)
    assert "send(" not in await prompt(root, {"a.py": USES_PYTHON})
    go = 'package a\nimport "x.io/web"\nfunc f(c *web.Client) {\n\tc.▮\n}'
    for line in ("replace x.io/web => ../home/web", "require x.io/web v1/../../../../../web"):
        assert "send(" not in await prompt(root, {"go.mod": f"module app\n{line}\n", "a.go": go})


@pytest.mark.parametrize(
    "text",
    ["", "[]", "{" * 5000, '{"types": "\\u0000", "extends": "./tsconfig.json", "exports": 1}', '{"name": 1}'],
)
async def test_a_broken_manifest_or_a_pipe_does_no_harm(root, text):
    write(root, {"tsconfig.json": text, "node_modules/web/package.json": text, "node_modules/web/index.d.ts": TYPES})
    os.mkfifo(root / "node_modules/web/index.ts")
    assert "send(" in await prompt(root, {"a.ts": uses("web")})


def test_a_huge_file_of_types_is_read_in_small_steps(root, monkeypatch):
    filler = "".join(f"    /** {'Documented. ' * 30}*/\n    interface T{n} {{ a: 1 }}\n" for n in range(4000))
    types = f"declare namespace web {{\n{filler}    class Client {{ send(): void }}\n}}\nexport = web;\n"
    folder = Folder(root, {"a.ts": uses("web")} | package("node_modules/web", {"index.d.ts": types}))
    decoded = record(monkeypatch, packages, "decode", len)
    libraries = recipe(folder.indexer.index, Settings())[0]["libraries"]
    assert most_calls_in_a_step(libraries.prepare(folder.place)) < 50_000
    assert max(decoded) < 50_000 < len(types) / 30
    assert "send()" in "".join(excerpt.code for excerpt in libraries.excerpts(folder.place))


async def test_a_key_reads_no_library(root, monkeypatch):
    folder = Folder(root, {"a.py": USES_PYTHON, f"{SITE}/web.py": PYTHON})
    read, builder = record(monkeypatch, packages, "_pages", str), folder.completer._builder
    assert not builder.find(folder.place, patience=60)["libraries"]
    assert read == [0]
    await builder.find_gently(folder.place)
    assert builder.find(folder.place, patience=60)["libraries"]
