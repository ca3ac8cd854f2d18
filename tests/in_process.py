"""The real model in the test's own process, where its tokens and predictions can be seen."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from foretype.engine.interface import Priority
from foretype.engine.ipc.protocol import Load
from foretype.engine.ngrams import Guide
from foretype.engine.worker.loading import open_vocabulary
from foretype.engine.worker.model import Model
from foretype.engine.worker.scheduler import JobContext
from foretype.engine.worker.tokenizer import Tokenizer


class InProcessEngine:
    def __init__(self, path):
        self.model = Model(Load(str(path), gpu_layers=0, threads=0, prompt_tokens=1024), lambda _: None)
        self.prompts, self.guide = [], Guide()

    def describe(self):
        return self.model.description

    async def generate(self, prompt, confidence, priority=Priority.KEY, max_prefill=None, lead=""):
        self.prompts.append(prompt)
        return self.model.generate(prompt, confidence, JobContext(), max_prefill, self.guide.at(prompt, lead))

    async def anticipate(self, prompt, confidence, lead=""):
        self.model.anticipate(prompt, confidence, JobContext(), self.guide.at(prompt, lead))

    async def prefill(self, prompt):
        self.model.prefill(prompt, JobContext())

    async def score(self, passages, priority=Priority.KEY):
        return self.model.scorer.score(passages, JobContext())

    def set_text(self, name, text):
        self.guide = self.guide.with_text(name, text)

    def set_calibration(self, calibration):
        self.guide = replace(self.guide, calibration=calibration)

    async def observe(self, trial):
        return self.model.observe(trial, JobContext(), self.guide)

    def predict(self, prompt):
        settled, _ = self.model.tokenizer.tokens(prompt)
        return self.model.kv_cache.predict(settled, len(settled), JobContext())


@cache
def tokenizer_of(path):
    return Tokenizer(open_vocabulary(Path(path)))
