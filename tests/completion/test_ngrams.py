"""The project's n-grams in the model's odds, and the calibration that weighs them."""

import asyncio
import json
from dataclasses import replace

import numpy as np
import pytest

from foretype.completion import prefetch
from foretype.engine import calibration
from foretype.engine.decoding import Lexicon, decode_line, drive
from foretype.engine.interface import Calibration, Observation
from foretype.engine.ngrams import Guide
from foretype.install import doctor
from foretype.settings import Settings
from foretype.workspace.document import PLACEHOLDER
from tests.in_process import InProcessEngine
from tests.on_disk import Folder
from tests.scripted import INFILL, ScriptedEngine, Typist

TEXTS = [*(bytes([byte]) for byte in range(256)), b" parcel", b"_weight", b".append", b"):\n", b" return", b"   "]
TRUSTING = Calibration(ngram_weights=(3, 0, 0, 0, 0, 0))


def line(corpus, before, typed="", likes=None, weights=TRUSTING):
    """From a model that has no idea, but for a liking for one token."""
    odds = np.full(len(TEXTS), 1 / len(TEXTS), np.float32)
    if likes:
        odds[:] = 0.001 / len(TEXTS)
        odds[TEXTS.index(likes)] = 0.999
    guide = Guide(calibration=weights).with_text("other", corpus).at((typed,), before)
    asked = []
    loop = decode_line(Lexicon(TEXTS), (), tuple(typed.encode()), 0.2, guide)
    return drive(loop, lambda tokens: asked.append(tokens) or odds).text, [TEXTS[token] for token in asked[-1]]


def test_they_carry_a_model_that_has_no_idea_in_its_own_tokens():
    text, tokens = line("total = parcel_weight.append(x):\n", "total =")
    assert text == " parcel_weight.append(x):"
    assert tokens == [b" parcel", b"_weight", b".append", b"(", b"x"]


def test_they_go_on_from_a_half_typed_word():
    assert line("total = 12\n", "total = ", typed="1")[0] == "2"


def test_they_match_across_a_line_end_at_any_depth():
    assert line("open(door)\nclose(door)\n", "        open(door)\n        ", likes=b"x")[0].startswith("close(door)")


def test_the_longest_match_wins():
    assert line("b = second(1)\nx = first(2)\na + b = third(3)\n", "a + b = ")[0] == "third(3)"


def test_by_default_a_sure_model_outweighs_a_short_match():
    assert line("a = b\n", "a = ", likes=b"\n", weights=Calibration())[0] == ""


def test_a_line_left_half_typed_elsewhere_does_not_end_this_one():
    assert line("size = door.\n", "size = door.", likes=b"w")[0].startswith("w")


async def continuations(typist, before):
    await typist.completer.suggest(typist.place)
    while asyncio.all_tasks() != {asyncio.current_task()}:
        await asyncio.sleep(0.005)
    return known(typist, before)


def known(typist, before):
    match = typist.engine.guide.at((before,), "").match(b"")
    return {text.decode().split("\n")[0] for text, _ in match.places} if match else set()


@pytest.mark.parametrize("vocabulary", [{}, {"vocabulary": INFILL}])
async def test_they_come_from_this_file_and_the_tabs_but_not_from_the_line_being_typed(vocabulary):
    tabs = {"b.py": "ship(tab)\n"}
    typist = Typist("ship(above)\nship(▮ here)\nship(below)\n", ScriptedEngine(**vocabulary), tabs=tabs)
    assert await continuations(typist, "ship(") == {"above)", "below)", "tab)"}


async def test_a_changed_tab_is_out_of_them_before_the_next_request():
    typist = Typist("x = ▮", ScriptedEngine(), tabs={"b.py": "ship(old)\n"})
    assert await continuations(typist, "ship(") == {"old)"}
    typist.workspace.focus("file:///project/b.py").replace_all("ship(new)\n")
    await typist.ask()
    assert "old)" not in known(typist, "ship(")
    assert await continuations(typist, "ship(") == {"new)"}


async def test_closed_files_count_redacted_and_until_they_are_excluded_or_changed(tmp_path):
    files = {"a.py": "x = ▮", "b.py": "ship(old)\n", "c.py": 'ship(password="hunter2!x9Q")\n'}
    folder = Folder(tmp_path, files)
    await folder.prompt()
    assert await continuations(folder, "ship(") == {"old)", f'password="{PLACEHOLDER}")'}
    folder.workspace.exclusions.set_patterns(["c.py"])
    await folder.completer.suggest(folder.place)
    assert known(folder, "ship(") == {"old)"}
    (tmp_path / "b.py").write_text("ship(newer)\n")
    await folder.prompt()
    assert await continuations(folder, "ship(") == {"newer)"}


@pytest.mark.parametrize("settings", [{"ngrams": False}, {"recipe": "copilot"}])
async def test_they_can_be_turned_off(settings):
    typist = Typist("ship(above)\n▮", ScriptedEngine(), tabs={"b.py": "ship(tab)\n"}, **settings)
    assert await continuations(typist, "ship(") == set()


