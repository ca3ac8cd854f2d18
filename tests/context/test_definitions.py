import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foretype.syntax.languages import LANGUAGES, identify
from foretype.syntax.outline import outline
from tests.on_disk import Folder, write

PYTHON = (
    "class Config(Base):\n    port: int\n\n    def reload(self, force):\n        self.stamp = now()\n        inside()\n"
)
SCRIPT = "export class Config {\n  port = 80\n  reload(force) {\n    inside()\n  }\n}\n"
GO = "package conf\n\ntype Config struct {\n\tport int\n}\n\nfunc (c *Config) reload(force bool) {\n\tinside()\n}\n"
RUST = "struct Config {\n  port: u16,\n}\n\nimpl Config {\n  fn reload(force: bool) {\n    inside()\n  }\n}\n"
BRACES = "class Config {\n  int port;\n  void reload(bool force) {\n    inside();\n  }\n};\n"


async def prompt(tmp_path, files):
    return await Folder(tmp_path, files, sources=("definitions",)).prompt()


def shows_config(text):
    return "port" in text.replace("import", "").replace("export", "") and "reload(" in text and "inside" not in text


@pytest.mark.parametrize(
    ("user", "text", "home", "definition"),
    [
        ("app/a.py", "from .conf import Config\n\ndef f(c: Config):\n    c.▮", "app/conf.py", PYTHON),
        ("app/a.py", "from lib.conf import Config as C2\nc = C2()\nc.▮", "src/lib/conf.py", PYTHON),
        ("app/a.py", "from lib import conf\nconf.▮", "lib/conf/__init__.py", PYTHON),
        ("app/sub/a.py", "from ..conf import *\nconfig.▮", "app/conf.py", PYTHON),
        ("src/a.ts", "import { Config } from './conf.js'\nfunction f(c: Config) {\n  c.▮\n}", "src/conf.ts", SCRIPT),
        ("src/ui/a.tsx", "import Config from '@/conf'\nconst c = new Config()\nc.▮", "src/conf/index.ts", SCRIPT),
        ("src/a.js", "const { Config } = require('../conf')\nconfig.▮", "conf.js", SCRIPT),
        ("cmd/a.go", 'package a\nimport "x.io/app/conf"\nfunc f(c *conf.Config) {\n\tc.▮\n}', "conf/c.go", GO),
        ("src/main.rs", "use crate::{conf::Config, x};\nfn f(c: &Config) {\n    c.▮\n}", "src/conf/mod.rs", RUST),
        ("src/net/a.rs", "use super::conf::Config;\nfn f(c: Config) {\n    c.▮\n}", "src/net/conf.rs", RUST),
    ],
)
async def test_an_import_leads_to_its_own_definition(tmp_path, user, text, home, definition):
    namesake = f"{user.rpartition('/')[0]}/config.{home.rpartition('.')[2]}"
    files = {user: text, home: definition, namesake: definition.replace("reload", "namesake")}
    assert shows_config(found := await prompt(tmp_path, files))
    assert "namesake" not in found


@pytest.mark.parametrize(
    ("ending", "text", "definition"),
    [
        ("go", "package conf\nfunc f(c *Config) {\n\tc.▮\n}", GO),
        ("java", "class A {\n  void f(Config c) {\n    c.▮\n  }\n}", BRACES),
        ("cs", "class A {\n  void F(Config c) {\n    c.▮\n  }\n}", BRACES),
        ("cpp", "void f(const Config &c) {\n  c.▮\n}", BRACES),
        ("c", "void f(Config *c) {\n  c->▮\n}", "typedef struct {\n  int port;\n  int *reload(int);\n} Config;\n"),
        (
            "kt",
            "fun f(c: Config) {\n  c.▮\n}",
            "class Config {\n  val port = 1\n  fun reload() {\n    inside()\n  }\n}\n",
        ),
        ("rb", "c = Config.new\nc.▮", "class Config\n  def reload(force)\n    @port = 1\n    inside\n  end\nend\n"),
        (
            "php",
            "<?php\nfunction f(Config $c) {\n  $c->▮\n}",
            "<?php\n" + BRACES.replace("int ", "public $").replace("void", "function").replace("bool ", "$"),
        ),
        (
            "lua",
            "Config.▮",
            "local Config = {}\nfunction Config.port() end\nfunction Config:reload()\n  inside()\nend\n",
        ),
        ("sh", "reload ▮", "# port\nreload() { # port\n  inside\n}\n"),
    ],
)
async def test_other_languages_find_it_by_name(tmp_path, ending, text, definition):
    assert shows_config(await prompt(tmp_path, {f"a.{ending}": text, f"lib/b.{ending}": definition}))


