"""A whole block for someone who pauses, and what is worth showing to someone who types."""

import asyncio

import pytest

from foretype.completion import policy, prefetch
from foretype.engine.interface import Line, StopReason
from tests.scripted import VOCABULARY, ScriptedEngine, Typist, check


async def after_a_pause(buffer, says, name="a.py", vocabulary=VOCABULARY, **settings):
    typist = Typist(buffer, ScriptedEngine(says, vocabulary), name, **settings)
    at_once = await typist.accepted()
    while asyncio.all_tasks() != {asyncio.current_task()}:
        await asyncio.sleep(0.005)
    return at_once, await typist.accepted() if typist.lengthened else None


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(prefetch, "PAUSE_SECONDS", 0)


@pytest.mark.parametrize(
    ("name", "buffer", "says", "after"),
    [
        (
            "a.py",
            "def f(n):\n    ▮",
            "¿if n:\n        ¿return 1\n    ¿return 2\n\n\ng()\n",
            "if n:\n        return 1\n    return 2",
        ),
        ("a.js", "function f() {\n  ▮\n}", "¿a();\n  ¿b();\n}\nc();\n", "a();\n  b();"),
        ("a.js", "class A {\n  ▮\n}", "¿f() {\n    b();\n  }\n}\n", "f() {\n    b();\n  }"),
        ("a.py", "# Load it.\n▮\n\nlater()", "¿a = 1\n¿b(a)\n\nc()\n", "a = 1\nb(a)"),
        ("a.py", "def f():\n    ▮", "¿a = 1\n    b = = 2\n    c()\n", "a = 1"),
        ("a.py", "def f():\n    ▮", "¿a = 1\n    for b in (\n", "a = 1"),
    ],
)
async def test_a_pause_brings_a_well_formed_block_however_unsure(name, buffer, says, after):
    assert await after_a_pause(buffer, says, name) == (None, buffer.replace("▮", after))


async def test_the_block_goes_on_from_what_is_on_screen():
    shown, block = await after_a_pause("def f():\n    ▮", "total = price¿ * 2\n    ¿return total\n")
    assert (shown, block) == ("def f():\n    total = price", "def f():\n    total = price * 2\n    return total")


@pytest.mark.parametrize(
    ("buffer", "says", "settings"),
    [
        ("def f():\n    a()\n    ▮", "¿b()\n", {}),
        ("def f():\n    b▮", "¿c()\n", {}),
        ("#!/usr/bin/env python\n▮", "¿b()\n", {}),
        ("def f():\n    ▮", "¿# Later.\n", {}),
        ("def f():\n    ▮", "¿b()\n", {"block_lines": 1}),
    ],
)
async def test_elsewhere_a_pause_brings_nothing(buffer, says, settings):
    assert await after_a_pause(buffer, says, **settings) == (None, None)


async def test_a_key_ends_the_pause(monkeypatch):
    monkeypatch.setattr(prefetch, "PAUSE_SECONDS", 0.05)
    typist = Typist("def f():\n    ▮", ScriptedEngine("¿a()\n"))
    await typist.ask()
    typist.type("b")
    await typist.ask()
    await asyncio.sleep(0.2)
    assert not typist.lengthened


@pytest.mark.parametrize(
    ("starts", "shown"),
    [
        ((0.9, 0.88, 0.86), "total = price + shipping_cost"),
        ((0.99, 0.99, 0.4), "total = price"),
        ((0.55, 0.55, 0.55), "total = price + shipping_cost"),
        ((0.55, 0.2, 0.1), ""),
    ],
)
def test_shows_the_part_that_saves_most_for_its_risk(starts, shown):
    line = Line("total = price + shipping_cost", StopReason.BREAK, starts=tuple(zip((5, 13, 29), starts, strict=True)))
    place = Typist("▮", ScriptedEngine()).place
    assert line.text[: policy.best_length(line, (5, 13, 29), place, confidence=0.5)] == shown


def test_the_short_tail_of_a_word_is_left_to_the_menu():
    check("done = F▮", model_says="alse\n", after=None)
    check("done = F▮", model_says="alse or late\n", after="done = False or late")
    check("done = F▮", model_says="alse\n", after="done = False", explicit=True)
