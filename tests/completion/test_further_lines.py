import asyncio

import pytest

from tests.scripted import ScriptedEngine, Typist, check


@pytest.mark.parametrize(
    ("buffer", "model_says", "after"),
    [
        ("# Load it.\n▮\nlater()\n", "a()\nb()\n\nc()\n", "# Load it.\na()\nb()\nlater()\n"),
        ("# Load it.\n▮\nlater()\n", "a()\nlater()\nb()\n", "# Load it.\na()\nlater()\n"),
        ("x = ▮\ny = 2\n", "f(\n    a,\n)\nz = 3\n", "x = f(\n    a,\n)\ny = 2\n"),
        ("x = f(▮)\n", "a,\n      b)\nz = 3\n", "x = f(a,\n      b)\n"),
        ("x = [\n    1,\n    ▮\n]\n", "2,\n    3,\n]\ny = 2\n", "x = [\n    1,\n    2,\n    3,\n]\n"),
        ("def f():\n  a()\n  ▮\n", "b()\n\n  return c\n\ndef g():\n", "def f():\n  a()\n  b()\n\n  return c\n"),
        ("def f():\n  if a:\n    b()\n    ▮\n", "c()\n  d()\n", "def f():\n  if a:\n    b()\n    c()\n"),
        ("def f():\n  a()\n  ▮\n", "b()\n  c()\n  ¿d()\n  e()\n", "def f():\n  a()\n  b()\n  c()\n"),
        ("x = ▮\n", "f(\n    a,\n    ¿b,\n)\n", "x = f(\n"),
        ("x = ▮\n    a,\n)\n", "f(\n    b,\n)\n", "x = f(\n    a,\n)\n"),
        ("a()\n▮\nz()\n", "b()\nc()\n", "a()\nb()\nz()\n"),
    ],
)
def test_goes_on_while_it_is_sure_and_within_the_block(buffer, model_says, after):
    check(buffer, model_says=model_says, after=after, explicit=True)


async def test_the_first_line_comes_at_once_and_the_rest_follows():
    typist = Typist("def f():\n  a()\n  ▮\n", ScriptedEngine("first()\n  second()\n"))
    assert (await typist.ask()).text == "first()"
    assert len(typist.engine.prompts) == 1
    while not typist.lengthened:
        await asyncio.sleep(0.01)
    typist.type("f")
    assert (await typist.ask()).text == "irst()\n  second()"
    assert typist.lengthened == [typist.uri]
