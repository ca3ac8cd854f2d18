"""A model's tokens: which of them are markers, and how text and prompts are split into them."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple, Self

if TYPE_CHECKING:
    import tiktoken

Tokens = tuple[int, ...]

# GPT-2's split with single digits, as SmolLM2 and StarCoder have it. The lookahead treats a digit as the
# end of the text, because those models cut digits out first.
_WORDS_APART = r"'(?:[stmd]|re|ve|ll)| ?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+|\s+(?![^\s\p{N}])|\s+"
# Qwen's and Llama 3's split: punctuation joins the word after it, or the line breaks after it.
_JOINED = (
    r"(?i:'(?:[stmd]|re|ve|ll))|[^\r\n\p{L}\p{N}]?\p{L}+|DIGITS"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
_PATTERNS = {
    **dict.fromkeys(("qwen2", "qwen35", "deepseek-r1-qwen", "tekken"), _JOINED.replace("DIGITS", r"\p{N}")),
    **dict.fromkeys(("llama-bpe", "llama3", "dbrx", "deepseek-v3"), _JOINED.replace("DIGITS", r"\p{N}{1,3}")),
}
# Splitting starts this far from the end. It is in step with a split of the whole text after a piece or two.
_LOOK_BACK = 100
# Healing a long run of letters from its start would cost a model call for each of its tokens.
_MOST_BYTES_TAKEN_BACK = 64


class TokenKind(Enum):
    """What is known of a token that may be a marker, with the spellings that then make it one."""

    CONTROL = re.compile(r".*", re.DOTALL)
    # Converters label some markers "user defined", along with real text such as runs of spaces and Gemma's `<td>`.
    USER_DEFINED = re.compile(r"<.*[|｜_\[].*>|\[.+\]|</?(filename|reponame|think)>")
    # A server may not tell. No tokenizer merges letters with brackets on both sides, so such a token was added by hand.
    UNTOLD = re.compile(r"[ ▁]?(<.*[A-Za-z].*>|\[/?[A-Za-z_].*\])")


class FimTokens(NamedTuple):
    """The markers for filling in the middle (FIM) that a model declares."""

    prefix: int
    suffix: int
    middle: int
    repository: int | None = None
    separator: int | None = None


@dataclass(frozen=True)
class Vocabulary:
    # Each token's text, by its id. A marker has no text.
    texts: tuple[bytes, ...]
    # Control tokens and the like, by spelling. Each one ends a suggestion.
    markers: dict[str, int]
    # The GGUF's `tokenizer.ggml.pre`.
    pre_tokenizer: str
    # The BOS token, if prompts must begin with it.
    bos: int | None = None
    fim: FimTokens | None = None
    # The EOS token, where it is known.
    eos: int | None = None

    @classmethod
    def of(
        cls,
        texts: Iterable[bytes],
        suspects: Iterable[tuple[int, str, TokenKind]],
        pre_tokenizer: str,
        fim: Sequence[int | None] = (None,),
        bos: int | None = None,
        eos: int | None = None,
    ) -> Self:
        """`suspects` are the tokens that may be markers, with their spellings. `fim` is in `FimTokens`'s order."""
        known, markers = list(texts), {}
        for token, spelling, kind in suspects:
            if token in fim or kind.value.fullmatch(spelling):
                known[token], markers[spelling] = b"", token
        found = None if None in fim[:3] else FimTokens._make(fim)
        return cls(tuple(known), markers, pre_tokenizer, bos, found, eos)

    @cached_property
    def any_marker(self) -> int:
        """A token that ends a suggestion."""
        return self.texts.index(b"")

    @property
    def start(self) -> int:
        """A token to begin with, since a model predicts nothing from nothing. In training, one text follows another."""
        known = (self.bos, self.eos, self.markers.get("<|endoftext|>"), self.any_marker)
        return next(token for token in known if token is not None)

    @property
    def pattern(self) -> str:
        return _PATTERNS.get(self.pre_tokenizer, _WORDS_APART)

    @cached_property
    def encoding(self) -> "tiktoken.Encoding":
        """The model's tokenizer, or very nearly. A byte that has no token gets a number past the last."""
        return _encoding(self.texts, self.pattern)

    def count(self, prompt: Iterable[int | str]) -> int:
        """With tiktoken, which is several times faster than llama.cpp."""
        return sum(len(self.encoding.encode_ordinary(part)) if isinstance(part, str) else 1 for part in prompt)

    def spelling(self, marker: int) -> str:
        return next(spelling for spelling, token in self.markers.items() if token == marker)

    def last_piece(self, text: str) -> str:
        """The end of `text` whose tokens can still change as more is typed."""
        pieces = self._split(text)
        return pieces[-1] if pieces else ""

    def tokenize(
        self, prompt: Sequence[int | str], text_tokens: Callable[[str], Tokens], *, whole_characters: bool = False
    ) -> tuple[Tokens, Tokens]:
        """The prompt's tokens, in two parts: those that are settled, and those that healing takes back.

        With `whole_characters`, nothing is taken back if that would take a token that is a part of a character.
        """
        tokens: Tokens = ()
        for part in prompt:
            tokens += text_tokens(part) if isinstance(part, str) else (part,)
        typed = prompt[-1] if prompt and isinstance(prompt[-1], str) else ""
        settled, unsettled_bytes = len(tokens), min(len(self.last_piece(typed).encode()), _MOST_BYTES_TAKEN_BACK)
        while unsettled_bytes > 0 and settled and (text := self.texts[tokens[settled - 1]]):
            settled -= 1
            unsettled_bytes -= len(text)
        if whole_characters and not all(is_whole(self.texts[token]) for token in tokens[settled:]):
            settled = len(tokens)
        return tokens[:settled] or (self.start,), tokens[settled:]

    def boundary(self, text: str) -> int:
        """The last offset at which `text` can be cut in two without changing its tokens, now or later."""
        pieces = self._split(text)
        offset = len(text)
        while pieces:
            offset -= len(pieces.pop())
            # Two pieces of white space would merge if the text ended after them.
            if not pieces or self.last_piece(text[:offset]) == pieces[-1]:
                break
        return offset

    def _split(self, text: str) -> list[str]:
        return list(_pieces(self.pattern, text[-_LOOK_BACK:]))


def is_whole(text: bytes) -> bool:
    """Whether a token's text is known, and is made of whole characters."""
    return "\ufffd" not in text.decode(errors="replace")


@lru_cache(maxsize=1)
def _encoding(texts: tuple[bytes, ...], pattern: str) -> "tiktoken.Encoding":
    """An encoding takes tens of megabytes, and an engine that restarts sends the same vocabulary again."""
    import tiktoken

    ranks = {text: token for token, text in enumerate(texts) if text}
    # tiktoken panics on a byte that has no token, and some vocabularies leave out control characters.
    for byte in range(256):
        ranks.setdefault(bytes([byte]), len(texts) + byte)
    return tiktoken.Encoding("model", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})


@lru_cache(maxsize=32)
def _pieces(pattern: str, text: str) -> tuple[str, ...]:
    # Imported here, regex does not delay the reply to `initialize`.
    import regex

    return tuple(regex.findall(pattern, text))
