"""Ranks texts by the words that they share with a query (BM25), for inputs too large for the model to read."""

import math
from collections import Counter
from collections.abc import Sequence

import regex

# `parseHTTPHeader` and `parse_http_header` are the same three words. Scripts without case have one in each letter.
_WORD = regex.compile(r"\p{Lu}?\p{Ll}{2,}|\p{Lu}{2,}(?!\p{Ll})|\p{Lo}")
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75


def words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def lexical_scores(texts: Sequence[str], query: str) -> list[float]:
    wanted, documents = set(words(query)), [Counter(words(text)) for text in texts]
    spread = Counter(word for document in documents for word in wanted.intersection(document))
    rarity = {word: math.log(1 + (len(texts) - n + 0.5) / (n + 0.5)) for word, n in spread.items()}
    mean_length = sum(map(Counter.total, documents)) / max(len(texts), 1) or 1

    def score(document: Counter[str]) -> float:
        damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * document.total() / mean_length)
        return sum(rarity[word] * n / (n + damping) for word, n in document.items() if word in rarity)

    return [score(document) for document in documents]
