"""Whole, by line or by word: each closer of the buffer still closes its own opener."""

import asyncio
import random
from collections import Counter

import pytest

from foretype.syntax.languages import LANGUAGES
from foretype.workspace.document import PLACEHOLDER
from tests.round_trip import Outcome, accepted_start, last_column, round_trip
from tests.scripted import ScriptedEngine, Typist, check


@pytest.mark.parametrize(
    ("name", "buffer", "says", "after"),
    [
        ("a.py", """x = f"{row['▮']}\"""", """name']}"\n""", """x = f"{row['name']}\""""),
        ("a.py", """x = f"{row['▮']}\"""", "name", """x = f"{row['name']}\""""),
        ("a.md", "Run `▮`", "make test`\n", "Run `make test`"),
        ("a.md", "Run `▮`", "make test` first.\n", "Run `make test` first."),
        ("a.unlisted", "say '▮'", "hello'\n", "say 'hello'"),
        ("a.js", "s = s.replace(▮);", '/"/g, "x");\n', 's = s.replace(/"/g, "x");'),
        ("a.js", 's = s.replace(/"▮");', '/g, "x");\n', 's = s.replace(/"/g, "x");'),
        ("a.js", "s = s.split(▮);", "/[)(]/", "s = s.split(/[)(]/);"),
        ("a.js", "s = `${f(▮)}`;", "`${a}`)} left`;\n", "s = `${f(`${a}`)} left`;"),
        ("a.js", 'get("▮");', "https://example.com", 'get("https://example.com");'),
        ("a.cs", 'Open(@"▮");', 'C:\\Temp\\");\n', 'Open(@"C:\\Temp\\");'),
        ("a.rs", "f(▮);", 'r#"a ) "b" c"#);\n', 'f(r#"a ) "b" c"#);'),
        ("a.c", "for (i = 0; ▮;)", "i < n; i++) go();\n", "for (i = 0; i < n; i++) go();"),
        ("a.c", "int a = ▮;", "f(1); /* set a */\n", "int a = f(1); /* set a */"),
        ("a.c", "f(▮);", "')' /* ) */", "f(')' /* ) */);"),
        ("a.c", "int a = ▮;", "total // all of it\n", "int a = total;"),
        ("a.html", "<div>▮</div>", "<div>Blue</div></div>\n", "<div><div>Blue</div></div>"),
        ("a.html", "<div>▮</div>", "<div>Blue</div>", "<div><div>Blue</div></div>"),
        ("a.html", "<p>▮</p>", "It's<br>here</p>\n", "<p>It's<br>here</p>"),
        ("a.java", "List<▮>", "Map<A, B>> all;\n", "List<Map<A, B>> all;"),
        ("a.java", "List<▮>", "Map<A, B>", "List<Map<A, B>>"),
        ("a.sh", "a=$(▮)", 'say "\\"$b\\" it\'s")\n', 'a=$(say "\\"$b\\" it\'s")'),
        ("a.sh", "[[ $a == ▮]]", "b#(c) ]]; then\n", "[[ $a == b#(c) ]]; then"),
        ("a.cpp", 'f(R"(▮)");', 'a "b" c)");\n', 'f(R"(a "b" c)");'),
        ("a.sql", "SELECT count(▮)", "name) -- it's (all\n", "SELECT count(name) -- it's (all"),
        ("a.py", "f([▮], )", "1, 2])\n", "f([1, 2], )"),
    ],
)
def test_the_lexer_says_what_closes_what(name, buffer, says, after):
    check(buffer, model_says=says, after=after, name=name)


@pytest.mark.parametrize(
    ("name", "start", "says", "end"),
    [
        ("a.py", 'text = """\n\n1) first\n', "2) second", '\n"""'),
        ("a.js", "/*\n * 1) first\n * ", "2) second", "\n */"),
        ("a.go", "var text = `\n1) first\n", "2) second", "\n`"),
    ],
)
def test_a_line_can_start_inside_a_string_or_a_comment(name, start, says, end):
    check(f"{start}▮{end}", model_says=f"{says}\n", after=f"{start}{says}{end}", name=name)


