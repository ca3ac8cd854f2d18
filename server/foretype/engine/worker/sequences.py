"""The model's memory of what it has read: a pool of KV sequences, and the predictions made along them."""

import ctypes
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass

import llama_cpp as llama
import numpy as np
from rapidfuzz.distance import Prefix

from foretype.engine.healing import Probabilities, Tokens
from foretype.engine.interface import EngineError

SEQUENCES = 4
BATCH_TOKENS = 128
# Each is 600 KB with Qwen's vocabulary.
_PREDICTIONS_KEPT = 96
# A sequence that would lose more tokens than this belongs to another place, and is kept for coming back.
_WORTH_KEEPING = 128


class Interrupted(Exception):
    """The work is no longer wanted. What was read so far is kept."""


@dataclass(eq=False)
class _Sequence:
    id: int
    tokens: Tokens = ()


class Sequences:
    def __init__(self, model: llama.llama_model_p, context: llama.llama_context_p, vocabulary_size: int) -> None:
        self._context = context
        self._memory = llama.llama_get_memory(context) or llama.llama_memory_t(0)
        self._batch = llama.llama_batch_ext_init(context) or llama.llama_batch_ext_p(0)
        self._vocabulary_size = vocabulary_size
        self._rolls_back = not (llama.llama_model_is_recurrent(model) or llama.llama_model_is_hybrid(model))
        # Both are in order of use, the latest last.
        self._pool = [_Sequence(id) for id in range(SEQUENCES)]
        self._predictions: OrderedDict[Tokens, Probabilities] = OrderedDict()
        self.tokens_read = 0

    def predict(self, tokens: Tokens, settled: int, stop: Callable[[], bool]) -> Probabilities:
        """What follows `tokens`, of which the first `settled` will also begin the next key's prompt.

        While a word is typed the settled tokens stay the same, so most keys find their prediction here.
        """
        if tokens not in self._predictions:
            self._read(self._sequence_for(tokens, settled), tokens, stop)
            self._predictions[tokens] = self._probabilities()
            if len(self._predictions) > _PREDICTIONS_KEPT:
                self._predictions.popitem(last=False)
        self._predictions.move_to_end(tokens)
        return self._predictions[tokens]

    def _sequence_for(self, tokens: Tokens, settled: int) -> _Sequence:
        """A sequence that holds as much of the start of `tokens` as any does, and nothing else."""
        shared = {sequence: self._reusable(sequence, tokens) for sequence in reversed(self._pool)}
        source = max(shared, key=shared.__getitem__)
        length = shared[source]
        if self._rolls_back:
            keep_source = len(source.tokens) - length > _WORTH_KEEPING
        else:
            # Guesses cannot be undone, so they go on a copy.
            keep_source = not length or length <= settled < len(tokens)
        self._use(source)
        sequence = self._use(self._pool[0]) if keep_source else source
        if sequence is not source:
            llama.llama_memory_seq_rm(self._memory, sequence.id, -1, -1)
            if length:
                llama.llama_memory_seq_cp(self._memory, source.id, sequence.id, 0, length)
        elif length < len(source.tokens):
            llama.llama_memory_seq_rm(self._memory, sequence.id, length, -1)
        sequence.tokens = tokens[:length]
        return sequence

    def _reusable(self, sequence: _Sequence, tokens: Tokens) -> int:
        # Only reading the last token gives the prediction after it.
        length = min(Prefix.similarity(sequence.tokens, tokens), len(tokens) - 1)
        return length if self._rolls_back or length == len(sequence.tokens) else 0

    def _use(self, sequence: _Sequence) -> _Sequence:
        self._pool.remove(sequence)
        self._pool.append(sequence)
        return sequence

    def _read(self, sequence: _Sequence, tokens: Tokens, stop: Callable[[], bool]) -> None:
        while (start := len(sequence.tokens)) < len(tokens):
            if stop():
                raise Interrupted
            end = min(start + BATCH_TOKENS, len(tokens))
            llama.llama_batch_ext_clear(self._batch)
            for position in range(start, end):
                row = llama.llama_batch_ext_add_token(self._batch, sequence.id, tokens[position])
                llama.llama_batch_ext_set_pos(self._batch, row, ctypes.pointer(llama.llama_pos(position)))
            llama.llama_batch_ext_set_output_logits(self._batch, row, end == len(tokens))
            if status := llama.llama_process(self._context, llama.LLAMA_PROCESS_TYPE_DECODE, self._batch):
                raise EngineError(f"llama.cpp could not run the model (status {status}). Try a smaller one.")
            sequence.tokens = tokens[:end]
            self.tokens_read += end - start

    def _probabilities(self) -> Probabilities:
        logits = np.ctypeslib.as_array(llama.llama_get_logits_ith(self._context, -1), (self._vocabulary_size,))
        if not np.isfinite(highest := logits.max()):
            raise EngineError("The model gives no valid numbers: its file is damaged. Delete it and download it again.")
        weights: Probabilities = np.exp(logits - highest)
        weights /= weights.sum()
        return weights
