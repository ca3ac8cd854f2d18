"""A loaded model: from its name to the lines that it writes."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import llama_cpp as llama

from foretype.engine import hardware
from foretype.engine.anticipation import likely_keys
from foretype.engine.catalogue import look_up, smaller_model
from foretype.engine.decoding import MAX_LINE_TOKENS, write_line
from foretype.engine.healing import Lexicon
from foretype.engine.interface import Description, Ending, Line, Progress, Prompt, Speed
from foretype.engine.shared.messages import Load
from foretype.engine.worker.loading import Opened, open_model, rolls_back, uses_gpu
from foretype.engine.worker.reading import Reader
from foretype.engine.worker.scoring import Scorer
from foretype.engine.worker.sequences import Sequences
from foretype.engine.worker.tokenizer import Tokenizer
from foretype.engine.worker.turn import Turn

# Tokens a second. Slower than this, a line takes about a second, and the user has typed it by then.
_SLOWEST_WRITING = 10


class Model:
    def __init__(self, load: Load, report: Callable[[Progress], None]) -> None:
        path = _file(load, report)
        self._path, self._loaded_version = path, _version(path)
        report(Progress(f"Loading {path.name}"))
        opened = open_model(path, load)
        self.tokenizer = Tokenizer(opened.model)
        vocabulary = self.tokenizer.vocabulary
        self.reader = Reader(opened, opened.context)
        self.sequences = Sequences(opened, self.reader)
        self._lexicon = Lexicon(vocabulary.texts)
        self._rolls_back = rolls_back(opened.model)
        speed = self.reader.speed
        self.scorer = Scorer(Reader(opened, opened.scoring_context, speed), self.tokenizer)
        notices = (*_device_notices(load, opened), *_speed_notices(path, speed))
        self.description = Description(str(path), _device(opened), opened.window, speed, vocabulary, notices)

    @property
    def tokens_read(self) -> int:
        return self.reader.tokens_read + self.scorer.reader.tokens_read

    def is_outdated(self, *, if_missing: bool) -> bool:
        """Whether the model's path now leads to other contents than were loaded."""
        version = _version(self._path)
        return version != self._loaded_version if version else if_missing

    def generate(self, prompt: Prompt, confidence: float, turn: Turn, most_unread: int | None = None) -> Line:
        settled, taken_back = self.tokenizer.tokens(prompt)
        if len(settled) + max(len(taken_back), MAX_LINE_TOKENS) > self.description.window:
            return Line("", Ending.ENDLESS)
        if most_unread is not None and self.sequences.unread(settled) > most_unread:
            return Line("", Ending.UNREAD)
        predict = partial(self.sequences.predict, settled=len(settled), turn=turn)
        return write_line(predict, self._lexicon, settled, taken_back, confidence)

    def anticipate(self, prompt: Prompt, confidence: float, turn: Turn) -> None:
        # Where guesses cannot be taken back, they would push out what the next key needs.
        if not self._rolls_back or self.generate(prompt, confidence, turn).ending is Ending.ENDLESS:
            return
        settled, taken_back = self.tokenizer.tokens(prompt)
        predict = partial(self.sequences.predict, settled=len(settled), turn=turn)
        for key in likely_keys(predict, self._lexicon, settled, taken_back):
            self.generate((*prompt[:-1], f"{prompt[-1]}{key}"), confidence, turn)

    def warm(self, prompt: Prompt, turn: Turn) -> None:
        settled, _ = self.tokenizer.tokens(prompt)
        if len(settled) <= self.description.window:
            self.sequences.warm(settled, turn)


def _file(load: Load, report: Callable[[Progress], None]) -> Path:
    model = look_up(load.model)
    if isinstance(model, Path):
        return model
    if not model.path.exists():
        # The hub's client takes longer to import than a model takes to load.
        from foretype.engine.download import download

        download(model, report)
    return model.path


def _version(path: Path) -> tuple[int, int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns
    return None


def _device(opened: Opened) -> str:
    layers = llama.llama_model_n_layer(opened.model)
    if 0 < opened.gpu_layers < layers:
        return f"GPU ({opened.gpu_layers} of {layers} layers)"
    return "GPU" if opened.gpu_layers else "CPU"


def _device_notices(load: Load, opened: Opened) -> Iterator[str]:
    if uses_gpu(load) and opened.gpu_layers != load.gpu_layers:
        yield (
            f"The model does not fit in the GPU's free memory, so it runs on: {_device(opened)}. "
            "Close other programs that use the GPU, or choose a smaller model."
        )
    elif load.gpu_layers and not uses_gpu(load) and (backend := hardware.gpu_backend()):
        yield hardware.unused_gpu_notice(backend)


def _speed_notices(path: Path, speed: Speed) -> Iterator[str]:
    if speed.writing < _SLOWEST_WRITING:
        smaller = smaller_model(path.stat().st_size * speed.writing / (2 * _SLOWEST_WRITING))
        yield (
            f"{path.name} writes {speed.writing:.1f} tokens a second on this machine, too slowly to keep up with "
            + (f"typing. Set model to {smaller}." if smaller else "typing. Is another program using the processor?")
        )
