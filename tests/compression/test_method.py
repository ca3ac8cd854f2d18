"""What is kept. To the scripted engine, a text helps by the words that it shares with the query."""

import ast

import pytest

from foretype.compression.budget import model_count, tail
from foretype.compression.chunks import blocks, split
from foretype.compression.listing import Listing
from foretype.compression.method import allowances, shrink
from foretype.compression.ranking import Judge
from foretype.compression.request import CompressionError
from foretype.syntax.languages import identify
from foretype.workspace.document import PLACEHOLDER
from tests.polyglot import SAMPLES
from tests.scripted import ScriptedEngine

PYTHON = identify("python")


def function(name, lines=6):
    return f"def {name}(value):\n" + "".join(f"    value += {name}_{line}\n" for line in range(lines)) + "\n\n"


SHOP = "".join(map(function, ("price", "weight", "refund", "invoice")))
SETTLE = """\
def settle(order):
    value = order.value
    value = value + value
    taxes, duties = lookup(region, year)
    value = value + taxes
    value = value + duties
    receipt, stamp = render(printer, paper)
    value = value + receipt
    return value
"""


async def test_the_function_that_is_asked_about_stays_and_placeholders_stand_for_the_rest(compressed):
    result = await compressed({"shop.py": SHOP}, query="refund", budget=170)
    assert result.text == f"# ...\n\n\n{function('refund')}".rstrip() + "\n# ...\n\n\n"
    verdicts = {chunk.name: chunk for chunk in result.chunks}
    assert (verdicts["refund"].fate, verdicts["refund"].reason, verdicts["refund"].first_line) == ("whole", "ami", 19)
    assert verdicts["refund"].ami > 0 == verdicts["price"].ami


async def test_a_long_function_keeps_its_signature_and_the_block_that_is_asked_about(compressed):
    result = await compressed({"a.py": SETTLE}, query="taxes duties", budget=135)
    signature, *body = SETTLE.splitlines()
    assert result.text.splitlines() == [signature, "    ...", *body[2:5], "    ..."]


def test_blocks_begin_where_perplexity_spikes():
    [chunk] = split(Listing(SETTLE, PYTHON))
    assert blocks(chunk, dict(enumerate([900, 5, 2, 40, 3, 2, 30, 2, 3]))) == [[1, 2], [3, 4, 5], [6, 7, 8]]
    assert blocks(chunk, dict(enumerate([900, 5, 2, 40, 3, 2, 3, 2, 3]))) == [[1, 2], [3, 4, 5, 6, 7, 8]]


def test_a_better_function_keeps_a_larger_share():
    assert allowances([100, 100, 100], [9, 5, 1], 150) == [75, 50, 25]
    assert allowances([100, 100, 100], [9, 5, 1], 250) == [100, 100, 50]


async def test_lines_are_scored_only_in_functions_that_are_trimmed(compressed):
    engine = ScriptedEngine()
    await compressed({"a.py": SHOP + SETTLE}, engine, query="taxes duties", budget=135)
    assert [text for _, text in engine.scored if text != " taxes duties"] == [SETTLE]


@pytest.mark.parametrize(
    ("query", "introduced"),
    [
        ("Where is a refund made?", True),
        ("The refund is wrong.\nFind out why.\n", True),
        ("返金はどこですか", True),
        ("def refund(order):", False),
        ("value = 1\r\n\treturn refund", False),
        ("", False),
    ],
)
async def test_prose_is_introduced_to_the_model_and_code_follows_directly(compressed, query, introduced):
    engine = ScriptedEngine()
    await compressed({"a.py": SHOP}, engine, query=query, budget=250)
    assert engine.scored[1].context.endswith("\n\nSummary of this function:" if introduced else "\n\n")


async def test_a_function_longer_than_the_models_window_is_read_in_parts(compressed):
    engine = ScriptedEngine()
    result = await compressed({"a.py": function("long", 400)}, engine, query="long_200", budget=1500)
    assert result.text.startswith("def long(value):\n    ...\n")
    assert "long_200\n" in result.text
    assert max(len(context) for context, _ in engine.scored) < 1500


async def test_a_large_input_is_shortlisted_by_its_words(compressed):
    files = {f"{number}.py": function(f"f{number}") for number in range(400)} | {"z.py": function("issueRefund")}
    engine = ScriptedEngine()
    result = await compressed(files, engine, query="issueRefund", budget=300)
    assert result.text.count("# File: z.py\ndef issueRefund(value):") == 1
    assert len(engine.scored) < 200
    assert "401 chunks were first ranked by the words" in result.notes[0]


async def test_a_large_budget_is_filled_without_the_model_reading_it_all(compressed):
    engine = ScriptedEngine()
    result = await compressed({"a.py": "".join(function(f"f{number}") for number in range(900))}, engine, query="f7")
    assert result.budget * 0.98 < result.tokens <= result.budget == result.input_tokens // 2
    assert len(engine.scored) < 300