@pytest.mark.parametrize(
    ("name", "buffer", "says", "after"),
    [
        ("a.py", "draw(\n    wid▮\n)", "th, height)\n", "draw(\n    width, height\n)"),
        ("a.py", "draw(\n    wid▮\n", "th, height)\n", "draw(\n    width, height)\n"),
        ("a.py", "draw(size(\n    wid▮\n)", "th)\n", "draw(size(\n    width)\n)"),
        ("a.py", "draw(wid▮\n     height)", "th)\n", "draw(width\n     height)"),
        ("a.py", "draw(\n    wid▮\n)", "th, largest(\n", "draw(\n    width, largest\n)"),
        (
            "a.js",
            "it(() => {\n  draw(\n    wid▮\n  );\n\n  go();",
            "th);\n",
            "it(() => {\n  draw(\n    width\n  );\n\n  go();",
        ),
        ("a.js", "f(() => {\n  a();\n  re▮\n});", "turn b; });\n", "f(() => {\n  a();\n  return b;\n});"),
        ("a.js", "{\n  a();\n  if (o▮)\n}", "k) {\n¿", "{\n  a();\n  if (ok)\n}"),
        ("a.js", "{\n  if (o▮)\n    a();\n  }\n}", "k) {\n", "{\n  if (ok) {\n    a();\n  }\n}"),
        ("a.html", "<ul>\n  <li>\n    On▮\n  </li>", "e more</li>\n", "<ul>\n  <li>\n    One more\n  </li>"),
        ("a.c", "{\n  f(a,\n    ▮\n    c();\n  }\n}", "b) {\n", "{\n  f(a,\n    b) {\n    c();\n  }\n}"),
        ("a.sql", "CREATE TABLE ▮\nid int,\n);", "t (\nid int,\n);\n", "CREATE TABLE t (\nid int,\n);"),
    ],
)
def test_a_closer_on_a_later_line_keeps_its_opener(name, buffer, says, after):
    check(buffer, model_says=says, after=after, name=name, explicit="¿" not in says)


@pytest.mark.parametrize(("says", "after"), [("total)\n", "x = total"), ('name + "text\n', "x = name +")])
def test_a_line_that_is_broken_in_itself_is_cut_before_the_break(says, after):
    check("x = ▮", model_says=says, after=after)


@pytest.mark.parametrize(
    ("buffer", "says", "taken", "after"),
    [
        ("with open(▮)", "path) as file:\n    data = json.load(file)\n", "path) as file:", "with open(path) as file:▮"),
        ('add(Item(row["▮"]))', 'name"], row["price"]))\n', 'name"]', 'add(Item(row["name"]▮))'),
        ('add(Item(row["▮"]))', 'name"], row["price"]))\n', 'name"], row["', 'add(Item(row["name"], row["▮"]))'),
        ("run(▮)", "load(path))\n", "load(", "run(load(▮))"),
        ("run(▮, 2)", "load(path), 2)\n", "load(", "run(load(▮), 2)"),
        ("run(\n    ▮\n)", "load(path)\n", "load(", "run(\n    load(▮)\n)"),
        ('f(r"▮")', 'a(b\\n)c")\n', "a(", 'f(r"a(▮)")'),
        ("x = ▮", "load(path)\n", "load(", "x = load(▮"),
    ],
)
async def test_accepting_a_part_leaves_the_right_closers(buffer, says, taken, after):
    typist = Typist(buffer, ScriptedEngine(says))
    suggestion = await typist.ask()
    assert suggestion.text.startswith(taken)
    _, overwritten = typist.replaced_by(suggestion)
    _, tail = accepted_start(suggestion, overwritten, len(taken))
    assert f"{typist.before}{taken}▮{tail}{typist.after.removeprefix(overwritten)}" == after
    typist.set(after)
    assert await typist.accepted() == buffer.replace("▮", suggestion.text + "▮").replace("▮" + overwritten, "")


@pytest.mark.parametrize(
    ("name", "buffer", "says", "after"),
    [
        ("Makefile", "A = a \\\n    b \\\n    c\nd:▮", "\n    go\n", "A = a \\\n    b \\\n    c\nd:\n\tgo"),
        ("Makefile", "A = a \\\n    b\nd: e\n▮", "    go\n", "A = a \\\n    b\nd: e\n\tgo"),
        ("a.py", "def f():\n  a = 1\n  ▮", "⇤    b = 2\n", "def f():\n  a = 1\n  b = 2"),
        ("a.js", "{\n  a = 1;\n  ▮\n}", "⇤    b = 2;\n", "{\n  a = 1;\n  b = 2;\n}"),
        ("a.py", "def f():\n  ▮", "if a:\n        b()\n    c()\n", "def f():\n  if a:\n    b()\n  c()"),
        ("a.py", "if a:\n\tb()\nif c▮", ":\n  if d:\n    e()\n", "if a:\n\tb()\nif c:\n\tif d:\n\t\te()"),
        ("a.py", "def f():\n  ▮", "g(a,\n    b)\n", "def f():\n  g(a,\n    b)"),
        ("a.py", "def f():\n  ▮", 'a = """\n       b\n"""\n', 'def f():\n  a = """\n       b\n"""'),
    ],
)
def test_indents_as_the_file_does(name, buffer, says, after):
    check(buffer, model_says=says, after=after, name=name, editor_indents="   ", explicit=True)