def observations(model_is_right, sure, ngram_is_right):
    """The two never agree, and each is right at that share of the tokens."""
    evidence = 1.0, 1.0, 0.0, 0.0, 0.0, 0.0
    return [
        Observation(((sure, 0, n < model_is_right * 500), (0.001, 1, n >= (1 - ngram_is_right) * 500)), evidence)
        for n in range(500)
    ], evidence


def test_ngrams_lose_their_weight_beside_a_model_that_is_always_right():
    seen, evidence = observations(model_is_right=1, sure=0.9, ngram_is_right=0)
    fitted = calibration.fitted(seen)
    assert fitted.ngram_share(evidence) < 0.02 < 0.3 < Calibration().ngram_share(evidence)
    # Nor does far stronger evidence than it has seen give them any.
    assert fitted.ngram_share((1.0, 9.0, 0.0, 9.0, 1.0, 1.0)) < 1e-6
    assert fitted.chance_of_being_right(0.9, 0) > 0.97


def test_ngrams_gain_weight_beside_a_poor_model():
    seen, evidence = observations(model_is_right=0.2, sure=0.9, ngram_is_right=0.8)
    fitted = calibration.fitted(seen)
    assert fitted.ngram_share(evidence) == pytest.approx(0.8, abs=0.05)
    assert (fitted.right_alone, fitted.right_with_ngrams) == (0.2, 0.8)


def test_an_overconfident_model_is_taken_at_its_true_worth():
    seen = [Observation(((0.95, 0, n < 200),), ()) for n in range(500)]
    assert calibration.fitted(seen).chance_of_being_right(0.95, 0) == pytest.approx(0.4, abs=0.03)


@pytest.mark.parametrize(("chances", "is_worse"), [((0.1, 0.15, 0.1, 0.2), True), ((0.01, 0.9, 0.9, 0.6), False)])
def test_a_layout_is_given_up_only_if_it_is_clearly_worse(chances, is_worse):
    def seen(chance):
        return [Observation(((chance, 0, True),), ())]

    assert calibration.is_clearly_worse([seen(each) for each in chances], [seen(0.6)] * 4) == is_worse


@pytest.fixture
def model(tmp_path):
    (path := tmp_path / "model.gguf").write_text("weights")
    return replace(ScriptedEngine(vocabulary=INFILL).describe(), path=str(path))


def test_a_calibration_is_kept_for_that_very_file_and_format(model, cache_folder):
    calibration.store(model, "granite4", measured := Calibration(tokens=900, right_alone=0.7))
    assert calibration.load(model, "granite4") == measured
    assert calibration.load(model, "plain") == Calibration()
    [file] = (cache_folder / "calibration").iterdir()
    for unusable in (json.dumps(json.loads(text := file.read_text()) | {"format": 2}), text[:20]):
        file.write_text(unusable)
        assert calibration.load(model, "granite4") == Calibration()
    file.write_text(text)
    with open(model.path, "a") as weights:  # noqa: PTH123
        weights.write("more")
    assert calibration.load(model, "granite4") == Calibration()


@pytest.mark.parametrize(("hurts", "ending"), [(False, "<|fim_middle|>total = pri"), (True, "\n<|fim_middle|>")])
async def test_a_model_that_anchoring_hurts_gets_the_standard_layout(model, hurts, ending):
    calibration.store(model, "granite4", Calibration(tokens=900, anchoring_hurts=hurts))
    engine = ScriptedEngine()
    engine.description = replace(model, speed=replace(model.speed, prefill=100))
    typist = Typist("total = pri▮\nship()", engine)
    await typist.ask()
    assert typist.completer.explain(typist.place).format.spelled(engine.prompts[0]).endswith(ending)


def test_doctor_shows_it_and_warns_of_a_model_that_does_badly(model):
    calibration.store(model, "granite4", Calibration(tokens=900, right_alone=0.1, right_with_ngrams=0.4))
    findings = {finding.subject: finding for finding in doctor._model(model, Settings())}
    assert "guessed 10%, and 40% with n-grams" in findings["accuracy"].text
    assert findings["format"].verdict == "warning"


async def test_a_real_model_calibrates_itself_in_idle_time_and_no_text_is_kept(tiny, cache_folder, monkeypatch):
    monkeypatch.setattr(prefetch, "IDLE_SECONDS", 0)
    monkeypatch.setattr("foretype.completion.calibrator._PLACES", 4)
    code = "".join(f"parcel_{n} = weigh(crate, {n % 7})\n" for n in range(600))
    typist = Typist(f"{code}x = ▮", engine := InProcessEngine(tiny), prompt_tokens=128)
    await typist.ask()
    while not engine.guide.calibration.tokens:
        await asyncio.sleep(0.05)
    measured = calibration.load(engine.describe(), "plain")
    assert measured == engine.guide.calibration
    assert measured.tokens > 100
    assert 0.5 < measured.right_alone < 1
    assert "parcel" not in next((cache_folder / "calibration").iterdir()).read_text()


async def test_too_little_code_calibrates_nothing(tiny):
    typist = Typist("a = f(1)\n" * 50 + "x = ▮", engine := InProcessEngine(tiny), prompt_tokens=128)
    await continuations(typist, "")
    await typist.completer.prefetcher.calibrate()
    assert engine.guide.calibration == Calibration()
