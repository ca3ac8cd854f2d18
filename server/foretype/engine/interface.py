"""What the rest of Foretype may ask of a model."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum
from pathlib import PureWindowsPath
from typing import NamedTuple, Protocol

from foretype.engine.vocabulary import Vocabulary

# In a prompt, numbers are marker tokens. Strings are only ever text, whatever they spell.
Prompt = tuple[int | str, ...]
# The part of a window that is kept for what is typed and written after a prompt is chosen.
HEADROOM = 1024
# In text for the n-grams, this stands where text is left out. No source file has it.
GAP = "\0"


class EngineError(Exception):
    """The model cannot be used. The message names the cause and the next step."""


class EngineLost(EngineError):
    """The engine crashed, hung or cannot be reached. Opening it again may work."""


class EngineResting(EngineError):
    """The engine has exited, with nothing wrong: it was idle, or is wanted with other settings."""

    def __init__(self) -> None:
        super().__init__("The model is resting. It loads again when it is needed.")


class StopReason(Enum):
    BREAK = "line break"
    END = "end of text"
    UNSURE = "low confidence"
    ENDLESS = "no end in sight"
    UNCACHED = "too much to prefill first"


@dataclass(frozen=True)
class Line:
    """What the model wrote from the end of a prompt, up to a line break."""

    text: str
    stop_reason: StopReason
    # What the model would have written next, when it stopped for low confidence.
    doubted: str = ""
    # The probability that the model gave to the characters that healing took back.
    agreement: float = 1.0
    # Other ways to begin, the likeliest first: the text up to a token that came second or third, and that token.
    forks: tuple[str, ...] = ()
    # The probability of `text`, given all that was typed. What stopped the line does not count.
    probability: float = 1.0
    # The same for each start of `text` that ends with a token, by its length.
    starts: tuple[tuple[int, float], ...] = ()

    def probability_of(self, length: int) -> float:
        """Of so many characters at the start of the text."""
        return next((chance for known, chance in self.starts if known >= length), self.probability)


@dataclass(frozen=True)
class Calibration:
    """What was measured of a model on the user's code. The defaults trust n-grams little, and its odds fully."""

    # A logistic function of an n-gram's evidence gives its share of the odds.
    ngram_weights: tuple[float, float, float, float, float, float] = (-1.6, 1.0, 1.0, 0.3, 0.3, 0.7)
    # A logistic function of the top token's log odds, 1, and its share of the votes says how often it is right.
    reliability: tuple[float, float, float] = (1.0, 0.0, 0.0)
    anchoring_hurts: bool = False
    # How many tokens were observed, and how often the top one was right.
    tokens: int = 0
    right_alone: float = 0.0
    right_with_ngrams: float = 0.0

    def ngram_share(self, evidence: Sequence[float]) -> float:
        return _logistic(self.ngram_weights, evidence)

    def chance_of_being_right(self, chance: float, votes: float) -> float:
        return _logistic(self.reliability, (logit(chance), 1, votes))


def logit(chance: float) -> float:
    return math.log((chance + 1e-4) / (max(1 - chance, 0) + 1e-4))


def _logistic(weights: Sequence[float], inputs: Sequence[float]) -> float:
    return (1 + math.tanh(sum(weight * each for weight, each in zip(weights, inputs, strict=True)) / 2)) / 2


class Trial(NamedTuple):
    """A prompt and its true continuation, from a file whose text for the n-grams is `own` meanwhile."""

    prompt: Prompt
    lead: str
    truth: str
    file: str
    own: str


class Observation(NamedTuple):
    """The odds at one token of a known text."""

    # For each way to go on: the model's probability, its share of the n-gram's votes, and whether it is right.
    options: tuple[tuple[float, float, bool], ...]
    # Empty where no n-gram matched.
    evidence: tuple[float, ...]

    @property
    def on_the_truth(self) -> tuple[float, float]:
        right = [option for option in self.options if option[2]]
        return sum(option[0] for option in right), sum(option[1] for option in right)