@pytest.mark.parametrize("unit", ["\t", "  "])
def test_indents_as_the_editor_does_where_the_file_has_no_indented_line(unit):
    check(
        "def f()▮",
        model_says=":\n    if a:\n        b()\n",
        after=f"def f():\n{unit}if a:\n{unit * 2}b()",
        editor_indents=unit,
    )


@pytest.mark.parametrize("key", ["done", "end", "ensure", "fi", "except"])
def test_another_languages_keyword_is_a_name(key):
    start = f"todo({{\n  title: 'a',\n  {key}: "
    check(f"{start}▮\n}});", model_says="false,\n", after=f"{start}false,\n}});", name="a.js")


@pytest.mark.parametrize("says", ['天气很好")\n', "天气"])
def test_text_without_spaces_is_not_one_word(says):
    check('show("今天▮很好")', model_says=says, after='show("今天天气很好")')


@pytest.mark.parametrize("typed", ["", "FORE"])
def test_what_stands_in_for_a_secret_is_never_suggested(typed):
    check(f'connect(key="{typed}▮")', model_says=f'{PLACEHOLDER.removeprefix(typed)}")\n', after=None, explicit=True)


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.name)
def test_every_language_has_a_lexer(language):
    typist = Typist("a(▮)", ScriptedEngine("b) c\n"))
    typist.workspace.open(typist.uri, language.name, "a()")
    assert asyncio.run(typist.accepted()) == "a(b) c"


# For each language: a line with a gap for an expression, and the expressions that are peculiar to it.
GENERATED = {
    "a.py": ("x = … # it's (so", ['f"{…}"', "r'\\('", '"""a"b"""', "{…: …}"]),
    "a.js": ("x = …; // it's (so", ['/["(]/g', "`a${…}`", "'\\''", "{ a: … }", "(a) => …"]),
    "a.tsx": ("x = <p>{…} it's</p>;", ["<b a={…}>c</b>", "f<A<B>>(…)", "<i />"]),
    "a.c": ("x = …; /* ) */", ["')'", "'\"'", "a < b"]),
    "a.cs": ("x = …;", ['@"C:\\"', '$"{a}"', "new List<A<B>>(…)"]),
    "a.rs": ("let x: &'a A = …;", ['r#"a)"#', "'('", "vec![…]", "|a| { … }"]),
    "a.go": ("x := …", ["`a)\\`", "'('", "[]A{…}"]),
    "a.rb": ("x = … # )", ['"#{…}"', "/[(]/", ":a", "%w[a b]"]),
    "a.sh": ('echo "$(a)" …', ["'a)'", '"${a[1]}"', "$((1 + 2))"]),
    "a.sql": ("SELECT … -- it's", ["'a)'", "'it''s'"]),
    "a.md": ("It's … (so).", ["`a()`", "[a](b)", "<b>…</b>"]),
    "a.html": ("<p>…</p>", ['<a b="c">…</a>', "<br>", "it's", "<p>…</p>"]),
    "a.vue": ('<p :a="f(b)">{{ … }}</p>', ["'a'", "<b>…</b>"]),
    "a.astro": ("<p>{…}</p>", ["<B c={…} />", "`a`"]),
    "Makefile": ("A = …", ["$(call a,…)", "${A}"]),
}


def generated(template, kinds, choose, depth=0):
    def expression():
        nested = [*kinds, "f(…)", "g(…, …)", "a[…]", '"a b"'] if depth < 3 else []
        # An expression in a string has no string in it.
        return generated(choose.choice([*nested, "name"]), kinds, choose, 3 if '"' in template and depth else depth + 1)

    first, *rest = template.split("…")
    return first + "".join(expression() + part for part in rest)


@pytest.mark.parametrize("name", GENERATED)
async def test_a_generated_line_comes_back_as_it_was(name):
    choose, outcomes = random.Random(name), Counter()
    for _ in range(60):
        line = generated(*GENERATED[name], choose)
        trip = await round_trip(name, [line], 0, choose.randint(0, last_column(line)))
        assert trip.outcome is not Outcome.WRONG, (line, trip)
        outcomes[trip.outcome] += 1
    assert outcomes[Outcome.RIGHT] >= 57


@pytest.mark.parametrize(
    ("name", "line"),
    [("a.hs", 'parse text = read $ "[" ++ text ++ "]" :: [Int]'), ("A.java", 'return "(" + x + ", " + y + ")";')],
)
async def test_brackets_in_strings_stay_in_them_word_by_word(name, line):
    trips = [await round_trip(name, [line], 0, column) for column in range(last_column(line) + 1)]
    assert [trip for trip in trips if trip.outcome is Outcome.WRONG] == []
    assert sum(trip.outcome is Outcome.NONE for trip in trips) < 5
