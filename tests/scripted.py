"""An engine that says what a test tells it to, through the real token loop, and a buffer to try it in."""

import asyncio
import re
from dataclasses import replace

import numpy as np

from foretype.completion.inline import Completer
from foretype.completion.types import Miss
from foretype.engine.decoding import Lexicon, decode_line, drive
from foretype.engine.interface import Description, NegLogLikelihood, Priority, Speed
from foretype.engine.ngrams import Guide
from foretype.engine.vocabulary import FimTokens, Vocabulary
from foretype.settings import Settings
from foretype.workspace.document import Position
from foretype.workspace.index import Indexer
from foretype.workspace.tabs import Workspace

END = 256
TEXTS = (*(bytes([byte]) for byte in range(256)), b"", b")\n", b" total", b"):\n")
VOCABULARY = Vocabulary(TEXTS, {"<|end|>": END}, "qwen2")
INFILL = replace(
    VOCABULARY,
    texts=(*TEXTS, b"", b"", b""),
    markers={"<|fim_prefix|>": len(TEXTS), "<|fim_suffix|>": len(TEXTS) + 1, "<|fim_middle|>": len(TEXTS) + 2},
    fim=FimTokens(len(TEXTS), len(TEXTS) + 1, len(TEXTS) + 2),
)
# In what the model says: it is unsure of the next token; it means the line to begin here, whatever was typed.
DOUBT, COLUMN_0 = "¿", "⇤"


def tokenize(data):
    tokens = []
    while data:
        token = max(t for t in (data[0], *range(END + 1, len(TEXTS))) if data.startswith(TEXTS[t]))
        tokens.append(token)
        data = data[len(TEXTS[token]) :]
    return tuple(tokens)


def _surprises(context, text):
    seen = set(re.findall(r"\w+", context))
    for line in text.split("\n"):
        words = re.findall(r"\w+", line)
        yield NegLogLikelihood(3.0 * len(set(words) - seen), len(words))
        seen.update(words)


class ScriptedEngine:
    def __init__(self, says="", vocabulary=VOCABULARY, reading=1e6):
        self.description = Description("scripted", "CPU", 5120, Speed(reading, 100), vocabulary)
        self.prompts, self.prefilled, self.scored, self.anticipated = [], [], [], []
        self.guide = Guide()
        self.script(says)

    def script(self, says):
        """What it says from the end of the next prompt."""
        self._says, self._lines = says, None

    def describe(self):
        return self.description

    async def anticipate(self, prompt, confidence, lead=""):
        self.anticipated.append(prompt)

    def set_text(self, name, text):
        self.guide = self.guide.with_text(name, text)

    def set_calibration(self, calibration):
        self.guide = replace(self.guide, calibration=calibration)

    async def prefill(self, prompt):
        self.prefilled.append(prompt)

    async def score(self, passages, priority=Priority.KEY):
        """Each word is a token, which surprises only the first time that it is read."""
        self.scored += passages
        return [tuple(_surprises(*passage)) for passage in passages]

    async def generate(self, prompt, confidence, priority=Priority.KEY, max_prefill=None, lead=""):
        if priority is Priority.KEY:
            self.prompts.append(prompt)
        text = "".join(part for part in prompt if isinstance(part, str))
        if self._lines is None:
            start = text[: text.rfind("\n") + 1] if self._says.startswith(COLUMN_0) else text
            start = start.removesuffix(" ") if self._says.startswith(" ") and start[-2:-1].strip() else start
            script = (start + self._says.removeprefix(COLUMN_0)).encode(errors="surrogateescape")
            self._lines = script.splitlines(keepends=True)
        piece = VOCABULARY.last_piece(prompt[-1])
        settled = tuple(text.removesuffix(piece).encode())
        return drive(decode_line(Lexicon(TEXTS), settled, tokenize(piece.encode()), confidence), self._predict)

    def _predict(self, tokens):
        *done, line = b"".join(TEXTS[token] for token in tokens).split(b"\n")
        wanted = self._lines[len(done)] if len(done) < len(self._lines) else b""
        plain, doubt = wanted.replace(DOUBT.encode(), b""), wanted.find(DOUBT.encode())
        if not plain.startswith(line):
            # Forced to another indentation, it still writes the same code.
            plain = line[: len(line) - len(line.lstrip())] + plain.lstrip()
        probabilities = np.full(len(TEXTS), 1e-6, np.float32)
        probabilities[(*tokenize(plain[len(line) : len(line) + 8]), END)[0]] = 0.05 if doubt == len(line) else 0.999
        return probabilities


class Typist:
    """A buffer with a cursor at `▮`, a completer, and the other tabs."""

    def __init__(self, buffer, engine, name="example.py", tabs=(), **settings):
        self.engine, self.uri = engine, f"file:///project/{name}"
        self.workspace = Workspace(["file:///project"])
        for path, text in dict(tabs).items():
            self.workspace.open(f"file:///project/{path}", "", text)
        self.lengthened = []
        self.completer = Completer(Indexer(self.workspace), engine, Settings(**settings), self.lengthened.append)
        self.workspace.open(self.uri, "", "")
        self.set(buffer)

    def set(self, buffer):
        self.before, self.after = buffer.split("▮")
        self.workspace.focus(self.uri).replace_all(self.before + self.after)

    def type(self, keys, ahead=""):
        self.set(f"{self.before}{keys}▮{ahead}{self.after}")

    @property
    def place(self):
        lines = self.before.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        return self.completer.place(self.uri, Position(len(lines) - 1, len(lines[-1])))

    async def ask(self, explicit=False):
        """The suggestion. If there is none, `miss` says why."""
        result = await (self.completer.alternatives(self.place, 1) if explicit else self.completer.suggest(self.place))
        self.miss = result if isinstance(result, Miss) else None
        return None if self.miss else result[0] if explicit else result

    def replaced_by(self, suggestion):
        """The text that it erases before the cursor, and overwrites after it."""
        return self.place.text_between(suggestion.start, suggestion.end)

    async def accepted(self, explicit=False):
        """The buffer after accepting, or None if there is no suggestion."""
        if not (suggestion := await self.ask(explicit)):
            return None
        erased, overwritten = self.replaced_by(suggestion)
        return self.before.removesuffix(erased) + suggestion.text + self.after.removeprefix(overwritten)

    def explained(self):
        anchor = self.completer.explain(self.place)
        return anchor.prompt(anchor.typed(self.place))

    def prompt(self):
        """For an explicit request, with its markers spelled out."""
        return self.completer.explain(self.place).format.spelled(self.explained())


def check(buffer, *, model_says, after, explicit=False, editor_indents="", **options):
    typist = Typist(buffer, ScriptedEngine(model_says), **options)
    typist.workspace.document(typist.uri).indentation = editor_indents
    assert asyncio.run(typist.accepted(explicit)) == after


def prompt_for(buffer, **options):
    return Typist(buffer, ScriptedEngine(), **options).prompt()
