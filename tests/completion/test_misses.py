import pytest

from foretype.completion.types import Miss
from tests.scripted import DOUBT, ScriptedEngine, Typist


@pytest.mark.parametrize(
    ("buffer", "model_says", "miss"),
    [
        ("to▮tal", "x", Miss.INSIDE_A_WORD),
        ("a = 1\n▮\nb = 2\nc = 3", "b = 2\nc = 3", Miss.COPY),
        ("if a:\n    b()\n    el▮", "se:\n", Miss.MISPLACED),
        ("x = [▮", "0, " * 400, Miss.ENDLESS),
        ("total = ▮", f"{DOUBT}price", Miss.UNSURE),
        ("ship()▮", "\n", Miss.FINISHED),
        ("area = ▮ * height", "width + 1\n", Miss.MISFIT),
        ("ship()\nship()\n▮", "ship()\n", Miss.REPEAT),
    ],
)
async def test_each_miss_has_its_own_reason(buffer, model_says, miss):
    typist = Typist(buffer, ScriptedEngine(model_says))
    assert await typist.ask() is None
    assert typist.miss is miss


@pytest.mark.parametrize(
    ("buffer", "model_says", "miss"),
    [
        ("a = 1\n▮\nb = 2\nc = 3", "b = 2\nc = 3", Miss.COPY),
        ("ship()▮", "\n", Miss.FINISHED),
        ("area = ▮ * height", "width + 1\n", Miss.MISFIT),
    ],
)
async def test_so_has_each_miss_of_an_explicit_request(buffer, model_says, miss):
    typist = Typist(buffer, ScriptedEngine(model_says))
    assert await typist.ask(explicit=True) is None
    assert typist.miss is miss
