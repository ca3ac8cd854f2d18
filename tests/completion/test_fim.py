"""A model that fills in the middle, on Qwen's vocabulary: it ends its text where the suffix begins."""

import asyncio

import pytest

from benchmarks import standins
from foretype.completion import prefetch
from tests.in_process import tokenizer_of
from tests.oracle import Oracle
from tests.scripted import Typist

# What is missing stands between `▮` and `▯`. What the editor has closed follows `▯`, and the model writes it too.
GAPS = [
    ("a.py", "area = ▮2 * width▯ * height\nshow(area)\n"),
    ("a.py", "draw(▮size(box), 3▯, colour)\nshow()\n"),
    ("a.py", "items.app▮end(Item(name))▯\nshow(items)\n"),
    ("a.py", "print(len(▮items▯))\nshow()\n"),
    ("a.py", 'say("good ▮morning▯", name)\nshow()\n'),
    ("a.py", "def area(▮width, height▯):\n    return width * height\n"),
    ("a.py", "def f(a):\n    first()\n    ▮second(a)▯\n    third()\n"),
    ("a.py", "def f(a):\n    ▮if a:\n        return 1\n    return 2▯\n\n\nshow(f)\n"),
    ("a.py", "def f(a):\n    first()\n    ▮second(a)\n    return a▯\n\n\nshow(f)\n"),
    ("a.py", "def f(▮a):\n    return a▯\n\n\nshow(f)\n"),
    ("a.py", "# Load it.\n▮text = read(path)\ndata = parse(text)▯\n\nshow(data)\n"),
    ("a.py", "sizes = [\n    1,\n    ▮20,\n    30,▯\n]\nshow(sizes)\n"),
    ("a.py", "total = ▮price + tax▯"),
    ("a.js", "function f(a) {\n  ▮if (a) {\n    go(a);\n  }▯\n}\nshow(f);\n"),
    ("a.js", "function f(a) {\n  ▮if (ready(a)) {▯\n    go(a);\n  }\n}\n"),
    ("a.js", "run(\n  ▮first(a),▯\n  second,\n);\n"),
]


@pytest.fixture(scope="module")
def qwen():
    return tokenizer_of(standins.qwen("toy"))


def typist_at(gap, name, qwen, chance=0.999, **settings):
    before, rest = gap.split("▮")
    missing, after = rest.split("▯")
    engine = Oracle(qwen, before + missing + after, chance=chance)
    return Typist(f"{before}▮{after}", engine, name, rerank="off", **settings), missing


async def idle():
    while asyncio.all_tasks() != {asyncio.current_task()}:
        await asyncio.sleep(0.005)


@pytest.mark.parametrize(("name", "gap"), GAPS)
@pytest.mark.parametrize("layout", ["anchored", "standard"])
@pytest.mark.parametrize("explicit", [False, True])
async def test_fills_exactly_the_gap(name, gap, layout, explicit, qwen, monkeypatch):
    monkeypatch.setattr(prefetch, "PAUSE_SECONDS", 0)
    typist, _ = typist_at(gap, name, qwen, layout=layout)
    await typist.ask(explicit)
    await idle()
    assert await typist.accepted(explicit) == typist.engine.text


@pytest.mark.parametrize(("name", "gap"), GAPS)
async def test_what_it_suggests_is_true_after_each_key(name, gap, qwen):
    typist, missing = typist_at(gap, name, qwen)
    for count, key in enumerate(missing):
        if suggestion := await typist.ask():
            assert typist.engine.text.startswith(typist.before + suggestion.text), missing[:count]
        typist.type(key)
    typist.completer.close()


async def test_a_block_in_a_pause_ends_where_the_suffix_begins(qwen, monkeypatch):
    monkeypatch.setattr(prefetch, "PAUSE_SECONDS", 0)
    name, gap = GAPS[7]
    typist, _ = typist_at(gap, name, qwen, chance=0.3)
    assert await typist.ask() is None
    await idle()
    assert await typist.accepted() == typist.engine.text
