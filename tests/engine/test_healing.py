import argparse
import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from benchmarks import standins
from foretype.engine.decoding import Lexicon, decode_line, drive
from foretype.engine.interface import StopReason
from tests.in_process import tokenizer_of
from tests.scripted import ScriptedEngine, Typist

REAL_CODE = [Path(argparse.__file__), standins.VOCABULARIES.parent / "src/llama-batch.cpp"]


def write(chances, typed, floor=0):
    """`chances` maps the tokens so far, joined by `|`, to the probability of each next one."""
    texts = sorted({"", *typed, *(text for following in chances.values() for text in following)})

    def predict(tokens):
        following = chances.get("|".join(texts[token] for token in tokens), {"": 1})
        return np.array([following.get(text, 1e-9) for text in texts], np.float32)

    return drive(
        decode_line(Lexicon([text.encode() for text in texts]), (), tuple(map(texts.index, typed)), floor), predict
    )


@pytest.mark.parametrize(
    ("chances", "typed", "text", "probability"),
    [
        ({"": {"a": 0.8, "z": 0.2}, "a": {"b": 0.75, "z": 0.25}}, [], "ab", 0.6),
        ({"": {"a": 0.8, "z": 0.2}, "a": {"b": 0.55, "z": 0.45}}, [], "a", 0.8),
        ({"": {"a": 0.8, "z": 0.2}, "a": {"\n": 0.7, "z": 0.3}}, [], "a", 0.8),
        ({"": {"a": 0.8, "z": 0.2}, "a": {"\x07": 0.7, "z": 0.3}}, [], "a", 0.8),
        ({"": {"a": 0.4, "z": 0.3, "y": 0.3}}, [], "", 1),
        ({"": {"ab": 0.15, "ac": 0.05, "z": 0.8}}, ["a"], "b", 0.75),
        ({"": {"a": 0.75, "ac": 0.25}, "a": {"(": 0.8, "z": 0.2}}, ["a"], "(", 0.6),
    ],
    ids=["whole", "unsure", "line break", "unprintable", "empty", "healed", "word ends"],
)
def test_a_line_has_the_probability_of_the_text_that_it_holds(chances, typed, text, probability):
    line = write(chances, typed, floor=0.5)
    assert (line.text, line.probability) == (text, pytest.approx(probability))


def test_loops_can_be_driven_side_by_side():
    lexicon, says = Lexicon([b"", b"a", b"b", b"\n"]), {(1,): 2, (1, 2): 3, (2,): 1, (2, 1): 0}
    loops, lines = [decode_line(lexicon, (token,), (), 0) for token in (1, 2)], []
    contexts = [next(loop) for loop in loops]
    contexts = [loop.send({says[context.tokens]: 1.0}) for loop, context in zip(loops, contexts, strict=True)]
    for loop, context in zip(loops, contexts, strict=True):
        with pytest.raises(StopIteration) as stop:
            loop.send({says[context.tokens]: 1.0})
        lines.append(stop.value.value)
    assert [(line.text, line.stop_reason) for line in lines] == [("b", StopReason.BREAK), ("a", StopReason.END)]


def test_only_tokens_that_agree_with_the_typed_text_compete():
    line = write({"": {" other": 0.9, " config": 0.09, " confirm": 0.01}}, typed=[" conf"], floor=0.8)
    assert (line.text, line.stop_reason) == ("ig", StopReason.END)
    assert line.agreement == pytest.approx(0.1)


def test_a_likely_short_token_does_not_lead_to_a_bad_split():
    assert write({"": {" c": 0.8, " config": 0.2}, " c": {" =": 0.99, "onflict": 0.01}}, typed=[" conf"]).text == "ig"


def test_a_split_other_than_the_tokenizers_can_win():
    assert write({"": {" un": 0.9, " unreal": 0.05}, " un": {"read": 1}}, typed=[" unre"]).text == "ad"


def test_tokens_that_show_the_same_text_count_as_one():
    line = write({"": {",": 0.4, ")": 0.25, ")\n": 0.35}}, typed=[], floor=0.5)
    assert (line.text, line.stop_reason) == (")", StopReason.BREAK)


def test_a_line_break_that_was_typed_does_not_end_the_line():
    assert write({"": {"):\n": 1}, "):\n": {"body": 1}}, typed=["):\n"]).text == "body"


@pytest.mark.parametrize("format", ["qwen", "plain"])
async def test_the_anchored_and_healed_prompt_begins_the_tokens_of_the_finished_text(format):
    """On Qwen's vocabulary. The one exception is a cursor in a line that ends up as white space alone:
    its spaces then join the line break before them, which healing has not taken back.
    """
    tokenizer, choose, outcomes = tokenizer_of(standins.qwen("toy")), random.Random(0), Counter()
    for path in REAL_CODE:
        # Editors leave indentation on blank lines.
        code = re.sub(r"\n\n(?=    [a-f])", "\n    \n", path.read_text())
        engine = ScriptedEngine(vocabulary=tokenizer.vocabulary, reading=1000)
        typist = Typist("▮", engine, path.name, format=format, prompt_tokens=128)
        for arrival in choose.sample(range(len(code) - 300), 100):
            for cursor in sorted(choose.sample(range(arrival, arrival + 60), 5)):
                typist.set(code[:cursor] + "▮")
                anchor = typist.completer._prompt_cache.lookup(typist.place)
                typist.completer._prompt_cache.mark_prefilled(anchor, typist.place)
                typed = anchor.typed(typist.place)
                settled, _ = tokenizer.tokens(anchor.prompt(typed))
                frozen = tokenizer.tokens((*anchor.frozen, ""))[0]
                ours = tokenizer.text_tokens(anchor.above) + settled[len(frozen) :]
                finished = tokenizer.text_tokens(anchor.above + typed + code[cursor : cursor + 200])
                in_blank_line = typist.place.before.isspace() and not code[cursor:].partition("\n")[0].strip()
                outcomes["agrees" if finished[: len(ours)] == ours else "blank" if in_blank_line else typed] += 1
    assert outcomes.keys() <= {"agrees", "blank"}
    assert outcomes["agrees"] >= 990
