"""A model that is always right, on a real vocabulary and through the real token loop.

If the vocabulary has FIM markers, it ends its text where the suffix begins, as such models do.
"""

from functools import cache, partial

import numpy as np

from foretype.engine.decoding import Lexicon, decode_line, drive, observe
from foretype.engine.interface import Description, Speed
from tests.scripted import ScriptedEngine


@cache
def _lexicon(tokenizer):
    return Lexicon(tokenizer.vocabulary.texts)


class Oracle(ScriptedEngine):
    def __init__(self, tokenizer, text="", path="oracle", chance=0.999):
        super().__init__()
        self._tokenizer, self._lexicon, self._chance = tokenizer, _lexicon(tokenizer), chance
        self.description = Description(str(path), "CPU", 3072, Speed(1e4, 1e3), tokenizer.vocabulary)
        # The finished file, and an offset in it that the cursor is not before.
        self.text, self.cursor = text, 0

    async def generate(self, prompt, confidence, priority=None, max_prefill=None, lead=""):
        known = lead + prompt[-1]
        at = self.text.find(known, max(self.cursor - len(known), 0))
        middle = self.text[at + len(known) :] if at >= 0 else ""
        if self._tokenizer.vocabulary.fim:
            middle = (middle.removesuffix("\n") + "\n").partition(prompt[-3])[0] if prompt[-3] != "\n" else middle
        settled, taken_back = self._tokenizer.tokens(prompt[-1:])
        loop = decode_line(self._lexicon, settled, taken_back, confidence, self.guide.at(prompt, lead))
        return drive(loop, partial(self._predict_from, (prompt[-1] + middle[:400]).encode()))

    async def observe(self, trial):
        truth = trial.prompt[-1] + trial.truth
        guide = self.guide.with_text(trial.file, "").with_text("", trial.own).at(("",), trial.lead)
        loop = observe(self._lexicon, (), self._tokenizer.text_tokens(truth), guide)
        return drive(loop, partial(self._predict_from, truth.encode()))

    def _predict_from(self, truth, tokens):
        texts = self._lexicon.texts
        rest = truth[sum(len(texts[token]) for token in tokens) :][:40].decode(errors="ignore")
        odds = np.full(len(texts), (1 - self._chance) / len(texts), np.float32)
        odds[(*self._tokenizer.text_tokens(rest), self._tokenizer.vocabulary.any_marker)[0]] = self._chance
        return odds
