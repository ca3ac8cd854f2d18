"""The KV cache for prompts: a pool of sequences that share their cells, and the predictions made along them."""

from array import array
from dataclasses import dataclass

import llama_cpp as llama
from cachetools import LRUCache
from rapidfuzz.distance import Prefix

from foretype.engine.decoding import Probabilities
from foretype.engine.vocabulary import Tokens
from foretype.engine.worker.batch import Batcher, OutOfCells
from foretype.engine.worker.loading import LlamaHandles, rolls_back
from foretype.engine.worker.scheduler import JobContext

# A prediction takes 600 KB with Qwen's vocabulary.
_CACHED_PREDICTIONS = 160
# Sequences that differ in only so many last tokens are guesses at one place. They share all other cells.
_GUESS_TOKENS = 64
_GUESSES_PER_PLACE = 6


@dataclass(eq=False)
class _Sequence:
    id: int
    # A character for each token: strings compare and hash far faster than tuples.
    tokens: str = ""
    # The last client to use the sequence.
    client: int = 0


class KvCache:
    def __init__(self, handles: LlamaHandles, batcher: Batcher) -> None:
        self._batcher = batcher
        self._memory = batcher.memory
        self._rolls_back = rolls_back(handles.model)
        # The sequences in order of use, the latest last.
        self._pool = [_Sequence(id) for id in range(llama.llama_n_seq_max(handles.context))]
        self._predictions: LRUCache[str, Probabilities] = LRUCache(_CACHED_PREDICTIONS)

    def predict(self, tokens: Tokens, settled: int, job: JobContext) -> Probabilities:
        """What follows `tokens`, of which the first `settled` will also begin the next key's prompt.

        While a word is typed the settled tokens stay the same, so most keys find their prediction here.
        """
        if (key := _packed(tokens)) not in self._predictions:
            self._feed(tokens, key, settled, job)
        return self._predictions[key]

    def prefill(self, tokens: Tokens, job: JobContext) -> None:
        """Have a sequence hold the tokens. A prediction is no sign of that, since it can outlast its cells."""
        key = _packed(tokens)
        for sequence in self._pool:
            if sequence.tokens == key or (self._rolls_back and sequence.tokens.startswith(key)):
                self._use(sequence).client = job.client
                self.predict(tokens, len(tokens), job)
                return
        self._feed(tokens, key, len(tokens), job)

    def uncached(self, tokens: Tokens) -> int:
        """How many of the tokens a prediction would have to prefill."""
        packed = _packed(tokens)
        return len(tokens) - max(self._reusable(sequence, packed) for sequence in self._pool)

    def forget(self, client: int) -> None:
        for sequence in self._pool:
            if sequence.client == client:
                self._clear(sequence)
        self._pool.sort(key=lambda sequence: bool(sequence.tokens))
        self._predictions.clear()

    def _feed(self, tokens: Tokens, key: str, settled: int, job: JobContext) -> None:
        sequence = self._sequence_for(key, settled)
        sequence.client = job.client
        while sequence.tokens != key:
            try:
                for length in self._batcher.append(sequence.id, tokens, len(sequence.tokens), job):
                    sequence.tokens = key[:length]
            except OutOfCells:
                self._clear(next(other for other in self._pool if other.tokens and other is not sequence))
        self._predictions[key] = self._batcher.probabilities()

    def _sequence_for(self, tokens: str, settled: int) -> _Sequence:
        """A sequence that holds as much of the start of `tokens` as any does, and nothing else."""
        shared = {sequence: self._reusable(sequence, tokens) for sequence in self._pool}
        source = max(shared, key=lambda sequence: (shared[sequence], -len(sequence.tokens)))
        length = shared[source]
        # Without rolling back, a guess could never be taken off the settled tokens, so it goes on a copy.
        if length == len(source.tokens) and (self._rolls_back or not length <= settled < len(tokens)):
            return self._use(source)
        guesses = [
            sequence
            for sequence in self._pool
            if sequence.tokens and max(len(sequence.tokens), len(tokens)) - shared[sequence] <= _GUESS_TOKENS
        ]
        spare = guesses if len(guesses) >= _GUESSES_PER_PLACE else self._pool
        sequence = next(sequence for sequence in spare if sequence is not source or not length)
        self._clear(sequence)
        if length:
            llama.llama_memory_seq_cp(self._memory, self._use(source).id, sequence.id, 0, length)
            sequence.tokens = tokens[:length]
        return self._use(sequence)

    def _reusable(self, sequence: _Sequence, tokens: str) -> int:
        # Only feeding the last token gives the prediction after it.
        length = min(Prefix.similarity(sequence.tokens, tokens), len(tokens) - 1)
        return length if self._rolls_back or length == len(sequence.tokens) else 0

    def _clear(self, sequence: _Sequence) -> None:
        llama.llama_memory_seq_rm(self._memory, sequence.id, -1, -1)
        sequence.tokens = ""

    def _use(self, sequence: _Sequence) -> _Sequence:
        self._pool.remove(sequence)
        self._pool.append(sequence)
        return sequence


def _packed(tokens: Tokens) -> str:
    return array("I", tokens).tobytes().decode("utf-32-le", "surrogatepass")
