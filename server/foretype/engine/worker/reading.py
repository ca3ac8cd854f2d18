"""Feeds tokens to llama.cpp, in batches that can make way for more urgent work."""

import ctypes
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import llama_cpp as llama
import numpy as np

from foretype.engine.healing import Probabilities, Tokens
from foretype.engine.interface import EngineError, Speed
from foretype.engine.worker.loading import Opened, rolls_back

_NO_SLOT, _ABORTED = 1, 2
_NO_CALLBACK = ctypes.cast(0, llama.ggml_abort_callback)
# An aborted batch is lost, so background work starts small after each key and grows while none comes.
_FIRST_SLICE = 16
# What a batch may take where it cannot be aborted.
_SLICE_SECONDS = 0.015


class Interrupted(Exception):
    """The work must make way, or is no longer wanted. The batches that were finished are kept."""


class OutOfCells(Exception):
    """The KV cache has no room for the next batch."""


@dataclass(frozen=True)
class Turn:
    is_over: Callable[[], bool] = lambda: False
    # A key's own batch is always finished, because the next key mostly needs the same tokens.
    in_background: bool = False


class Reader:
    def __init__(self, opened: Opened, vocabulary_size: int) -> None:
        self._context = opened.context
        self.memory = llama.llama_get_memory(opened.context) or llama.llama_memory_t(0)
        self._batch = llama.llama_batch_ext_init(opened.context) or llama.llama_batch_ext_p(0)
        self._batch_size = llama.llama_n_batch(opened.context)
        self._vocabulary_size = vocabulary_size
        # llama.cpp aborts only on a CPU, and an abort would leave a recurrent state half written.
        self._can_abort = not opened.gpu_layers and rolls_back(opened.model)
        self.tokens_read = 0
        self.speed = self._measure(min(self._batch_size, opened.window))

    def read(self, sequence: int, tokens: Tokens, start: int, turn: Turn) -> Iterator[int]:
        """Append the tokens from `start` on, and yield the sequence's length after each batch."""
        size = _FIRST_SLICE if turn.in_background else self._batch_size
        largest = self._batch_size
        if turn.in_background and not self._can_abort:
            largest = max(min(int(self.speed.reading * _SLICE_SECONDS), largest), 1)
        while start < len(tokens):
            if turn.is_over():
                raise Interrupted
            end = min(start + min(size, largest), len(tokens))
            self._decode(sequence, tokens, start, end, turn)
            self.tokens_read += end - start
            start, size = end, size * 2
            yield end

    def probabilities(self) -> Probabilities:
        """Of the token after the last one read."""
        logits = np.ctypeslib.as_array(llama.llama_get_logits_ith(self._context, -1), (self._vocabulary_size,))
        if not np.isfinite(highest := logits.max()):
            raise EngineError("The model gives no valid numbers: its file is damaged. Delete it and download it again.")
        weights: Probabilities = np.exp(logits - highest)
        weights /= weights.sum()
        return weights

    def _decode(self, sequence: int, tokens: Tokens, start: int, end: int, turn: Turn) -> None:
        llama.llama_batch_ext_clear(self._batch)
        for position in range(start, end):
            row = llama.llama_batch_ext_add_token(self._batch, sequence, tokens[position])
            llama.llama_batch_ext_set_pos(self._batch, row, ctypes.pointer(llama.llama_pos(position)))
        llama.llama_batch_ext_set_output_logits(self._batch, row, end == len(tokens))
        abortable = turn.in_background and self._can_abort
        callback = llama.ggml_abort_callback(lambda _: turn.is_over()) if abortable else _NO_CALLBACK
        llama.llama_set_abort_callback(self._context, callback, ctypes.c_void_p())
        status = llama.llama_process(self._context, llama.LLAMA_PROCESS_TYPE_DECODE, self._batch)
        # A GPU works on after the call returns, and slices would queue up behind it.
        llama.llama_synchronize(self._context)
        if status == _NO_SLOT:
            raise OutOfCells
        if status == _ABORTED:
            llama.llama_memory_seq_rm(self.memory, sequence, start, -1)
            raise Interrupted
        if status:
            raise EngineError(f"llama.cpp could not run the model (status {status}). Try a smaller one.")

    def _measure(self, batch: int) -> Speed:
        """The best of a few tries: the first one pages the weights in, and editors start many things at once."""

        def rate(count: int, tries: int) -> float:
            seconds = []
            for _ in range(tries):
                started = time.perf_counter()
                self._decode(0, tuple(range(count)), 0, count, Turn())
                seconds.append(time.perf_counter() - started)
                llama.llama_memory_seq_rm(self.memory, 0, -1, -1)
            return count / min(seconds)

        return Speed(writing=rate(1, tries=4), reading=rate(batch, tries=2))
