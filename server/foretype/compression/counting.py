"""Counts a budget's tokens, in the model's vocabulary or in one of tiktoken's."""

import re
from bisect import bisect_left

import tiktoken

from foretype.compression.request import CompressionError
from foretype.compression.selection import Count
from foretype.engine.interface import Engine
from foretype.prompt.counting import TokenCounter

# In characters.
_LONGEST_TOKEN = 128


def model_count(engine: Engine) -> Count:
    counter = TokenCounter(engine.describe().vocabulary)
    return lambda text: counter((text,))


def encoding_count(name: str) -> Count:
    """tiktoken downloads an encoding on its first use."""
    if name not in (names := tiktoken.list_encoding_names()):
        raise CompressionError(f"tiktoken has no encoding named {name}. Use one of {', '.join(names)}.")
    try:
        encoding = tiktoken.get_encoding(name)
    except (OSError, ValueError) as error:
        raise CompressionError(
            f"Could not download the {name} encoding: {error}\n"
            "Point TIKTOKEN_CACHE_DIR at a folder that has it, or name no tokenizer to count in the model's tokens."
        ) from error
    return lambda text: len(encoding.encode_ordinary(text))


def tail(text: str, tokens: int, count: Count) -> str:
    """As much of its end as fits in so many tokens, from the start of a line or a word if one does."""
    text = text[-tokens * _LONGEST_TOKEN :]
    for boundary in (r"(?m)^", r"\b", ""):
        starts = [match.start() for match in re.finditer(boundary, text)]
        first = bisect_left(starts, True, key=lambda start: count(text[start:]) <= tokens)
        if first < len(starts) and count(end := text[starts[first] :]) >= min(tokens // 2, count(text)):
            return end
    return ""
