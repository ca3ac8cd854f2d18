import pytest

from tests.scripted import check

# A header, and the line that closes its block.
BLOCKS = {
    "a.py": ("def f():", ""),
    "a.js": ("function f() {", "}"),
    "a.ts": ("function f(a: number): void {", "}"),
    "a.tsx": ("const F = () => {", "};"),
    "a.go": ("func f() {", "}"),
    "a.rs": ("fn f<'a>(s: &'a str) {", "}"),
    "a.c": ("void f(void) {", "}"),
    "a.cpp": ("void A::f() {", "}"),
    "a.java": ("void f() {", "}"),
    "a.cs": ("void F()\n{", "}"),
    "a.rb": ("def f(a)", "end"),
    "a.php": ("function f($a) {", "}"),
    "a.kt": ("fun f() {", "}"),
    "a.scala": ("def f(): Unit = {", "}"),
    "a.lua": ("local function f(a)", "end"),
    "a.sh": ("for a in b c; do", "done"),
    "a.swift": ("func f() {", "}"),
    "a.ex": ("def f(a) do", "end"),
    "a.nim": ("proc f() =", ""),
}
each_language = pytest.mark.parametrize(
    ("name", "header", "closer"), [(name, *block) for name, block in BLOCKS.items()]
)


@each_language
def test_fills_an_empty_block_and_closes_it_once(name, header, closer):
    says = f"one();\n  two();\n{closer}\n\nother();\n"
    check(f"{header}\n  ▮\n{closer}", model_says=says, after=f"{header}\n  one();\n  two();\n{closer}", name=name)


@each_language
def test_closes_a_block_that_is_still_open(name, header, closer):
    says = f"one();\n  two();\n{closer}\n\nother();\n"
    check(f"{header}\n  ▮", model_says=says, after=f"{header}\n  one();\n  two();\n{closer}".rstrip(), name=name)


@each_language
def test_goes_on_from_finishing_a_header(name, header, closer):
    if name == "a.cs":
        header = "void F() {"
    says = f"{header[-2:]}\n    one();\n{closer}\n\nother();\n"
    after = f"{header}\n    one();\n{closer}".rstrip().replace("    ", "\t" if name == "a.go" else "    ")
    check(f"{header[:-2]}▮", model_says=says, after=after, name=name)


@each_language
def test_works_below_code_that_does_not_parse(name, header, closer):
    start = f"x = ((1 +\n\n{header}\n  "
    says = f"one();\n  two();\n{closer}\nother();\n"
    check(f"{start}▮\n{closer}", model_says=says, after=f"{start}one();\n  two();\n{closer}", name=name)


@each_language
def test_a_block_with_a_statement_gets_one_line(name, header, closer):
    says, end = "one();\n  two();\n  three();\n", f"\n  last();\n{closer}"
    check(f"{header}\n  ▮{end}", model_says=says, after=f"{header}\n  one();{end}", name=name)
    check(f"{header}\n  first();\n  ▮", model_says=says, after=f"{header}\n  first();\n  one();", name=name)


def test_the_body_ends_before_the_next_function():
    says = "a = 1\n\n    return a\n\n\ndef h():\n    pass\n"
    check(
        "def f():\n    ▮\n\ndef g(): ...", model_says=says, after="def f():\n    a = 1\n\n    return a\n\ndef g(): ..."
    )


def test_a_method_ends_before_the_next_method():
    start, end = "class A {\n  void f() {\n    ", "\n  }\n\n  void g() {}\n}"
    says = "if (a) {\n      b();\n    }\n  }\n  void h() {\n"
    check(f"{start}▮{end}", model_says=says, after=f"{start}if (a) {{\n      b();\n    }}{end}", name="A.java")


def test_a_method_far_from_the_start_of_its_class():
    comments = "  /**\n   * Gets `a`,\n   * or `b`.\n   */\n" * 60
    start, end = f"class A {{\n{comments}  set(value: boolean) {{\n    ", "\n  }\n}"
    says = "one()\n    two()\n  }\n"
    check(f"{start}▮{end}", model_says=says, after=f"{start}one()\n    two(){end}", name="a.ts")