async def test_users_can_preserve_more(compressed):
    result = await compressed({"a.py": SHOP}, query="refund", budget=260, preserve=["def price", "invoice_3", "xyz"])
    assert function("price").rstrip() in result.text
    assert "def invoice(value):\n    ...\n    value += invoice_3\n    ...\n" in result.text
    assert result.notes == ("No line matches 'xyz', so it preserves nothing.",)


@pytest.mark.parametrize("query", [None, "", " \n"])
async def test_without_a_query_the_outline_is_kept(compressed, query):
    text = (await compressed({"a.py": f'"""Runs the shop."""\n\n{SHOP}'}, query=query, budget=250)).text
    assert ast.get_docstring(tree := ast.parse(text)) == "Runs the shop."
    assert [node.name for node in tree.body[1:]] == ["price", "weight", "refund", "invoice"]


async def test_a_language_without_a_grammar_is_cut_at_blank_lines(compressed):
    tables = "\n".join(f"CREATE TABLE {name} (\n  id INT\n);\n" for name in ("users", "orders"))
    filler = "".join(f"\nSELECT {number}\nFROM nothing;\n" for number in range(60))
    text = (await compressed({"a.sql": filler + "\n" + tables}, query="orders", budget=200)).text
    assert text.endswith("\n\nCREATE TABLE orders (\n  id INT\n);\n")
    assert "-- ...\n" in text


async def test_a_file_that_does_not_parse_keeps_what_is_asked_about(compressed):
    text = (await compressed({"a.py": f"def broken(:\n  ]]\n\n{SHOP}if (x"}, query="refund", budget=200)).text
    assert function("refund").rstrip() in text


@pytest.mark.parametrize("saved", [lambda text: text.replace("\n", "\r\n"), lambda text: f"\ufeff{text}", str.rstrip])
async def test_line_endings_and_a_byte_order_mark_change_nothing(compressed, saved):
    text = SAMPLES["python"]
    clean, other = [await compressed({"a.py": each}, query="result", budget=400) for each in (text, saved(text))]
    assert (other.text, other.chunks) == (clean.text, clean.chunks)


@pytest.mark.parametrize("budget", [200, 9000])
async def test_a_secret_reaches_neither_the_model_nor_the_output(compressed, budget):
    engine, key = ScriptedEngine(), "AKIA" + "X" * 16
    code = f"{SHOP}def log_in():\n    connect(\n        '{key}',\n    )\n"
    result = await compressed({"a.py": code}, engine, query="log_in connect", budget=budget, preserve=["log_in"])
    assert result.text.endswith(f"def log_in():\n    connect(\n        '{PLACEHOLDER}',\n    )\n")
    assert key not in repr((result, engine.scored))
    assert result.notes[0] == "Hid the secrets in a.py."


async def test_deep_nesting_is_no_error(compressed):
    text = "".join(f"if (a{depth}) {{\n" for depth in range(2000)) + "}\n" * 2000 + "function small() {}\n"
    assert "function small" in (await compressed({"a.js": text}, query="small", budget=100)).text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"budget": 5}, "Nothing fits in 5 tokens"),
        ({"budget": 0}, ">= 1"),
        ({"rate": 1.5}, "<= 1"),
        ({"rate": float("nan")}, "rate"),
        ({"budget": 9, "rate": 0.5}, "not both"),
        ({"preserve": ["("]}, "not a regular expression"),
        ({"preserve": ["def"], "budget": 50}, "What is preserved takes"),
        ({"tokenizer": "o1"}, "Use one of .*o200k_base"),
        ({"language": "pyton"}, "no language named pyton"),
    ],
)
async def test_a_bad_request_gets_a_clear_error(compressed, options, message):
    with pytest.raises(CompressionError, match=message):
        await compressed({"a.py": SHOP}, **options)


async def test_the_model_reads_only_the_end_of_a_long_query(compressed):
    result = await compressed({"a.py": SHOP}, query="price " * 500 + "\n" + "refund " * 15, budget=170)
    assert "def refund" in result.text
    assert "only the last 104 tokens" in result.notes[0]


@pytest.mark.parametrize(("text", "end"), [("ab\ncd ef", "cd ef"), ("abcd efg", " efg"), ("abcdefg", "bcdefg")])
def test_a_tail_starts_at_a_line_or_a_word_if_it_can(text, end):
    assert tail(text, 6, len) == end


async def test_the_editor_can_rank_texts_and_shrink_one():
    judge = Judge(engine := ScriptedEngine())
    both, one, none = await judge.ami(["taxes + duties", "duties", "price"], "taxes duties")
    assert both > one > none == 0
    text, _ = await shrink(SHOP + SETTLE, PYTHON, "taxes duties", 135, model_count(engine), judge)
    assert "taxes, duties = lookup" in text
    assert model_count(engine)(text) <= 135