async def test_a_class_brings_its_base_and_the_fields_that_it_assigns(tmp_path):
    files = {
        "a.py": "from pkg import Config\nconfig.▮",
        "pkg/__init__.py": "from .conf import Config\n",
        "pkg/conf.py": "from .base import Base\n\n" + PYTHON,
        "pkg/base.py": "class Base:\n    def inherited(self): ...\n",
    }
    found = await prompt(tmp_path, files)
    assert "def inherited(self)" in found
    assert "self.stamp = now()" in found


async def test_self_brings_the_members_that_are_out_of_sight(tmp_path):
    filler = "        pass\n" * 600
    text = f"class A:\n    def first(self):\n{filler}        self.▮\n\n    def later(self): ...\n"
    found = await prompt(tmp_path, {"a.py": text})
    assert "def first(self)" in found
    assert "def later(self)" in found


async def test_a_name_from_another_package_is_not_the_projects_own(tmp_path):
    assert "reload" not in await prompt(tmp_path, {"a.py": "from boto import Config\nConfig.▮", "b.py": PYTHON})


async def test_an_import_does_not_open_an_ignored_file_or_go_round_in_circles(tmp_path):
    files = {
        ".gitignore": "local.py\n",
        "a.py": "from local import Config\nfrom b import Loop\nLoop(Config.▮",
        "b.py": "from a import Loop\nfrom b import *\n",
        "local.py": PYTHON,
    }
    assert "Compare" not in await prompt(tmp_path, files)


async def test_a_half_typed_name_brings_the_definitions_that_it_may_become(tmp_path):
    text = "def weigh_parcel(parcel): ...\ndef other(): ...\n" + "pass\n" * 1000 + "weigh_▮"
    assert "def weigh_parcel(parcel)" in (found := await prompt(tmp_path, {"a.py": text}))
    assert "other" not in found


@pytest.mark.parametrize("name", sorted({language.endings.split()[0] for language in LANGUAGES if language.grammar}))
@settings(max_examples=15)
@given(
    st.lists(
        st.sampled_from(re.findall(r"\w+|\W", PYTHON + SCRIPT + GO + RUST + BRACES + "use a::{b as c,*};import é"))
    )
)
def test_any_text_has_an_outline(name, pieces):
    lines = "".join(pieces).split("\n")
    assert all(each.rows.stop <= len(lines) for each in outlined(identify("", f"a{name}"), lines))


def outlined(language, lines):
    steps = outline(language.grammar, lines)
    while True:
        try:
            next(steps)
        except StopIteration as finished:
            return finished.value.definitions


def test_a_class_that_takes_many_steps_to_parse_keeps_its_members():
    methods = [f"größe_{number}" for number in range(2000)]
    [found] = outlined(
        identify("java"), ["class Shop {", *(f"  int {name}() {{ return 1; }}" for name in methods), "}"]
    )
    assert [member.name for member in found.members] == methods


def test_deep_nesting_is_not_followed():
    [found] = outlined(identify("javascript"), ["const a = " + "{b: " * 2000 + "1" + "}" * 2000])
    assert found.name == "a"


async def test_an_index_file_may_pass_on_many_modules(tmp_path):
    files = {f"lib/m{n}.ts": SCRIPT if n == 19 else "export const a = 1\n" for n in range(20)}
    files["lib/index.ts"] = "".join(f"export * from './m{n}'\n" for n in range(20))
    assert shows_config(await prompt(tmp_path, files | {"a.ts": "import { Config } from './lib'\nConfig.▮"}))


def uses_config(module):
    return f"import {{ Config as C2 }} from '{module}'\nconst c = new C2()\nc.▮"