class Passage(NamedTuple):
    """A text to score, and what the model reads before it."""

    context: str
    text: str


class NegLogLikelihood(NamedTuple):
    """Minus the logarithm of the probability that the model gives to some tokens."""

    nats: float
    tokens: int


# One score for each line of a passage's text, split at `\n`. A token counts for the line that it starts in.
Scores = tuple[NegLogLikelihood, ...]


def scores_by_line(text: str, tokens: Iterable[tuple[bytes, float | None]]) -> Scores:
    """Sum up a text's scores from the text of each of its tokens, and the nats where they are known."""
    lines: list[list[float]] = [[] for _ in text.split("\n")]
    row = 0
    for token, nats in tokens:
        if nats is not None:
            lines[row].append(nats)
        row += token.count(b"\n")
    return tuple(NegLogLikelihood(sum(nats), len(nats)) for nats in lines)


def perplexity(scores: Iterable[NegLogLikelihood]) -> float:
    nats, tokens = map(sum, zip(*scores, strict=True))
    return math.exp(nats / max(tokens, 1))


@dataclass(frozen=True)
class Progress:
    """A step on the way to a loaded model. A download counts bytes; other steps have no total."""

    step: str
    done: int = 0
    total: int = 0


@dataclass(frozen=True)
class Speed:
    """Tokens a second, measured when the model was loaded."""

    prefill: float
    decode: float


class Priority(IntEnum):
    """Work yields at once to any that is earlier here, and is taken up again afterwards."""

    KEY = 0
    NEXT_KEY = 1
    CONTEXT = 2
    IDLE = 3
    # A command's work, done at full speed while the engine has no other client.
    BULK = 4


@dataclass(frozen=True)
class Remote:
    """What a model on a server can do, where that is less than one in our own process can."""

    # Whether the server scores text as fast as it prefills, and forgets no prompt for that.
    reranks: bool
    # What the server's API lacks, each with its consequence.
    lacks: tuple[str, ...]


@dataclass(frozen=True)
class Description:
    # A file, or `URL#name`.
    path: str
    device: str
    # The most tokens that a prompt and its continuation may hold together.
    window: int
    speed: Speed
    vocabulary: Vocabulary
    # What the user should be told, once.
    notices: tuple[str, ...] = ()
    remote: Remote | None = None

    @property
    def name(self) -> str:
        """The model's name, without its folders and its `.gguf`."""
        name = self.path.partition("#")[2] if self.remote else self.path
        return PureWindowsPath(name).name.removesuffix(".gguf")


class Engine(Protocol):
    def describe(self) -> Description: ...

    async def generate(
        self,
        prompt: Prompt,
        confidence: float,
        priority: Priority = Priority.KEY,
        max_prefill: int | None = None,
        lead: str = "",
    ) -> Line:
        """Finish the prompt's last line, stopping where its probability falls under `confidence`.

        Cancelling the caller stops the model's work. An engine that knows that it would first have to prefill more
        than `max_prefill` tokens decodes nothing. `lead` is the end of the file's text before the prompt's last part.
        """

    async def anticipate(self, prompt: Prompt, confidence: float, lead: str = "") -> None:
        """In the background, get ready to generate from this prompt, and from it with one more key typed."""

    async def prefill(self, prompt: Prompt) -> None:
        """In the background, put the prompt in the KV cache, so that one which begins with it is answered sooner."""

    async def score(self, passages: Sequence[Passage], priority: Priority = Priority.BULK) -> list[Scores]:
        """How unlikely the model finds each text. Scoring evicts no prompt.

        A passage that was scored lately costs nothing, and a context that was read lately is not read again.
        """

    def set_text(self, name: str, text: str) -> None:
        """Give this client's n-grams a file's text, without indentation, or take it out. See `Ngrams.with_text`."""

    def set_calibration(self, calibration: Calibration) -> None: ...

    async def observe(self, trial: Trial) -> list[Observation]:
        """In idle time, take the odds at each token of the truth."""

    async def failure(self) -> EngineError:
        """Wait until the engine can no longer be used, and say why."""
