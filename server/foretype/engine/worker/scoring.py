"""Scores passages, many in one batch, in a KV cache of their own."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import llama_cpp as llama
from cachetools import LRUCache
from rapidfuzz.distance import Prefix

from foretype.engine.interface import Passage, Scores, scores_by_line
from foretype.engine.vocabulary import Tokens
from foretype.engine.worker.batch import Batcher, Cell
from foretype.engine.worker.scheduler import JobContext
from foretype.engine.worker.tokenizer import Tokenizer

_CACHED_SPANS = 1024


class Span(NamedTuple):
    """Tokens that fit in the cache, of which those from `first` on are to be scored."""

    tokens: Tokens
    first: int


_NOTHING = Span((), 1)


@dataclass(eq=False)
class _Sequence:
    id: int
    span: Span = _NOTHING
    read: int = 0
    # The negative log-likelihood of each token from the span's first on, as far as it has been read.
    nats: list[float] = field(default_factory=list)

    def reusable(self, span: Span) -> int:
        if span == self.span:
            return self.read
        return min(Prefix.similarity(self.span.tokens, span.tokens), self.read, span.first - 1)


class ScoringCache:
    """The KV sequences for scoring. They stay in the cache, so that a context is prefilled once for many texts."""

    def __init__(self, batcher: Batcher) -> None:
        self._batcher = batcher
        self.cells: int = llama.llama_n_ctx(batcher.context)
        # The sequences in order of use, the latest last.
        self._pool = [_Sequence(id) for id in range(llama.llama_n_seq_max(batcher.context))]

    def groups(self, spans: Sequence[Span]) -> list[list[Span]]:
        """The spans, in runs that each fit in the cache."""
        groups: list[list[Span]] = [[]]
        for span in spans:
            if len(groups[-1]) == len(self._pool) or sum(len(each.tokens) for each in (*groups[-1], span)) > self.cells:
                groups.append([])
            groups[-1].append(span)
        return groups

    def read(self, spans: Collection[Span], job: JobContext) -> list[list[float]]:
        """The nats of the scored tokens of spans that fit together. Interrupted, it resumes where it was."""
        claimed = self._claim(spans)
        by_id = {sequence.id: sequence for sequence in claimed}
        cells = [
            Cell(sequence.id, at, tokens[at], at + 1 >= first)
            for sequence, (tokens, first) in zip(claimed, spans, strict=True)
            for at in range(sequence.read, len(tokens) - 1)
        ]
        for batch in self._batcher.feed(cells, job):
            for index, cell in enumerate(batch):
                sequence = by_id[cell.sequence]
                sequence.read += 1
                if cell.predicts:
                    sequence.nats.append(self._batcher.nats(index, sequence.span.tokens[sequence.read]))
        return [sequence.nats for sequence in claimed]

    def _claim(self, spans: Collection[Span]) -> list[_Sequence]:
        """For each span a sequence that holds much of it, or else the oldest, with room made for them all."""
        free, claimed = list(self._pool), {}
        for span in spans:
            best = max(free, key=lambda sequence: sequence.reusable(span))
            if best.reusable(span) > best.span.first // 2:
                free.remove(best)
                claimed[span] = best
        for span in spans:
            self._assign(claimed[span] if span in claimed else claimed.setdefault(span, free.pop(0)), span)
        excess = sum(len(span.tokens) for span in spans) + sum(sequence.read for sequence in free) - self.cells
        for sequence in free:
            if excess > 0:
                excess -= sequence.read
                self._assign(sequence, _NOTHING)
        self._pool = [*free, *claimed.values()]
        return [claimed[span] for span in spans]

    def _assign(self, sequence: _Sequence, span: Span) -> None:
        if span == sequence.span:
            return
        kept = sequence.reusable(span)
        # A recurrent state cannot be cut short.
        if not llama.llama_memory_seq_rm(self._batcher.memory, sequence.id, kept, -1):
            llama.llama_memory_seq_rm(self._batcher.memory, sequence.id, kept := 0, -1)
        sequence.span, sequence.read, sequence.nats = span, kept, []


class Scorer:
    def __init__(self, batcher: Batcher, tokenizer: Tokenizer) -> None:
        self.batcher, self._tokenizer = batcher, tokenizer
        self._cache = ScoringCache(batcher)
        # Work that was interrupted finds here the spans that it had finished.
        self._scored: LRUCache[Span, list[float]] = LRUCache(_CACHED_SPANS)

    def score(self, passages: Sequence[Passage], job: JobContext) -> list[Scores]:
        spans = [self._spans_of(passage, job) for passage in passages]
        wanted = dict.fromkeys(span for each in spans for span in each)
        nats = {span: self._scored[span] for span in wanted if span in self._scored}
        for group in self._cache.groups([span for span in wanted if span not in nats]):
            for span, found in zip(group, self._cache.read(group, job), strict=True):
                nats[span] = self._scored[span] = found
        return [self._by_line(passage.text, each, nats) for passage, each in zip(passages, spans, strict=True)]

    def _spans_of(self, passage: Passage, job: JobContext) -> list[Span]:
        """One span, unless the passage outgrows the cache: then it is cut from its end, and each part read afresh."""
        job.check()
        context, text = map(self._tokenizer.text_tokens, passage)
        tokens, longest = context + text, self._cache.cells - 1
        start = self._tokenizer.vocabulary.start
        spans = [(max(end - longest, 0), end) for end in range(len(tokens), len(context), -longest)]
        return [Span((start, *tokens[begin:end]), 1 + max(len(context) - begin, 0)) for begin, end in spans[::-1]]

    def _by_line(self, text: str, spans: list[Span], nats: dict[Span, list[float]]) -> Scores:
        texts = (self._tokenizer.vocabulary.texts[token] for each in spans for token in each.tokens[each.first :])
        return scores_by_line(text, zip(texts, (found for each in spans for found in nats[each]), strict=True))
