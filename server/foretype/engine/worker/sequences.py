"""The model's memory of what it has read: a pool of KV sequences, and the predictions made along them."""

from collections import OrderedDict
from dataclasses import dataclass

import llama_cpp as llama
from rapidfuzz.distance import Prefix

from foretype.engine.healing import Probabilities, Tokens
from foretype.engine.worker.loading import SEQUENCES, Opened
from foretype.engine.worker.reading import Reader, Turn

# Each is 600 KB with Qwen's vocabulary.
_PREDICTIONS_KEPT = 128
# A sequence that would lose more tokens than this belongs to another place, and is kept for coming back.
_WORTH_KEEPING = 64


@dataclass(eq=False)
class _Sequence:
    id: int
    tokens: Tokens = ()


class Sequences:
    def __init__(self, opened: Opened, reader: Reader) -> None:
        self._reader = reader
        self._memory = reader.memory
        self._capacity = llama.llama_n_ctx(opened.context)
        self._rolls_back = opened.rolls_back
        # Both are in order of use, the latest last.
        self._pool = [_Sequence(id) for id in range(SEQUENCES)]
        self._predictions: OrderedDict[Tokens, Probabilities] = OrderedDict()

    def predict(self, tokens: Tokens, settled: int, turn: Turn) -> Probabilities:
        """What follows `tokens`, of which the first `settled` will also begin the next key's prompt.

        While a word is typed the settled tokens stay the same, so most keys find their prediction here.
        """
        if tokens not in self._predictions:
            sequence = self._sequence_for(tokens, settled)
            self._make_room(len(tokens) - len(sequence.tokens), sequence)
            for length in self._reader.read(sequence.id, tokens, len(sequence.tokens), turn):
                sequence.tokens = tokens[:length]
            self._predictions[tokens] = self._reader.probabilities()
            if len(self._predictions) > _PREDICTIONS_KEPT:
                self._predictions.popitem(last=False)
        self._predictions.move_to_end(tokens)
        return self._predictions[tokens]

    def _sequence_for(self, tokens: Tokens, settled: int) -> _Sequence:
        """A sequence that holds as much of the start of `tokens` as any does, and nothing else."""
        shared = {sequence: self._reusable(sequence, tokens) for sequence in self._pool}
        source = max(shared, key=lambda sequence: (shared[sequence], -len(sequence.tokens)))
        length = shared[source]
        if self._rolls_back:
            keep_source = len(source.tokens) - length > _WORTH_KEEPING
        else:
            # Guesses cannot be undone, so they go on a copy.
            keep_source = not length or length <= settled < len(tokens)
        if keep_source and length and not self._rolls_back:
            self._use(source)
        sequence = self._use(self._pool[0] if keep_source else source)
        if sequence is not source:
            self._shorten(sequence, 0)
            if length:
                llama.llama_memory_seq_cp(self._memory, source.id, sequence.id, 0, length)
        elif length < len(source.tokens):
            self._shorten(sequence, length)
        sequence.tokens = tokens[:length]
        return sequence

    def _reusable(self, sequence: _Sequence, tokens: Tokens) -> int:
        # Only reading the last token gives the prediction after it.
        length = min(Prefix.similarity(sequence.tokens, tokens), len(tokens) - 1)
        return length if self._rolls_back or length == len(sequence.tokens) else 0

    def _make_room(self, needed: int, keeping: _Sequence) -> None:
        """Counts shared cells once for each sequence, which errs on the safe side."""
        for sequence in self._pool:
            if sum(len(other.tokens) for other in self._pool) + needed <= self._capacity:
                return
            if sequence is not keeping:
                self._shorten(sequence, 0)

    def _shorten(self, sequence: _Sequence, length: int) -> None:
        llama.llama_memory_seq_rm(self._memory, sequence.id, length, -1)
        sequence.tokens = sequence.tokens[:length]

    def _use(self, sequence: _Sequence) -> _Sequence:
        self._pool.remove(sequence)
        self._pool.append(sequence)
        return sequence
