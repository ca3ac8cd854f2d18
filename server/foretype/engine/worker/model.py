"""A loaded model: from its name to the lines that it writes."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import llama_cpp as llama

from foretype.engine import hardware
from foretype.engine.catalogue import look_up, smaller_model
from foretype.engine.decoding import MAX_LINE_TOKENS, Lexicon, decode_line, drive, likely_keys, observe
from foretype.engine.interface import Description, Line, Observation, Progress, Prompt, Speed, StopReason, Trial
from foretype.engine.ipc.protocol import Load
from foretype.engine.ngrams import Guide
from foretype.engine.worker.batch import Batcher
from foretype.engine.worker.kv_cache import KvCache
from foretype.engine.worker.loading import LlamaHandles, open_model, rolls_back, uses_gpu
from foretype.engine.worker.scheduler import JobContext
from foretype.engine.worker.scoring import Scorer
from foretype.engine.worker.tokenizer import Tokenizer

# At fewer tokens a second than this, a line takes about a second, and the user has typed it by then.
_SLOWEST_DECODE = 10


class Model:
    def __init__(self, load: Load, report: Callable[[Progress], None]) -> None:
        path = _file(load, report)
        self._path, self._loaded_version = path, _version(path)
        report(Progress(f"Loading {path.name}"))
        handles = open_model(path, load)
        self.tokenizer = Tokenizer(handles.model)
        vocabulary = self.tokenizer.vocabulary
        self.batcher = Batcher(handles, handles.context)
        self.kv_cache = KvCache(handles, self.batcher)
        self._lexicon = Lexicon(vocabulary.texts)
        self._rolls_back = rolls_back(handles.model)
        speed = self.batcher.speed
        self.scorer = Scorer(Batcher(handles, handles.scoring_context, speed), self.tokenizer)
        notices = (*_device_notices(load, handles), *_speed_notices(path, speed))
        self.description = Description(str(path), _device(handles), handles.window, speed, vocabulary, notices)

    def is_outdated(self, *, if_missing: bool) -> bool:
        """Whether the model's path now leads to other contents than were loaded."""
        version = _version(self._path)
        return version != self._loaded_version if version else if_missing

    def generate(
        self,
        prompt: Prompt,
        confidence: float,
        job: JobContext,
        max_prefill: int | None = None,
        guide: Guide | None = None,
    ) -> Line:
        settled, taken_back = self.tokenizer.tokens(prompt)
        if len(settled) + max(len(taken_back), MAX_LINE_TOKENS) > self.description.window:
            return Line("", StopReason.ENDLESS)
        if max_prefill is not None and self.kv_cache.uncached(settled) > max_prefill:
            return Line("", StopReason.UNCACHED)
        predict = partial(self.kv_cache.predict, settled=len(settled), job=job)
        return drive(decode_line(self._lexicon, settled, taken_back, confidence, guide), predict)

    def anticipate(self, prompt: Prompt, confidence: float, job: JobContext, guide: Guide | None = None) -> None:
        # Where guesses cannot be taken back, they would push out what the next key needs.
        if (
            not self._rolls_back
            or self.generate(prompt, confidence, job, guide=guide).stop_reason is StopReason.ENDLESS
        ):
            return
        settled, taken_back = self.tokenizer.tokens(prompt)
        predict = partial(self.kv_cache.predict, settled=len(settled), job=job)
        for key in drive(likely_keys(self._lexicon, settled, taken_back), predict):
            further = guide and replace(guide, before=guide.before + key.encode())
            self.generate((*prompt[:-1], f"{prompt[-1]}{key}"), confidence, job, guide=further)

    def observe(self, trial: Trial, job: JobContext, guide: Guide) -> list[Observation]:
        settled, taken_back = self.tokenizer.tokens(trial.prompt)
        typed = b"".join(self._lexicon.texts[token] for token in taken_back)
        truth = self.tokenizer.text_tokens(typed.decode(errors="ignore") + trial.truth)
        if len(settled + truth) > self.description.window:
            return []
        guide = guide.with_text(trial.file, "").with_text("", trial.own).at(trial.prompt, trial.lead)
        loop = observe(self._lexicon, settled, truth, replace(guide, before=guide.before.removesuffix(typed)))
        return drive(loop, partial(self.kv_cache.predict, settled=len(settled), job=job))

    def prefill(self, prompt: Prompt, job: JobContext) -> None:
        settled, _ = self.tokenizer.tokens(prompt)
        if len(settled) <= self.description.window:
            self.kv_cache.prefill(settled, job)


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


def _device(handles: LlamaHandles) -> str:
    layers = llama.llama_model_n_layer(handles.model)
    if 0 < handles.gpu_layers < layers:
        return f"GPU ({handles.gpu_layers} of {layers} layers)"
    return "GPU" if handles.gpu_layers else "CPU"


def _device_notices(load: Load, handles: LlamaHandles) -> Iterator[str]:
    if uses_gpu(load) and handles.gpu_layers != load.gpu_layers:
        yield (
            f"The model does not fit in the GPU's free memory, so it runs on: {_device(handles)}. "
            "Close other programs that use the GPU, or choose a smaller model."
        )
    elif load.gpu_layers and not uses_gpu(load) and (backend := hardware.gpu_backend()):
        yield hardware.unused_gpu_notice(backend)


def _speed_notices(path: Path, speed: Speed) -> Iterator[str]:
    if speed.decode < _SLOWEST_DECODE:
        smaller = smaller_model(path.stat().st_size * speed.decode / (2 * _SLOWEST_DECODE))
        yield (
            f"{path.name} writes {speed.decode:.1f} tokens a second on this machine, too slowly to keep up with "
            + (f"typing. Set model to {smaller}." if smaller else "typing. Is another program using the processor?")
        )
