"""Counts tokens with tiktoken, in the model's own vocabulary: nothing to download, and faster than llama.cpp."""

import tiktoken

from foretype.engine.interface import Prompt
from foretype.engine.vocabulary import Vocabulary


class TokenCounter:
    def __init__(self, vocabulary: Vocabulary) -> None:
        ranks = {text: token for token, text in enumerate(vocabulary.texts) if text}
        # tiktoken panics on a byte that has no token, and some vocabularies leave out control characters.
        for byte in range(256):
            ranks.setdefault(bytes([byte]), len(vocabulary.texts) + byte)
        self._encoding = tiktoken.Encoding(
            vocabulary.pre_tokenizer, pat_str=vocabulary.pattern, mergeable_ranks=ranks, special_tokens={}
        )

    def __call__(self, parts: Prompt) -> int:
        return sum(len(self._encoding.encode_ordinary(part)) if isinstance(part, str) else 1 for part in parts)