def test_a_docstring_or_a_comment_leaves_a_block_empty():
    start = 'def f():\n    """Say why.\n\n    At length."""\n    # Now.\n    '
    check(f"{start}▮", model_says="a = 1\n    return a\n", after=f"{start}a = 1\n    return a")


def test_a_header_can_run_over_several_lines():
    start = "def f(a,\n      b):\n    "
    check(f"{start}▮", model_says="a += b\n    return a\nf()\n", after=f"{start}a += b\n    return a")


def test_finishes_a_header_inside_its_brackets():
    check("def f(▮):", model_says="a):\n    return a\n\nf()\n", after="def f(a):\n    return a")


def test_opens_up_braces_that_the_editor_closed():
    check("if (ok) {▮}", model_says="\n  go();\n}\nnext();\n", after="if (ok) {\n  go();\n}", name="a.js")
    check("if (ok) {▮}", model_says="\n  go();\n  ¿more();\n", after="if (ok) {\n  go();\n}", name="a.js")


def test_a_callback_keeps_its_calls_closer():
    check("run(▮)", model_says="() => {\n  go();\n});\n", after="run(() => {\n  go();\n});", name="a.js")


def test_a_string_in_the_body_can_start_at_column_0():
    says = 'text = """\nflush left\n"""\n    return text\nf()\n'
    check("def f():\n    ▮", model_says=says, after='def f():\n    text = """\nflush left\n"""\n    return text')


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.py", "x = 1\ntext = '''\n  Note:\n    "), ("a.js", "/*\n if (a) {\n    "), ("a.py", "table = {\n    ")],
)
def test_a_string_a_comment_or_a_literal_is_no_block(name, start):
    end = {"a.js": "\n*/"}.get(name, "\n}" if "{" in start else "\n'''")
    check(f"{start}▮{end}", model_says="one\n    two\n", after=f"{start}one{end}", name=name)


@pytest.mark.parametrize("header", ["def f() =", "object A:", "if a then", "for a <- b do", "a.map { b =>"])
def test_scala_has_blocks_without_braces(header):
    end = "\n}" * ("{" in header)
    says = f"one()\n  two(){end}\n\ndef g() = 1\n"
    check(f"{header}\n  ▮{end}", model_says=says, after=f"{header}\n  one()\n  two(){end}", name="a.scala")


def test_scalas_arguments_are_no_block():
    check("val a = List(\n  ▮\n)", model_says="one,\n  two\n", after="val a = List(\n  one,\n)", name="a.scala")


def test_a_go_file_has_tabs_throughout():
    says = "if a {\n        b()\n    }\n}\n"
    check("func f() {\n\t▮\n}", model_says=says, after="func f() {\n\tif a {\n\t\tb()\n\t}\n}", name="a.go")


def test_a_cut_line_has_tabs_too():
    check("func f() {\n▮\n}", model_says="    total ¿= 1\n", after="func f() {\n\ttotal\n}", name="a.go")


def test_a_file_with_spaces_gets_no_tabs():
    check("def f():\n    ▮", model_says="if a:\n\t\tb()\n", after="def f():\n    if a:\n        b()")


def test_a_block_ends_at_its_last_sure_and_whole_statement():
    check("def f():\n    ▮", model_says="a = 1\n    if a:\n        ¿b()\n", after="def f():\n    a = 1")
    check("def f():\n    ▮", model_says="a = 1\n    b(\n        ¿c)\n", after="def f():\n    a = 1")


def test_a_block_that_repeats_itself_stops():
    check("def f():\n    ▮", model_says="go()\n" + "    go()\n" * 50, after="def f():\n    go()\n    go()")


def test_blocks_can_be_turned_off():
    check("def f():\n    ▮", model_says="a = 1\n    return a\n", after="def f():\n    a = 1", block_lines=1)
