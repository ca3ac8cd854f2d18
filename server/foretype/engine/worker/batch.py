"""Feeds tokens to llama.cpp, in batches that can make way for a job of higher priority."""

import ctypes
import time
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import llama_cpp as llama
import numpy as np
from numpy.typing import NDArray

from foretype.engine.decoding import Probabilities
from foretype.engine.interface import EngineError, EngineLost, Speed
from foretype.engine.vocabulary import Tokens
from foretype.engine.worker.loading import MOST_PREDICTIONS, LlamaHandles, rolls_back
from foretype.engine.worker.scheduler import Interrupted, JobContext

_NO_SLOT, _ABORTED = 1, 2
_NO_CALLBACK = ctypes.cast(0, llama.ggml_abort_callback)
# An aborted batch is lost, so background work starts small after each key and grows while none comes.
_FIRST_SLICE, _LARGEST_SLICE = 16, 64
# A batch is aborted only between two steps, and all its predictions are one step.
_SLICE_PREDICTIONS = 16
# The time that a background batch may take where it cannot be aborted.
_SLICE_SECONDS = 0.015


class OutOfCells(Exception):
    """The KV cache has no room for the next batch."""


class Cell(NamedTuple):
    """A token on its way into the KV cache."""

    sequence: int
    position: int
    token: int
    # Whether to predict the token after it.
    predicts: bool


class Batcher:
    def __init__(self, handles: LlamaHandles, context: llama.llama_context_p, speed: Speed | None = None) -> None:
        self.context = context
        self.memory = llama.llama_get_memory(context) or llama.llama_memory_t(0)
        self._batch = llama.llama_batch_ext_init(context) or llama.llama_batch_ext_p(0)
        self._batch_size = llama.llama_n_batch(context)
        self._vocabulary_size = llama.llama_vocab_n_tokens(llama.llama_model_get_vocab(handles.model))
        # llama.cpp aborts only on a CPU, and an abort would leave a recurrent state half written.
        self._can_abort = not handles.gpu_layers and rolls_back(handles.model)
        self.tokens_fed = 0
        self.speed = speed or self._measure(min(self._batch_size, handles.window))

    def append(self, sequence: int, tokens: Tokens, start: int, job: JobContext) -> Iterator[int]:
        """Append the tokens from `start` on, and yield the sequence's length after each batch."""
        return (batch[-1].position + 1 for batch in self.feed(_cells(sequence, tokens, start), job))

    def feed(self, cells: Sequence[Cell], job: JobContext) -> Iterator[Sequence[Cell]]:
        """Feed cells of any sequences, and yield each batch while its predictions can be had."""
        size = largest = self._batch_size
        predictions = MOST_PREDICTIONS
        if job.in_background:
            size, predictions = _FIRST_SLICE, _SLICE_PREDICTIONS
            slice_size = _LARGEST_SLICE if self._can_abort else max(int(self.speed.prefill * _SLICE_SECONDS), 1)
            largest = min(slice_size, largest)
        while cells:
            job.check()
            size = min(size, largest)
            batch = cells[: bisect_right(list(accumulate(cell.predicts for cell in cells[:size])), predictions)]
            self._decode(batch, job)
            self.tokens_fed += len(batch)
            cells, size = cells[len(batch) :], size * 2
            yield batch

    def probabilities(self) -> Probabilities:
        """Each token's probability of following the last one fed."""
        weights: Probabilities = np.exp(self._logits(-1))
        weights /= weights.sum()
        return weights

    def nats(self, index: int, token: int) -> float:
        """The negative log-likelihood of `token` after that cell of the last batch."""
        logits = self._logits(index)
        return float(np.log(np.exp(logits).sum()) - logits[token])

    def _logits(self, index: int) -> NDArray[np.float32]:
        """The logits less the highest, so that no exponential overflows."""
        logits = np.ctypeslib.as_array(llama.llama_get_logits_ith(self.context, index), (self._vocabulary_size,))
        if not np.isfinite(highest := logits.max()):
            raise EngineError("The model gives no valid numbers: its file is damaged. Delete it and download it again.")
        lowered: NDArray[np.float32] = logits - highest
        return lowered

    def _decode(self, cells: Sequence[Cell], job: JobContext) -> None:
        llama.llama_batch_ext_clear(self._batch)
        for cell in cells:
            row = llama.llama_batch_ext_add_token(self._batch, cell.sequence, cell.token)
            llama.llama_batch_ext_set_pos(self._batch, row, ctypes.pointer(llama.llama_pos(cell.position)))
            if cell.predicts:
                llama.llama_batch_ext_set_output_logits(self._batch, row, True)
        abortable = job.in_background and self._can_abort
        callback = llama.ggml_abort_callback(lambda _: job.is_interrupted()) if abortable else _NO_CALLBACK
        llama.llama_set_abort_callback(self.context, callback, ctypes.c_void_p())
        status = llama.llama_process(self.context, llama.LLAMA_PROCESS_TYPE_DECODE, self._batch)
        # A GPU works on after the call returns, and slices would queue up behind it.
        llama.llama_synchronize(self.context)
        if status == _NO_SLOT:
            raise OutOfCells
        if status == _ABORTED:
            for sequence, start in {cell.sequence: cell.position for cell in reversed(cells)}.items():
                llama.llama_memory_seq_rm(self.memory, sequence, start, -1)
            raise Interrupted
        if status:
            raise EngineLost(f"llama.cpp could not run the model (status {status}). Try a smaller one.")

    def _measure(self, batch: int) -> Speed:
        """The best of a few tries: the first one pages the weights in, and editors start many things at once."""

        def rate(count: int, tries: int) -> float:
            seconds = []
            for _ in range(tries):
                started = time.perf_counter()
                self._decode(_cells(0, tuple(range(count)), 0), JobContext())
                seconds.append(time.perf_counter() - started)
                llama.llama_memory_seq_rm(self.memory, 0, -1, -1)
            return count / min(seconds)

        return Speed(decode=rate(1, tries=4), prefill=rate(batch, tries=2))


def _cells(sequence: int, tokens: Tokens, start: int) -> list[Cell]:
    return [Cell(sequence, at, tokens[at], at == len(tokens) - 1) for at in range(start, len(tokens))]
