"""What holds for any input, query and budget."""

import ast
import asyncio
import inspect
import re
import shlex
import subprocess
import textwrap
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foretype.compression.budget import model_count
from foretype.compression.chunks import split
from foretype.compression.listing import Listing
from foretype.compression.method import allowances, knapsack
from foretype.compression.request import CompressionError
from foretype.syntax.languages import LANGUAGES, identify
from tests.polyglot import SAMPLES
from tests.scripted import ScriptedEngine

COUNT = model_count(ScriptedEngine())
PLACEHOLDER = re.compile(r"\s*((#|//|--|\(\) //) \.\.\.|\.\.\.|:)")
TEXTS = [*SAMPLES.items(), ("python", inspect.getsource(textwrap)), ("python", inspect.getsource(shlex))]


def assert_parses(text, language):
    assert not identify(language).grammar.parse(text.encode()).has_error, text
    if language == "python":
        ast.parse(text)
    if language == "bash":
        subprocess.run(["bash", "-n"], input=text.encode(), check=True)


def assert_in_order(output, text):
    remaining = iter(text.split("\n"))
    assert all(line in remaining for line in output.split("\n")[:-1] if not PLACEHOLDER.fullmatch(line))


def within(budget, compression):
    try:
        result = asyncio.run(compression)
    except CompressionError as error:
        assert "Nothing fits" in str(error)
        return ""
    assert COUNT(result.text) <= budget
    return result.text


def test_every_grammar_has_a_sample():
    assert {identify(name).grammar for name in SAMPLES} == {language.grammar for language in LANGUAGES} - {None}


@pytest.mark.parametrize("language", SAMPLES)
def test_a_grammar_has_every_type_of_node_that_its_entry_names(language):
    grammar = identify(language).grammar
    roles = "blocks bodies lists fixed decorators anonymous_functions anonymous_types"
    named = {*grammar.kinds, *(node for role in roles.split() for node in getattr(grammar, role).split())}
    assert not {node for node in named if not grammar.compiled.id_for_node_kind(node, True)}


@pytest.mark.parametrize("language", SAMPLES)
def test_functions_are_chunks_of_their_own(language):
    chunks = {chunk.name.split(".")[-1]: chunk for chunk in split(Listing(SAMPLES[language], identify(language)))}
    assert "total" not in chunks["greet"].text
    assert "greet" not in chunks["total"].text
    assert chunks["total"].is_divisible


@pytest.mark.parametrize("language", SAMPLES)
def test_code_parses_with_any_one_statement_alone_or_missing(language):
    listing = Listing(SAMPLES[language], identify(language))
    for statement in listing.whole.walk():
        assert_parses(listing.abridged(listing.needed(statement.own_rows)), language)
        others = set(listing.rows) - set(range(statement.start, statement.stop))
        assert_parses(listing.abridged(listing.needed(others)), language)


@settings(max_examples=250)
@given(st.sampled_from(TEXTS), st.floats(0.02, 0.98), st.data())
def test_the_output_fits_keeps_its_order_and_parses(compressed, sample, rate, data):
    language, text = sample
    query, budget = data.draw(st.sampled_from(text.split("\n"))), int(COUNT(text) * rate)
    output = within(budget, compressed({"a": text}, language=language, query=query, budget=budget))
    assert output or budget < 200
    assert_in_order(output, text)
    assert_parses(output, language)


@settings(max_examples=150)
@given(st.sampled_from([*SAMPLES, ""]), st.integers(1, 400), st.data())
def test_broken_code_fits_and_keeps_its_order(compressed, language, budget, data):
    lines = st.sampled_from(SAMPLES[language or "c"].split("\n")) | st.text(" \t\f({\"'#δ\u2028a", max_size=6)
    text = "\n".join(data.draw(st.lists(lines, min_size=10, max_size=40)))
    assert_in_order(within(budget, compressed({"a": text}, language=language, query="result", budget=budget)), text)


@settings(max_examples=30)
@given(st.integers(1, 4000))
def test_headers_count_towards_the_budget(compressed, budget):
    files = {f"{language}{identify(language).endings.split()[0]}": text for language, text in SAMPLES.items()}
    within(budget, compressed(files, query="total of the items", budget=budget))


@given(st.lists(st.tuples(st.integers(0, 30), st.floats(0, 1)), max_size=8), st.integers(0, 80))
def test_the_knapsack_equals_brute_force(items, capacity):
    def total(indexes, part):
        return sum(items[index][part] for index in indexes)

    subsets = (subset for size in range(len(items) + 1) for subset in combinations(range(len(items)), size))
    chosen = knapsack([weight for weight, _ in items], [value for _, value in items], capacity)
    assert total(chosen, 0) <= capacity
    assert total(chosen, 1) == pytest.approx(max(total(each, 1) for each in subsets if total(each, 0) <= capacity))


@given(st.lists(st.tuples(st.floats(-50, 50), st.integers(0, 500)), max_size=8), st.integers(0, 3000))
def test_allowances_use_the_budget_and_no_more(functions, budget):
    functions.sort(reverse=True)
    sizes = [size for _, size in functions]
    granted = allowances(sizes, [ami for ami, _ in functions], budget)
    assert all(0 <= tokens <= size for tokens, size in zip(granted, sizes, strict=True))
    assert min(budget, sum(sizes)) - len(sizes) <= sum(granted) <= budget