@pytest.mark.parametrize(
    ("module", "files"),
    [
        ("#c", {"tsconfig.json": '// A "comment"\n{"compilerOptions": {"paths": {"#c": ["./lib/conf/src"],},},}'}),
        ("$/src", {"jsconfig.json": '{"compilerOptions": {"baseUrl": "lib", "paths": {"*": [], "$/*": ["conf/*"]}}}'}),
        ("conf/src", {"tsconfig.json": '{"compilerOptions": {"baseUrl": "lib"}}'}),
        (
            "@c/src",
            {
                "app/tsconfig.json": '{"extends": "../base/all"}',
                "base/all.json": '{"compilerOptions": {"paths": {"@c/*": ["../lib/conf/*"]}}}',
            },
        ),
        (
            "c",
            {
                "tsconfig.json": '{"references": [{"path": "./tsconfig.app.json"}]}',
                "tsconfig.app.json": '{"compilerOptions": {"paths": {"c": ["./lib/conf/src/index.ts"]}}}',
            },
        ),
        ("#lib/conf", {"package.json": '{"imports": {"#lib/*": "./lib/*/src/index.js"}}'}),
        ("@shop/conf", {"package.json": '{"workspaces": ["lib/*"]}'}),
        ("@shop/conf", {"pnpm-workspace.yaml": "packages:\n  - 'lib/**'\n"}),
    ],
)
async def test_a_manifest_says_where_an_import_leads(tmp_path, module, files):
    library = {
        "lib/conf/package.json": '{"name": "@shop/conf", "main": "dist/index.js"}',
        "lib/conf/src/index.ts": SCRIPT,
    }
    assert shows_config(await prompt(tmp_path, files | library | {"app/a.ts": uses_config(module)}))


async def test_a_linked_workspace_package_is_the_projects_own(tmp_path):
    write(tmp_path, {"node_modules/a": "", "any/package.json": '{"types": "./dist/c.d.ts"}', "any/src/c.ts": SCRIPT})
    (tmp_path / "node_modules/conf").symlink_to(tmp_path / "any")
    assert shows_config(await prompt(tmp_path, {"a.ts": uses_config("conf")}))


async def test_a_go_modules_root_is_a_package(tmp_path):
    text = 'package main\nimport "x.io/go-conf/v2"\nfunc f(c *conf.Config) {\n\tc.▮\n}'
    assert shows_config(await prompt(tmp_path, {"go.mod": "module x.io/go-conf/v2\n", "c.go": GO, "cmd/a.go": text}))


@pytest.mark.parametrize(
    "component", ["export function Card(props: CardProps) {}", "export const Card: FC<CardProps> = (props) => {}"]
)
async def test_a_component_brings_its_props(tmp_path, component):
    files = {
        "a.tsx": "import { Card } from './card'\nconst a = <Card\n  ▮",
        "card.tsx": f"import {{ CardProps }} from './types'\n{component}\n",
        "types.ts": "export interface CardProps {\n  elevation: number\n}\n",
    }
    assert "elevation: number" in await prompt(tmp_path, files)


@pytest.mark.parametrize("home", ["", ".venv/lib/python3.12/site-packages/"])
async def test_a_method_is_inherited_over_many_levels(tmp_path, home):
    files = {
        f"m{n}.py": f"import m{n + 1}\n\nclass C{n}(m{n + 1}.C{n + 1}):\n    def own_{n}(self): ...\n" for n in range(9)
    }
    files[f"{home}m9.py"] = "class C9:\n    def eldest(self): ...\n"
    text = "from m0 import C0\n\nclass Mine(C0):\n    def f(self):\n        self.eld▮"
    assert "def eldest(self)" in await prompt(tmp_path, files | {"a.py": text})


@pytest.mark.parametrize(
    ("name", "text", "is_code"),
    [
        ("a.py", "print('no Config here')\n▮", False),
        ("a.py", 'print("Config ▮")', False),
        ("a.py", 'text = """\nA Config\nof Config ▮\n"""', False),
        ("a.py", 'text = """\nA Config\n"""\n▮\nprint("Config")', False),
        ("a.ts", "const a = `\n  Config\n`\n▮", False),
        ("a.py", 'def f():\n    """\n' + "    Long.\n" * 200 + '    """\n\ndef g():\n    Config\n    ▮', True),
        ("a.ts", "/* it's\n a ` */\nConfig\n▮", True),
        ("a.py", "print(f'{Config}')\n▮", True),
        ("a.py", "print('it', Config, 'is')\n▮", True),
        ("a.py", "def f(c: 'Config'):\n    c.▮", True),
        ("a.ts", "const a = `${Config}`\n▮", True),
        ("a.py", "total = ▮\nprint(Config)", True),
    ],
)
async def test_only_a_word_in_code_has_a_definition(tmp_path, name, text, is_code):
    assert ("reload" in await prompt(tmp_path, {name: text, "b.py": PYTHON, "b.ts": SCRIPT})) == is_code
