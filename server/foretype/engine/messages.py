"""What passes between an engine's client and its worker: MessagePack, each message behind its length."""

from typing import ClassVar

from msgspec import Struct, msgpack

from foretype.engine.interface import Description, Line, Passage, Progress, Prompt, Scores, Urgency
from foretype.settings import Settings

HEADER_BYTES = 4
Result = Line | list[Scores] | None


class Load(Struct, tag=True, frozen=True):
    """The first message: every setting that needs a new worker when it changes."""

    model: str
    gpu_layers: int
    threads: int
    # Zero leaves it to the worker, which knows the device.
    prompt_tokens: int

    @classmethod
    def of(cls, settings: Settings) -> "Load":
        return cls(settings.model, settings.gpu_layers, settings.threads, settings.prompt_tokens)


class Generate(Struct, tag=True):
    id: int
    prompt: Prompt
    confidence: float
    urgency: Urgency


class Anticipate(Struct, tag=True):
    id: int
    prompt: Prompt
    confidence: float
    urgency: ClassVar = Urgency.NEXT_KEY


class Warm(Struct, tag=True):
    id: int
    prompt: Prompt
    urgency: ClassVar = Urgency.CONTEXT


class Score(Struct, tag=True):
    id: int
    passages: tuple[Passage, ...]
    urgency: Urgency


class Cancel(Struct, tag=True):
    id: int


class Loading(Struct, tag=True):
    progress: Progress


class Loaded(Struct, tag=True):
    description: Description


class Done(Struct, tag=True):
    id: int
    result: Result


class Failed(Struct, tag=True):
    """The last message."""

    reason: str


Job = Generate | Anticipate | Warm | Score
Request = Load | Job | Cancel
Reply = Loading | Loaded | Done | Failed


def frame(message: Request | Reply) -> bytes:
    body = msgpack.encode(message)
    return len(body).to_bytes(HEADER_BYTES) + body
