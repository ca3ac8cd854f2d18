"""Prompt sizes, from the time that this model takes to prefill them on this machine."""

from dataclasses import dataclass

from foretype.engine.interface import HEADROOM, Description
from foretype.settings import Settings

# The prefill time of the short prompt that a key waits for, and of the full one that follows in the background.
_FIRST_SECONDS = 0.16
_FULL_SECONDS = 1.75
# A server may keep only one prompt for us, which a key then waits for: no short one can stand in meanwhile.
_REMOTE_SECONDS = 0.5
_UNNOTICED_SECONDS = 0.005
# Reranking reads about this many prompts' worth, and is of use only if it ends early in the line being typed.
_RERANKING_READS = 4
_RERANKING_SECONDS = 1.0
# Sizes go in steps, so that noise in the measurement does not change the prompts from one start to the next.
_FIRST_SIZES = (96, 128, 192, 256, 512, 1024, 2048, 4096)
_FULL_SIZES = (1024, 2048, 4096)
_REMOTE_SIZES = (512, *_FULL_SIZES)
# A place reaches this much further up than a new prompt does, so that the prompt lasts while lines are added.
_LINES_TYPED = 50


@dataclass(frozen=True)
class Budgets:
    # In tokens: what a key at a new place waits for, what the background then prefills, and what any key can afford.
    first: int
    full: int
    unnoticed: int
    # Whether there is time to have the model rank the context.
    reranks: bool

    @property
    def reach(self) -> int:
        """The lines above the cursor that a place holds."""
        return most_lines(self.full) + _LINES_TYPED

    @classmethod
    def of(cls, model: Description, settings: Settings) -> "Budgets":
        def size(seconds: float, sizes: tuple[int, ...]) -> int:
            return max((size for size in sizes if size <= model.speed.prefill * seconds), default=sizes[0])

        room = max(model.window - HEADROOM, model.window // 2)
        by_speed = size(_REMOTE_SECONDS, _REMOTE_SIZES) if model.remote else size(_FULL_SECONDS, _FULL_SIZES)
        full = min(settings.prompt_tokens or by_speed, room)
        first = full if model.remote else min(size(_FIRST_SECONDS, _FIRST_SIZES), full)
        return cls(first, full, int(model.speed.prefill * _UNNOTICED_SECONDS), _reranks(model, settings, full))


def most_lines(budget: int) -> int:
    """The most lines that a budget can hold: lines of code average well over four tokens."""
    return budget // 4


def _reranks(model: Description, settings: Settings, full: int) -> bool:
    if settings.rerank == "off" or settings.recipe == "copilot" or not settings.snippet_lines:
        return False
    if model.remote:
        # A server's spare time may be someone else's.
        return settings.rerank == "on" and model.remote.reranks
    return settings.rerank == "on" or full * _RERANKING_READS <= model.speed.prefill * _RERANKING_SECONDS
