import pytest

from foretype.syntax.languages import identify
from foretype.syntax.outline import outline
from tests.polyglot import SAMPLES


def names(language, text):
    """Those of the definitions, each followed by its members'."""

    def walk(definitions):
        return [name for each in definitions for name in (each.name, *walk(each.members))]

    steps = outline(identify(language).grammar, text.split("\n"))
    while True:
        try:
            next(steps)
        except StopIteration as finished:
            return walk(finished.value.definitions)


@pytest.mark.parametrize("language", SAMPLES)
def test_an_outline_has_the_functions_and_not_their_locals(language):
    found = names(language, SAMPLES[language])
    assert {"total", "greet"} <= set(found)
    assert "result" not in found


def test_a_scala_outline_has_cases_parameters_and_values():
    assert " ".join(names("scala", SAMPLES["scala"])) == "Size Small Large extra Cart items rate total Shop greet"


def test_a_csharp_function_outside_any_class_is_in_the_outline():
    assert names("csharp", "static int Twice(int n)\n{\n    return n * 2;\n}\n") == ["Twice"]
